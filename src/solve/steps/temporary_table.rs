//! A table in memory, for a batch of so many positions that tabulating all of them beats solving each.

use std::sync::Arc;

use itertools::Itertools;

use crate::game::Position;
use crate::solve::answer::{Answer, Source};
use crate::solve::context::{Context, lock};
use crate::solve::solvers::one_spice::OneSpice;
use crate::solve::steps::step::{Attempts, Step};
use crate::solve::steps::stored_table::{read, whole_space};
use crate::solve::temporary_table::{make, steps_to_make};

/// Fewer positions than this are always solved sooner one by one.
const LEAST_BATCH: usize = 100;
/// These two keep the table and its making to a few hundred megabytes.
const LARGEST_TOTAL: u32 = 70;
const MOST_STEPS: u64 = 2_500_000_000;
/// Starting the generator's threads takes about 5 ms.
const START_STEPS: u64 = 5_000_000;

pub(super) struct TemporaryTable;

impl Step for TemporaryTable {
    fn outcomes(&self, context: &Context, positions: &[Position]) -> Attempts<Answer> {
        let mut kept = lock(&context.temporary_table);
        let first = kept.as_ref().map_or(0, |table| table.max_total() + 1);
        // If it cannot be made, with too little memory for instance, the sweep takes over.
        if !context.is_table_only
            && let Some(total) = best_total(context, positions, first)
            && let Ok(table) = make(whole_space(&context.rules), total, &context.interrupt)
        {
            *kept = Some(Arc::new(table));
        }
        let table = kept.clone();
        drop(kept);
        table.map_or(Vec::new(), |table| read(&table, positions, Source::Solver))
    }
}

/// The total, from `first` on, whose table saves the most time, if any saves some.
fn best_total(context: &Context, positions: &[Position], first: u32) -> Option<u32> {
    let in_reach = |position: &&Position| (first.into()..=LARGEST_TOTAL.into()).contains(&position.total());
    let positions = positions.iter().filter(in_reach).collect_vec();
    if positions.len() < LEAST_BATCH {
        return None;
    }
    let extents = positions.iter().map(|position| OneSpice::extent_of(position)).collect_vec();
    let mut sweeps = [0; LARGEST_TOTAL as usize + 1];
    for (position, steps) in
        positions.iter().zip(context.solutions.forecast::<OneSpice>(&extents, &context.rules))
    {
        sweeps[position.total() as usize] += steps;
    }
    let most_steps = sweeps.iter().sum::<u64>().checked_sub(START_STEPS)?.min(MOST_STEPS);
    let mut saved = 0;
    let gains = (first..=LARGEST_TOTAL).filter(|&total| sweeps[total as usize] > 0).map_while(|total| {
        saved += sweeps[total as usize];
        let steps = START_STEPS + steps_to_make(whole_space(&context.rules), total, most_steps)?;
        Some((saved.saturating_sub(steps), total))
    });
    gains.max().filter(|&(gain, _)| gain > 0).map(|(_, total)| total)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Heat, Rules};
    use crate::solve::Oracle;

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
            let batched = Oracle::new(rules.clone());
            let single = Oracle::new(rules);
            for (position, answer) in positions.iter().zip(batched.answers(&positions)).step_by(67) {
                assert_eq!(answer.unwrap().outcome, single.outcome(position).unwrap(), "{position}");
            }
            let has_table = |oracle: Oracle| oracle.context.temporary_table.into_inner().unwrap().is_some();
            assert_eq!((has_table(batched), has_table(single)), (true, false));
        }
    }
}
