//! The solver for one spice: first where it is quick, and again when the searches have failed.

use itertools::Itertools;

use crate::error::{Error, ErrorKind, Result};
use crate::game::Position;
use crate::solve::answer::{Answer, Source};
use crate::solve::context::Context;
use crate::solve::solvers::effort::{Effort, QUICK_STEPS, found};
use crate::solve::solvers::one_spice::OneSpice;
use crate::solve::solvers::solutions::{Extent, Solution};
use crate::solve::steps::step::{Attempts, Step};
use crate::solve::steps::stored_table::with_table_remedy;

pub(super) struct QuickSweep;

impl Step for QuickSweep {
    fn outcomes(&self, context: &Context, positions: &[Position]) -> Attempts<Answer> {
        outcomes(context, positions, QUICK_STEPS)
            .into_iter()
            .map(|answer| found(answer).transpose())
            .collect()
    }

    fn completions(&self, context: &Context, family: &[Position]) -> Attempts<u64> {
        completions(context, family, QUICK_STEPS).into_iter().map(|row| found(row).transpose()).collect()
    }
}

pub(super) struct Sweep;

impl Step for Sweep {
    fn outcomes(&self, context: &Context, positions: &[Position]) -> Attempts<Answer> {
        let advised = |(answer, position): (Result<Answer>, _)| match answer {
            Err(error) if error.kind() == ErrorKind::OutOfReach => {
                Err(with_table_remedy(context, error, position))
            }
            answer => answer,
        };
        outcomes(context, positions, u64::MAX).into_iter().zip(positions).map(advised).map(Some).collect()
    }

    /// It leaves open those that a table or the theorems may still give, one length at a time.
    fn completions(&self, context: &Context, family: &[Position]) -> Attempts<u64> {
        let largest_stored = context.table.as_ref().map(|table| u128::from(table.max_total()));
        let attempt = |(row, others): (Result<u64>, &Position)| {
            let may_go_on = context.is_table_only || Some(others.total()) <= largest_stored;
            if may_go_on { found(row).transpose() } else { Some(row) }
        };
        completions(context, family, u64::MAX).into_iter().zip(family).map(attempt).collect()
    }
}

fn outcomes(context: &Context, positions: &[Position], most_steps: u64) -> Vec<Result<Answer>> {
    if context.is_table_only {
        return vec![Err(Error::out_of_reach("neither a theorem nor a table settles it")); positions.len()];
    }
    let extents = positions.iter().map(OneSpice::extent_of).collect_vec();
    context.solve(&extents, most_steps, |sweep: &OneSpice, at| {
        Source::Solver.says(sweep.outcome(&positions[at]))
    })
}

fn completions(context: &Context, family: &[Position], most_steps: u64) -> Vec<Result<u64>> {
    let extents = family.iter().map(completion_extent).collect_vec();
    let read = |sweep: &OneSpice, at: usize| sweep.completion(family[at].bland(), family[at].spicy());
    context.solve(&extents, most_steps, read)
}

pub(super) fn completion_extent(others: &Position) -> Extent {
    OneSpice::extent(others.bland(), others.spicy(), u64::try_from(others.total()).unwrap_or(u64::MAX))
}

pub(super) fn reaches_completion(context: &Context, others: &Position) -> bool {
    OneSpice::cost(&completion_extent(others), &context.rules).is_ok()
}

/// What a search may spend in place of the sweep of this extent: half as much, or nothing if that is quick.
pub(super) fn allowance(context: &Context, extent: &Extent) -> Option<u64> {
    match OneSpice::cost(extent, &context.rules) {
        Ok(cost) => (cost.steps > QUICK_STEPS).then_some(cost.steps / 2),
        Err(_) => Some(Effort::DEFAULT_STEPS),
    }
}

/// Puts each position that has an allowance to a search.
pub(super) fn search_each<T>(
    context: &Context,
    positions: &[Position],
    extent: fn(&Position) -> Extent,
    mut search: impl FnMut(&Position, u64) -> Result<Option<T>>,
) -> Attempts<T> {
    let attempt = |position| {
        context.interrupt.check()?;
        allowance(context, &extent(position)).map_or(Ok(None), |steps| search(position, steps))
    };
    positions.iter().map(attempt).map(Result::transpose).collect()
}
