//! The columns of a bland total: its blocks side by side, a column for each spicy core.
//!
//! Columns come by rising weight, then falling `singles`, then rank, and settled blocks have none. So a
//! column comes after all those that it depends on, and its number does not depend on the table's total.

use std::ops::Range;

use super::index::{BlockId, Index};

/// Consecutive columns of one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Segment {
    pub block: BlockId,
    /// The rank of the first spicy core.
    pub spicy: u64,
    pub column: u64,
    pub len: u64,
}

impl Segment {
    pub fn ranks(self) -> Range<u64> {
        self.spicy..self.spicy + self.len
    }
}

impl Index {
    /// How many columns of a weight a bland total has. Those of a higher total go on from them.
    pub fn width(&self, bland: u32, weight: u32) -> u64 {
        let below = |total| self.spicy.count_before(total);
        match (self.folds, !self.settles || weight <= bland) {
            (false, true) => self.spicy.count(weight),
            (false, false) => 0,
            (true, true) => below(weight + 1).saturating_add(below(weight)),
            (true, false) => below((weight + bland) / 2 + 1),
        }
    }

    /// The first column of each weight of a bland total, and the end of the last.
    pub fn column_starts(&self, bland: u32) -> &[u64] {
        self.column_starts[bland as usize].get_or_init(|| {
            let ends = (0..=self.max_total - bland).scan(0u64, |end, weight| {
                *end = end.saturating_add(self.width(bland, weight));
                Some(*end)
            });
            std::iter::once(0).chain(ends).collect()
        })
    }

    pub fn layer_of_column(&self, bland: u32, column: u64) -> u32 {
        bland + self.column_starts(bland).partition_point(|&start| start <= column) as u32 - 1
    }

    /// The first column of a block that is not settled.
    #[inline]
    pub fn first_column(&self, block: BlockId) -> u64 {
        let weight = block.weight();
        let below = |total| self.spicy.count_before(total);
        self.column_starts(block.bland)[weight as usize]
            + match block.singles {
                _ if !self.folds => 0,
                0.. => below(block.spicy),
                _ => below(weight + 1) + below(weight) - below(block.spicy + 1),
            }
    }

    /// The blocks that some columns of a bland total are of.
    pub fn segments(&self, bland: u32, columns: Range<u64>) -> Segments<'_> {
        let starts = self.column_starts(bland);
        let weight = self.layer_of_column(bland, columns.start) - bland;
        Segments { index: self, bland, starts, weight, place: 0, column: starts[weight as usize], columns }
    }

    /// The pairs of cores in the stored blocks of a layer. Saturates.
    fn layer_pairs(&self, layer: u32) -> u64 {
        let pairs = |bland| self.bland.count(bland).saturating_mul(self.width(bland, layer - bland));
        (0..=layer).map(pairs).fold(0, u64::saturating_add)
    }

    /// The pairs of cores in the stored blocks up to a layer. Saturates.
    pub fn stored_pairs(&self, max_total: u32) -> u64 {
        (0..=max_total).map(|layer| self.layer_pairs(layer)).fold(0, u64::saturating_add)
    }
}

pub(crate) struct Segments<'a> {
    index: &'a Index,
    bland: u32,
    starts: &'a [u64],
    /// Of the next block: its weight, that less its `singles`, and its first column.
    weight: u32,
    place: u32,
    column: u64,
    columns: Range<u64>,
}

impl Iterator for Segments<'_> {
    type Item = Segment;

    fn next(&mut self) -> Option<Segment> {
        while self.column < self.columns.end {
            if self.column == self.starts[self.weight as usize + 1] {
                (self.weight, self.place) = (self.weight + 1, 0);
                continue;
            }
            let last_spicy = self.index.spicy.last_total();
            if !self.index.folds {
                self.place = self.weight;
            } else if self.place > last_spicy && self.place <= self.weight {
                self.place = 2 * self.weight - last_spicy;
            }
            let singles = self.weight as i32 - self.place as i32;
            let block = BlockId { bland: self.bland, spicy: self.weight - singles.unsigned_abs(), singles };
            let first = self.column;
            (self.place, self.column) = (self.place + 1, first + self.index.spicy.count(block.spicy));
            let column = first.max(self.columns.start);
            let end = self.column.min(self.columns.end);
            if column < end {
                return Some(Segment { block, spicy: column - first, column, len: end - column });
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use itertools::Itertools;

    use super::*;
    use crate::rank::Space;

    #[test]
    fn columns_number_the_stored_blocks_by_weight_then_falling_singles() {
        let all = Space::default();
        let mut random = fastrand::Rng::with_seed(6);
        let bounded = [all.longest_spicy(1), all.longest_spicy(2), all.spicy_rows(2).longest_spicy(3)];
        for space in bounded.into_iter().chain([all, all.misere(), all.bland_rows(3)]) {
            let index =
                Index::with_rules(space, 24, space.reduced_lengths().is_some(), !space.misere).unwrap();
            let blocks = (0..=24).flat_map(|layer| index.stored(layer));
            for (bland, blocks) in blocks.into_group_map_by(|block| block.bland).into_iter().sorted() {
                let blocks =
                    blocks.into_iter().sorted_by_key(|block| (block.weight(), Reverse(block.singles)));
                let listed = blocks
                    .flat_map(|block| (0..index.spicy.count(block.spicy)).map(move |rank| (block, rank)));
                let listed = (0..).zip(listed).collect_vec();
                assert!(
                    listed.iter().all(|&(column, (block, rank))| index.first_column(block) + rank == column)
                );
                assert_eq!(index.column_starts(bland)[25 - bland as usize], listed.len() as u64);
                let start = random.usize(..listed.len());
                let end = random.usize(start..=listed.len());
                let found = index.segments(bland, start as u64..end as u64).flat_map(|segment| {
                    (segment.column..).zip(segment.ranks().map(move |rank| (segment.block, rank)))
                });
                assert_eq!(found.collect_vec(), listed[start..end], "{space}");
            }
        }
    }
}
