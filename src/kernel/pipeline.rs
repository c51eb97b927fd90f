//! The order in which threads take the work of a pass, when one process has all the lines.
//!
//! There is no barrier between steps. A task follows the tasks of earlier steps through the tiles, and enters
//! a tile once they have all left it. So a step with one strip does not leave the other threads idle. A step's
//! pages are fetched beside the tasks of earlier ones, and released beside those of later ones. Those
//! chores may wait for the disk, so some further threads, the **porters**, may do nothing else.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::bands::Band;
use super::bland_moves::{BlandMoves, Flow};
use super::output::{Output, Task};
use super::paging::{PageShare, shares};
use super::pass::{Pass, STEPS_AHEAD};
use super::turn::Turn;
use crate::bits::Tile;
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;

const TILE_BITS: u32 = 48;
const LAST_TILE: u64 = (1 << TILE_BITS) - 1;
const IDLE: u64 = u64::MAX;

/// A thread's bland total, and the first tile that it has not left. Each has cache lines of its own.
#[repr(align(128))]
struct Front(AtomicU64);

pub(super) enum Job {
    Fetch(PageShare),
    Solve(Task),
    Release(PageShare),
}

impl Job {
    fn bland(&self) -> u32 {
        let (Self::Solve(Task { bland, .. })
        | Self::Fetch(PageShare { bland, .. })
        | Self::Release(PageShare { bland, .. })) = *self;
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

    fn claim(&mut self, bland: u32) -> Option<PageShare> {
        let share = (self.claimed < self.shares).then_some(PageShare {
            bland,
            nth: self.claimed,
            of: self.shares,
        })?;
        self.claimed += 1;
        Some(share)
    }
}

struct OpenStep {
    bland: u32,
    fetch: Chore,
    unclaimed: Range<u64>,
    solving: u64,
    release: Chore,
}

struct Queue {
    steps: VecDeque<OpenStep>,
    /// The totals that are still to begin.
    totals: Range<u32>,
    failure: Option<Error>,
}

/// What decides when a step begins.
pub(super) struct Pace<'a> {
    /// By bland total: how many cores a strip has, and the memory that the lines of the step take, in all and
    /// beyond those of the step before.
    pub widths: &'a [u64],
    pub step_bytes: Vec<[u64; 2]>,
    /// Steps overlap only while their lines together take no more than this.
    pub working_bytes: u64,
    /// Whether to stop before the next step.
    pub pause: &'a (dyn Fn() -> bool + Sync),
    pub has_porters: bool,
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

