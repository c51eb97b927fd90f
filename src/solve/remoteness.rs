//! Remoteness: how long a game lasts when the winner hurries and the loser stalls.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::game::{Position, nim};
use crate::solve::context::Context;
use crate::solve::solvers::effort::{QUICK_STEPS, found};
use crate::solve::solvers::states::{self, States};
use crate::solve::solvers::valuation::Remoteness;

pub(super) fn of_each(context: &Context, positions: &[Position], most_steps: u64) -> Vec<Result<u64>> {
    let known = positions.iter().map(|position| without_solver(context, position)).collect_vec();
    let open = known.iter().positions(Option::is_none).map(|at| &positions[at]).collect_vec();
    let extents = open.iter().map(|position| states::extent_of(position)).collect_vec();
    let read = |states: &States<Remoteness>, at: usize| Remoteness::decode(states.value(open[at])).into();
    let mut solved = context.solve(&extents, most_steps, read).into_iter();
    known.into_iter().filter_map(|known| known.or_else(|| solved.next())).collect()
}

pub(super) fn if_quick(context: &Context, position: &Position) -> Result<Option<u64>> {
    match without_solver(context, position) {
        Some(known) => found(known),
        None if states::least_steps(&states::extent_of(position), &context.rules) > QUICK_STEPS => Ok(None),
        None => found(of_each(context, std::slice::from_ref(position), QUICK_STEPS).remove(0)),
    }
}

fn without_solver(context: &Context, position: &Position) -> Option<Result<u64>> {
    if nim::applies(position, &context.rules) {
        let moves = u64::try_from(nim::remoteness(position, &context.rules));
        return Some(moves.map_err(|_| Error::out_of_reach("the game lasts 2^64 moves or more")));
    }
    context.rules.moves(position).next().is_none().then_some(Ok(0))
}
