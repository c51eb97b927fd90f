//! The order in which threads take the work of a pass.
//!
//! There is no barrier between steps. A task follows the tasks of earlier steps through the tiles, and enters
//! a tile once they have all left it. So a step with one strip does not leave the other threads idle. A step's
//! pages are fetched beside the tasks of earlier ones, and released beside those of later ones.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::output::{Output, Task};
use super::paging::Share;
use super::pass::{Pass, STEPS_AT_ONCE};
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;

const TILE_BITS: u32 = 48;
const LAST_TILE: u64 = (1 << TILE_BITS) - 1;
const IDLE: u64 = u64::MAX;

/// A thread's bland total, and the first tile that it has not left. Each has cache lines of its own.
#[repr(align(128))]
struct Front(AtomicU64);

pub(super) enum Job {
    Fetch(Share),
    Solve(Task),
    Release(Share),
}

impl Job {
    fn bland(&self) -> u32 {
        let (Self::Solve(Task { bland, .. })
        | Self::Fetch(Share { bland, .. })
        | Self::Release(Share { bland, .. })) = *self;
        bland
    }
}

/// The fetching or the release of a step's pages, in shares.
struct Chore {
    shares: u64,
    claimed: u64,
    left: u64,
}

impl Chore {
    fn new(shares: u64) -> Self {
        Self { shares, claimed: 0, left: shares }
    }

    fn claim(&mut self, bland: u32) -> Option<Share> {
        let share =
            (self.claimed < self.shares).then_some(Share { bland, nth: self.claimed, of: self.shares })?;
        self.claimed += 1;
        Some(share)
    }
}

struct Step {
    bland: u32,
    bytes: u64,
    fetch: Chore,
    unclaimed: Range<u64>,
    solving: u64,
    release: Chore,
}

struct Queue {
    steps: VecDeque<Step>,
    /// The totals that are still to begin.
    totals: Range<u32>,
    failure: Option<Error>,
}

/// What decides when a step begins.
pub(super) struct Pace<'a> {
    /// By bland total: how many cores a strip has, and the memory that the lines of the step take.
    pub widths: &'a [u64],
    pub step_bytes: Vec<u64>,
    /// Steps overlap only while their lines together take no more than this.
    pub working_bytes: u64,
    /// Whether to stop before the next step.
    pub pause: &'a (dyn Fn() -> bool + Sync),
    /// Whether any page may need fetching.
    pub has_put_away: &'a (dyn Fn() -> bool + Sync),
}

