//! A set of parts of one format, and the way to the record that holds a bit.

use std::ops::Range;
use std::sync::Arc;

use super::damage::damaged;
use super::entry::Entry;
use super::files::Files;
use super::part::{Part, PartKind};
use crate::error::Result;
use crate::rank::{MAX_TOTAL, Pair};

pub(crate) struct Parts {
    pub source: Arc<dyn Files>,
    pub kind: PartKind,
    pub list: Vec<Part>,
    /// The last layer of any part, which need not be complete.
    pub reach: u32,
    /// For each weight, the places of the parts that may have its cores, and the ranks of those.
    by_weight: Vec<Vec<(usize, Range<u64>)>>,
}

impl Parts {
    /// They are taken to reach `least_total`, if they do not.
    pub fn new(source: Arc<dyn Files>, kind: PartKind, list: Vec<Part>, least_total: u32) -> Self {
        let reach = list.iter().map(|part| *part.summary.layers.end()).fold(least_total, u32::max);
        let mut by_weight = vec![Vec::new(); reach.min(MAX_TOTAL) as usize + 1];
        for (at, summary) in list.iter().map(|part| &part.summary).enumerate() {
            // Format 1 does not say which cores a part has.
            let unlisted =
                summary.weights.clone().take_while(|&weight| kind.format == 1 && weight <= MAX_TOTAL);
            for (weight, first, end) in
                unlisted.map(|weight| (weight, 0, u64::MAX)).chain(summary.cores.iter().copied())
            {
                by_weight.get_mut(weight as usize).into_iter().for_each(|parts| parts.push((at, first..end)));
            }
        }
        Self { source, kind, list, reach, by_weight }
    }

    /// The entry that `pick` finds for a core in a layer. A damaged part is an error only if no other has it.
    pub(in crate::table) fn find<E: bytemuck::Pod>(
        &self,
        weight: u32,
        core: u64,
        layer: u32,
        pick: impl Fn(&[E]) -> Option<E>,
    ) -> Result<(&Part, E)> {
        let candidates = self.by_weight[weight as usize].iter().filter(|(_, cores)| cores.contains(&core));
        let mut failure = None;
        for part in
            candidates.map(|&(at, _)| &self.list[at]).filter(|part| part.summary.layers.contains(&layer))
        {
            match part.entries(&*self.source).map(&pick) {
                Ok(Some(entry)) => return Ok((part, entry)),
                Ok(None) => {}
                Err(error) => failure = Some(error),
            }
        }
        let missing =
            || damaged(self.source.place(), format_args!("its parts lack some positions of total {layer}"));
        Err(failure.unwrap_or_else(missing))
    }

    /// From format 2 on, the record that holds a pair of a layer.
    pub(in crate::table) fn record_of(&self, pair: Pair, layer: u32) -> Result<(&Part, Entry)> {
        self.find(pair.weight, pair.core, layer, |entries| Entry::find(entries, pair))
    }
}
