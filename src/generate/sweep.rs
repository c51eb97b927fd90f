//! Computing one stage: a few layers at once, by rising bland total.
//!
//! In this order a spicy chain lives for one bland total, and a bland chain for as many as the stage has
//! layers. Each is rebuilt once, so few chains are alive at a time and none is ever evicted.

use std::sync::Mutex;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bland::BlandChain;
use super::bundle::Bundle;
use super::kernel::{Job, Kernel, SideRuns};
use super::plan::{Stage, Step};
use super::planes::Planes;
use super::spicy::{SpicyChain, last_spicy};
use super::team::{Owners, Team};
use crate::bits::Isa;
use crate::error::Result;
use crate::game::Heat;
use crate::interrupt::Interrupt;
use crate::rank::BlockId;
use crate::table::{EncodedBlock, PartWriter};

pub(super) struct Sweep<'a> {
    pub stage: &'a Stage,
    pub bundles: &'a [Vec<Bundle>],
    pub planes: Planes<'a>,
    pub writer: &'a Mutex<PartWriter>,
    pub team: &'a dyn Team,
    pub owners: &'a Owners,
    pub interrupt: &'a Interrupt,
    pub isa: Isa,
}

#[derive(Default)]
struct Chains<'a> {
    /// By weight, and place among the bundles of that weight.
    bland: Mutex<FxHashMap<(u32, usize), BlandChain<'a>>>,
    /// By singles, for the current bland total.
    spicy: Mutex<FxHashMap<i32, SpicyChain<'a>>>,
    bland_runs: SideRuns,
    spicy_runs: SideRuns,
}

impl<'a> Sweep<'a> {
    /// `done` is told the pairs of cores in each finished step, over all ranks.
    pub fn run(&self, done: &mut dyn FnMut(u64)) -> Result<()> {
        let (index, mut chains) = (self.planes.index, Chains::default());
        for step in self.stage.steps() {
            self.interrupt.check()?;
            let blocks: Vec<_> = step.stored(index).collect();
            if let Some(widest) = blocks.last() {
                chains.bland_runs.reach(&index.bland, step.bland);
                chains.spicy_runs.reach(&index.spicy, widest.spicy);
                self.step(step, &chains)?;
                self.exchange(&blocks)?;
                done(blocks.iter().map(|&block| index.pairs(block)).sum());
            }
            self.planes.release(step);
            if step.layer == self.stage.last {
                chains.bland.get_mut().unwrap().retain(|&(weight, _), _| weight < step.weight());
                chains.spicy.get_mut().unwrap().clear();
                // The runs are largest at the last bland totals, when the chains have shrunk again.
                self.planes.arena.trim();
            }
        }
        Ok(())
    }

    /// Each lane has one bundle in flight. Threads without a lane take strips from the others.
    fn step(&self, step: Step, chains: &Chains<'a>) -> Result<()> {
        let bundles = &self.bundles[step.weight() as usize];
        let queue = Mutex::new(bundles.iter().enumerate());
        (0..self.stage.lanes.min(bundles.len())).into_par_iter().with_max_len(1).try_for_each(|_| {
            let next = || queue.lock().unwrap().next();
            std::iter::from_fn(next).try_for_each(|(at, bundle)| self.bundle(step, at, bundle, chains))
        })
    }

    fn bundle(&self, step: Step, at: usize, bundle: &'a Bundle, chains: &Chains<'a>) -> Result<()> {
        let (planes, last, key) = (&self.planes, self.stage.last, (step.weight(), at));
        let blocks: Vec<_> = bundle.stored(planes.index, step.bland).collect();
        if blocks.is_empty() {
            return Ok(());
        }
        let kept = chains.bland.lock().unwrap().remove(&key);
        let rebuild =
            || BlandChain::rebuild(bundle, step.bland, last - step.weight(), planes, &chains.bland_runs);
        let mut chain = kept.map_or_else(rebuild, Ok)?;
        chain.advance(step.bland, planes)?;
        let job = |block: BlockId| {
            let kept = chains.spicy.lock().unwrap().remove(&block.singles);
            let rebuild = || SpicyChain::rebuild(block, last, planes, &chains.spicy_runs);
            Job::new(block, kept.map_or_else(rebuild, Ok)?, planes)
        };
        let mut jobs: Vec<_> = blocks.into_par_iter().map(job).collect::<Result<_>>()?;

        let Chains { bland_runs, spicy_runs, .. } = chains;
        let goes_on = step.layer < last;
        Kernel { bundle, bland: step.bland, goes_on, isa: self.isa, planes, bland_runs, spicy_runs }
            .run(&mut chain, &mut jobs);

        if goes_on {
            chains.bland.lock().unwrap().insert(key, chain);
        }
        jobs.into_par_iter().try_for_each(|job| self.finish(job, chains))
    }

    fn finish(&self, Job { block, chain, cold, hot, .. }: Job<'a>, chains: &Chains<'a>) -> Result<()> {
        let (index, last) = (self.planes.index, self.stage.last);
        if block.spicy < last_spicy(index, block, last) {
            chains.spicy.lock().unwrap().insert(block.singles, chain);
        }
        if !self.planes.shelf.holds(block) {
            let encoded = EncodedBlock::new(block, &cold, &hot);
            self.writer.lock().unwrap().add(&encoded)?;
        }
        for (heat, words) in [(Heat::Cold, cold), (Heat::Hot, hot)] {
            // A reader on another rank gets the plane at the end of this step.
            let needed_until = |reader| Step::of(if self.is_own(reader) { reader } else { block });
            if let Some(until) = block.readers(heat, index, last).map(needed_until).max() {
                self.planes.keep(block, heat, words, until);
            }
        }
        Ok(())
    }

    fn is_own(&self, block: BlockId) -> bool {
        self.owners.of(block.singles) == self.team.rank()
    }

    /// Passes a step's planes to the ranks that read them within the stage. Those of earlier stages are
    /// in closed files, which any shared file system shows.
    fn exchange(&self, blocks: &[BlockId]) -> Result<()> {
        let (mut outgoing, mut incoming) = (Vec::new(), Vec::new());
        for (&block, heat) in itertools::iproduct!(blocks, [Heat::Cold, Heat::Hot]) {
            let readers = block.readers(heat, self.planes.index, self.stage.last);
            if self.is_own(block) {
                let mut ranks: Vec<_> = readers
                    .filter(|&reader| !self.is_own(reader))
                    .map(|reader| self.owners.of(reader.singles))
                    .collect();
                ranks.dedup();
                for rank in ranks {
                    outgoing
                        .push((rank, self.planes.get(block, heat)?.expect("a plane with readers is kept")));
                }
            } else if let Some(until) = readers.filter(|&reader| self.is_own(reader)).map(Step::of).max() {
                incoming.push((block, heat, self.planes.blank(block), until));
            }
        }
        let sent: Vec<_> = outgoing.iter().map(|(rank, words)| (*rank, &words[..])).collect();
        let received =
            incoming.iter_mut().map(|(block, _, words, _)| (self.owners.of(block.singles), &mut words[..]));
        self.team.exchange(&sent, received.collect());
        incoming
            .into_iter()
            .for_each(|(block, heat, words, until)| self.planes.keep(block, heat, words, until));
        Ok(())
    }
}
