//! Which cells the records of some parts hold, and so which a run must store.

use std::ops::Range;

use rangemap::{RangeMap, RangeSet};

use super::entry::Entry;
use crate::error::Result;
use crate::rank::Index;
use crate::table::files::Files;
use crate::table::part::Part;

/// By bland total, then core: the columns that are stored.
#[derive(Clone, Default)]
pub(crate) struct Coverage(Vec<RangeMap<u64, RangeSet<u64>>>);

impl Coverage {
    pub fn add(&mut self, source: &dyn Files, part: &Part) -> Result<()> {
        for entry in part.entries::<Entry>(source)? {
            self.0.resize_with(self.0.len().max(entry.bland as usize + 1), RangeMap::new);
            let mut cores = entry.core_range();
            while !cores.is_empty() {
                let (end, columns) = self.stored(entry.bland, cores.clone());
                let mut columns = columns.cloned().unwrap_or_default();
                columns.insert(entry.column_range());
                self.0[entry.bland as usize].insert(cores.start..end, columns);
                cores.start = end;
            }
        }
        Ok(())
    }

    /// The columns that the first of these cores has, and where the cores with the same ones end.
    fn stored(&self, bland: u32, cores: Range<u64>) -> (u64, Option<&RangeSet<u64>>) {
        match self.0.get(bland as usize).and_then(|stored| stored.overlapping(&cores).next()) {
            Some((held, columns)) if held.start <= cores.start => (held.end.min(cores.end), Some(columns)),
            Some((held, _)) => (held.start, None),
            None => (cores.end, None),
        }
    }

    /// The columns below `columns` that the first of these cores lacks, and where the cores that lack the same end.
    pub fn missing(&self, bland: u32, cores: Range<u64>, columns: u64) -> (u64, Vec<Range<u64>>) {
        let (end, stored) = self.stored(bland, cores);
        (end, stored.unwrap_or(&RangeSet::new()).gaps(&(0..columns)).collect())
    }

    /// The lowest and the highest layer that lack a cell, among these first cores of each total.
    pub fn missing_layers(&self, index: &Index, max_total: u32, cores: &[u64]) -> Option<(u32, u32)> {
        let mut layers = None;
        for (bland, &count) in (0..=max_total).zip(cores) {
            let mut core = 0;
            while core < count {
                let (end, missing) = self.missing(bland, core..count, index.columns_to(bland, max_total));
                for columns in missing {
                    let [low, high] =
                        [columns.start, columns.end - 1].map(|column| index.layer_of_column(bland, column));
                    layers = Some(
                        layers.map_or((low, high), |(lowest, highest)| (low.min(lowest), high.max(highest))),
                    );
                }
                core = end;
            }
        }
        layers
    }
}
