//! Doing a pass: on the threads of one process, or on those of several ranks.

use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;

use super::backing::Backing;
use super::bands::CLASSES;
use super::dealer::Dealer;
use super::lane::{Desk, Lane, SharedStep};
use super::lines::Stash;
use super::output::{Output, Task};
use super::paging::{PageShare, Paging, shares};
use super::pipeline::{Job, Pace, Pipeline, stopped};
use super::recurrence::{Shared, Worker};
use super::schedule::Schedule;
use super::tiles::TileWalk;
use crate::bits::Isa;
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::team::Team;

/// What an engine is to work with.
#[derive(Clone, Copy)]
pub(crate) struct Means<'a> {
    pub backing: &'a dyn Backing,
    pub isa: Isa,
    pub team: &'a Team,
    pub interrupt: &'a Interrupt,
}

/// The threads of a rank.
pub(super) struct Crew {
    pub workers: Vec<Worker>,
    pub desks: Vec<Desk>,
    pub dealer: Dealer,
}

/// A pass. Doing it gives the first total that was not solved.
pub(super) struct Work<'a> {
    pub shared: Shared<'a>,
    pub paging: Paging<'a>,
    pub schedule: &'a Schedule,
    pub means: Means<'a>,
    pub output: &'a dyn Output,
    pub pause: &'a (dyn Fn() -> bool + Sync),
}

