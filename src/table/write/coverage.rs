//! Which cells the records of some parts hold, and so which a run must store.

use std::ops::Range;

use rangemap::{RangeMap, RangeSet};

use crate::engine::Cut;
use crate::error::Result;
use crate::rank::Layout;
use crate::table::format::{Entry, Files, Part};

/// By weight, then core: the columns that are stored.
#[derive(Clone, Default)]
pub(crate) struct Coverage(Vec<RangeMap<u64, RangeSet<u64>>>);

impl Coverage {
    pub fn add(&mut self, source: &dyn Files, part: &Part) -> Result<()> {
        for entry in part.entries::<Entry>(source)? {
            self.0.resize_with(self.0.len().max(entry.weight as usize + 1), RangeMap::new);
            let mut cores = entry.core_range();
            while !cores.is_empty() {
                let (end, columns) = self.stored(entry.weight, cores.clone());
                let mut columns = columns.cloned().unwrap_or_default();
                columns.insert(entry.column_range());
                self.0[entry.weight as usize].insert(cores.start..end, columns);
                cores.start = end;
            }
        }
        Ok(())
    }

    /// The columns that the first of these cores has, and where the cores with the same ones end.
    fn stored(&self, weight: u32, cores: Range<u64>) -> (u64, Option<&RangeSet<u64>>) {
        match self.0.get(weight as usize).and_then(|stored| stored.overlapping(&cores).next()) {
            Some((held, columns)) if held.start <= cores.start => (held.end.min(cores.end), Some(columns)),
            Some((held, _)) => (held.start, None),
            None => (cores.end, None),
        }
    }

    /// The columns below `columns` that the first of these cores lacks, and where the cores that lack the same end.
    pub fn missing(&self, weight: u32, cores: Range<u64>, columns: u64) -> (u64, Vec<Range<u64>>) {
        let (end, stored) = self.stored(weight, cores);
        (end, stored.unwrap_or(&RangeSet::new()).gaps(&(0..columns)).collect())
    }

    /// The lowest and the highest layer in which the cores of a cut lack a cell that is not settled.
    pub fn missing_layers(&self, layout: &Layout, cut: &Cut) -> Option<(u32, u32)> {
        let mut layers = Vec::new();
        for weight in 0..=layout.last_weight() {
            let mut cores = cut.cores(layout, weight);
            while !cores.is_empty() {
                let (end, missing) = self.missing(weight, cores.clone(), layout.columns_of(weight));
                for columns in missing {
                    let needed = layout
                        .columns
                        .unsettled_among(columns, layout.best_balance(weight, cores.start..end));
                    layers.extend(needed.map(|columns| weight + layout.columns.weight_of(columns.start)));
                }
                cores.start = end;
            }
            layers = layers.iter().min().into_iter().chain(layers.iter().max()).copied().collect();
        }
        layers.first().copied().zip(layers.last().copied())
    }
}
