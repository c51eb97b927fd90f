//! The outcomes of a patch, from a table of the reduced layout.
//!
//! A position's bit is found from its core and its column. A rectangle ranks the core of each pair of halves once,
//! and a column's place is in a table, so a position costs only a few loads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::halves::{Half, Halves, cancel};
use super::scan::Scan;
use crate::error::Result;
use crate::rank::{EqualRows, Partitions, Side, Sides};
use crate::table::{SHELF_CORES, Shelf, ShortRows, Slice, Slices};

/// A thread lets go of its shelves once they have this many bytes.
const HELD_BYTES: usize = 16 << 20;
/// A plain lookup takes as long as decompressing this many pairs: about 0.4 µs, against 0.1 ns.
const PAIRS_A_LOOKUP: f64 = 4000.0;
/// A rectangle remembers this many cores, in 64 MiB. That is all of them to about total 80.
const MOST_REMEMBERED: u64 = 1 << 23;

/// A scan's way into a table of the reduced layout.
pub(super) struct SlicedTable {
    slices: Slices,
    /// By side, the halves of the scan's space.
    halves: [Partitions; 2],
}

impl SlicedTable {
    /// Gives `None` unless the scan's table has the reduced layout, and stores the scan's heat.
    pub fn of(scan: &Scan) -> Result<Option<Self>> {
        let slices = scan.table.as_ref().and_then(|table| Slices::new(table, scan.heat, scan.max_total));
        let Some(slices) = slices else { return Ok(None) };
        let halves = |bounds| Partitions::new(bounds, slices.layout().1.short + 1, scan.max_total);
        Ok(Some(Self { halves: [halves(scan.space.bland)?, halves(scan.space.spicy)?], slices }))
    }
}

/// The rows of a chunk's multisets, split as the layout splits a position.
#[derive(Default)]
pub(super) struct SplitRows {
    cores: Halves,
    /// Of each lane.
    columns: Vec<ShortRows>,
}

impl SplitRows {
    pub fn new<'a>(
        table: &SlicedTable,
        side: Side,
        multisets: impl Iterator<Item = &'a [u32]> + Clone,
    ) -> Self {
        let SlicedTable { slices, halves } = table;
        let short = slices.layout().1.short;
        let split = multisets.map(|rows| rows.split_at(rows.partition_point(|&row| row > short)));
        Self {
            cores: Halves::new(side, &halves[side as usize], split.clone().map(|(core, _)| core)),
            columns: split.map(|(_, column)| slices.places.short_rows(side, column)).collect(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.cores.bytes() + size_of_val(&self.columns[..])
    }
}

/// The slice that a rectangle's positions are in.
pub(super) struct RectangleSlice {
    table: Arc<SlicedTable>,
    slice: Slice,
    long_side: Side,
    /// Where filters leave a smaller share of the positions, plain lookups are quicker than decoding it.
    pub least_share: f64,
    /// How many halves the long and the short side can have.
    halves: [u64; 2],
    /// By short half, then by long half: one more than the number of their core, or 0 if that is not known yet.
    cores: OnceLock<Vec<AtomicU64>>,
}

impl RectangleSlice {
    pub fn new(table: &Arc<SlicedTable>, totals: [u32; 2], long_side: Side, positions: u64) -> Self {
        let slice = table.slices.slice_of(Sides { bland: totals[0], spicy: totals[1] });
        let halves = |side: Side| table.halves[side as usize].count_before(totals[side as usize] + 1);
        Self {
            table: Arc::clone(table),
            slice,
            long_side,
            least_share: table.slices.pairs_around(slice) / PAIRS_A_LOOKUP / positions as f64,
            halves: [long_side, long_side.other()].map(halves),
            cores: OnceLock::new(),
        }
    }

    /// By long half, the cores that are remembered beside a short one. It may have none, or not all.
    fn cores_beside(&self, short: Half) -> &[AtomicU64] {
        let [longs, shorts] = self.halves;
        let unknown = || (0..longs.saturating_mul(shorts).min(MOST_REMEMBERED)).map(|_| 0.into()).collect();
        let first = short.number.saturating_mul(longs).min(MOST_REMEMBERED);
        &self.cores.get_or_init(unknown)[first as usize..]
    }

    /// Whether each position is null. A stroke is some lanes of the long side against one of the short side.
    pub fn gather(
        &self,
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

        let mut cores = CoreFinder::new(self, UsedHalves::new(&long.cores, lanes));
        let slices = &self.table.slices;
        let (_, reduced) = slices.layout();
        let mut nulls = vec![0; positions];
        for strokes in strokes.chunk_by(|a, b| core_of(a) == core_of(b)) {
            cores.find(short.cores.get(core_of(&strokes[0])))?;
            let core_bits = cores.bits();
            for stroke in strokes {
                // The long lanes of a stroke have equally many single sticks.
                let columns = &long.columns[stroke.long.clone()];
                let beside = short.columns[stroke.short];
                let (places, zero) = slices.places.with_singles(reduced, columns[0].singles + beside.singles);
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
    long: UsedHalves<'a>,
    /// Each core that was last found: its number, and which of the shelves has it.
    found: Vec<(u64, usize)>,
    /// Theirs, and earlier ones. The common cache is too slow to ask for each core.
    shelves: Vec<Arc<Shelf>>,
    /// By the number of a shelf, its place among those.
    held: FxHashMap<u64, usize>,
    held_bytes: usize,
    /// Room for the rows of a core.
    rows: Vec<EqualRows>,
}

impl<'a> CoreFinder<'a> {
    fn new(source: &'a RectangleSlice, long: UsedHalves<'a>) -> Self {
        Self {
            source,
            long,
            found: Vec::new(),
            shelves: Vec::new(),
            held: FxHashMap::default(),
            held_bytes: 0,
            rows: Vec::new(),
        }
    }

    fn find(&mut self, short: Half) -> Result<()> {
        let RectangleSlice { table, slice, long_side, .. } = self.source;
        let (layout, reduced) = table.slices.layout();
        if self.held_bytes > HELD_BYTES {
            self.shelves.clear();
            self.held.clear();
            self.held_bytes = 0;
        }
        self.found.clear();
        let remembered = self.source.cores_beside(short);
        for &long in &self.long.halves {
            let memory = remembered.get(long.number as usize);
            let known = memory.and_then(|memory| memory.load(Ordering::Relaxed).checked_sub(1));
            let number = known.unwrap_or_else(|| {
                let class = cancel(long_side.pair(long, short), &mut self.rows);
                let number =
                    layout.lighter_cores(class.weight()) + layout.rank_of(reduced, &self.rows, class);
                memory.inspect(|memory| memory.store(number + 1, Ordering::Relaxed));
                number
            });
            let shelf = match self.held.get(&(number / SHELF_CORES)) {
                Some(&shelf) => shelf,
                None => {
                    let shelf = table.slices.shelf(*slice, number / SHELF_CORES)?;
                    self.held_bytes += shelf.bytes();
                    self.held.insert(number / SHELF_CORES, self.shelves.len());
                    self.shelves.push(shelf);
                    self.shelves.len() - 1
                }
            };
            self.found.push((number, shelf));
        }
        Ok(())
    }

    /// For each half of the long side, the bits of the core that was found.
    fn bits(&self) -> Vec<&[u8]> {
        self.found.iter().map(|&(number, shelf)| self.shelves[shelf].bits_from(number)).collect()
    }
}
