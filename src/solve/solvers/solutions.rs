//! Solved games, kept for the questions that follow, and the choice of what to solve for a batch.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;

use crate::error::{Error, Result, size};
use crate::game::Rules;
use crate::interrupt::Interrupt;
use crate::solve::solvers::memory;

/// The bytes that the solution being made and all those that are kept may take together.
pub const MEMORY: u64 = 1 << 30;
/// Each question looks through them all.
const MOST_KEPT: usize = 32;

/// The longest rows that a solution must allow for.
#[derive(Clone, PartialEq, Eq)]
pub struct Extent {
    /// The number of spices in each component.
    pub spices: Vec<usize>,
    /// Each longest first.
    pub groups: Vec<Vec<u64>>,
}

impl Extent {
    fn covers(&self, other: &Self) -> bool {
        let longer = |(own, other): (&Vec<u64>, &Vec<u64>)| {
            own.len() >= other.len() && own.iter().zip(other).all(|(own, other)| own >= other)
        };
        self.spices == other.spices && self.groups.iter().zip(&other.groups).all(longer)
    }

    /// The least extent that covers both.
    fn join(mut self, other: &Self) -> Option<Self> {
        for (own, other) in self.groups.iter_mut().zip(&other.groups) {
            own.resize(own.len().max(other.len()), 0);
            own.iter_mut().zip(other).for_each(|(own, &other)| *own = other.max(*own));
        }
        (self.spices == other.spices).then_some(self)
    }

    fn sticks(&self) -> u128 {
        self.groups.iter().flatten().map(|&row| u128::from(row)).sum()
    }
}

/// What solving an extent would take. A step is about a nanosecond.
#[derive(Clone, Copy)]
pub struct Cost {
    pub steps: u64,
    /// The most that it holds at once.
    pub bytes: u64,
}

/// The answers for every position within an extent.
pub trait Solution: Any + Send + Sized {
    /// Quick. Fails, as out of reach, past the solver's limits.
    fn cost(extent: &Extent, rules: &Rules) -> Result<Cost>;
    /// Only for an extent that has a cost.
    fn solve(extent: &Extent, rules: &Rules, interrupt: &Interrupt) -> Result<Self>;
    /// The memory that it keeps once it is made.
    fn bytes(&self) -> u64;
}

struct Kept {
    /// The positions that it answers.
    extent: Extent,
    /// What it takes of the solvers' memory.
    bytes: u64,
    /// Its type tells which solver made it.
    solution: Box<dyn Any + Send>,
}

impl Kept {
    fn covers<S: Solution>(&self, extent: &Extent) -> bool {
        self.solution.is::<S>() && self.extent.covers(extent)
    }
}

/// Solutions of every kind, the most recently used first. They are made under the lock, so that threads cannot
/// multiply the memory; a solver must therefore not hand work to a thread pool.
#[derive(Default)]
pub struct Solutions(Mutex<VecDeque<Kept>>);

impl Solutions {
    /// Reads the answer for each extent from a solution that covers it. `read` gets the extent's index. An extent
    /// is out of reach if its share of the work is over `most_steps`.
    pub fn answer<S: Solution, T>(
        &self,
        extents: &[Extent],
        most_steps: u64,
        rules: &Rules,
        interrupt: &Interrupt,
        read: impl Fn(&S, usize) -> T,
    ) -> Vec<Result<T>> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let missing = extents.iter().filter(|extent| is_missing::<S>(&kept, extent)).collect_vec();
        if interrupt.check().is_ok()
            && let Some((joint, _)) = cheaper_together::<S>(&missing, rules)
        {
            let most_steps = most_steps.saturating_mul(missing.len() as u64);
            // If this fails, each extent is tried alone below and gets its own error.
            let _ = fetch::<S>(&mut kept, &joint, most_steps, rules, interrupt);
        }
        // Large ones first: they cover the small ones.
        let order = (0..extents.len()).sorted_by_cached_key(|&i| Reverse(extents[i].sticks()));
        let answers = order.map(|i| {
            let solution = fetch(&mut kept, &extents[i], most_steps, rules, interrupt);
            (i, solution.map(|solution| read(solution, i)))
        });
        answers.sorted_by_key(|&(i, _)| i).map(|(_, answer)| answer).collect()
    }

    /// About how many steps `answer` would spend on each extent.
    pub fn forecast<S: Solution>(&self, extents: &[Extent], rules: &Rules) -> Vec<u64> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let missing = extents.iter().filter(|extent| is_missing::<S>(&kept, extent)).collect_vec();
        let share = cheaper_together::<S>(&missing, rules).map(|(_, steps)| steps / missing.len() as u64);
        let steps = |extent| share.unwrap_or_else(|| S::cost(extent, rules).map_or(0, |cost| cost.steps));
        extents.iter().map(|extent| if is_missing::<S>(&kept, extent) { steps(extent) } else { 0 }).collect()
    }
}

fn is_missing<S: Solution>(kept: &VecDeque<Kept>, extent: &Extent) -> bool {
    !kept.iter().any(|kept| kept.covers::<S>(extent))
}

/// The extent that covers all these, with its steps, if that is cheaper than solving each.
fn cheaper_together<S: Solution>(extents: &[&Extent], rules: &Rules) -> Option<(Extent, u64)> {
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

fn fetch<'a, S: Solution>(
    kept: &'a mut VecDeque<Kept>,
    extent: &Extent,
    most_steps: u64,
    rules: &Rules,
    interrupt: &Interrupt,
) -> Result<&'a S> {
    interrupt.check()?;
    let found = kept.iter().position(|kept| kept.covers::<S>(extent)).and_then(|at| kept.remove(at));
    let entry = match found {
        Some(entry) => entry,
        None => {
            let cost = S::cost(extent, rules)?;
            if cost.steps > most_steps {
                return Err(Error::out_of_reach("solving it would take too long"));
            }
            make_room(kept, cost.bytes)?;
            let solution = S::solve(extent, rules, interrupt)?;
            Kept { extent: extent.clone(), bytes: solution.bytes(), solution: Box::new(solution) }
        }
    };
    kept.push_front(entry);
    Ok(kept[0].solution.downcast_ref().expect("it was found or made as this kind"))
}

/// Drops the solutions that were used longest ago, until so many more bytes fit.
fn make_room(kept: &mut VecDeque<Kept>, bytes: u64) -> Result<()> {
    let with_kept = |kept: &VecDeque<Kept>| bytes + kept.iter().map(|kept| kept.bytes).sum::<u64>();
    let limit = memory::limit_for(with_kept(kept)).min(MEMORY);
    if bytes > limit {
        return Err(Error::out_of_reach(format!(
            "solving it takes {} of memory, and this machine has {} to spare",
            size(bytes),
            size(limit)
        )));
    }
    while kept.len() >= MOST_KEPT || with_kept(kept) > limit {
        kept.pop_back();
    }
    Ok(())
}
