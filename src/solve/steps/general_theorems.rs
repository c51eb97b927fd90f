//! Before any list of steps: cancel rows, and apply the theorems that only compare sums.

use rayon::prelude::*;

use crate::game::{Position, theorems};
use crate::solve::answer::{Answer, Source};
use crate::solve::context::Context;
use crate::solve::steps::step::Attempts;

/// Smaller batches take under a millisecond, which is not worth starting threads for.
pub(crate) const PARALLEL_BATCH: usize = 1024;

pub(super) fn decide(context: &Context, positions: &[Position]) -> Attempts<Answer> {
    let decide = |position: &Position| {
        let (outcome, _) = theorems::decide(&theorems::reduce(position, &context.rules), &context.rules)?;
        Some(Ok(Source::Theorem.says(outcome)))
    };
    if positions.len() < PARALLEL_BATCH {
        positions.iter().map(decide).collect()
    } else {
        positions.par_iter().map(decide).collect()
    }
}
