//! How a task's scratch is laid out. It has a row as wide as the strip for each thing that a later column reads:
//! the cold bits of the columns, where single sticks fold, and then a **chain** of spicy lines for each m.

use crate::rank::{BlockId, Index};

#[derive(Clone, Copy)]
struct Chain {
    first_row: u64,
    /// The spicy totals below this have lines.
    totals: u32,
}

#[derive(Default)]
pub(super) struct Chains {
    /// The columns below this keep their cold bits, each in the row of its number.
    pub cold_columns: u64,
    least_singles: i32,
    chains: Vec<Chain>,
    pub rows: u64,
}

/// The highest spicy total that a bland total meets with this many single sticks, or a negative number.
pub(super) fn last_spicy(index: &Index, bland: u32, singles: i32) -> i32 {
    let unsettled = if index.space.misere { i32::MAX } else { bland as i32 + singles };
    ((index.max_total - bland) as i32 - singles.abs()).min(unsettled).min(index.spicy.last_total() as i32)
}

impl Chains {
    pub fn new(index: &Index, bland: u32) -> Self {
        let reach = if index.space.folds() { index.max_total - bland } else { 0 };
        let cold_columns = if reach > 0 { index.columns_to(bland, index.max_total - 1) } else { 0 };
        let (least_singles, mut rows) = (-(reach.min(bland) as i32), cold_columns);
        let chain = |singles: i32| {
            let totals = match last_spicy(index, bland, singles) {
                last if index.spicy.limits_rows() => last + 1,
                // Such a line also carries its core's hot bits to the block with one more spicy single.
                _ if index.space.folds() && singles <= 0 => last_spicy(index, bland, singles - 1) + 1,
                last => last + 1 - index.spicy.shortest as i32,
            };
            let chain = Chain { first_row: rows, totals: totals.max(0) as u32 };
            rows += index.spicy.lines_before(chain.totals);
            chain
        };
        let chains = (least_singles..=reach as i32).map(chain).collect();
        Self { cold_columns, least_singles, chains, rows }
    }

    /// The row of a block's first line, if it has lines.
    #[inline]
    pub fn first_line(&self, index: &Index, block: BlockId) -> Option<usize> {
        let chain = self.chains.get((block.singles - self.least_singles) as usize)?;
        (block.spicy < chain.totals)
            .then(|| (chain.first_row + index.spicy.lines_before(block.spicy)) as usize)
    }

    /// Points each row length at the first line that a block reads through it.
    #[inline]
    pub fn rewind(&self, index: &Index, block: BlockId, next_lines: &mut [usize]) {
        let first_row = self.chains[(block.singles - self.least_singles) as usize].first_row;
        for (spicy, next) in (0..=block.spicy).rev().zip(next_lines) {
            *next = (first_row + index.spicy.lines_before(spicy)) as usize;
        }
    }
}
