//! The kernel at work: it solves the cores from one cut to the next, and keeps the lines in between.

use super::bands::Bands;
use super::cut::Cut;
use super::dealer::Dealer;
use super::lines::{Lines, Saved};
use super::output::Output;
use super::paging::Paging;
use super::pass::Pass;
use super::recurrence::{Shared, Worker};
use super::schedule::Schedule;
use super::spicy_lengths::SpicyLengths;
use super::work::{Crew, Means, Work};
use crate::error::Result;
use crate::rank::Index;

pub(crate) struct Engine<'a> {
    index: &'a Index,
    schedule: &'a Schedule,
    means: Means<'a>,
    bands: Bands,
    spicy_lengths: SpicyLengths,
    lines: Lines<'a>,
    crew: Crew,
    solved: Cut,
}

impl<'a> Engine<'a> {
    /// The lines of the cores that the schedule takes as solved must be restored before any more are.
    pub fn new(index: &'a Index, schedule: &'a Schedule, means: Means<'a>) -> Result<Self> {
        let bands = Bands::new(index, means.team.seat);
        let worker = |_| Ok(Worker::new(index, means.backing.map(schedule.scratch_bytes as usize)?));
        let workers = (0..schedule.threads).map(worker).collect::<Result<_>>()?;
        let lines = Lines::new(means.backing, bands.pages, schedule.pool_bytes, schedule.resting_bytes)?;
        let spicy_lengths = SpicyLengths::new(&index.spicy, schedule.listed_totals);
        let crew = Crew { workers, desks: Vec::new(), dealer: Dealer::new(schedule.ranks, schedule.threads) };
        Ok(Self {
            index,
            schedule,
            means,
            bands,
            spicy_lengths,
            lines,
            crew,
            solved: schedule.cuts[0].clone(),
        })
    }

    /// To the other ranks.
    pub fn sent_bytes(&self) -> u64 {
        self.crew.desks.iter().map(|desk| desk.sent_bytes).sum()
    }

    pub fn solved(&self) -> &Cut {
        &self.solved
    }

    /// Solves the cores as far as the next cut of the schedule, or until `pause` says to stop after a step.
    pub fn advance(
        &mut self,
        to: &Cut,
        output: &dyn Output,
        pause: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        let (Self { index, schedule, means, .. }, bands, lines) = (&*self, &self.bands, &self.lines);
        let (index, schedule, means) = (*index, *schedule, *means);
        let pass = &Pass::new(&index.bland, &self.solved, to);
        let shared = Shared { index, bands, spicy_lengths: &self.spicy_lengths, lines, isa: means.isa };
        let work =
            Work { shared, paging: Paging { index, bands, lines, pass }, schedule, means, output, pause };
        let reached = if schedule.ranks == 1 {
            work.alone(&mut self.crew.workers)
        } else {
            work.together(&mut self.crew)
        }?;
        self.solved.0[..reached as usize].copy_from_slice(&to.0[..reached as usize]);
        Ok(())
    }

    /// Puts a copy of every page of lines away, and tells `saved` the pages and their slots, `batch` at a time.
    pub fn save_lines(&mut self, batch: usize, saved: Saved) -> Result<()> {
        self.lines.save(batch, self.means.interrupt, saved)
    }

    pub fn restore_lines(&mut self, page: u64, slot: u32) {
        self.lines.restore(page, slot);
    }
}
