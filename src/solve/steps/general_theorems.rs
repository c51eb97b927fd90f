//! Before any list of steps: cancel rows, and apply the theorems that only compare sums.

use rayon::prelude::*;

use crate::game::{Position, theorems};
use crate::solve::answer::{Answer, Source};
use crate::solve::context::Context;

/// Smaller batches take under a millisecond, which is not worth starting threads for.
pub(crate) const PARALLEL_BATCH: usize = 1024;

/// For each position its answer, or else what is left of it. Only those that stay open are copied.
pub(super) fn decide(context: &Context, positions: &[Position]) -> Vec<Result<Answer, Position>> {
    let decide = |position: &Position| {
        let reduced = theorems::reduce(position, &context.rules);
        match theorems::decide(&reduced, &context.rules) {
            Some((outcome, _)) => Ok(Source::Theorem.says(outcome)),
            None => Err(reduced.into_owned()),
        }
    };
    if positions.len() < PARALLEL_BATCH {
        positions.iter().map(decide).collect()
    } else {
        positions.par_iter().map(decide).collect()
    }
}
