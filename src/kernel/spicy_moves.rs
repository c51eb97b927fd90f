//! The distinct row lengths of each spicy core. Every strip goes through them, so they are listed once for as
//! many totals as memory allows, and walked again and again only for the others.

use std::ops::Range;

use rayon::prelude::*;

use crate::rank::{Cores, Segment};

#[derive(Default)]
pub(super) struct RowLists {
    /// Where each core's lengths start, and where the last ones end.
    starts: Vec<u32>,
    lengths: Vec<u16>,
}

impl RowLists {
    /// Where rows are limited, length 0 marks the cores that have a line.
    fn fill(&mut self, cores: &Cores, total: u32, ranks: Range<u64>) {
        let is_listed = |row: usize| row > 0 || cores.limits_rows();
        self.starts.clear();
        self.starts.resize((ranks.end - ranks.start) as usize + 1, 0);
        cores.walk(total, ranks.clone(), |row, run| {
            self.starts[run].iter_mut().for_each(|count| *count += u32::from(is_listed(row)));
        });
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.lengths.resize(end as usize, 0);
        cores.walk(total, ranks, |row, run| {
            for start in self.starts[run].iter_mut().filter(|_| is_listed(row)) {
                *start -= 1;
                self.lengths[*start as usize] = row as u16;
            }
        });
    }
}

/// The lists of the lowest totals.
pub(super) struct SpicyMoves(Vec<RowLists>);

impl SpicyMoves {
    /// How many totals, up to `last`, can be listed within `most` bytes, and the bytes that they take.
    pub fn fit(cores: &Cores, last: u32, most: u64) -> (u32, u64) {
        let (mut totals, mut bytes) = (0, 0);
        while totals <= last {
            let lengths: u64 = cores.rows_before(totals, cores.count(totals)).iter().sum();
            let more = 4 * cores.count(totals) + 2 * lengths;
            if bytes + more > most || u32::try_from(lengths).is_err() {
                break;
            }
            (totals, bytes) = (totals + 1, bytes + more);
        }
        (totals, bytes)
    }

    pub fn new(cores: &Cores, totals: u32) -> Self {
        let list = |total| {
            let mut lists = RowLists::default();
            if cores.count(total) > 0 {
                lists.fill(cores, total, 0..cores.count(total));
            }
            lists
        };
        Self((0..totals).into_par_iter().with_max_len(1).map(list).collect())
    }

    /// The lengths of each core of a segment. `spare` is for a total that is not listed.
    #[inline(always)]
    pub fn of<'a>(
        &'a self,
        cores: &Cores,
        segment: Segment,
        spare: &'a mut RowLists,
    ) -> impl Iterator<Item = &'a [u16]> + use<'a> {
        let (lists, first) = match self.0.get(segment.block.spicy as usize) {
            Some(lists) => (lists, segment.spicy as usize),
            None => {
                spare.fill(cores, segment.block.spicy, segment.ranks());
                (&*spare, 0)
            }
        };
        let starts = &lists.starts[first..=first + segment.len as usize];
        starts.windows(2).map(|ends| &lists.lengths[ends[0] as usize..ends[1] as usize])
    }
}
