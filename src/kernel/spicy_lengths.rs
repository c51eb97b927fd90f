//! The distinct row lengths of each spicy core. Every strip goes through them, so they are listed once for as
//! many totals as memory allows, and walked again and again only for the others.

use rayon::prelude::*;

use crate::rank::{Cores, RowLists, Segment};

/// The lists of the lowest totals.
pub(super) struct SpicyLengths(Vec<RowLists>);

impl SpicyLengths {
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
        lists.of(first..first + segment.len as usize)
    }
}
