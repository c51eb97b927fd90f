//! The recurrence, on one bundle of blocks.
//!
//! Strips of bland cores share no line, so they run in parallel. A strip goes through the whole
//! recurrence at once, while its lines are still in the cache.

use std::cell::RefCell;

use rayon::prelude::*;

use super::bland::BlandChain;
use super::bundle::Bundle;
use super::lines::BlandStrip;
use super::planes::{Planes, SharedPlane};
use super::spicy::{SpicyChain, SpicyStrip};
use crate::bits::{Buffer, Isa, to_columns, words_for};
use crate::error::Result;
use crate::game::Heat;
use crate::rank::{BlockId, Cores, Runs};
use crate::table::Shape;

/// The fewest strips of this many columns that are worth handing to another thread.
pub(super) fn min_strips(width: usize) -> usize {
    256usize.div_ceil(width.max(64))
}

/// The runs of one side, for the totals reached so far.
#[derive(Default)]
pub(super) struct SideRuns(Vec<Runs>);

impl SideRuns {
    pub fn reach(&mut self, cores: &Cores, total: u32) {
        self.0.extend((self.0.len() as u32..=total).map(|total| Runs::new(cores, total)));
    }

    pub fn of(&self, total: u32) -> &Runs {
        &self.0[total as usize]
    }
}

/// A strip of a bundle in its two forms, kept by each thread.
#[derive(Default)]
pub(super) struct Scratch {
    pub rows: Vec<u64>,
    pub columns: Vec<u64>,
}

impl Scratch {
    pub fn with(work: impl FnOnce(&mut Self)) {
        thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
        SCRATCH.with_borrow_mut(work);
    }
}

/// A block being computed, with all that it reads.
pub(super) struct Job<'a> {
    pub block: BlockId,
    pub chain: SpicyChain<'a>,
    pub cold: Buffer<'a>,
    pub hot: Buffer<'a>,
    seed: SharedPlane<'a>,
    single_taken: SharedPlane<'a>,
}

impl<'a> Job<'a> {
    pub fn new(block: BlockId, chain: SpicyChain<'a>, planes: &Planes<'a>) -> Result<Self> {
        let seed = planes.seed(block.spicy_seed(), Heat::Hot)?;
        let single_taken = block.single_taken().map_or(Ok(None), |(block, heat)| planes.get(block, heat))?;
        Ok(Self { block, chain, cold: planes.blank(block), hot: planes.blank(block), seed, single_taken })
    }

    /// `column` is where the block starts in its bundle.
    fn split<'s>(
        &'s mut self,
        column: usize,
        planes: &Planes,
        runs: &'s SideRuns,
    ) -> impl Iterator<Item = Tile<'s>> + use<'s, 'a> {
        let Self { block, chain, cold, hot, seed, single_taken } = self;
        let (block, shape) = (*block, Shape::of(planes.index, *block));
        let seed_shape = Shape { spicy: planes.index.spicy.count(block.spicy.saturating_sub(2)), ..shape };
        let (seed, single_taken) = (seed.as_deref(), single_taken.as_deref());
        let is_stuck = planes.index.space.misere && block.bland == 0;
        let strips = cold.chunks_mut(shape.strip_words()).zip(hot.chunks_mut(shape.strip_words()));
        strips.zip(chain.split()).enumerate().map(move |(strip, ((cold, hot), lines))| Tile {
            block,
            column,
            is_stuck,
            runs: runs.of(block.spicy),
            seed: seed.map(|seed| seed_shape.strip(seed, strip)),
            single_taken: single_taken.map(|plane| shape.strip(plane, strip)),
            lines,
            cold,
            hot,
        })
    }
}

/// One strip of one block.
struct Tile<'s> {
    block: BlockId,
    column: usize,
    /// In misère play, a hot position with no bland row has no move, and so is won.
    is_stuck: bool,
    runs: &'s Runs,
    seed: Option<&'s [u64]>,
    single_taken: Option<&'s [u64]>,
    lines: SpicyStrip<'s>,
    cold: &'s mut [u64],
    hot: &'s mut [u64],
}

