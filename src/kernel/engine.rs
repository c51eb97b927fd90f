//! The kernel at work: it solves the cores from one cut to the next, on all threads.

use super::backing::Backing;
use super::bands::Bands;
use super::cut::Cut;
use super::lines::{Lines, Saved};
use super::output::Output;
use super::paging::Paging;
use super::pass::Pass;
use super::pipeline::{Job, Pace, Pipeline};
use super::recurrence::{Shared, Worker};
use super::schedule::Schedule;
use super::spicy_moves::SpicyMoves;
use crate::bits::Isa;
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::rank::Index;

pub(crate) struct Engine<'a> {
    index: &'a Index,
    schedule: &'a Schedule,
    isa: Isa,
    interrupt: &'a Interrupt,
    bands: Bands,
    spicy_moves: SpicyMoves,
    lines: Lines<'a>,
    workers: Vec<Worker>,
    solved: Cut,
}

impl<'a> Engine<'a> {
    /// The lines of the cores that the schedule takes as solved must be restored before any more are.
    pub fn new(
        index: &'a Index,
        schedule: &'a Schedule,
        backing: &'a dyn Backing,
        isa: Isa,
        interrupt: &'a Interrupt,
    ) -> Result<Self> {
        let bands = Bands::new(index);
        let worker = |_| Ok(Worker::new(index, backing.map(schedule.scratch_bytes as usize)?));
        let workers = (0..schedule.threads).map(worker).collect::<Result<_>>()?;
        let lines = Lines::new(backing, bands.pages, schedule.pool_bytes, schedule.resting_bytes)?;
        let spicy_moves = SpicyMoves::new(&index.spicy, schedule.listed_totals);
        Ok(Self {
            index,
            schedule,
            isa,
            interrupt,
            bands,
            spicy_moves,
            lines,
            workers,
            solved: schedule.cuts[0].clone(),
        })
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
        let Self { index, schedule, isa, interrupt, .. } = *self;
        let pass = &Pass::new(&index.bland, &self.solved, to);
        let shared =
            Shared { index, bands: &self.bands, spicy_moves: &self.spicy_moves, lines: &self.lines, isa };
        let paging = &Paging { index, bands: &self.bands, lines: &self.lines, pass };
        let bytes = |bland| pass.working_bytes(bland, self.bands.count_by_class(index, bland));
        let step_bytes = (0..=pass.last_total()).map(bytes).collect();
        let pace = Pace {
            widths: &schedule.widths,
            step_bytes,
            working_bytes: schedule.working_bytes,
            pause,
            has_put_away: &|| shared.lines.has_put_away(),
        };
        let pipeline = Pipeline::new(pass, pace, output, interrupt, self.workers.len());
        rayon::scope(|scope| {
            for (thread, worker) in self.workers.iter_mut().enumerate() {
                let pipeline = &pipeline;
                scope.spawn(move |_| {
                    let mut sink = output.sink();
                    pipeline.serve(thread, |job, mut turn| {
                        match *job {
                            Job::Solve(ref task) => {
                                sink.begin(task);
                                worker.solve(shared, task, &mut turn, &mut *sink)?;
                                sink.end()?;
                            }
                            Job::Fetch(share) => paging.fetch(share, &mut worker.hand)?,
                            // SAFETY: the pipeline releases only such steps.
                            #[allow(unsafe_code)]
                            Job::Release(share) => unsafe { paging.release(share, &mut worker.hand)? },
                        }
                        shared.lines.settle(&mut worker.hand);
                        Ok(())
                    });
                });
            }
        });
        let reached = pipeline.finish()? as usize;
        self.solved.0[..reached].copy_from_slice(&to.0[..reached]);
        Ok(())
    }

    /// Puts a copy of every page of lines away, and tells `saved` the pages and their slots, `batch` at a time.
    pub fn save_lines(&mut self, batch: usize, saved: Saved) -> Result<()> {
        self.lines.save(batch, self.interrupt, saved)
    }

    pub fn restore_lines(&mut self, page: u64, slot: u32) {
        self.lines.restore(page, slot);
    }
}