    /// Does jobs on one thread until there are none. A porter has no number.
    pub fn serve(&self, thread: Option<usize>, mut work: impl FnMut(&Job) -> Result<()>) {
        let mut done = None;
        let serving = std::panic::AssertUnwindSafe(|| {
            while let Some(job) = self.next(thread, done.take()) {
                work(&job)?;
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

    pub fn turn(&self, thread: usize, task: &Task) -> Follower<'_> {
        Follower { pipeline: self, thread, bland: task.bland.into(), clear_until: 0 }
    }

    fn fail(&self, error: Error) {
        self.queue.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).failure.get_or_insert(error);
        self.has_failed.store(true, Relaxed);
        self.changed.notify_all();
    }

    /// The first total that was not solved.
    pub fn finish(&self) -> Result<u32> {
        let mut queue = self.queue.lock().unwrap();
        queue.failure.take().map_or(Ok(queue.totals.start), Err)
    }

    fn next(&self, thread: Option<usize>, done: Option<Job>) -> Option<Job> {
        thread.inspect(|&thread| self.fronts[thread].0.store(IDLE, Release));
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
            let job = match thread {
                None => Self::claim_chore(&mut queue),
                Some(thread) if self.pace.has_porters => {
                    self.claim_task(&mut queue, thread).or_else(|| Self::claim_chore(&mut queue))
                }
                Some(thread) => Self::claim_chore(&mut queue).or_else(|| self.claim_task(&mut queue, thread)),
            };
            if let Some(job) = job {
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

    fn claim_chore(queue: &mut Queue) -> Option<Job> {
        let mut solved =
            queue.steps.iter_mut().take_while(|step| step.unclaimed.is_empty() && step.solving == 0);
        let release = solved.find_map(|step| step.release.claim(step.bland)).map(Job::Release);
        release
            .or_else(|| queue.steps.back_mut().and_then(|step| step.fetch.claim(step.bland)).map(Job::Fetch))
    }

    fn claim_task(&self, queue: &mut Queue, thread: usize) -> Option<Job> {
        let step = queue
            .steps
            .iter_mut()
            .find(|step| !step.unclaimed.is_empty())
            .filter(|step| step.fetch.left == 0)?;
        let (bland, cores) = (step.bland, step.unclaimed.clone());
        let task = self.output.first_task(Task { bland, cores, strip: self.pace.widths[bland as usize] });
        (step.unclaimed.start, step.solving) = (task.cores.end, step.solving + 1);
        self.fronts[thread].0.store(u64::from(bland) << TILE_BITS, Release);
        if step.unclaimed.is_empty() {
            self.changed.notify_all();
        }
        Some(Job::Solve(task))
    }

    fn begin_step(&self, queue: &mut Queue) -> bool {
        // With porters, one step is fetched ahead of those whose tasks are being claimed.
        let waiting = queue.steps.iter().filter(|step| !step.unclaimed.is_empty()).count();
        if waiting > usize::from(self.pace.has_porters)
            || queue.steps.back().is_some_and(|step| step.fetch.left > 0)
        {
            return false;
        }
        let Some(bland) = queue.totals.clone().find(|&bland| !self.pass.step(bland).is_empty()) else {
            queue.totals.start = queue.totals.end;
            return false;
        };
        let [bytes, _] = self.pace.step_bytes[bland as usize];
        let is_crowded = queue.steps.front().is_some_and(|oldest| {
            let sizes = &self.pace.step_bytes[oldest.bland as usize..=bland as usize];
            let under_way = sizes[0][0] + sizes[1..].iter().map(|[_, added]| added).sum::<u64>();
            bland > oldest.bland + STEPS_AHEAD || under_way > self.pace.working_bytes
        });
        if is_crowded {
            return false;
        }
        if queue.totals.start > 0 && (self.pace.pause)() {
            queue.totals.end = queue.totals.start;
            return false;
        }
        let shares = shares(bytes, self.fronts.len());
        let (fetch, release) =
            (Chore::new(if (self.pace.has_put_away)() { shares } else { 0 }), Chore::new(shares));
        queue.steps.push_back(OpenStep {
            bland,
            fetch,
            unclaimed: self.pass.step(bland),
            solving: 0,
            release,
        });
        queue.totals.start = bland + 1;
        true
    }
}

pub(super) fn stopped() -> Error {
    Error::new(ErrorKind::Interrupted, "another thread has failed")
}

/// A task's place behind the tasks of earlier steps.
pub(super) struct Follower<'a> {
    pipeline: &'a Pipeline<'a>,
    thread: usize,
    bland: u64,
    /// They are known to have left the tiles before this one.
    clear_until: u64,
}

// SAFETY: the tasks of a step have different lines, and `enter` waits for those of earlier steps.
#[allow(unsafe_code)]
unsafe impl Turn for Follower<'_> {
    fn enter_next(&mut self, tile: u64) -> Result<()> {
        self.enter(tile)
    }

    fn enter(&mut self, tile: u64) -> Result<()> {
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

    fn relay(&mut self, _: &BlandMoves, _: Flow, _: Band, _: &mut Tile) {}

    fn leave_before(&self, tile: u64) {
        self.pipeline.fronts[self.thread].0.store(self.bland << TILE_BITS | tile.min(LAST_TILE), Release);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::cut::Cut;
    use crate::kernel::output::Sink;
    use crate::rank::{Index, Space};

    struct WholeSteps;

    impl Output for WholeSteps {
        fn first_task(&self, cores: Task) -> Task {
            cores
        }

        fn solved_elsewhere(&self, _: u32, _: Range<u64>) {}

        fn sink(&self) -> Box<dyn Sink + '_> {
            unreachable!("nothing is solved")
        }
    }

    /// How many steps begin while none ends, if each takes 10 bytes, of which 3 are its own.
    fn steps_begun(working_bytes: u64, must_fetch: bool) -> usize {
        let (index, interrupt) = (Index::new(Space::default().misere(), 20).unwrap(), Interrupt::new());
        let (from, to) = (Cut::nothing(&index.bland), Cut::everything(&index.bland));
        let pass = Pass::new(&index.bland, &from, &to);
        let pace = Pace {
            widths: &[64; 21],
            step_bytes: vec![[10, 3]; 21],
            working_bytes,
            pause: &|| false,
            has_porters: true,
            has_put_away: &|| must_fetch,
        };
        let pipeline = Pipeline::new(&pass, pace, &WholeSteps, &interrupt, 1);
        let queue = &mut *pipeline.queue.lock().unwrap();
        while pipeline.claim_task(queue, 0).is_some() || pipeline.begin_step(queue) {}
        queue.steps.len()
    }

    /// Pages are released on the strength of this.
    #[test]
    fn no_step_begins_too_far_ahead_of_the_oldest() {
        assert_eq!(steps_begun(u64::MAX, false), 1 + STEPS_AHEAD as usize);
    }

    #[test]
    fn steps_overlap_only_while_their_lines_fit() {
        assert_eq!([0, 12, 13, 18, 19].map(|bytes| steps_begun(bytes, false)), [1, 1, 2, 3, 4]);
    }

    #[test]
    fn a_step_waits_until_the_one_before_has_its_pages() {
        assert_eq!(steps_begun(u64::MAX, true), 1);
    }
}
