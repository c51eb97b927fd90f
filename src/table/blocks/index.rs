//! Blocks and layers: where each position of a space has its bits.

use std::fmt;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};

use crate::error::{Error, Result};
use crate::rank::{MAX_TOTAL, Pair, Partitions, Space};

/// The positions whose cores have these totals, and that differ in `singles` single sticks.
///
/// Where an old format folds single sticks, a block stands for the positions with `max(singles, 0) + t` bland and
/// `max(-singles, 0) + t` spicy single sticks, for every `t`: those have total `layer() + 2 * t`. Elsewhere
/// `singles` is 0, and single sticks are rows of the cores.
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
        self.bland + self.weight()
    }

    /// What the layer has beside the bland core.
    pub fn weight(self) -> u32 {
        self.spicy + self.singles.unsigned_abs()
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
    pub bland: u64,
    pub spicy: u64,
}

/// The index of a space, up to a total.
pub(crate) struct Index {
    pub space: Space,
    pub max_total: u32,
    /// Whether single sticks are left out of the cores.
    pub folds: bool,
    /// Whether the blocks with more spicy sticks than bland ones are left out.
    pub settles: bool,
    pub bland: Partitions,
    pub spicy: Partitions,
    /// By bland total, once asked for: the first column of each weight.
    pub(in crate::table) column_starts: Vec<OnceLock<Vec<u64>>>,
}

impl Index {
    /// That of the sided layout.
    pub fn new(space: Space, max_total: u32) -> Result<Self> {
        Self::with_rules(space, max_total, false, true)
    }

    pub(in crate::table) fn with_rules(
        space: Space,
        max_total: u32,
        folds: bool,
        settles: bool,
    ) -> Result<Self> {
        if max_total > MAX_TOTAL {
            return Err(Error::input(format!("total {max_total} is too large: tables stop at {MAX_TOTAL}")));
        }
        let cores = |bounds| Partitions::new(bounds, 1 + u32::from(folds), max_total);
        let column_starts = vec![OnceLock::new(); max_total as usize + 1];
        Ok(Self {
            space,
            max_total,
            folds,
            settles,
            bland: cores(space.bland)?,
            spicy: cores(space.spicy)?,
            column_starts,
        })
    }

    /// Whether eating the spice decides the block, so that it is not stored.
    pub fn is_settled(&self, block: BlockId) -> bool {
        let (bland, spicy) = block.sides();
        self.settles && spicy > bland
    }

    /// The pairs of cores in a block.
    pub fn pairs(&self, block: BlockId) -> u64 {
        self.bland.count(block.bland).saturating_mul(self.spicy.count(block.spicy))
    }

    /// The blocks of a layer that a table holds: by rising bland total, then spicy total, positive
    /// `singles` first.
    pub fn stored(&self, layer: u32) -> impl Iterator<Item = BlockId> {
        let of_bland = move |bland: u32| {
            let weight = layer - bland;
            let least = if self.folds { 0 } else { weight };
            (least..=weight.min(self.spicy.last_total())).flat_map(move |spicy| {
                let count = (weight - spicy) as i32;
                let singles = [count, -count].into_iter().take(1 + usize::from(count > 0));
                singles.map(move |singles| BlockId { bland, spicy, singles })
            })
        };
        let blocks = (0..=layer.min(self.bland.last_total())).flat_map(of_bland);
        blocks.filter(|&block| !self.is_settled(block) && self.pairs(block) > 0)
    }

    /// A place that is not settled, as a record names it.
    pub fn pair_of(&self, place: Place) -> Pair {
        Pair {
            weight: place.block.bland,
            core: place.bland,
            column: self.first_column(place.block) + place.spicy,
        }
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
