//! Lines and planes as a strip sees them. Both have a bit for each column, and the number of their core.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::bits::{BitRow, Prefetcher, Tile};
use crate::error::Result;
use crate::rank::{CORE_BITS, Key, Layout, Scheme, Side};

/// One of the four things that a core leaves for heavier ones. Rows of the bland side read cold bits, and rows of
/// the spicy side hot ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Sheet {
    /// The OR of the bits of the core with one more row, over all lengths so far.
    Lines(Side),
    /// The core's own bits.
    Planes(Side),
}

impl Sheet {
    pub const ALL: [Self; 4] = [
        Self::Lines(Side::Bland),
        Self::Lines(Side::Spicy),
        Self::Planes(Side::Bland),
        Self::Planes(Side::Spicy),
    ];

    /// Its place in `ALL`.
    pub fn index(self) -> usize {
        match self {
            Self::Lines(side) => side as usize,
            Self::Planes(side) => 2 + side as usize,
        }
    }

    pub fn side(self) -> Side {
        let (Self::Lines(side) | Self::Planes(side)) = self;
        side
    }

    /// How much heavier than its core a reader can be. It is empty if the layout has no use for the sheet.
    pub fn added_weights(self, layout: &Layout) -> RangeInclusive<u32> {
        match (&layout.scheme, self) {
            (Scheme::Reduced(reduced), Self::Lines(side)) => {
                reduced.cores.shortest..=reduced.cores.longest[side as usize]
            }
            // The reader has two more rows: one of this side, and a shorter one of the other.
            (Scheme::Reduced(reduced), Self::Planes(side)) => {
                let longer = reduced.cores.longest[side as usize];
                let longer = longer.min(reduced.cores.longest[side.other() as usize] + 1);
                2 * reduced.cores.shortest + 1..=(2 * longer).saturating_sub(1)
            }
            (Scheme::Sided([bland, _]), Self::Lines(Side::Bland)) => 1..=bland.longest as u32,
            (Scheme::Sided(_), _) => RangeInclusive::new(1, 0),
        }
    }

    pub fn is_used(self, layout: &Layout) -> bool {
        !self.added_weights(layout).is_empty()
    }
}

/// A core of a strip and a line that it meets, in one word, so that one addition moves both on.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) struct Edge(u64);

const FIELD_BITS: u32 = (u64::BITS - CORE_BITS) / 2;
const FIELD: u64 = (1 << FIELD_BITS) - 1;

impl Edge {
    /// `sticks` are those that the line's core has on the side that reads it. `lane` is the core's place in the strip.
    #[inline(always)]
    pub const fn new(line: u64, sticks: u32, lane: u64) -> Self {
        Self((sticks as u64) << FIELD_BITS).plus(line, lane)
    }

    /// It wraps, so a lane may be below zero on the way.
    #[inline(always)]
    pub const fn plus(self, lines: u64, lanes: u64) -> Self {
        Self(self.0.wrapping_add(lines << (2 * FIELD_BITS)).wrapping_add(lanes))
    }

    /// With lane 0, and the line rounded down to a multiple of a power of two.
    #[inline(always)]
    pub fn rounded_down(self, lines: u64) -> Self {
        Self(self.0 & !FIELD & !((lines - 1) << (2 * FIELD_BITS)))
    }

    #[inline(always)]
    pub fn hash(self) -> usize {
        (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize
    }

    #[inline(always)]
    pub fn line(self) -> u64 {
        self.0 >> (2 * FIELD_BITS)
    }

    /// Ranks divide a large band by these, because a line and the planes that it takes in have the same.
    #[inline(always)]
    pub fn sticks(self) -> u32 {
        (self.0 >> FIELD_BITS & FIELD) as u32
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        (self.0 & FIELD) as usize
    }
}

/// All that a strip's cores have to do with lines and planes. The lists are by side.
#[derive(Default)]
pub(in crate::engine) struct Edges {
    /// For each core and each length of its rows: the line of the core without one such row.
    pub reads: [Vec<Edge>; 2],
    /// The lines that must take in a plane before they are read, each with the number of that plane.
    pub takes: [Vec<(Edge, u64)>; 2],
    /// The cores' own lines and planes.
    pub own: [Vec<Edge>; 2],
    /// Of each core.
    pub keys: Vec<Key>,
    /// In the sided layout: by the length of a spicy row, the cores that have a bland row to cancel it.
    pub(super) with_row: Vec<BitRow>,
}

impl Edges {
    pub(super) fn clear(&mut self) {
        self.reads.iter_mut().chain(&mut self.own).for_each(Vec::clear);
        self.takes.iter_mut().for_each(Vec::clear);
        self.keys.clear();
        self.with_row.clear();
    }
}

/// The way to a strip's lines. `columns` begin a tile, and a tile here has a row for each core.
pub(in crate::engine) trait Lines {
    fn begin_strip(&mut self, cores: Range<u64>, edges: &Edges);
    /// ORs the lines that each core reads into its row, by side, and aims `ahead` at those of the `next` tile.
    fn gather(
        &mut self,
        columns: Range<u64>,
        next: Option<Range<u64>>,
        tiles: &mut [Tile; 2],
        ahead: &mut Prefetcher,
    ) -> Result<()>;
    /// ORs each core's row into the lines that it has just gathered.
    fn scatter(&mut self, side: Side, columns: Range<u64>, tile: &mut Tile);
    /// Makes each core's row its own line or plane.
    fn start(&mut self, sheet: Sheet, columns: Range<u64>, tile: &mut Tile) -> Result<()>;
}
