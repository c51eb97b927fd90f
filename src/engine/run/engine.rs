//! The engine at work. It takes one step at a time, and between steps its lines and its cut are all its state.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, OnceLock};

use itertools::Itertools;

use super::exchange::{Correspondence, Exchange, SharedStep};
use crate::bits::Isa;
use crate::engine::backing::Backing;
use crate::engine::lines::{Access, Bands, Chunk, Cut, Pass, Remote, Store, StripLines};
use crate::engine::plan::{Dealer, Schedule, TaskQueue};
use crate::engine::recurrence::{Recurrence, Sheet, Sink, Task, Workspace};
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::rank::{Layout, Side};
use crate::team::Team;

/// What an engine is to work with.
#[derive(Clone, Copy)]
pub(crate) struct Means<'a> {
    /// Gives memory, and keeps the lines that are put away.
    pub backing: &'a dyn Backing,
    /// The instructions that the inner loops use.
    pub isa: Isa,
    /// The ranks of the job, of which this is one.
    pub team: &'a Team,
    pub interrupt: &'a Interrupt,
}

/// What the engine asks and tells whoever stores its bits, besides what each thread's sink hears.
pub(crate) trait Output: Sync {
    /// Where a task that begins with the first of these cores must end, at the latest with them.
    fn task_end(&self, weight: u32, cores: Range<u64>) -> u64;
    /// Hears of cores that other ranks have solved.
    fn solved_elsewhere(&self, weight: u32, cores: Range<u64>);
}

/// What one thread keeps from step to step.
struct Worker {
    space: Workspace,
    access: Access,
    /// If there are other ranks.
    letters: Option<Correspondence>,
}

pub(crate) struct Engine<'a> {
    layout: &'a Layout,
    schedule: &'a Schedule,
    means: Means<'a>,
    recurrence: Recurrence<'a>,
    store: Store<'a>,
    workers: Vec<Worker>,
    dealer: Dealer,
    /// The cores that are solved.
    solved: Cut,
    /// The next step: the number of its pass, and its weight.
    pass: usize,
    weight: u32,
}

impl<'a> Engine<'a> {
    /// `chunks` are this rank's lines of the cores that the schedule takes as solved. It runs on the present pool of
    /// threads, which has as many as the schedule.
    pub fn new(
        layout: &'a Layout,
        schedule: &'a Schedule,
        means: Means<'a>,
        chunks: Vec<Chunk>,
    ) -> Result<Self> {
        let Means { backing, isa, team, interrupt } = means;
        let worker = |_| {
            Ok(Worker {
                space: Workspace::new(isa, backing.map(schedule.scratch_bytes)?),
                access: Access::new(isa),
                letters: (schedule.ranks > 1).then(|| Correspondence::new(schedule.ranks, isa)),
            })
        };
        let workers = (0..schedule.threads).map(worker).collect::<Result<_>>()?;
        let recurrence = Recurrence::new(layout, schedule.spare_bytes, backing)?;
        let mut store =
            Store::new(layout, Bands::new(layout, team.seat), schedule.room, backing, isa, interrupt)?;
        store.add_chunks(chunks);
        let dealer = Dealer::new(schedule.ranks);
        let solved = schedule.cuts[0].clone();
        Ok(Self { layout, schedule, means, recurrence, store, workers, dealer, solved, pass: 0, weight: 0 })
    }

    pub fn solved(&self) -> &Cut {
        &self.solved
    }

    pub fn is_done(&self) -> bool {
        self.pass + 1 >= self.schedule.cuts.len()
    }

    pub fn is_between_passes(&self) -> bool {
        self.weight == 0
    }

    /// To the other ranks.
    pub fn sent_bytes(&self) -> u64 {
        self.workers.iter().flat_map(|worker| &worker.letters).map(|letters| letters.sent_bytes).sum()
    }

    #[cfg(test)]
    pub fn line_bytes(&self) -> u64 {
        self.store.used_bytes()
    }

    /// Puts away a copy of the lines in memory, and gives the chunks of all lines.
    pub fn save_lines(&mut self) -> Result<Vec<Chunk>> {
        self.store.save(&self.solved)
    }

