//! Blocks and layers: where each position of a space has its bits.

use std::fmt;

use bytemuck::{Pod, Zeroable};

use super::cores::Cores;
use super::space::Space;
use crate::error::{Error, Result};

/// The largest total of any table.
pub(crate) const MAX_TOTAL: u32 = 1000;

/// The positions whose cores have these totals, and that differ in `singles` single sticks.
///
/// In a space that folds, a block stands for the positions with `max(singles, 0) + t` bland and
/// `max(-singles, 0) + t` spicy single sticks, for every `t`: those have total `layer() + 2 * t`. In
/// other spaces `singles` is 0, and single sticks are rows of the cores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BlockId {
    pub bland: u32,
    pub spicy: u32,
    /// Bland single sticks minus spicy ones.
    pub singles: i32,
}

impl BlockId {
    pub fn layer(self) -> u32 {
        self.bland + self.spicy + self.singles.unsigned_abs()
    }

    /// The bland and spicy sticks of the block's smallest positions.
    pub fn sides(self) -> (u32, u32) {
        (self.bland + self.singles.max(0).unsigned_abs(), self.spicy + self.singles.min(0).unsigned_abs())
    }
}

impl fmt::Display for BlockId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "block ({}, {}, {})", self.bland, self.spicy, self.singles)
    }
}

/// A pair of cores: its block, and their ranks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub block: BlockId,
    pub bland: usize,
    pub spicy: usize,
}

/// The index of a space, up to a total.
pub(crate) struct Index {
    pub space: Space,
    pub max_total: u32,
    pub bland: Cores,
    pub spicy: Cores,
}

impl Index {
    pub fn new(space: Space, max_total: u32) -> Result<Self> {
        if max_total > MAX_TOTAL {
            return Err(Error::input(format!("total {max_total} is too large: tables stop at {MAX_TOTAL}")));
        }
        let cores = |bounds| Cores::new(bounds, space.folds(), max_total);
        Ok(Self { space, max_total, bland: cores(space.bland)?, spicy: cores(space.spicy)? })
    }

    /// Whether eating the spice decides the block: non-null when cold, null when hot.
    pub fn is_settled(&self, block: BlockId) -> bool {
        let (bland, spicy) = block.sides();
        !self.space.misere && spicy > bland
    }

    /// The pairs of cores in a block.
    pub fn pairs(&self, block: BlockId) -> u64 {
        (self.bland.count(block.bland) as u64).saturating_mul(self.spicy.count(block.spicy) as u64)
    }

    /// Whether a table holds bits for the block: it is neither empty nor settled.
    pub fn is_stored(&self, block: BlockId) -> bool {
        !self.is_settled(block) && self.pairs(block) > 0
    }

    /// The blocks of one layer with one bland total, by rising spicy total. Some may be empty or settled.
    pub fn step(&self, bland: u32, layer: u32) -> impl Iterator<Item = BlockId> + use<> {
        let rest = layer - bland;
        let most = if self.space.folds() { rest as i32 } else { 0 };
        // With no spicy core but the empty one, the other blocks would be nearly all of the search.
        let least = if self.spicy.longest < self.spicy.shortest { most } else { 0 };
        let singles = (least..=most)
            .rev()
            .flat_map(|count| [count, -count].into_iter().take(1 + usize::from(count > 0)));
        singles.map(move |singles| BlockId { bland, spicy: rest - singles.unsigned_abs(), singles })
    }

    /// The blocks of a layer that hold any position, settled ones included.
    pub fn blocks(&self, layer: u32) -> impl Iterator<Item = BlockId> {
        (0..=layer)
            .filter(|&bland| self.bland.count(bland) > 0)
            .flat_map(move |bland| self.step(bland, layer))
            .filter(|&block| self.pairs(block) > 0)
    }

    /// The blocks of a layer that a table stores, in the order of its digest.
    pub fn stored(&self, layer: u32) -> impl Iterator<Item = BlockId> {
        self.blocks(layer).filter(|&block| !self.is_settled(block))
    }

    /// The pairs of cores in the stored blocks up to a layer.
    pub fn stored_pairs(&self, max_total: u32) -> u64 {
        (0..=max_total).flat_map(|layer| self.stored(layer)).map(|block| self.pairs(block)).sum()
    }

    /// Where these rows of the space are, if their layer is within the index. They come in the order
    /// in which a position prints them.
    pub fn locate(&self, bland: &[u64], spicy: &[u64]) -> Option<Place> {
        let shortest = self.bland.shortest as u64;
        let (bland_singles, bland) = bland.split_at(bland.partition_point(|&row| row < shortest));
        let (spicy, spicy_singles) = spicy.split_at(spicy.partition_point(|&row| row >= shortest));
        let total = |rows: &[u64]| rows.iter().map(|&row| u128::from(row)).sum::<u128>();
        let singles = bland_singles.len() as i128 - spicy_singles.len() as i128;
        if total(bland) + total(spicy) + singles.unsigned_abs() > u128::from(self.max_total) {
            return None;
        }
        let block =
            BlockId { bland: total(bland) as u32, spicy: total(spicy) as u32, singles: singles as i32 };
        let bland = self.bland.rank(block.bland, bland.iter().rev().map(|&row| row as u32));
        // A settled block can have more cores than a rank holds, and needs none.
        let spicy = if self.is_settled(block) {
            0
        } else {
            self.spicy.rank(block.spicy, spicy.iter().map(|&row| row as u32))
        };
        Some(Place { block, bland, spicy })
    }
}
