//! Blocks that are computed together.
//!
//! Most bland cores are in blocks with only a few spicy ones, where following a run costs more than its
//! OR. The blocks of one layer and one bland total have the same runs, so narrow ones are laid side by
//! side and share one bland chain.

use super::team::Owners;
use crate::bits::words_for;
use crate::rank::{BlockId, Index};

/// A cache line. Wider bundles save no time, and coarsen the work.
const WIDTH: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub spicy: u32,
    pub singles: i32,
    /// The spicy cores: the member's columns in the bundle.
    pub width: usize,
}

impl Member {
    pub fn block(self, bland: u32) -> BlockId {
        BlockId { bland, spicy: self.spicy, singles: self.singles }
    }
}

/// Members of one weight: that is the layer minus the bland total, `spicy + |singles|`.
#[derive(Default)]
pub(super) struct Bundle {
    pub members: Vec<Member>,
    pub width: usize,
}

impl Bundle {
    /// By weight, one rank's bundles that have a stored block by layer `last`. The widest come first.
    pub fn all(index: &Index, last: u32, owners: &Owners, rank: usize) -> Vec<Vec<Self>> {
        let of_weight = |weight| {
            let mut bundles: Vec<Self> = Vec::new();
            for block in index.step(last - weight, last) {
                let width = index.spicy.count(block.spicy);
                if width == 0 || index.is_settled(block) || owners.of(block.singles) != rank {
                    continue;
                }
                if bundles.last().is_none_or(|bundle| bundle.width + width > WIDTH) {
                    bundles.push(Self::default());
                }
                let bundle = bundles.last_mut().expect("there is one now");
                bundle.members.push(Member { spicy: block.spicy, singles: block.singles, width });
                bundle.width += width;
            }
            bundles.reverse();
            bundles
        };
        (0..=last).map(of_weight).collect()
    }

    /// The bytes in one of the bundle's lines. The narrowest bundles have the most lines, so they do
    /// without whole words.
    pub fn line_bytes(&self) -> usize {
        if self.width <= 32 { self.width.div_ceil(8).next_power_of_two() } else { 8 * words_for(self.width) }
    }

    pub fn stored(&self, index: &Index, bland: u32) -> impl Iterator<Item = BlockId> {
        self.members.iter().map(move |member| member.block(bland)).filter(|&block| index.is_stored(block))
    }
}
