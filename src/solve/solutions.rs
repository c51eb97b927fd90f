//! Solved games, kept for the questions that follow, and the choice of what to solve for a batch.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::game::Rules;
use crate::interrupt::Interrupt;

/// The bytes that one solution may take, and that those on one kept may take together.
pub(super) const MEMORY: u64 = 1 << 30;
const MOST_KEPT: usize = 32;

/// The longest rows that a solution must allow for.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Extent {
    /// The number of spices in each component.
    pub layout: Vec<usize>,
    /// Each longest first.
    pub groups: Vec<Vec<u64>>,
}

impl Extent {
    fn covers(&self, other: &Self) -> bool {
        let longer = |(own, other): (&Vec<u64>, &Vec<u64>)| {
            own.len() >= other.len() && own.iter().zip(other).all(|(own, other)| own >= other)
        };
        self.layout == other.layout && self.groups.iter().zip(&other.groups).all(longer)
    }

    /// The least extent that covers both.
    fn join(mut self, other: &Self) -> Option<Self> {
        for (own, other) in self.groups.iter_mut().zip(&other.groups) {
            own.resize(own.len().max(other.len()), 0);
            own.iter_mut().zip(other).for_each(|(own, &other)| *own = other.max(*own));
        }
        (self.layout == other.layout).then_some(self)
    }

    fn sticks(&self) -> u128 {
        self.groups.iter().flatten().map(|&row| u128::from(row)).sum()
    }
}

/// What solving an extent would take. A step is about a nanosecond.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    pub steps: u64,
    pub bytes: u64,
}

/// The answers for every position within an extent.
pub(super) trait Solution: Sized {
    /// Quick. Fails, as out of reach, past the solver's limits.
    fn cost(extent: &Extent, rules: &Rules) -> Result<Cost>;
    /// Only for an extent that has a cost.
    fn solve(extent: &Extent, rules: &Rules, interrupt: &Interrupt) -> Result<Self>;
}

struct Kept<S> {
    extent: Extent,
    bytes: u64,
    solution: S,
}

/// Solutions, the most recently used first. They are made under the lock, so that threads cannot multiply the
/// memory; a solver must therefore not hand work to a thread pool.
pub(super) struct Solutions<S>(Mutex<VecDeque<Kept<S>>>);

impl<S: Solution> Solutions<S> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Reads the answer for each extent from a solution that covers it. `read` gets the extent's index.
    pub fn answer<T>(
        &self,
        extents: &[Extent],
        rules: &Rules,
        interrupt: &Interrupt,
        read: impl Fn(&S, usize) -> T,
    ) -> Vec<Result<T>> {
        self.answer_within(u64::MAX, extents, rules, interrupt, read)
    }

    /// The same, with an extent out of reach if its share of the work is over `most_steps`.
    pub fn answer_within<T>(
        &self,
        most_steps: u64,
        extents: &[Extent],
        rules: &Rules,
        interrupt: &Interrupt,
        read: impl Fn(&S, usize) -> T,
    ) -> Vec<Result<T>> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_missing = |extent: &&Extent| !kept.iter().any(|kept| kept.extent.covers(extent));
        let missing = extents.iter().filter(is_missing).collect_vec();
        if let Some((joint, _)) = Self::cheaper_together(&missing, rules) {
            let most_steps = most_steps.saturating_mul(missing.len() as u64);
            // If this fails, each extent is tried alone below and gets its own error.
            let _ = Self::fetch(&mut kept, &joint, most_steps, rules, interrupt);
        }
        // Large ones first: they cover the small ones.
        let order = (0..extents.len()).sorted_by_cached_key(|&i| Reverse(extents[i].sticks()));
        let answers = order.map(|i| {
            (
                i,
                Self::fetch(&mut kept, &extents[i], most_steps, rules, interrupt)
                    .map(|solution| read(solution, i)),
            )
        });
        answers.sorted_by_key(|&(i, _)| i).map(|(_, answer)| answer).collect()
    }

    /// About how many steps `answer` would spend on each extent.
    pub fn forecast(&self, extents: &[Extent], rules: &Rules) -> Vec<u64> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_missing = |extent: &&Extent| !kept.iter().any(|kept| kept.extent.covers(extent));
        let missing = extents.iter().filter(is_missing).collect_vec();
        let share = Self::cheaper_together(&missing, rules).map(|(_, steps)| steps / missing.len() as u64);
        let steps = |extent| share.unwrap_or_else(|| S::cost(extent, rules).map_or(0, |cost| cost.steps));
        extents.iter().map(|extent| if is_missing(&extent) { steps(extent) } else { 0 }).collect()
    }

    /// The extent that covers all these, with its steps, if that is cheaper than solving each.
    fn cheaper_together(extents: &[&Extent], rules: &Rules) -> Option<(Extent, u64)> {
        let [first, others @ ..] = extents else { return None };
        let joint = others.iter().try_fold((*first).clone(), |joint, extent| joint.join(extent))?;
        let together = S::cost(&joint, rules).ok()?.steps;
        let mut apart = 0;
        let reaches_together = |extent: &&Extent| {
            apart += S::cost(extent, rules).map_or(0, |cost| cost.steps);
            apart >= together
        };
        extents.iter().any(reaches_together).then_some((joint, together))
    }

    fn fetch<'a>(
        kept: &'a mut VecDeque<Kept<S>>,
        extent: &Extent,
        most_steps: u64,
        rules: &Rules,
        interrupt: &Interrupt,
    ) -> Result<&'a S> {
        interrupt.check()?;
        let found = kept.iter().position(|kept| kept.extent.covers(extent)).and_then(|at| kept.remove(at));
        let entry = match found {
            Some(entry) => entry,
            None => {
                let Cost { steps, bytes } = S::cost(extent, rules)?;
                if steps > most_steps {
                    return Err(Error::out_of_reach("solving it would take too long"));
                }
                while !kept.is_empty()
                    && (kept.len() >= MOST_KEPT
                        || kept.iter().map(|kept| kept.bytes).sum::<u64>() + bytes > MEMORY)
                {
                    kept.pop_back();
                }
                Kept { extent: extent.clone(), bytes, solution: S::solve(extent, rules, interrupt)? }
            }
        };
        kept.push_front(entry);
        Ok(&kept[0].solution)
    }
}
