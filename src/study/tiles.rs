//! Cuts a scan into tiles and runs them on all cores, a wave at a time, with results in a fixed order.
//!
//! The positions with given bland and spicy totals form a rectangle. Its **long** side, the one with
//! more multisets, supplies the lanes of a batch, while one multiset of the short side is held fixed.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use tempfile::TempDir;

use super::Side;
use super::batch::{self, Batch};
use super::chunk::{Chunk, Prospect, Query};
use super::multisets::{LANES, Piece};
use super::scan::{Scan, Step};
use super::scratch;
use super::source::{self, SharedBlock};
use crate::error::{Error, Result};
use crate::rank::{BlockId, Cores};

/// The memory for chunks. The smallest totals fill it first, and they are the ones that recur most.
const CACHE_BYTES: usize = 256 << 20;
/// The pieces of a side stay in memory. This allows an unbounded side 114 sticks.
const MAX_MULTISETS: u64 = 1_000_000_000;
/// What a tile counts for in a wave at least, which bounds the tiles of a wave.
const SMALLEST_TILE: usize = 4 * LANES;

/// A piece, with its chunk if the cache had room.
pub(super) struct Strip {
    pub piece: Piece,
    side: Side,
    cached: OnceLock<Arc<Chunk>>,
    cache_used: Arc<AtomicUsize>,
}

impl Strip {
    pub fn chunk(&self, query: &Query) -> Arc<Chunk> {
        if let Some(chunk) = self.cached.get() {
            return Arc::clone(chunk);
        }
        let chunk = Arc::new(Chunk::new(query, self.side, &self.piece));
        let has_room = chunk.offsets.is_empty() || self.cache_used.load(Ordering::Relaxed) < CACHE_BYTES;
        if has_room && self.cached.set(Arc::clone(&chunk)).is_ok() {
            self.cache_used.fetch_add(chunk.bytes(), Ordering::Relaxed);
        }
        chunk
    }
}

/// One piece of the long side against about as many multisets of the short side.
pub(super) struct Tile {
    pub long_side: Side,
    pub long: Arc<Strip>,
    /// Shared by the tiles of this long piece, so that it is computed once even with the cache full.
    pub long_chunk: Arc<OnceLock<Arc<Chunk>>>,
    pub short: Vec<(Arc<Strip>, Arc<SharedBlock>)>,
}

impl Tile {
    /// The bland and spicy totals.
    pub fn totals(&self) -> [u32; 2] {
        self.long_side.pair(self.long.piece.total, self.short[0].0.piece.total)
    }

    fn pairs(&self) -> usize {
        self.long.piece.len * self.short.iter().map(|(strip, _)| strip.piece.len).sum::<usize>()
    }
}

type Strips = Arc<[Arc<Strip>]>;

/// The rectangle that is being cut.
struct Rectangle {
    long_side: Side,
    long: Strips,
    short: Strips,
    next_long: usize,
    /// The blocks that the last long piece read. The next one mostly reads the same.
    blocks: FxHashMap<BlockId, Arc<SharedBlock>>,
}

/// A scan under way.
pub(super) struct Tiles {
    query: Query,
    counts: [Cores; 2],
    /// The bland and spicy totals of the rectangles to come.
    totals: std::vec::IntoIter<[u32; 2]>,
    strips: FxHashMap<(Side, u32), Strips>,
    cache_used: Arc<AtomicUsize>,
    rectangle: Option<Rectangle>,
    ready: VecDeque<Tile>,
    /// Holds the table, if it is a temporary one.
    _scratch: Option<TempDir>,
}

impl Tiles {
    /// Tiles for every position that the scan may keep.
    pub fn new(query: Query) -> Result<Self> {
        Self::start(query, None)
    }

    /// As `new`, but the rectangles where the totals alone show that every position is kept, and makes
    /// the outputs true, are added to `granted` and not visited.
    pub fn granting(query: Query, granted: &mut u64) -> Result<Self> {
        Self::start(query, Some(granted))
    }

    fn start(mut query: Query, mut granted: Option<&mut u64>) -> Result<Self> {
        let Scan { space, max_total, .. } = query.scan;
        if let Some(table) = query.scan.table.as_ref().filter(|table| !source::holds(table, space, max_total))
        {
            let message = format!("the table does not hold {space} up to total {max_total}");
            return Err(Error::out_of_reach(message).at(table.dir()));
        }
        let counts = [Cores::new(space.bland, false, max_total)?, Cores::new(space.spicy, false, max_total)?];
        let (mut totals, mut pairs, mut all) = (Vec::new(), 0, 0u64);
        for rectangle in
            (0..=max_total).flat_map(|total| (0..=total).map(move |spicy| [total - spicy, spicy]))
        {
            let [bland, spicy] = [0, 1].map(|side| counts[side].count(rectangle[side]) as u64);
            let size = bland.saturating_mul(spicy);
            let prospect = if size == 0 { Prospect::NoneKept } else { query.foresee(rectangle) };
            if prospect == Prospect::NoneKept {
                continue;
            }
            all = all.saturating_add(size);
            match granted.as_deref_mut() {
                _ if all == u64::MAX => return Err(too_large("2^64 positions")),
                Some(granted) if prospect == Prospect::AllHold => *granted += size,
                _ if bland.max(spicy) > MAX_MULTISETS => {
                    return Err(too_large("a billion multisets of one total on one side"));
                }
                _ => {
                    totals.push(rectangle);
                    pairs += size;
                }
            }
        }
        let lookups = if query.reads_outcome() { pairs } else { 0 };
        let scratch = scratch::provide(&mut query.scan, lookups)?;
        (query.scan.listener)(Step::Started { pairs });
        Ok(Self {
            _scratch: scratch,
            query,
            counts,
            totals: totals.into_iter(),
            strips: FxHashMap::default(),
            cache_used: Arc::default(),
            rectangle: None,
            ready: VecDeque::new(),
        })
    }

