//! The outcomes of a patch, from a table of the reduced layout.
//!
//! A position's bit is found from its core and its column. A core is ranked once for each pair of distinct halves,
//! and a column's place is in a table, so a position costs only a few loads.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::halves::{Half, Halves, cancel};
use crate::error::Result;
use crate::rank::{EqualRows, Side, Sides};
use crate::table::{SHELF_CORES, Shelf, ShortRows, Slice, Slices};

/// A thread lets go of its shelves once they have this many bytes.
const HELD_BYTES: usize = 16 << 20;
/// A plain lookup takes as long as decompressing this many pairs: about 0.4 µs, against 0.1 ns.
const PAIRS_A_LOOKUP: f64 = 4000.0;

/// The rows of a chunk's multisets, split as the layout splits a position.
#[derive(Default)]
pub(super) struct SplitRows {
    cores: Halves,
    /// Of each lane.
    columns: Vec<ShortRows>,
}

impl SplitRows {
    pub fn new<'a>(slices: &Slices, side: Side, multisets: impl Iterator<Item = &'a [u32]> + Clone) -> Self {
        let short = slices.layout().1.short;
        let split = multisets.map(|rows| rows.split_at(rows.partition_point(|&row| row > short)));
        Self {
            cores: Halves::new(side, split.clone().map(|(core, _)| core)),
            columns: split.map(|(_, column)| slices.places.short_rows(side, column)).collect(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.cores.bytes() + size_of_val(&self.columns[..])
    }
}

/// The slice that a rectangle's positions are in.
#[derive(Clone)]
pub(super) struct RectangleSlice {
    slices: Arc<Slices>,
    slice: Slice,
    /// Where filters leave a smaller share of the positions, plain lookups are quicker than decoding it.
    pub least_share: f64,
}

impl RectangleSlice {
    pub fn new(slices: &Arc<Slices>, [bland, spicy]: [u32; 2], positions: u64) -> Self {
        let slice = slices.slice_of(Sides { bland, spicy });
        let least_share = slices.pairs_around(slice) / PAIRS_A_LOOKUP / positions as f64;
        Self { slices: Arc::clone(slices), slice, least_share }
    }

    /// Whether each position is null. A stroke is some lanes of the long side against one of the short side.
    pub fn gather(
        &self,
        long_side: Side,
        [long, short]: [&SplitRows; 2],
        strokes: impl Iterator<Item = (Range<usize>, usize)>,
    ) -> Result<Vec<u8>> {
        let mut positions = 0;
        let placed = |(long, short): (Range<usize>, usize)| {
            positions += long.len();
            PlacedStroke { first: positions - long.len(), long, short }
        };
        let mut strokes = strokes.map(placed).collect_vec();
        let lanes =
            strokes.first().zip(strokes.last()).map_or(0..0, |(first, last)| first.long.start..last.long.end);
        let core_of = |stroke: &PlacedStroke| short.cores.of_lane[stroke.short];
        strokes.sort_by_key(core_of);

        let mut cores = CoreFinder::new(self, long_side, UsedHalves::new(&long.cores, lanes));
        let (_, reduced) = self.slices.layout();
        let mut nulls = vec![0; positions];
        for strokes in strokes.chunk_by(|a, b| core_of(a) == core_of(b)) {
            cores.find(short.cores.get(core_of(&strokes[0])))?;
            let core_bits = cores.bits();
            for stroke in strokes {
                // The long lanes of a stroke have equally many single sticks.
                let columns = &long.columns[stroke.long.clone()];
                let beside = short.columns[stroke.short];
                let (places, zero) =
                    self.slices.places.with_singles(reduced, columns[0].singles + beside.singles);
                let lanes = cores.long.of_lane[stroke.long.clone()].iter().zip(columns);
                for (null, (&core, column)) in nulls[stroke.first..].iter_mut().zip(lanes) {
                    let place = places[(zero + beside.code + column.code) as usize];
                    *null = core_bits[usize::from(core)][place as usize / 8] >> (place % 8) & 1;
                }
            }
        }
        Ok(nulls)
    }
}

struct PlacedStroke {
    long: Range<usize>,
    short: usize,
    /// How many positions of the patch come before its own.
    first: usize,
}

/// The distinct halves of some lanes. A patch may have only a few of its chunk's.
struct UsedHalves<'a> {
    halves: Vec<Half<'a>>,
    /// By lane of the chunk, which of those it has.
    of_lane: Vec<u16>,
}

impl<'a> UsedHalves<'a> {
    fn new(all: &'a Halves, lanes: Range<usize>) -> Self {
        let mut halves = Vec::new();
        let mut renumbered = vec![None; all.count()];
        let mut of_lane = vec![0; lanes.start];
        of_lane.extend(all.of_lane[lanes].iter().map(|&nth| {
            *renumbered[usize::from(nth)].get_or_insert_with(|| {
                halves.push(all.get(nth));
                halves.len() as u16 - 1
            })
        }));
        Self { halves, of_lane }
    }
}

/// Finds the cores that the long side's halves make with one half of the short side.
struct CoreFinder<'a> {
    source: &'a RectangleSlice,
    long_side: Side,
    long: UsedHalves<'a>,
    /// The number of each core that was last found.
    numbers: Vec<u64>,
    /// Theirs, and earlier ones. The common cache is too slow to ask for each core.
    shelves: FxHashMap<u64, Arc<Shelf>>,
    held_bytes: usize,
    rows: Vec<EqualRows>,
}

impl<'a> CoreFinder<'a> {
    fn new(source: &'a RectangleSlice, long_side: Side, long: UsedHalves<'a>) -> Self {
        let shelves = FxHashMap::default();
        Self { source, long_side, long, numbers: Vec::new(), shelves, held_bytes: 0, rows: Vec::new() }
    }

    fn find(&mut self, short: Half) -> Result<()> {
        let RectangleSlice { slices, slice, .. } = self.source;
        let (layout, reduced) = slices.layout();
        if self.held_bytes > HELD_BYTES {
            self.shelves.clear();
            self.held_bytes = 0;
        }
        self.numbers.clear();
        self.numbers.extend(self.long.halves.iter().map(|&long| {
            let class = cancel(self.long_side.pair(long, short), &mut self.rows);
            layout.lighter_cores(class.weight()) + layout.rank_of(reduced, &self.rows, class)
        }));
        for nth in self.numbers.iter().map(|number| number / SHELF_CORES).dedup() {
            if let Entry::Vacant(entry) = self.shelves.entry(nth) {
                self.held_bytes += entry.insert(slices.shelf(*slice, nth)?).bytes();
            }
        }
        Ok(())
    }

    /// For each half of the long side, the bits of the core that was found.
    fn bits(&self) -> Vec<&[u8]> {
        self.numbers.iter().map(|&number| self.shelves[&(number / SHELF_CORES)].bits_from(number)).collect()
    }
}
