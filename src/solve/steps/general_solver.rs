//! The solver that visits every state, under any rules.

use itertools::Itertools;

use crate::error::Result;
use crate::game::{Outcome, Position};
use crate::solve::answer::{Answer, Source};
use crate::solve::context::Context;
use crate::solve::solvers::states::{self, States};
use crate::solve::solvers::valuation::Grundy;
use crate::solve::steps::step::{Attempts, Step};

pub(super) struct GeneralSolver;

impl Step for GeneralSolver {
    fn outcomes(&self, context: &Context, positions: &[Position]) -> Attempts<Answer> {
        let answer = |value| Source::Solver.says(Outcome::null_if(value == 0));
        values(context, positions).into_iter().map(|value| Some(value.map(answer))).collect()
    }
}

/// Grundy values. In misère play, only whether one is 0 means anything.
pub(super) fn values(context: &Context, positions: &[Position]) -> Vec<Result<u64>> {
    let extents = positions.iter().map(states::extent_of).collect_vec();
    context.solve(&extents, u64::MAX, |states: &States<Grundy>, at| states.value(&positions[at]).into())
}
