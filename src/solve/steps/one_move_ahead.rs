//! The search for a move to a position that a theorem or a formula shows to be null.

use crate::game::theorems::Theorem;
use crate::game::{Move, Outcome, Position, Rules};
use crate::solve::context::Context;
use crate::solve::solvers::effort::QUICK_STEPS;
use crate::solve::solvers::one_spice::OneSpice;
use crate::solve::solvers::states;
use crate::solve::steps::formulas::by_rule;
use crate::solve::steps::step::{Attempts, Decided, Step};
use crate::solve::steps::sweep::allowance;

/// The rows of all the results that one batch looks at. A row takes about 100 ns, so this is quick.
const MOST_ROWS: usize = 1 << 18;

pub(super) struct OneMoveAhead;

impl Step for OneMoveAhead {
    fn theorems(&self, context: &Context, positions: &[Position]) -> Attempts<Decided> {
        let is_slow = |position: &Position| match position.is_simple() {
            true => allowance(context, &OneSpice::extent_of(position)).is_some(),
            false => states::least_steps(&states::extent_of(position), &context.rules) > QUICK_STEPS,
        };
        let mut rows_left = MOST_ROWS;
        let attempt = |position| {
            let applies = rows_left > 0 && context.rules.takes().is_none() && is_slow(position);
            applies.then(|| decide(position, &context.rules, &mut rows_left))?.map(Ok)
        };
        positions.iter().map(attempt).collect()
    }
}

/// The winning move by which this step decides a position, if it finds one.
pub(in crate::solve) fn proved_win(position: &Position, rules: &Rules) -> Option<Move> {
    match rules.takes().is_none().then(|| decide(position, rules, &mut { MOST_ROWS }))?? {
        (_, Theorem::WinningMove { played, .. }) => Some(played),
        _ => None,
    }
}

/// The position must have a move, and any amount may be taken.
pub(super) fn decide(position: &Position, rules: &Rules, rows_left: &mut usize) -> Option<Decided> {
    let size = position.size();
    // The formulas are for few rows, so removing one is the likeliest way to reach them.
    let removals = position.playable_rows().map(|row| row.take(row.length));
    let mut are_all_known = true;
    for played in removals.chain(rules.moves(position)) {
        *rows_left = rows_left.saturating_sub(size);
        if *rows_left == 0 {
            return None;
        }
        match by_rule(&position.after(played), rules) {
            Some((Outcome::Null, theorem)) => {
                let by = theorem.name().unwrap_or("nim");
                return Some((Outcome::NonNull, Theorem::WinningMove { played, by }));
            }
            Some(_) => {}
            None => are_all_known = false,
        }
    }
    are_all_known.then_some((Outcome::Null, Theorem::EveryMoveLoses))
}
