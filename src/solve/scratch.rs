//! A temporary table, for a batch of so many positions that tabulating all of them beats solving each.

use std::sync::{Arc, PoisonError};

use itertools::Itertools;
use tempfile::TempDir;

use crate::error::Result;
use crate::game::Position;
use crate::generate::{GenerateOptions, generate, machine_budget};
use crate::rank::Index;
use crate::solve::oracle::{Answer, Oracle, Source};
use crate::solve::shelf::MEMORY;
use crate::solve::sweep::Sweep;
use crate::solve::tables::{read, whole_space};
use crate::table::{Table, temporary_dir};

/// Fewer positions than this are always solved sooner one by one.
const LEAST_BATCH: usize = 100;
const LARGEST_TOTAL: u32 = 70;
/// Keeps the table to about half a gigabyte of disk. A pair costs about a solver's step.
const MOST_PAIRS: u64 = 12_000_000_000;
/// What even the smallest table costs, in syncs to disk.
const LEAST_STEPS: u64 = 200_000_000;

pub(super) struct Scratch {
    table: Table,
    _dir: TempDir,
}

impl Oracle {
    /// Answers the positions that an earlier temporary table holds, or that a new one is worth making for.
    pub(super) fn tabulate(&self, positions: &[Position]) -> Vec<Option<Result<Answer>>> {
        match self.scratch_for(positions) {
            Some(scratch) => read(&scratch.table, positions, Source::Solver),
            None => vec![None; positions.len()],
        }
    }

    fn scratch_for(&self, positions: &[Position]) -> Option<Arc<Scratch>> {
        let mut kept = self.scratch.lock().unwrap_or_else(PoisonError::into_inner);
        let first = kept.as_ref().map_or(0, |scratch| scratch.table.max_total() + 1);
        if self.may_solve
            && let Some(total) = self.best_total(positions, first)
            && let Some(scratch) = self.make_scratch(total)
        {
            *kept = Some(Arc::new(scratch));
        }
        kept.clone()
    }

    /// The total, from `first` on, whose table saves the most time, if any saves some.
    fn best_total(&self, positions: &[Position], first: u32) -> Option<u32> {
        let in_reach =
            |position: &&Position| (first.into()..=LARGEST_TOTAL.into()).contains(&position.total());
        let positions = positions.iter().filter(in_reach).collect_vec();
        if positions.len() < LEAST_BATCH {
            return None;
        }
        let extents = positions.iter().map(|position| Sweep::extent_of(position)).collect_vec();
        let mut steps_by_total = [0; LARGEST_TOTAL as usize + 1];
        for (position, steps) in positions.iter().zip(self.sweeps.forecast(&extents, &self.rules)) {
            steps_by_total[position.total() as usize] += steps;
        }
        let index = Index::new(whole_space(&self.rules), LARGEST_TOTAL).ok()?;
        let (mut saved, mut pairs) = (0, 0);
        let gains = (0..=LARGEST_TOTAL).map_while(|total| {
            saved += steps_by_total[total as usize];
            pairs += index.stored(total).map(|block| index.pairs(block)).sum::<u64>();
            (pairs <= MOST_PAIRS).then(|| (saved.saturating_sub(pairs + LEAST_STEPS), total))
        });
        gains.max().filter(|&(gain, _)| gain > 0).map(|(_, total)| total)
    }

    /// Gives `None` if it cannot be made, with no room on disk for instance: the solver then takes over.
    fn make_scratch(&self, total: u32) -> Option<Scratch> {
        let dir = temporary_dir().ok()?;
        let options = (GenerateOptions::new(total).space(whole_space(&self.rules)))
            .memory(MEMORY.min(machine_budget()))
            .interrupt(self.interrupt.clone());
        // Waiting on a thread of a pool would let it take up another question, and so the lock, again.
        let made = std::thread::scope(|scope| scope.spawn(|| generate(&dir, &options)).join());
        let table = made.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).ok()?;
        Some(Scratch { table, _dir: dir })
    }
}
