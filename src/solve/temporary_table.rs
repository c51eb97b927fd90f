//! A table in memory, for a batch of so many positions that tabulating all of them beats solving each.

use std::sync::{Arc, PoisonError};

use itertools::Itertools;

use crate::error::Result;
use crate::game::Position;
use crate::generate::{GenerateOptions, table_in_memory};
use crate::machine::machine_budget;
use crate::rank::Index;
use crate::solve::one_spice::OneSpice;
use crate::solve::oracle::{Answer, Oracle, Source};
use crate::solve::solutions::MEMORY;
use crate::solve::tables::{read, whole_space};
use crate::table::Table;

/// Fewer positions than this are always solved sooner one by one.
const LEAST_BATCH: usize = 100;
const LARGEST_TOTAL: u32 = 70;
/// A solver's step takes as long as tabulating this many pairs of cores.
const PAIRS_A_STEP: u64 = 4;
/// Keeps the table and its making to a few hundred megabytes.
const MOST_PAIRS: u64 = 8_000_000_000;
/// What even the smallest table costs.
const LEAST_STEPS: u64 = 5_000_000;

impl Oracle {
    /// Answers the positions that an earlier temporary table holds, or that a new one is worth making for.
    pub(super) fn tabulate(&self, positions: &[Position]) -> Vec<Option<Result<Answer>>> {
        match self.temporary_table_for(positions) {
            Some(table) => read(&table, positions, Source::Solver),
            None => vec![None; positions.len()],
        }
    }

    fn temporary_table_for(&self, positions: &[Position]) -> Option<Arc<Table>> {
        let mut kept = self.temporary_table.lock().unwrap_or_else(PoisonError::into_inner);
        let first = kept.as_ref().map_or(0, |table| table.max_total() + 1);
        if self.may_solve
            && let Some(total) = self.best_total(positions, first)
            && let Some(table) = self.make_temporary_table(total)
        {
            *kept = Some(Arc::new(table));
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
        let extents = positions.iter().map(|position| OneSpice::extent_of(position)).collect_vec();
        let mut steps_by_total = [0; LARGEST_TOTAL as usize + 1];
        for (position, steps) in positions.iter().zip(self.one_spice.forecast(&extents, &self.rules)) {
            steps_by_total[position.total() as usize] += steps;
        }
        let index = Index::new(whole_space(&self.rules), LARGEST_TOTAL).ok()?;
        let (mut saved, mut pairs) = (0, 0);
        let gains = (0..=LARGEST_TOTAL).map_while(|total| {
            saved += steps_by_total[total as usize];
            pairs += index.layer_pairs(total);
            (pairs <= MOST_PAIRS).then(|| (saved.saturating_sub(pairs / PAIRS_A_STEP + LEAST_STEPS), total))
        });
        gains.max().filter(|&(gain, _)| gain > 0).map(|(_, total)| total)
    }

    /// Gives `None` if it cannot be made, with too little memory for instance: the solver then takes over.
    fn make_temporary_table(&self, total: u32) -> Option<Table> {
        let options = (GenerateOptions::new(total).space(whole_space(&self.rules)))
            .memory(MEMORY.min(machine_budget()))
            .interrupt(self.interrupt.clone());
        // Waiting on a thread of a pool would let it take up another question, and so the lock, again.
        let made = std::thread::scope(|scope| {
            let maker = std::thread::Builder::new().spawn_scoped(scope, || table_in_memory(&options));
            maker.ok().map(|maker| maker.join())
        })?;
        made.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Heat, Rules};

    #[test]
    fn only_a_large_batch_gets_a_temporary_table_and_its_answers_are_those_of_the_solver() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut rows = |mut sticks: u64| {
            let next = || (sticks > 0).then(|| random.u64(1..=sticks)).inspect(|row| sticks -= row);
            std::iter::from_fn(next).collect_vec()
        };
        let position =
            |i: u64| Position::new(rows(22 + i % 5), rows(20), [Heat::Cold, Heat::Hot][i as usize % 2]);
        let positions = (0..20_000).map(position).collect_vec();
        for rules in [Rules::default(), Rules::default().misere()] {
            let (batched, single) = (Oracle::new(rules.clone()), Oracle::new(rules));
            for (position, answer) in positions.iter().zip(batched.answers(&positions)).step_by(67) {
                assert_eq!(answer.unwrap().outcome, single.outcome(position).unwrap(), "{position}");
            }
            let has_table = |oracle: Oracle| oracle.temporary_table.into_inner().unwrap().is_some();
            assert_eq!((has_table(batched), has_table(single)), (true, false));
        }
    }
}
