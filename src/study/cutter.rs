//! Cuts a scan into patches.
//!
//! The positions with given bland and spicy totals form a rectangle. Its **long** side is the one with more
//! multisets. The order of a scan is by rectangle, then group of the long side, then multiset of the short side.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::chunk::Chunk;
use super::gather::RectangleSlice;
use super::multisets::{LANES, Piece};
use super::query::Query;
use super::source::{Blocks, SharedBlock};
use crate::rank::{Partitions, Side};

/// The memory for chunks. The smallest totals fill it first, and they are the ones that recur most.
const CACHE_BYTES: usize = 256 << 20;

/// A piece, with its chunk if the cache had room.
pub(super) struct CachedPiece {
    pub piece: Piece,
    side: Side,
    cached: OnceLock<Arc<Chunk>>,
    cache_used: Arc<AtomicUsize>,
}

impl CachedPiece {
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

/// Some groups of one piece of the long side, against one piece of the short side.
pub(super) struct Patch {
    /// How many patches come before it. That depends neither on the table nor on the threads.
    pub order: usize,
    pub long_side: Side,
    pub long: Arc<CachedPiece>,
    /// Shared by the patches of this long piece, so that it is computed once even with the cache full.
    pub long_chunk: Arc<OnceLock<Arc<Chunk>>>,
    pub groups: Range<usize>,
    pub short: Arc<CachedPiece>,
    /// For each long group, the block of each short group. Empty if no plane of a table is read.
    pub blocks: Vec<Arc<SharedBlock>>,
    /// There if a table of the reduced layout stores its bits.
    pub slice: Option<Arc<RectangleSlice>>,
}

impl Patch {
    /// The bland and spicy totals.
    pub fn totals(&self) -> [u32; 2] {
        self.long_side.pair(self.long.piece.total, self.short.piece.total)
    }

    pub fn pairs(&self) -> usize {
        self.long.piece.groups[self.groups.clone()].iter().map(|group| group.len).sum::<usize>()
            * self.short.piece.len
    }

    /// What it counts for in a wave: its pairs, unless it and its results hold more than those.
    pub fn weight(&self) -> usize {
        let held = self.long.piece.rows() + self.short.piece.rows() + 16 * self.blocks.len();
        self.pairs().max(held).max(4 * LANES)
    }
}

type Pieces = Arc<[Arc<CachedPiece>]>;

/// The rectangle that is being cut.
struct Rectangle {
    totals: [u32; 2],
    long_side: Side,
    long: Pieces,
    short: Pieces,
    next_long: usize,
    /// How the table stores its bits, if it is read and does.
    has_planes: bool,
    slice: Option<Arc<RectangleSlice>>,
}

pub(super) struct Cutter {
    counts: [Partitions; 2],
    /// The bland and spicy totals of the rectangles to come, none of them empty.
    totals: VecDeque<[u32; 2]>,
    patches_cut: usize,
    pieces: FxHashMap<(Side, u32), Pieces>,
    cache_used: Arc<AtomicUsize>,
    rectangle: Option<Rectangle>,
    blocks: Blocks,
}

impl Cutter {
    pub fn new(counts: [Partitions; 2], totals: Vec<[u32; 2]>) -> Self {
        Self {
            counts,
            totals: totals.into(),
            patches_cut: 0,
            pieces: FxHashMap::default(),
            cache_used: Arc::default(),
            rectangle: None,
            blocks: Blocks::default(),
        }
    }

    /// Appends the patches of the next long piece, if there is one.
    pub fn cut_next(&mut self, query: &Query, patches: &mut VecDeque<Patch>) {
        if self.rectangle.as_ref().is_none_or(|rectangle| rectangle.next_long == rectangle.long.len()) {
            self.rectangle = self.next_rectangle(query);
        }
        let Some(Rectangle { totals, long_side, long, short, next_long, has_planes, slice }) =
            &mut self.rectangle
        else {
            return;
        };
        let totals = *totals;
        let long_side = *long_side;
        let long = &long[*next_long];
        let long_chunk = Arc::default();
        *next_long += 1;
        let scan = &query.scan;
        // A group must meet the whole short side before the next group starts.
        let step = if short.len() == 1 { long.piece.groups.len() } else { 1 };
        for groups in (0..long.piece.groups.len()).step_by(step).map(|first| first..first + step) {
            self.blocks.start_group();
            for short in short.iter() {
                let mut blocks = Vec::new();
                if *has_planes {
                    let pairs = iproduct!(&long.piece.groups[groups.clone()], &short.piece.groups);
                    let singles = pairs.map(|(long, short)| long_side.pair(long.singles, short.singles));
                    blocks.extend(singles.map(|singles| self.blocks.get(scan.table(), totals, singles)));
                }
                let long = Arc::clone(long);
                let long_chunk = Arc::clone(&long_chunk);
                let short = Arc::clone(short);
                patches.push_back(Patch {
                    order: self.patches_cut,
                    long_side,
                    long,
                    long_chunk,
                    groups: groups.clone(),
                    short,
                    blocks,
                    slice: slice.clone(),
                });
                self.patches_cut += 1;
            }
        }
    }

    fn next_rectangle(&mut self, query: &Query) -> Option<Rectangle> {
        let open_to = query.open_to.load(Ordering::Relaxed);
        let totals = self.totals.pop_front_if(|[bland, spicy]| *bland + *spicy <= open_to)?;
        let [bland, spicy] = [0, 1].map(|side| self.counts[side].count(totals[side]));
        let long_side = if bland >= spicy { Side::Bland } else { Side::Spicy };
        let [long, short] =
            [long_side, long_side.other()].map(|side| self.pieces(query, side, totals[side as usize]));
        let scan = &query.scan;
        let is_stored = query.needs_table() && totals[0] >= totals[1] && scan.table().stores(scan.heat);
        let has_planes = is_stored && scan.table().index().is_some();
        let sliced = query.sliced.as_ref().filter(|_| is_stored);
        let slice =
            sliced.map(|table| Arc::new(RectangleSlice::new(table, totals, long_side, bland * spicy)));
        Some(Rectangle { totals, long_side, long, short, next_long: 0, has_planes, slice })
    }

    fn pieces(&mut self, query: &Query, side: Side, total: u32) -> Pieces {
        let strip = |piece| {
            Arc::new(CachedPiece {
                piece,
                side,
                cached: OnceLock::new(),
                cache_used: Arc::clone(&self.cache_used),
            })
        };
        let cut = || Piece::cut(side.bounds(query.scan.space), total).into_iter().map(strip).collect();
        Arc::clone(self.pieces.entry((side, total)).or_insert_with(cut))
    }
}
