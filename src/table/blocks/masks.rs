//! The **mask** of a cell: which cores of a strip make a reduced pair with one spicy core. The others cancel.

use std::ops::Range;
use std::sync::Arc;

use super::columns::Segment;
use super::index::Index;
use crate::bits::{BitRow, Words, first_bits, set_bits};
use crate::rank::RowLists;
use crate::table::format::Cache;

/// Spicy cores are listed this many at a time.
const LISTED: u64 = 512;

/// Which cores of a strip have a row of each length.
pub(in crate::table) struct RowSets {
    pub with_room: BitRow,
    /// As far as a spicy row can go. No row has length 0.
    pub by_length: Vec<BitRow>,
}

/// What the masks in use are made from.
pub(in crate::table) struct Masks {
    bland: Cache<(u32, Range<u64>), RowSets>,
    spicy: Cache<(u32, u64), RowLists>,
}

impl Masks {
    pub fn new() -> Self {
        let bland = Cache::new(16 << 20, 16, |sets: &RowSets| size_of_val(&sets.by_length[..]));
        Self { bland, spicy: Cache::new(16 << 20, 16, RowLists::bytes) }
    }

    pub fn row_sets(&self, index: &Index, bland: u32, strip: Range<u64>) -> Arc<RowSets> {
        self.bland.get_or((bland, strip.clone()), || {
            let longest =
                index.spicy.longest.min(index.bland.longest).min(bland.min(index.max_total - bland) as usize);
            let mut by_length = vec![BitRow::default(); longest + 1];
            index.bland.walk(bland, strip, |length, run| {
                if let Some(set) = by_length.get_mut(length) {
                    set_bits(set, run);
                }
            });
            RowSets { with_room: std::mem::take(&mut by_length[0]), by_length }
        })
    }

    /// Shows `visit` the mask of each column of these segments.
    #[inline(always)]
    pub fn for_each(
        &self,
        index: &Index,
        strip: Range<u64>,
        segments: impl IntoIterator<Item = Segment>,
        mut visit: impl FnMut(BitRow),
    ) {
        let all = first_bits((strip.end - strip.start) as usize);
        let mut sets = None;
        for segment in segments {
            let block = segment.block;
            let mut ranks = segment.ranks();
            if index.space.misere || block.spicy == 0 {
                for _ in ranks {
                    visit(all);
                }
                continue;
            }
            let sets =
                &sets.get_or_insert_with(|| self.row_sets(index, block.bland, strip.clone())).by_length[..];
            while !ranks.is_empty() {
                let first = ranks.start / LISTED * LISTED;
                let lists = self.spicy.get_or((block.spicy, first), || {
                    let mut lists = RowLists::default();
                    lists.fill(
                        &index.spicy,
                        block.spicy,
                        first..index.spicy.count(block.spicy).min(first + LISTED),
                    );
                    lists
                });
                let end = ranks.end.min(first + LISTED);
                for lengths in lists.of((ranks.start - first) as usize..(end - first) as usize) {
                    let mut mask = all;
                    for &length in lengths {
                        mask = mask.without(*sets.get(usize::from(length)).unwrap_or(&sets[0]));
                    }
                    visit(mask);
                }
                ranks.start = end;
            }
        }
    }
}
