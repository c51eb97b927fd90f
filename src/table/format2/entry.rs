//! A record's place: some bland cores of one total, against some of their columns.
//!
//! The cores are cut into strips. A **cell** is one strip in one column. Cells go strip by strip, and are cut
//! into frames. A full table has two frames for each stretch of cells: the cold bits, then the warm ones.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use itertools::Itertools;

use crate::error::Result;
use crate::table::files::Files;
use crate::table::frame_list::FrameList;
use crate::table::part::{Footer, Form, Part, PartSummary};

/// Entries are sorted by bland total, first core and first column.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::table) struct Entry {
    pub first_core: u64,
    pub first_column: u64,
    pub bland: u32,
    pub cores: u32,
    pub columns: u32,
    /// The cores in a strip, and the cells in a frame. The last of each may have fewer.
    pub strip: u16,
    pub frame_cells: u16,
    /// The layers of its first and last columns.
    pub layers: [u16; 2],
    pub offset: u32,
    pub bytes: u32,
    pub frames_checksum: u32,
}

impl Entry {
    pub fn key(&self) -> (u32, u64, u64) {
        (self.bland, self.first_core, self.first_column)
    }

    pub fn core_range(&self) -> Range<u64> {
        self.first_core..self.first_core + u64::from(self.cores)
    }

    pub fn column_range(&self) -> Range<u64> {
        self.first_column..self.first_column + u64::from(self.columns)
    }

    pub fn cells(&self) -> u64 {
        u64::from(self.cores.div_ceil(self.strip.into())) * u64::from(self.columns)
    }

    /// The cores of the strip that a cell is in.
    pub fn strip_of(&self, cell: u64) -> Range<u64> {
        let first = self.first_core + cell / u64::from(self.columns) * u64::from(self.strip);
        first..self.core_range().end.min(first + u64::from(self.strip))
    }

    /// The record that holds a bland core in a column.
    pub fn find(entries: &[Self], bland: u32, core: u64, column: u64) -> Option<Self> {
        let before =
            &entries[..entries.partition_point(|entry| (entry.bland, entry.first_core) <= (bland, core))];
        // One run wrote them all, so records of different cores have none in common.
        let same_cores = before
            .iter()
            .rev()
            .take_while(|entry| entry.bland == bland && entry.core_range().contains(&core));
        same_cores.copied().find(|entry| entry.column_range().contains(&column))
    }

    pub fn frame_list(&self, source: &dyn Files, part: &Part, form: Form) -> Result<FrameList> {
        let frames = form.planes() * self.cells().div_ceil(self.frame_cells.into()) as usize;
        let record = u64::from(self.offset)..u64::from(self.offset) + u64::from(self.bytes);
        FrameList::read(source, part, record, frames, self.frames_checksum)
    }
}

pub(in crate::table) fn summary(number: u64, bytes: u64, footer: &Footer, entries: &[Entry]) -> PartSummary {
    let span = |keys: &mut dyn Iterator<Item = u32>| keys.minmax().into_option().unwrap_or((1, 0));
    let layers = span(&mut entries.iter().flat_map(|entry| entry.layers.map(u32::from)));
    let bland = span(&mut entries.iter().map(|entry| entry.bland));
    let cores = |run: &[Entry]| (run[0].bland, run[0].first_core, run[run.len() - 1].core_range().end);
    let cores = entries.chunk_by(|a, b| a.bland == b.bland).map(cores).collect();
    PartSummary {
        number,
        bytes,
        checksum: footer.checksum(),
        layers: layers.0..=layers.1,
        bland: bland.0..=bland.1,
        cores,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A part may lack a record that an earlier or later run stored.
    #[test]
    fn a_record_is_found_only_for_its_own_total_cores_and_columns() {
        let entry = |(bland, first_core, first_column)| Entry {
            bland,
            first_core,
            first_column,
            cores: 64,
            columns: 10,
            ..Entry::zeroed()
        };
        let entries = [(4, 0, 0), (5, 0, 10), (5, 0, 20), (5, 64, 20), (6, 128, 0)].map(entry);
        for (bland, core, column) in itertools::iproduct!(3..8, [0, 63, 64, 127, 128, 192], 0..31) {
            let holds = |entry: &&Entry| {
                entry.bland == bland
                    && entry.core_range().contains(&core)
                    && entry.column_range().contains(&column)
            };
            let found = Entry::find(&entries, bland, core, column);
            assert!(
                found.as_ref().map(bytemuck::bytes_of) == entries.iter().find(holds).map(bytemuck::bytes_of)
            );
        }
    }
}