#[allow(unsafe_code)]
impl Work<'_> {
    fn step_bytes(&self, bland: u32) -> u64 {
        self.paging.pass.working_bytes(bland, self.shared.bands.page_bytes(self.shared.index, bland))
    }

    /// By bland total: the memory that the step takes, in all and beyond that of the step before.
    fn steps_bytes(&self) -> Vec<[u64; 2]> {
        let (pass, mut before) = (self.paging.pass, None::<[u64; CLASSES]>);
        let bytes = |bland| {
            let own = self.shared.bands.page_bytes(self.shared.index, bland);
            let taken_over = before.replace(own).map_or(0, |before| {
                pass.bytes_taken_over(bland, std::array::from_fn(|class| before[class].min(own[class])))
            });
            let all = pass.working_bytes(bland, own);
            [all, all - taken_over]
        };
        (0..=pass.last_total()).map(bytes).collect()
    }

    pub fn alone(&self, workers: &mut [Worker]) -> Result<u32> {
        let Self { shared, ref paging, schedule, means, output, pause } = *self;
        let pace = Pace {
            widths: &schedule.widths,
            step_bytes: self.steps_bytes(),
            working_bytes: schedule.working_bytes,
            pause,
            has_porters: schedule.porters > 0,
            has_put_away: &|| shared.lines.has_put_away(),
        };
        let pipeline = &Pipeline::new(paging.pass, pace, output, means.interrupt, workers.len());
        let chore = |job: &Job, stash: &mut Stash| match *job {
            Job::Fetch(share) => paging.fetch(share, stash),
            // SAFETY: the pipeline releases only such steps.
            Job::Release(share) => unsafe { paging.release(share, stash) },
            Job::Solve(_) => unreachable!("it is no chore"),
        };
        std::thread::scope(|scope| {
            for _ in 0..schedule.porters {
                // The other threads do the chores of one that cannot be started.
                let _ = std::thread::Builder::new().spawn_scoped(scope, || {
                    let mut stash = Stash::default();
                    pipeline
                        .serve(None, |job| chore(job, &mut stash).map(|()| shared.lines.settle(&mut stash)));
                    shared.lines.retire(stash);
                });
            }
            workers.par_iter_mut().enumerate().with_max_len(1).for_each(|(thread, worker)| {
                let mut sink = output.sink();
                pipeline.serve(Some(thread), |job| {
                    match job {
                        Job::Solve(task) => {
                            worker.solve(shared, task, &mut pipeline.turn(thread, task), &mut *sink)?
                        }
                        job => chore(job, &mut worker.stash)?,
                    }
                    shared.lines.settle(&mut worker.stash);
                    Ok(())
                });
            });
        });
        pipeline.finish()
    }

    /// Ranks take one step at a time.
    pub fn together(&self, crew: &mut Crew) -> Result<u32> {
        let Self { shared: Shared { index, lines, .. }, ref paging, schedule, means, output, pause } = *self;
        crew.desks.resize_with(schedule.threads, || Desk::new(schedule.ranks));
        let steps = (0..=paging.pass.last_total()).map(|bland| (bland, paging.pass.step(bland)));
        for (nth, (bland, cores)) in steps.filter(|(_, cores)| !cores.is_empty()).enumerate() {
            if nth > 0 && means.team.lead(means.interrupt, || Ok(pause()))? {
                return Ok(bland);
            }
            let (widest, columns) =
                (schedule.widths[bland as usize], index.columns_to(bland, index.max_total));
            let (strip, mut hands) = crew.dealer.deal(cores, widest, columns);
            let own = Task { bland, cores: hands.swap_remove(means.team.seat.rank), strip };
            if lines.has_put_away() {
                self.in_shares(bland, &mut crew.workers, |share, stash| paging.fetch(share, stash))?;
            }
            self.solve_in_lanes(own, crew)?;
            // SAFETY: no step is under way.
            self.in_shares(bland, &mut crew.workers, |share, stash| unsafe { paging.release(share, stash) })?;
            hands.into_iter().for_each(|cores| output.solved_elsewhere(bland, cores));
        }
        Ok(paging.pass.last_total() + 1)
    }

    fn in_shares(
        &self,
        bland: u32,
        workers: &mut [Worker],
        chore: impl Fn(PageShare, &mut Stash) -> Result<()> + Sync,
    ) -> Result<()> {
        let (of, threads) = (shares(self.step_bytes(bland), workers.len()), workers.len());
        workers.par_iter_mut().enumerate().try_for_each(|(thread, Worker { stash, .. })| {
            (thread as u64..of)
                .step_by(threads)
                .try_for_each(|nth| chore(PageShare { bland, nth, of }, stash))?;
            self.shared.lines.settle(stash);
            Ok(())
        })
    }

    fn solve_in_lanes(&self, own: Task, crew: &mut Crew) -> Result<()> {
        let (&Self { shared, means, output, .. }, Task { bland, strip, cores }) = (self, own);
        let tiles: Vec<_> =
            TileWalk::new(shared.index, shared.bands, bland, shared.index.max_total).ends().collect();
        let (unclaimed, failure) = (Mutex::new(cores), OnceLock::new());
        let claim = || {
            let mut cores = unclaimed.lock().unwrap();
            let task = (!cores.is_empty())
                .then(|| output.first_task(Task { bland, cores: cores.clone(), strip }))?;
            cores.start = task.cores.end;
            Some(task)
        };
        let watch = || if failure.get().is_some() { Err(stopped()) } else { means.interrupt.check() };
        let step =
            SharedStep { shared, team: means.team, bland, tiles: &tiles, claim: &claim, watch: &watch };
        let run = |number, worker: &mut Worker, desk: &mut Desk| {
            let (mut lane, mut sink) = (Lane::new(step, number, desk), output.sink());
            while let Some(task) = lane.next_task()? {
                worker.solve(shared, &task, &mut lane, &mut *sink)?;
            }
            drop(lane);
            shared.lines.settle(&mut desk.stash);
            Ok(())
        };
        rayon::scope(|scope| {
            for (number, (worker, desk)) in crew.workers.iter_mut().zip(&mut crew.desks).enumerate() {
                let (run, failure) = (&run, &failure);
                scope.spawn(move |_| {
                    let result =
                        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(number, worker, desk)));
                    // The other lanes must not wait for one that has ended.
                    match result {
                        Ok(Ok(())) => {}
                        Ok(Err(error)) => drop(failure.set(error)),
                        Err(panic) => {
                            drop(failure.set(stopped()));
                            std::panic::resume_unwind(panic)
                        }
                    }
                });
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}
