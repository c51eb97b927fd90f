//! A record's place: some cores of one weight, against some of their columns.
//!
//! The cores are cut into strips. A **cell** is one strip in one column. Cells go strip by strip, and are cut
//! into frames. A full table has two frames for each stretch of cells: the cold bits, then the warm ones.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use itertools::Itertools;

use super::files::Files;
use super::frame_list::FrameList;
use super::part::{Footer, Form, Part, PartSummary};
use crate::error::Result;
use crate::rank::Pair;

/// Entries are sorted by weight, first core and first column.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::table) struct Entry {
    pub first_core: u64,
    pub first_column: u64,
    pub weight: u32,
    pub cores: u32,
    pub columns: u32,
    /// The cores in a strip, and the cells in a frame. The last of each may have fewer.
    pub strip_cores: u16,
    pub frame_cells: u16,
    /// The layers of its first and last columns.
    pub layers: [u16; 2],
    pub offset: u32,
    pub bytes: u32,
    pub frames_checksum: u32,
}

impl Entry {
    pub fn key(&self) -> (u32, u64, u64) {
        (self.weight, self.first_core, self.first_column)
    }

    pub fn core_range(&self) -> Range<u64> {
        self.first_core..self.first_core + u64::from(self.cores)
    }

    pub fn column_range(&self) -> Range<u64> {
        self.first_column..self.first_column + u64::from(self.columns)
    }

    pub fn holds(&self, pair: Pair) -> bool {
        self.weight == pair.weight
            && self.core_range().contains(&pair.core)
            && self.column_range().contains(&pair.column)
    }

    /// How many strips come before the one that has a core.
    pub fn strips_before(&self, core: u64) -> u64 {
        (core - self.first_core) / u64::from(self.strip_cores)
    }

    pub fn strip(&self, nth: u64) -> Range<u64> {
        let first = self.first_core + nth * u64::from(self.strip_cores);
        first..self.core_range().end.min(first + u64::from(self.strip_cores))
    }

    /// In the reduced layout.
    pub fn cell_words(&self) -> usize {
        usize::from(self.strip_cores).div_ceil(64)
    }

    /// `stored` is how many of its columns it stores, here and below.
    fn cells(&self, stored: u64) -> u64 {
        u64::from(self.cores.div_ceil(self.strip_cores.into())) * stored
    }

    pub fn cells_of_frame(&self, nth: u64, stored: u64) -> Range<u64> {
        let first = nth * u64::from(self.frame_cells);
        first..self.cells(stored).min(first + u64::from(self.frame_cells))
    }

    /// The record that holds a pair.
    pub fn find(entries: &[Self], pair: Pair) -> Option<Self> {
        let before =
            entries.partition_point(|entry| (entry.weight, entry.first_core) <= (pair.weight, pair.core));
        // One run wrote them all, so records of different cores have none in common.
        let has_core = |entry: &&Self| entry.weight == pair.weight && entry.core_range().contains(&pair.core);
        entries[..before].iter().rev().take_while(has_core).copied().find(|entry| entry.holds(pair))
    }

    pub fn frame_list(&self, source: &dyn Files, part: &Part, form: Form, stored: u64) -> Result<FrameList> {
        let frames = form.streams() * self.cells(stored).div_ceil(self.frame_cells.into()) as usize;
        let record = u64::from(self.offset)..u64::from(self.offset) + u64::from(self.bytes);
        FrameList::read(source, part, record, frames, self.frames_checksum)
    }
}

pub(in crate::table) fn summary(number: u64, bytes: u64, footer: &Footer, entries: &[Entry]) -> PartSummary {
    let span = |keys: &mut dyn Iterator<Item = u32>| keys.minmax().into_option().unwrap_or((1, 0));
    let layers = span(&mut entries.iter().flat_map(|entry| entry.layers.map(u32::from)));
    let weight = span(&mut entries.iter().map(|entry| entry.weight));
    let cores = |run: &[Entry]| (run[0].weight, run[0].first_core, run[run.len() - 1].core_range().end);
    let cores = entries.chunk_by(|a, b| a.weight == b.weight).map(cores).collect();
    PartSummary {
        number,
        bytes,
        checksum: footer.checksum(),
        layers: layers.0..=layers.1,
        weights: weight.0..=weight.1,
        cores,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A part may lack a record that an earlier or later run stored.
    #[test]
    fn a_record_is_found_only_for_its_own_total_cores_and_columns() {
        let entry = |(weight, first_core, first_column)| Entry {
            weight,
            first_core,
            first_column,
            cores: 64,
            columns: 10,
            ..Entry::zeroed()
        };
        let entries = [(4, 0, 0), (5, 0, 10), (5, 0, 20), (5, 64, 20), (6, 128, 0)].map(entry);
        for (weight, core, column) in itertools::iproduct!(3..8, [0, 63, 64, 127, 128, 192], 0..31) {
            let holds = |entry: &&Entry| {
                entry.weight == weight
                    && entry.core_range().contains(&core)
                    && entry.column_range().contains(&column)
            };
            let found = Entry::find(&entries, Pair { weight, core, column });
            assert!(
                found.as_ref().map(bytemuck::bytes_of) == entries.iter().find(holds).map(bytemuck::bytes_of)
            );
        }
    }
}
