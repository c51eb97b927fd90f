//! The distinct row lengths of some cores, listed core by core, for code that goes through them many times.

use std::ops::Range;

use super::partitions::Partitions;

#[derive(Default)]
pub(crate) struct RowLists {
    /// Where each core's lengths start, and where the last ones end.
    starts: Vec<u32>,
    lengths: Vec<u16>,
}

impl RowLists {
    /// Length 0 marks the cores that have room for another.
    pub fn fill(&mut self, cores: &Partitions, total: u32, ranks: Range<u64>) {
        self.starts.clear();
        self.starts.resize((ranks.end - ranks.start) as usize + 1, 0);
        cores.walk(total, ranks.clone(), |_, run| self.starts[run].iter_mut().for_each(|count| *count += 1));
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.lengths.resize(end as usize, 0);
        cores.walk(total, ranks, |row, run| {
            for start in &mut self.starts[run] {
                *start -= 1;
                self.lengths[*start as usize] = row as u16;
            }
        });
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.lengths[..])
    }

    /// The lengths of each of these cores, counted from the first that is listed.
    #[inline(always)]
    pub fn of(&self, cores: Range<usize>) -> impl Iterator<Item = &[u16]> {
        self.starts[cores.start..=cores.end]
            .windows(2)
            .map(|ends| &self.lengths[ends[0] as usize..ends[1] as usize])
    }
}
