//! The recurrence, for one strip of bland cores against all its columns.
//!
//! B and S are the bland and spicy cores, and m is the bland single sticks less the spicy ones. B−k+j is B with
//! a row k cut to j, where j = 0 or 2 ≤ j < k. A position is null when all the options named are not:
//!
//! ```text
//! hot(B,S,m)  = none of  cold(B−k+j, S, m),  cold(B−k, S, m+1)                          (1)
//!                        and, if m > 0,  cold(B, S, m−1)                                (2)
//! cold(B,S,m) = hot(B,S,m) and none of  hot(B, S−k+j, m),  hot(B, S−k, m−1)             (3)
//!                        and, if m < 0,  hot(B, S, m+1)                                 (4)
//! ```
//!
//! The **line** of B−k holds the OR of the options of (1) for all j solved so far, which are exactly those below
//! k. So (1) costs one OR for each distinct row of B, however long the rows are. Spicy lines do the same for (3).
//! Where single sticks do not fold, m is 0, j may be 1, and the terms with m ± 1 fall away.
//!
//! Bland lines are rows over columns, and spicy lines are rows over cores. A tile is transposed between the two.

use bytemuck::cast_slice_mut;
use itertools::izip;

use super::bands::{Band, Bands};
use super::bland_moves::{BlandMoves, Flow};
use super::chains::{Chains, last_spicy};
use super::lines::{Lines, Stash};
use super::output::{Sink, StripBits, Task};
use super::spicy_lengths::SpicyLengths;
use super::tiles::{TileColumns, TileWalk};
use super::turn::Turn;
use crate::bits::{BitRow, Isa, Map, Prefetcher, Tile, Words, first_bits, prefetch, words_for};
use crate::error::Result;
use crate::rank::{BlockId, Index, RowLists, Segment};

/// The spicy lines of one row length are read in order, and fetched this many bytes before they are.
const SPICY_LOOKAHEAD: usize = 1024;

/// What all threads share.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub index: &'a Index,
    pub bands: &'a Bands,
    pub spicy_lengths: &'a SpicyLengths,
    pub lines: &'a Lines<'a>,
    pub isa: Isa,
}

/// What one thread works in.
pub(super) struct Worker {
    pub stash: Stash,
    /// Laid out by `chains`.
    scratch: Map,
    chains: Chains,
    moves: BlandMoves,
    spare_lists: RowLists,
    /// For the bland lines of the next tile.
    ahead: Prefetcher,
    /// By row length, the row of the next spicy line.
    next_lines: Vec<usize>,
    /// Bland wins, and then cold bits.
    tile: Box<Tile>,
    hot: Box<Tile>,
    reduced: Box<Tile>,
}

/// The words of a strip's rows.
pub(super) fn strip_words(cores: u64) -> usize {
    words_for(cores as usize).next_power_of_two()
}

impl Worker {
    pub fn new(index: &Index, scratch: Map) -> Self {
        let (stash, chains, moves, spare_lists, ahead) = Default::default();
        let ([tile, hot, reduced], next_lines) =
            ([(); 3].map(|()| Tile::boxed()), vec![0; index.spicy.longest + 1]);
        Self { stash, scratch, chains, moves, spare_lists, ahead, next_lines, tile, hot, reduced }
    }

    pub fn solve(
        &mut self,
        shared: Shared,
        task: &Task,
        turn: &mut dyn Turn,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        self.chains = Chains::new(shared.index, task.bland);
        sink.begin(task);
        for cores in task.strips() {
            self.moves.list(shared.index, task.bland, cores.clone());
            let (is_last, strip) = (cores.end == task.cores.end, Task { cores, ..*task });
            match strip_words(strip.cores.end - strip.cores.start) {
                1 => self.solve_strip::<1>(shared, &strip, is_last, turn, sink),
                2 => self.solve_strip::<2>(shared, &strip, is_last, turn, sink),
                4 => self.solve_strip::<4>(shared, &strip, is_last, turn, sink),
                _ => self.solve_strip::<8>(shared, &strip, is_last, turn, sink),
            }?;
        }
        sink.end()
    }

