//! Cutting a step into the shares of the ranks, and a share into tasks for the threads.

use std::collections::VecDeque;
use std::ops::Range;

use itertools::Itertools;

use super::cost::core_cost;
use crate::engine::recurrence::Task;
use crate::rank::{Layout, Sides, length_of};

/// A strip is a whole number of words.
const LEAST_STRIP: u64 = 64;
/// Cores that are settled beside every column are skipped only if this many lie together, since a gap ends a strip.
const LEAST_GAP: u64 = 256;
/// A task has about this many cells, so that its record is worth an entry.
const CELLS_A_TASK: u64 = 8192;
const MOST_STRIPS_A_TASK: u64 = 64;
/// A step ends when its last task does, so each thread is to have several.
const TASKS_A_THREAD: u64 = 8;

/// Deals the cores of each step. Every rank has one, and they all deal alike.
pub(in crate::engine) struct Dealer {
    /// By rank, the cost of what it has been dealt.
    dealt: Vec<u64>,
}

impl Dealer {
    pub fn new(ranks: usize) -> Self {
        Self { dealt: vec![0; ranks] }
    }

    /// By rank, consecutive cores of about equal cost. If there are too few for all, they go to those that have had
    /// least.
    pub fn deal(&mut self, layout: &Layout, weight: u32, cores: Range<u64>) -> Vec<Range<u64>> {
        let ranks = self.dealt.len();
        if ranks == 1 {
            return vec![cores];
        }
        let by_spicy =
            Sides::of_weight(weight).map(|class| core_cost(layout, weight, class.balance())).collect_vec();
        let groups =
            layout.groups(weight, cores.clone()).map(|it| (it.cores, by_spicy[it.class.spicy as usize]));
        let groups = groups.filter(|&(_, cost)| cost > 0).collect_vec();
        let count: u64 = groups.iter().map(|(cores, _)| length_of(cores)).sum();
        let mut left: u64 = groups.iter().map(|(cores, cost)| length_of(cores) * cost).sum();
        let hands = count.div_ceil(LEAST_STRIP).min(ranks as u64);
        let idlest =
            (0..ranks).k_smallest_by_key(hands as usize, |&rank| (self.dealt[rank], rank)).collect_vec();

        let mut shares = vec![cores.start..cores.start; ranks];
        let mut groups = VecDeque::from(groups);
        let mut next = cores.start;
        for (rank, hands_left) in idlest.into_iter().zip((1..=hands).rev()) {
            let mut wanted = left.div_ceil(hands_left);
            let start = next;
            while let Some((cores, cost)) = groups.front_mut().filter(|_| wanted > 0) {
                let taken = length_of(cores).min(wanted.div_ceil(*cost));
                wanted = wanted.saturating_sub(taken * *cost);
                left -= taken * *cost;
                self.dealt[rank] += taken * *cost;
                cores.start += taken;
                next = cores.start;
                groups.pop_front_if(|(cores, _)| cores.is_empty());
            }
            shares[rank] = start..next;
        }
        shares
    }
}

/// The cores of a rank's share that no thread has taken yet.
pub(in crate::engine) struct TaskQueue<'a> {
    layout: &'a Layout,
    weight: u32,
    threads: u64,
    /// The cores in a strip.
    strip: u64,
    runs: VecDeque<Range<u64>>,
    /// In all the runs.
    left: u64,
}

impl<'a> TaskQueue<'a> {
    pub fn new(layout: &'a Layout, weight: u32, cores: Range<u64>, widest: u64, threads: usize) -> Self {
        let columns = 0..layout.columns_of(weight);
        let is_needed =
            |class: Sides| layout.columns.unsettled_among(columns.clone(), class.balance()).next().is_some();
        let needed_classes = Sides::of_weight(weight).take_while(|&class| is_needed(class)).count() as u32;
        let needed = layout.groups(weight, cores).filter(|group| group.class.spicy < needed_classes);
        let join = |run: Range<u64>, next: Range<u64>| {
            if next.start - run.end < LEAST_GAP { Ok(run.start..next.end) } else { Err((run, next)) }
        };
        let runs: VecDeque<_> = needed.map(|group| group.cores).coalesce(join).collect();
        let left: u64 = runs.iter().map(length_of).sum();
        let threads = threads as u64;
        // A narrow strip takes much of the time of a wide one, so strips are narrowed only to give each thread one.
        let strip = left.div_ceil(threads).next_multiple_of(LEAST_STRIP).min(widest);
        Self { layout, weight, threads, strip, runs, left }
    }

    /// `latest_end` tells where a task that begins with some cores must end.
    pub fn next(&mut self, latest_end: impl Fn(Range<u64>) -> u64) -> Option<Task> {
        let run = self.runs.front_mut()?;
        let strip = self.strip;
        let strips = (CELLS_A_TASK / self.layout.columns_of(self.weight))
            .min(self.left / strip / self.threads / TASKS_A_THREAD)
            .clamp(1, MOST_STRIPS_A_TASK);
        let cores = run.start..latest_end(run.start..run.end.min(run.start + strips * strip));
        run.start = cores.end;
        self.left -= length_of(&cores);
        self.runs.pop_front_if(|run| run.is_empty());
        Some(Task::new(self.layout, self.weight, cores, strip))
    }
}