pub(super) struct Pipeline<'a> {
    pass: &'a Pass<'a>,
    pace: Pace<'a>,
    output: &'a dyn Output,
    interrupt: &'a Interrupt,
    fronts: Vec<Front>,
    queue: Mutex<Queue>,
    changed: Condvar,
    has_failed: AtomicBool,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        pass: &'a Pass,
        pace: Pace<'a>,
        output: &'a dyn Output,
        interrupt: &'a Interrupt,
        threads: usize,
    ) -> Self {
        let queue = Queue { steps: VecDeque::new(), totals: 0..pass.last_total() + 1, failure: None };
        let fronts = (0..threads).map(|_| Front(AtomicU64::new(IDLE))).collect();
        let (changed, has_failed) = Default::default();
        Self { pass, pace, output, interrupt, fronts, queue: Mutex::new(queue), changed, has_failed }
    }

    /// Does jobs on one thread until there are none.
    pub fn serve(&self, thread: usize, mut work: impl FnMut(&Job, Turn) -> Result<()>) {
        let mut done = None;
        let serving = std::panic::AssertUnwindSafe(|| {
            while let Some(job) = self.next(thread, done.take()) {
                work(&job, Turn { pipeline: self, thread, bland: job.bland().into(), clear_until: 0 })?;
                done = Some(job);
            }
            Ok(())
        });
        // A task that fails keeps its front, so no later one can read the lines that it left half done.
        match std::panic::catch_unwind(serving) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => self.fail(error),
            Err(panic) => {
                self.fail(stopped());
                std::panic::resume_unwind(panic)
            }
        }
    }

    fn fail(&self, error: Error) {
        self.queue.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).failure.get_or_insert(error);
        self.has_failed.store(true, Relaxed);
        self.changed.notify_all();
    }

    /// The first total that was not solved.
    pub fn finish(self) -> Result<u32> {
        let queue = self.queue.into_inner().unwrap();
        queue.failure.map_or(Ok(queue.totals.start), Err)
    }

    fn next(&self, thread: usize, done: Option<Job>) -> Option<Job> {
        self.fronts[thread].0.store(IDLE, Release);
        let mut queue = self.queue.lock().unwrap();
        if let Some(job) = done {
            let step =
                queue.steps.iter_mut().find(|step| step.bland == job.bland()).expect("its step is open");
            let left = match job {
                Job::Fetch(_) => &mut step.fetch.left,
                Job::Solve(_) => &mut step.solving,
                Job::Release(_) => &mut step.release.left,
            };
            *left -= 1;
            if *left == 0 {
                self.changed.notify_all();
            }
            queue.steps.retain(|step| step.release.left > 0);
        }
        while queue.failure.is_none() {
            if let Some(job) = Self::claim_release(&mut queue).or_else(|| self.claim_task(&mut queue, thread))
            {
                return Some(job);
            } else if self.begin_step(&mut queue) {
                self.changed.notify_all();
            } else if queue.steps.is_empty() {
                break;
            } else {
                queue = self.changed.wait(queue).unwrap();
            }
        }
        None
    }

    fn claim_release(queue: &mut Queue) -> Option<Job> {
        let mut solved =
            queue.steps.iter_mut().take_while(|step| step.unclaimed.is_empty() && step.solving == 0);
        solved.find_map(|step| step.release.claim(step.bland)).map(Job::Release)
    }

    fn claim_task(&self, queue: &mut Queue, thread: usize) -> Option<Job> {
        let step = queue.steps.back_mut().filter(|step| !step.unclaimed.is_empty())?;
        if step.fetch.left > 0 {
            return step.fetch.claim(step.bland).map(Job::Fetch);
        }
        let (bland, cores) = (step.bland, step.unclaimed.clone());
        let task = self.output.first_task(Task { bland, cores, strip: self.pace.widths[bland as usize] });
        (step.unclaimed.start, step.solving) = (task.cores.end, step.solving + 1);
        self.fronts[thread].0.store(u64::from(bland) << TILE_BITS, Release);
        Some(Job::Solve(task))
    }

    fn begin_step(&self, queue: &mut Queue) -> bool {
        if queue.steps.back().is_some_and(|step| !step.unclaimed.is_empty()) {
            return false;
        }
        let Some(bland) = queue.totals.clone().find(|&bland| !self.pass.step(bland).is_empty()) else {
            queue.totals.start = queue.totals.end;
            return false;
        };
        let bytes = self.pace.step_bytes[bland as usize];
        let is_crowded = queue.steps.front().is_some_and(|oldest| {
            let under_way: u64 = queue.steps.iter().map(|step| step.bytes).sum();
            bland > oldest.bland + STEPS_AT_ONCE || under_way + bytes > self.pace.working_bytes
        });
        if is_crowded {
            return false;
        }
        if queue.totals.start > 0 && (self.pace.pause)() {
            queue.totals.end = queue.totals.start;
            return false;
        }
        let shares = (bytes >> 22).clamp(1, 4 * self.fronts.len() as u64);
        let (fetch, release) =
            (Chore::new(if (self.pace.has_put_away)() { shares } else { 0 }), Chore::new(shares));
        queue.steps.push_back(Step {
            bland,
            bytes,
            fetch,
            unclaimed: self.pass.step(bland),
            solving: 0,
            release,
        });
        queue.totals.start = bland + 1;
        true
    }
}

fn stopped() -> Error {
    Error::new(ErrorKind::Interrupted, "another thread has failed")
}

/// A task's place behind the tasks of earlier steps.
pub(super) struct Turn<'a> {
    pipeline: &'a Pipeline<'a>,
    thread: usize,
    bland: u64,
    /// They are known to have left the tiles before this one.
    clear_until: u64,
}

impl Turn<'_> {
    /// Waits until the lines of a tile are the task's own.
    pub fn enter(&mut self, tile: u64) -> Result<()> {
        for round in 0u64.. {
            self.pipeline.interrupt.check()?;
            if self.pipeline.has_failed.load(Relaxed) {
                return Err(stopped());
            } else if tile < self.clear_until {
                break;
            }
            match round {
                0 => {}
                1..200 => std::thread::yield_now(),
                _ => std::thread::sleep(Duration::from_micros(100)),
            }
            let fronts = self.pipeline.fronts.iter().map(|front| front.0.load(Acquire));
            let earlier = fronts.filter(|front| front >> TILE_BITS < self.bland);
            self.clear_until = earlier.map(|front| front & LAST_TILE).min().unwrap_or(u64::MAX);
        }
        Ok(())
    }

    /// Lets later steps into the tiles before this one.
    pub fn leave_before(&self, tile: u64) {
        self.pipeline.fronts[self.thread].0.store(self.bland << TILE_BITS | tile.min(LAST_TILE), Release);
    }
}