    fn solve_strip<const N: usize>(
        &mut self,
        shared: Shared,
        strip: &Task,
        is_last: bool,
        turn: &mut dyn Turn,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let (Shared { index, bands, isa, .. }, bland) = (shared, strip.bland);
        let valid = Words::of(&first_bits((strip.cores.end - strip.cores.start) as usize));
        let mut tiles = TileWalk::new(index, bands, bland, index.max_total);
        let [mut columns, mut next]: [TileColumns; 2] = Default::default();
        // A seed is not zero in the columns of the next total, and is first read two totals on.
        let has_seeds = index.space.folds() && bland + 2 <= index.bland.last_total();
        let mut seed_tiles = has_seeds.then(|| TileWalk::new(index, bands, bland + 1, index.max_total - 1));
        let mut seeds = TileColumns { tile: u64::MAX, segments: Vec::new() };
        seed_tiles.iter_mut().for_each(|tiles| tiles.advance(&mut seeds));
        tiles.advance(&mut columns);
        while !columns.segments.is_empty() {
            self.gather(shared, &columns, N, turn)?;
            tiles.advance(&mut next);
            if !next.segments.is_empty() {
                let band = bands.of_tile(next.tile, 0).next().expect("a tile has a band");
                self.ahead.aim_at(self.moves.addresses(shared.lines, band));
            }
            for &(at, segment) in &columns.segments {
                isa.run(
                    #[inline(always)]
                    || self.solve_segment::<N>(shared, at, segment, valid),
                );
                let len = segment.len as usize;
                let (cold, hot, reduced) =
                    (&self.tile.0[at..at + len], &self.hot.0[..len], &self.reduced.0[..len]);
                sink.put(StripBits { first_core: strip.cores.start, words: N, segment, cold, hot, reduced })?;
            }
            // Without folding, a core's line starts as its own cold bits.
            let flows: &[_] =
                if index.space.folds() { &[Flow::Scatter] } else { &[Flow::Scatter, Flow::Start] };
            self.spread(shared, &columns, N, flows, bland + 1, turn)?;

            std::mem::swap(&mut columns, &mut next);
            let unsolved = columns.segments.first().map_or(u32::MAX, |(_, segment)| segment.block.weight());
            while seeds.last_weight().is_some_and(|weight| weight + 1 < unsolved) {
                isa.run(
                    #[inline(always)]
                    || self.lay_seeds::<N>(index, bland, &seeds),
                );
                self.spread(shared, &seeds, N, &[Flow::Start], bland + 2, turn)?;
                seed_tiles.iter_mut().for_each(|tiles| tiles.advance(&mut seeds));
            }
            if is_last {
                turn.leave_before(columns.tile.min(seeds.tile));
            }
        }
        Ok(())
    }

    /// Line (1): fills the tile with a row for each column, set where a move in the bland core wins.
    #[allow(unsafe_code)]
    fn gather(
        &mut self,
        shared: Shared,
        columns: &TileColumns,
        words: usize,
        turn: &mut dyn Turn,
    ) -> Result<()> {
        self.tile.0[..64 * words].fill(BitRow::default());
        turn.enter_next(columns.tile)?;
        let mut width = 0;
        for band in shared.bands.of_tile(columns.tile, columns.last_column()) {
            // SAFETY: the task has entered the tile, and has not left it.
            unsafe { self.transfer(shared, Flow::Gather, band, turn)? };
            width = band.first_word + band.words;
        }
        self.tile.transpose(shared.isa, words, width);
        Ok(())
    }

    /// Passes the tile's columns on to the lines, in the bands that the total `reader` has.
    #[allow(unsafe_code)]
    fn spread(
        &mut self,
        shared: Shared,
        columns: &TileColumns,
        words: usize,
        flows: &[Flow],
        reader: u32,
        turn: &mut dyn Turn,
    ) -> Result<()> {
        let bands = shared
            .bands
            .of_tile(columns.tile, columns.last_column())
            .filter(|band| band.last_total >= reader);
        let Some(width) = bands.clone().next_back().map(|band| band.first_word + band.words) else {
            return Ok(());
        };
        // No settled position is null when cold.
        let mut settled = 0;
        for &(at, segment) in &columns.segments {
            self.tile.0[settled..at].fill(BitRow::default());
            settled = at + segment.len as usize;
        }
        self.tile.0[settled..settled.max(64 * width)].fill(BitRow::default());
        self.tile.transpose(shared.isa, width, words);
        turn.enter(columns.tile)?;
        for (band, &flow) in bands.flat_map(|band| flows.iter().map(move |flow| (band, flow))) {
            // SAFETY: the task has entered the tile, and has not left it.
            unsafe { self.transfer(shared, flow, band, turn)? };
        }
        Ok(())
    }

    /// Moves bits between the tile and a band's lines, on whichever ranks they are.
    ///
    /// # Safety
    ///
    /// It must be the task's turn in the band.
    #[allow(unsafe_code)]
    unsafe fn transfer(&mut self, shared: Shared, flow: Flow, band: Band, turn: &mut dyn Turn) -> Result<()> {
        if band.has_own_piece() {
            // SAFETY: the caller vouches for the band.
            unsafe {
                self.moves.transfer(
                    shared.isa,
                    flow,
                    (shared.lines, &mut self.stash),
                    band,
                    &mut self.tile,
                )?
            };
        }
        turn.relay(&self.moves, flow, band, &mut self.tile);
        Ok(())
    }