    /// Goes on until it has solved some cores, or ended a pass. Each thread has one of the sinks.
    pub fn advance(&mut self, output: &dyn Output, sinks: &mut [impl Sink]) -> Result<()> {
        let pass = Pass { from: &self.schedule.cuts[self.pass], to: &self.schedule.cuts[self.pass + 1] };
        loop {
            let weight = self.weight;
            let cores = pass.step(self.layout, weight);
            self.store.fetch(pass, weight, &mut accesses(&mut self.workers))?;
            if !cores.is_empty() {
                self.solve(weight, cores.clone(), output, sinks)?;
            }
            self.store.release(pass, weight, &mut accesses(&mut self.workers))?;
            self.solved.catch_up(pass.to, weight);
            self.weight = (weight + 1) % (self.layout.last_weight() + 1);
            self.pass += usize::from(self.is_between_passes());
            if !cores.is_empty() || self.is_between_passes() {
                return Ok(());
            }
        }
    }

    fn solve(
        &mut self,
        weight: u32,
        cores: Range<u64>,
        output: &dyn Output,
        sinks: &mut [impl Sink],
    ) -> Result<()> {
        let Self { layout, schedule, means, .. } = *self;
        let mut shares = self.dealer.deal(layout, weight, cores);
        let own = shares.swap_remove(means.team.seat.rank);
        let queue = Mutex::new(TaskQueue::new(
            layout,
            weight,
            own,
            schedule.widths[weight as usize],
            schedule.threads,
        ));
        let failure = OnceLock::new();
        let sides = Side::BOTH.into_iter().filter(|&side| Sheet::Lines(side).is_used(layout)).collect_vec();
        let step = SharedStep {
            recurrence: &self.recurrence,
            pages: &self.store.pages,
            team: means.team,
            weight,
            sides: &sides,
            claim: &|| queue.lock().unwrap().next(|cores| output.task_end(weight, cores)),
            watch: &|| if failure.get().is_some() { Err(stopped()) } else { means.interrupt.check() },
        };
        // A thread of one rank waits for that of the same number on the others, so all must be under way at once.
        rayon::scope(|scope| {
            for (number, (worker, sink)) in self.workers.iter_mut().zip(sinks).enumerate() {
                let failure = &failure;
                scope.spawn(move |_| {
                    match catch_unwind(AssertUnwindSafe(|| worker.work(step, number, means.interrupt, sink)))
                    {
                        Ok(result) => result.unwrap_or_else(|error| drop(failure.set(error))),
                        Err(panic) => {
                            drop(failure.set(stopped()));
                            resume_unwind(panic)
                        }
                    }
                });
            }
        });
        failure.into_inner().map_or(Ok(()), Err)?;
        shares
            .into_iter()
            .filter(|cores| !cores.is_empty())
            .for_each(|cores| output.solved_elsewhere(weight, cores));
        Ok(())
    }
}

impl Worker {
    /// Does tasks until the step has none left.
    fn work(
        &mut self,
        step: SharedStep,
        number: usize,
        interrupt: &Interrupt,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let Self { space, access, letters } = self;
        let mut solve = |task: &Task, remote: Option<&mut dyn Remote>| {
            let remote = remote.map(|remote| remote as _);
            let mut lines =
                StripLines { pages: step.pages, access, remote, sides: step.sides, interrupt, cores: 0..0 };
            step.recurrence.solve(task, space, &mut lines, sink)
        };
        let Some(letters) = letters else {
            return std::iter::from_fn(step.claim)
                .try_for_each(|task| (step.watch)().and_then(|()| solve(&task, None)));
        };
        let mut exchange = Exchange::new(step, number, letters);
        while let Some(task) = exchange.next_task()? {
            solve(&task, Some(&mut exchange))?;
        }
        Ok(())
    }
}

fn accesses(workers: &mut [Worker]) -> Vec<&mut Access> {
    workers.iter_mut().map(|worker| &mut worker.access).collect()
}

fn stopped() -> Error {
    Error::new(ErrorKind::Interrupted, "another thread has failed")
}
