//! Spicy chains: the mirror of bland ones, over hot bits.
//!
//! A spicy move leaves the bland core alone. So the chain is cut into the same strips as a plane, and
//! each strip is a small chain of its own.

use std::ops::Range;

use rayon::prelude::*;

use super::bland::line_totals;
use super::kernel::{SideRuns, min_strips};
use super::planes::Planes;
use crate::bits::{Buffer, Isa, or_into};
use crate::error::Result;
use crate::game::Heat;
use crate::rank::{BlockId, Index, Run, Runs, STRIP, Strip};
use crate::table::Shape;

pub(super) struct SpicyChain<'a> {
    words: Buffer<'a>,
    /// A plane with a row for each line.
    shape: Shape,
    /// By total, its first line, unless no block will read that total.
    first_lines: Vec<Option<usize>>,
}

/// The spicy total of the last block that follows this one in its chain by layer `last`.
pub(super) fn last_spicy(index: &Index, block: BlockId, last: u32) -> u32 {
    let by_layer = block.spicy + last - block.layer();
    if index.space.misere { by_layer } else { by_layer.min(block.bland.saturating_add_signed(block.singles)) }
}

impl<'a> SpicyChain<'a> {
    /// The chain as the blocks before `block` leave it, for use up to layer `last`.
    pub fn rebuild(block: BlockId, last: u32, planes: &Planes<'a>, runs: &SideRuns) -> Result<Self> {
        let index = planes.index;
        let last_spicy = last_spicy(index, block, last);
        let needed = line_totals(&index.spicy, block.spicy, last_spicy);
        let (mut first_lines, mut lines) = (vec![None; last_spicy as usize + 1], 0);
        for total in needed.clone() {
            first_lines[total as usize] = Some(lines);
            lines += index.spicy.lines(total);
        }
        let shape = Shape { bland: index.bland.count(block.bland), spicy: lines.max(1) };
        let mut chain = Self { words: planes.arena.zeroed(shape.words()), shape, first_lines };
        for spicy in needed.start..block.spicy {
            chain.replay(BlockId { spicy, ..block }, planes, runs.of(spicy))?;
        }
        Ok(chain)
    }

    fn replay(&mut self, block: BlockId, planes: &Planes<'a>, runs: &Runs) -> Result<()> {
        let (hot, seed) = (planes.get(block, Heat::Hot)?, planes.seed(block.spicy_seed(), Heat::Hot)?);
        let shape = Shape::of(planes.index, block);
        let strips: Vec<_> = self.split().collect();
        strips.into_par_iter().enumerate().with_min_len(min_strips(shape.spicy)).for_each(
            |(strip, mut lines)| {
                Isa::best().run(
                    #[inline(always)]
                    || {
                        if let Some(seed) = &seed {
                            lines.seed(
                                block.spicy,
                                Shape { spicy: planes.index.spicy.count(block.spicy - 2), ..shape }
                                    .strip(seed, strip),
                            );
                        }
                        if let Some(hot) = &hot {
                            lines.scatter(block.spicy, runs, shape.strip(hot, strip));
                        }
                    },
                );
            },
        );
        Ok(())
    }

    pub fn split(&mut self) -> impl Iterator<Item = SpicyStrip<'_>> {
        let (lines, first_lines) = (self.shape.spicy, &self.first_lines[..]);
        let strips = self.words.chunks_mut(self.shape.strip_words());
        strips.map(move |words| SpicyStrip { stride: words.len() / lines, words, first_lines })
    }
}

/// The lines of a chain over one strip of bland cores.
pub(super) struct SpicyStrip<'s> {
    words: &'s mut [u64],
    stride: usize,
    first_lines: &'s [Option<usize>],
}

impl SpicyStrip<'_> {
    /// Adds the extra row at length 1 to the lines that total `spicy` is the first to read.
    #[inline(always)]
    pub fn seed(&mut self, spicy: u32, hot: &[u64]) {
        if let Some(first) = self.first_lines[spicy as usize - 2] {
            or_into(&mut self.words[first * self.stride..][..hot.len()], hot);
        }
    }

    /// The words of a run's cores in the plane's strip, and its lines if they are held.
    #[inline(always)]
    fn locate(
        &mut self,
        spicy: u32,
        at: usize,
        cores: &Strip,
        run: Run,
    ) -> Option<(Range<usize>, &mut [u64])> {
        let (row, (words, lines)) = (usize::from(run.row), run.words(self.stride));
        let first = self.first_lines[spicy as usize - row]? + cores.lines[row].start as usize;
        let offset = at * STRIP * self.stride;
        Some((offset + words.start..offset + words.end, &mut self.words[first * self.stride..][lines]))
    }

    #[inline(always)]
    fn scatter_runs(&mut self, spicy: u32, at: usize, cores: &Strip, runs: &[Run], hot: &[u64]) {
        for &run in runs {
            if let Some((words, lines)) = self.locate(spicy, at, cores, run) {
                or_into(lines, &hot[words]);
            }
        }
    }

    #[inline(always)]
    fn scatter(&mut self, spicy: u32, runs: &Runs, hot: &[u64]) {
        for (at, cores) in runs.0.iter().enumerate() {
            self.scatter_runs(spicy, at, cores, &cores.runs, hot);
            self.scatter_runs(spicy, at, cores, &cores.starts, hot);
        }
    }

    /// Clears the cold bits of positions with a spicy move to a null one, and ORs the hot bits into the
    /// lines. A block reads each line once, so one pass does both.
    #[inline(always)]
    pub fn exchange(&mut self, spicy: u32, runs: &Runs, hot: &[u64], cold: &mut [u64]) {
        for (at, cores) in runs.0.iter().enumerate() {
            for &run in &cores.runs {
                let (words, lines) =
                    self.locate(spicy, at, cores, run).expect("a block's own lines are held");
                let (cold, hot) = (cold[words.clone()].as_chunks_mut::<4>(), hot[words].as_chunks::<4>());
                let lines = lines.as_chunks_mut::<4>();
                for ((cold, hot), line) in cold.0.iter_mut().zip(hot.0).zip(lines.0) {
                    let (seen, hot) = (*line, *hot);
                    *cold = std::array::from_fn(|i| cold[i] & !seen[i]);
                    *line = std::array::from_fn(|i| seen[i] | hot[i]);
                }
                for ((cold, hot), line) in cold.1.iter_mut().zip(hot.1).zip(lines.1) {
                    *cold &= !*line;
                    *line |= hot;
                }
            }
            self.scatter_runs(spicy, at, cores, &cores.starts, hot);
        }
    }
}