    /// The options of line (1) that empty a row or cut it to one stick, with which a bland line starts.
    #[inline(always)]
    fn lay_seeds<const N: usize>(&mut self, index: &Index, bland: u32, seeds: &TileColumns) {
        let scratch = rows_of::<N>(&mut self.scratch);
        for &(at, segment) in &seeds.segments {
            let cold = |singles: i32| {
                let block = BlockId { bland, singles, ..segment.block };
                let rows = || {
                    &scratch[(index.first_column(block) + segment.spicy) as usize..][..segment.len as usize]
                };
                (!index.is_settled(block)).then(rows)
            };
            let cut_to_one = cold(segment.block.singles + 1).expect("the next total has the segment");
            let emptied = cold(segment.block.singles).unwrap_or(cut_to_one);
            for (row, emptied, cut_to_one) in izip!(&mut self.tile.0[at..], emptied, cut_to_one) {
                emptied.or(*cut_to_one).store_in(row);
            }
        }
    }

    /// Lines (2) to (4): turns the bland wins in the tile into cold bits, and finds the hot ones.
    #[inline(always)]
    fn solve_segment<const N: usize>(
        &mut self,
        shared: Shared,
        at: usize,
        segment: Segment,
        valid: [u64; N],
    ) {
        let (index, block, first, len) =
            (shared.index, segment.block, segment.spicy as usize, segment.len as usize);
        let (cold, hot, reduced) =
            (&mut self.tile.0[at..at + len], &mut self.hot.0[..len], &mut self.reduced.0[..len]);
        let (scratch, chains) = (rows_of::<N>(&mut self.scratch), &self.chains);
        let lines_at = |singles| chains.first_line(index, BlockId { singles, ..block });

        if index.space.misere && block.bland == 0 {
            // With no bland row, a hot position has no move and is won. So every spicy move wins for the other.
            for (cold, hot, reduced) in izip!(cold, hot, reduced) {
                (*cold, *hot, *reduced) =
                    (first_bits(usize::from(block.spicy > 0)), first_bits(0), first_bits(1));
            }
            return;
        }
        if block.singles > 0 && !index.is_settled(BlockId { singles: block.singles - 1, ..block }) {
            let fewer = index.first_column(BlockId { singles: block.singles - 1, ..block }) as usize;
            for (won, single_taken) in izip!(&mut *cold, &scratch[fewer + first..][..len]) {
                single_taken.or(Words::of(won)).store_in(won); // (2)
            }
        }

        if first == 0 {
            chains.rewind(index, block, &mut self.next_lines);
        }
        if index.spicy.limits_rows() && first == 0 {
            scratch[self.next_lines[0]..][..index.spicy.lines(block.spicy) as usize].fill([0; N]);
        }
        let is_read_again = (block.spicy as i32) < last_spicy(index, block.bland, block.singles);
        let lengths = shared.spicy_lengths.of(&index.spicy, segment, &mut self.spare_lists);
        let cancelling = &self.moves.cancelling[..];
        let next_lines = &mut self.next_lines[..cancelling.len()];
        for (row, hot_row, reduced_row, lengths) in izip!(&mut *cold, &mut *hot, reduced, lengths) {
            self.ahead.step();
            let hot = valid.without(Words::of(row));
            let (mut cold, mut reduced) = (hot, valid);
            for length in lengths.iter().map(|&length| usize::from(length)) {
                let line = &mut scratch[next_lines[length]];
                next_lines[length] += 1;
                prefetch(std::ptr::from_ref(line).addr() + SPICY_LOOKAHEAD);
                cold = cold.without(*line); // (3)
                if is_read_again {
                    *line = line.or(hot);
                }
                reduced = reduced.without(Words::of(&cancelling[length]));
            }
            cold.store_in(row);
            hot.store_in(hot_row);
            reduced.store_in(reduced_row);
        }

        // A spicy line starts as hot(S, m) or hot(S, m−1). The lighter of the two columns comes first.
        if let Some(own) = lines_at(block.singles).filter(|_| !index.spicy.limits_rows()) {
            for (line, hot) in izip!(&mut scratch[own + first..][..len], &*hot) {
                *line = if block.singles > 0 { line.or(Words::of(hot)) } else { Words::of(hot) };
            }
        }
        if let Some(above) = lines_at(block.singles + 1) {
            for (line, hot, cold) in izip!(&mut scratch[above + first..][..len], &*hot, &mut *cold) {
                if block.singles < 0 {
                    // So far the line holds hot(S, m+1) alone.
                    <[u64; N]>::of(cold).without(*line).store_in(cold); // (4)
                    *line = line.or(Words::of(hot));
                } else {
                    *line = Words::of(hot);
                }
            }
        }
        if segment.column < chains.cold_columns {
            izip!(&mut scratch[segment.column as usize..], &*cold)
                .for_each(|(kept, cold)| *kept = Words::of(cold));
        }
    }
}

#[inline(always)]
fn rows_of<const N: usize>(scratch: &mut Map) -> &mut [[u64; N]] {
    cast_slice_mut::<BitRow, u64>(scratch.as_mut_slice()).as_chunks_mut().0
}