#[inline(always)]
fn clear_bits(words: &mut [u64], bits: &[u64]) {
    words.iter_mut().zip(bits).for_each(|(word, bits)| *word &= !bits);
}

impl Tile<'_> {
    /// `won` marks the positions with a move in the bland core to a null one.
    #[inline(always)]
    fn solve(&mut self, won: &[u64], cores: usize) {
        if self.is_stuck {
            self.hot.fill(0);
            self.cold.fill(u64::from(self.block.spicy > 0));
            return;
        }
        self.hot.iter_mut().zip(won).for_each(|(hot, won)| *hot = !won);
        if !cores.is_multiple_of(64) {
            let stride = words_for(cores);
            self.hot.chunks_mut(stride).for_each(|row| row[stride - 1] &= (1 << (cores % 64)) - 1);
        }
        if let Some(cold) = self.single_taken.filter(|_| self.block.singles > 0) {
            clear_bits(self.hot, cold);
        }
        self.cold.copy_from_slice(self.hot);
        if let Some(hot) = self.single_taken.filter(|_| self.block.singles < 0) {
            clear_bits(self.cold, hot);
        }
        if let Some(seed) = self.seed {
            self.lines.seed(self.block.spicy, seed);
        }
        self.lines.exchange(self.block.spicy, self.runs, self.hot, self.cold);
    }
}

/// The blocks of a bundle at one bland total.
pub(super) struct Kernel<'s, 'a> {
    pub bundle: &'s Bundle,
    pub bland: u32,
    /// Whether a later block will read the bland chain.
    pub goes_on: bool,
    pub isa: Isa,
    pub planes: &'s Planes<'a>,
    pub bland_runs: &'s SideRuns,
    pub spicy_runs: &'s SideRuns,
}

impl<'a> Kernel<'_, 'a> {
    /// Fills the planes of `jobs`, which are the bundle's stored blocks in order.
    pub fn run(&self, chain: &mut BlandChain<'a>, jobs: &mut [Job<'a>]) {
        let strips = chain.split(self.bland, self.bland_runs.of(self.bland));
        let mut strips: Vec<_> =
            strips.into_iter().map(|lines| (lines, Vec::with_capacity(jobs.len()))).collect();
        let (mut jobs, mut column) = (jobs.iter_mut().peekable(), 0);
        for member in &self.bundle.members {
            if let Some(job) = jobs.next_if(|job| job.block == member.block(self.bland)) {
                let tiles = job.split(column, self.planes, self.spicy_runs);
                strips.iter_mut().zip(tiles).for_each(|((_, tiles), tile)| tiles.push(tile));
            }
            column += member.width;
        }
        strips.into_par_iter().with_min_len(min_strips(self.bundle.width)).for_each(
            |(mut lines, mut tiles)| {
                Scratch::with(|scratch| {
                    self.isa.run(
                        #[inline(always)]
                        || self.strip(&mut lines, &mut tiles, scratch),
                    );
                });
            },
        );
    }

    #[inline(always)]
    fn strip(&self, lines: &mut BlandStrip, tiles: &mut [Tile], Scratch { rows, columns }: &mut Scratch) {
        let cores = lines.strip.cores;
        let stride = words_for(cores);
        lines.gather(rows);
        columns.resize(self.bundle.width * stride, 0);
        to_columns(rows, cores, columns);
        for tile in &mut *tiles {
            tile.solve(&columns[tile.column * stride..], cores);
        }
        if !self.goes_on {
            return;
        }
        if self.bundle.members.len() == 1 {
            return lines.scatter(tiles[0].cold, rows);
        }
        // Settled members have no tile, and no cold null position.
        columns.fill(0);
        for tile in tiles {
            columns[tile.column * stride..][..tile.cold.len()].copy_from_slice(tile.cold);
        }
        lines.scatter(columns, rows);
    }
}