    /// Runs about `pairs` more pairs on each thread, and gives what `visit` made of each tile, in order.
    /// Gives nothing once the scan is over.
    pub fn wave<T: Default + Send>(
        &mut self,
        pairs: usize,
        visit: impl Fn(&mut T, &mut Batch) -> Result<()> + Sync,
    ) -> Vec<Result<T>> {
        let (mut tiles, mut room) = (Vec::new(), pairs.saturating_mul(self.query.scan.threads));
        while room > 0
            && let Some(tile) = self.next_tile()
        {
            room = room.saturating_sub(tile.pairs().max(SMALLEST_TILE));
            tiles.push(tile);
        }
        let Some(last) = tiles.last() else { return Vec::new() };
        let step = Step::Scanned {
            pairs: tiles.iter().map(|tile| tile.pairs() as u64).sum(),
            total: last.totals().iter().sum(),
        };

        // Not rayon: a worker that waits for a block must not steal a tile that waits for the same one.
        let helpers = self.query.scan.threads.min(tiles.len()).saturating_sub(1);
        let queue = Mutex::new(tiles.into_iter().enumerate());
        let work = || {
            let next = || queue.lock().expect("taking a tile does not panic").next();
            std::iter::from_fn(next)
                .map(|(order, tile)| (order, batch::run(&self.query, &tile, &visit)))
                .collect_vec()
        };
        let mut results = std::thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers = (0..helpers).filter_map(spawn).collect_vec();
            let mut results = work();
            for helper in helpers {
                results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        });
        (self.query.scan.listener)(step);
        results.sort_unstable_by_key(|&(order, _)| order);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Runs the whole scan, for results that stay small.
    pub fn fold<T: Default + Send>(
        mut self,
        visit: impl Fn(&mut T, &mut Batch) -> Result<()> + Sync,
        mut merge: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        loop {
            let results = self.wave(16 * LANES * LANES, &visit);
            if results.is_empty() {
                return Ok(());
            }
            for result in results {
                merge(result?)?;
            }
        }
    }

    fn next_tile(&mut self) -> Option<Tile> {
        while self.ready.is_empty() {
            match &mut self.rectangle {
                Some(rectangle) if rectangle.next_long < rectangle.long.len() => {
                    rectangle.cut_next(&self.query, &mut self.ready);
                }
                _ => self.rectangle = Some(self.next_rectangle()?),
            }
        }
        self.ready.pop_front()
    }

    fn next_rectangle(&mut self) -> Option<Rectangle> {
        let totals = self.totals.next()?;
        let [bland, spicy] = [0, 1].map(|side| self.counts[side].count(totals[side]));
        let long_side = if bland >= spicy { Side::Bland } else { Side::Spicy };
        let [long, short] =
            [long_side, long_side.other()].map(|side| self.strips(side, totals[side as usize]));
        Some(Rectangle { long_side, long, short, next_long: 0, blocks: FxHashMap::default() })
    }

    fn strips(&mut self, side: Side, total: u32) -> Strips {
        let space = self.query.scan.space;
        let strip = |piece| {
            Arc::new(Strip { piece, side, cached: OnceLock::new(), cache_used: Arc::clone(&self.cache_used) })
        };
        let cut =
            || Piece::cut([space.bland, space.spicy][side as usize], total).into_iter().map(strip).collect();
        Arc::clone(self.strips.entry((side, total)).or_insert_with(cut))
    }
}

fn too_large(limit: &str) -> Error {
    Error::out_of_reach(format!("a scan goes through at most {limit}"))
        .advise("lower the total, bound the rows of both sides, or keep to sum(spicy) <= sum(bland)")
}

impl Drop for Tiles {
    fn drop(&mut self) {
        (self.query.scan.listener)(Step::Ended);
    }
}

impl Rectangle {
    /// Makes the tiles of the next long piece.
    fn cut_next(&mut self, query: &Query, tiles: &mut VecDeque<Tile>) {
        let (long_side, long) = (self.long_side, &self.long[self.next_long]);
        self.next_long += 1;
        let (previous, long_chunk) = (std::mem::take(&mut self.blocks), Arc::default());
        let mut multisets = LANES;
        for short in self.short.iter() {
            let id = source::block_id(query.scan.table(), long_side.pair(&long.piece, &short.piece));
            let block = (self.blocks.entry(id)).or_insert_with(|| {
                previous.get(&id).cloned().unwrap_or_else(|| Arc::new(SharedBlock::new(id)))
            });
            if multisets + short.piece.len > LANES {
                let (long, long_chunk) = (Arc::clone(long), Arc::clone(&long_chunk));
                tiles.push_back(Tile { long_side, long, long_chunk, short: Vec::new() });
                multisets = 0;
            }
            multisets += short.piece.len;
            tiles.back_mut().expect("a tile was started").short.push((Arc::clone(short), Arc::clone(block)));
        }
    }
}
