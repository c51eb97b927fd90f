//! Which cores of a strip have a row of each length. That decides which pairs cancel, and are not stored.

use std::ops::Range;
use std::sync::Arc;

use super::cache::Cache;
use crate::bits::{Isa, Row, Words, first_bits, set_bits};
use crate::rank::{Index, Segment};

pub(super) struct RowSets {
    all: Row,
    /// By length, as far as a spicy row can go. Length 0 is for the cores with room for another row.
    pub by_length: Vec<Row>,
}

impl RowSets {
    fn new(index: &Index, bland: u32, strip: Range<u64>) -> Self {
        let longest =
            index.spicy.longest.min(index.bland.longest).min(bland.min(index.max_total - bland) as usize);
        let mut sets = Self {
            all: first_bits((strip.end - strip.start) as usize),
            by_length: vec![Row::default(); longest + 1],
        };
        index.bland.walk(bland, strip, |length, run| {
            if let Some(set) = sets.by_length.get_mut(length) {
                set_bits(set, run);
            }
        });
        sets
    }
}

/// The row sets of the strips in use.
pub(super) struct RowSetCache(Cache<(u32, Range<u64>), RowSets>);

impl RowSetCache {
    pub fn new() -> Self {
        Self(Cache::new(16 << 20, 16, |sets| size_of_val(&sets.by_length[..])))
    }

    pub fn get(&self, index: &Index, bland: u32, strip: Range<u64>) -> Arc<RowSets> {
        let make = || Ok(Arc::new(RowSets::new(index, bland, strip.clone())));
        self.0.get_or_make((bland, strip.clone()), make).expect("walking does not fail")
    }

    /// Fills a row for each column of these segments with the strip's reduced pairs.
    pub fn reduced(
        &self,
        index: &Index,
        isa: Isa,
        strip: Range<u64>,
        segments: impl Iterator<Item = Segment>,
        mut rows: &mut [Row],
    ) {
        let mut sets = None;
        for segment in segments {
            let rows = rows.split_off_mut(..segment.len as usize).expect("there is a row for each column");
            if index.space.misere || segment.block.spicy == 0 {
                rows.fill(first_bits((strip.end - strip.start) as usize));
                continue;
            }
            let sets = sets.get_or_insert_with(|| self.get(index, segment.block.bland, strip.clone()));
            isa.run(
                #[inline(always)]
                || {
                    rows.fill(sets.all);
                    index.spicy.walk(segment.block.spicy, segment.ranks(), |length, run| {
                        if let Some(set) = sets.by_length.get(length).filter(|_| length > 0) {
                            rows[run].iter_mut().for_each(|row| *row = row.without(*set));
                        }
                    });
                },
            );
        }
    }
}
