//! Bland chains: for each core with room for a row, the OR of the cold bits of that core plus one more
//! row, over all the lengths so far.

use std::ops::Range;

use bytemuck::cast_slice_mut;
use rayon::prelude::*;

use super::bundle::Bundle;
use super::kernel::{Scratch, SideRuns, min_strips};
use super::lines::{BlandStrip, or_columns_into};
use super::planes::{Planes, SharedPlane};
use crate::bits::{Buffer, Isa, words_for};
use crate::error::Result;
use crate::game::Heat;
use crate::rank::{Cores, Runs, STRIP, Strip};
use crate::table::Shape;

/// The totals of the lines that the blocks of totals `first..=last` read.
pub(super) fn line_totals(cores: &Cores, first: u32, last: u32) -> Range<u32> {
    first.saturating_sub(cores.longest as u32)..(last + 1).saturating_sub(cores.shortest as u32)
}

/// The lines of a bundle, a buffer for each total. One that no block will read is empty.
pub(super) struct BlandChain<'a> {
    bundle: &'a Bundle,
    lines: Vec<Buffer<'a>>,
    needed: Range<u32>,
}

impl<'a> BlandChain<'a> {
    /// The chain as the blocks below total `first` leave it, for use up to total `last`.
    pub fn rebuild(
        bundle: &'a Bundle,
        first: u32,
        last: u32,
        planes: &Planes<'a>,
        runs: &SideRuns,
    ) -> Result<Self> {
        let needed = line_totals(&planes.index.bland, first, last);
        let mut chain = Self { bundle, lines: Vec::new(), needed: needed.clone() };
        for bland in needed.start..first {
            chain.advance(bland, planes)?;
            let cold = bundle.members.par_iter().map(|member| planes.get(member.block(bland), Heat::Cold));
            let cold: Vec<_> = cold.collect::<Result<_>>()?;
            if cold.iter().any(Option::is_some) {
                chain.absorb(&cold, bland, planes.index.bland.count(bland), runs.of(bland));
            }
        }
        Ok(chain)
    }

    /// Gets the lines ready for the blocks of a total.
    pub fn advance(&mut self, bland: u32, planes: &Planes<'a>) -> Result<()> {
        let cores = &planes.index.bland;
        self.lines.resize_with(bland as usize + 1, || planes.arena.zeroed(0));
        for dead in &mut self.lines[..line_totals(cores, bland, bland).start as usize] {
            *dead = planes.arena.zeroed(0);
        }
        if self.needed.contains(&bland) {
            self.lines[bland as usize] =
                planes.arena.zeroed((cores.lines(bland) * self.bundle.line_bytes()).div_ceil(8));
        }
        if planes.index.space.folds() && bland >= 2 && !self.lines[bland as usize - 2].is_empty() {
            self.seed(bland, planes)?;
        }
        Ok(())
    }

    /// Adds the extra row at length 1, which is folded away and so comes from other blocks.
    fn seed(&mut self, bland: u32, planes: &Planes<'a>) -> Result<()> {
        let (bundle, cores) = (self.bundle, planes.index.bland.count(bland - 2));
        let seeds =
            bundle.members.par_iter().map(|member| planes.seed(member.block(bland).bland_seed(), Heat::Cold));
        let seeds: Vec<_> = seeds.collect::<Result<_>>()?;
        if seeds.iter().all(Option::is_none) {
            return Ok(());
        }
        let lines: &mut [u8] = cast_slice_mut(&mut self.lines[bland as usize - 2]);
        let strips = lines[..cores * bundle.line_bytes()].par_chunks_mut(STRIP * bundle.line_bytes());
        strips.enumerate().with_min_len(min_strips(bundle.width)).for_each(|(strip, lines)| {
            Scratch::with(|scratch| {
                let columns = stack(bundle, &seeds, cores, strip, &mut scratch.columns);
                Isa::best().run(
                    #[inline(always)]
                    || or_columns_into(lines, bundle.line_bytes(), columns, &mut scratch.rows),
                );
            });
        });
        Ok(())
    }

    fn absorb(&mut self, cold: &[SharedPlane], bland: u32, cores: usize, runs: &Runs) {
        let bundle = self.bundle;
        self.split(bland, runs).into_par_iter().enumerate().with_min_len(min_strips(bundle.width)).for_each(
            |(strip, mut lines)| {
                Scratch::with(|scratch| {
                    let columns = stack(bundle, cold, cores, strip, &mut scratch.columns);
                    Isa::best().run(
                        #[inline(always)]
                        || lines.scatter(columns, &mut scratch.rows),
                    );
                });
            },
        );
    }

    /// Deals the lines out to the strips of a total. Each line goes to exactly one.
    pub fn split<'s>(&'s mut self, bland: u32, runs: &'s Runs) -> Vec<BlandStrip<'s>> {
        let line_bytes = self.bundle.line_bytes();
        let mut by_row: Vec<&mut [u8]> =
            self.lines[..=bland as usize].iter_mut().rev().map(|lines| cast_slice_mut(lines)).collect();
        let deal = |strip: &'s Strip| {
            let shares = by_row.iter_mut().zip(&strip.lines);
            let lines = shares
                .map(|(rest, share)| rest.split_off_mut(..share.len() * line_bytes).unwrap_or_default())
                .collect();
            BlandStrip { strip, line_bytes, lines }
        };
        runs.0.iter().map(deal).collect()
    }
}

/// One strip of each member's plane, one after another.
fn stack<'s>(
    bundle: &Bundle,
    planes: &'s [SharedPlane],
    cores: usize,
    strip: usize,
    stacked: &'s mut Vec<u64>,
) -> &'s [u64] {
    if let [Some(plane)] = planes {
        return Shape { bland: cores, spicy: bundle.width }.strip(plane, strip);
    }
    stacked.clear();
    for (member, plane) in bundle.members.iter().zip(planes) {
        match plane {
            Some(plane) => {
                stacked.extend_from_slice(Shape { bland: cores, spicy: member.width }.strip(plane, strip))
            }
            None => {
                stacked.resize(stacked.len() + member.width * words_for(STRIP.min(cores - strip * STRIP)), 0)
            }
        }
    }
    stacked
}
