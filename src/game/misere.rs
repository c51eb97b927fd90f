//! The formulas of misère play with one spice. The proofs are under "Misère play" in `docs/proofs.md`.

use crate::game::closed_forms;
use crate::game::position::{Heat, Outcome, Position};
use crate::game::rules::Rules;
use crate::game::theorems::{self, Theorem, single_sticks};

/// The outcome of a position that no general theorem decides, if it is in one of the families.
pub(crate) fn decide(position: &Position, rules: &Rules) -> Option<(Outcome, Theorem)> {
    let applies = rules.is_misere() && rules.takes().is_none() && position.is_simple();
    applies.then(|| as_in_normal_play(position).or_else(|| as_in_nim(position)))?
}

/// The bland row that makes these rows null when cold, if a formula gives it.
pub(crate) fn completion(others: &Position) -> Option<u128> {
    let normal = for_normal_play(others, 0)?;
    Some(closed_forms::completion(normal.bland(), normal.spicy())?.0)
}

/// The position less a single bland stick and all equal rows, if so few bland rows are then longer than 1.
fn for_normal_play(position: &Position, most_long_rows: usize) -> Option<Position> {
    let [1, bland @ ..] = position.bland() else { return None };
    let rest = Position::new(bland.to_vec(), position.spicy().to_vec(), position.heat());
    let rest = theorems::reduce(&rest, &Rules::default()).into_owned();
    (rest.bland().len() - single_sticks(rest.bland()) <= most_long_rows).then_some(rest)
}

fn as_in_normal_play(position: &Position) -> Option<(Outcome, Theorem)> {
    // With no bland row left the rule fails when hot, and eating the spice has decided.
    let normal = for_normal_play(position, 1).filter(|rest| !rest.bland().is_empty() || rest.is_bland())?;
    let rules = Rules::default();
    let (outcome, _) = theorems::decide(&normal, &rules).or_else(|| closed_forms::decide(&normal, &rules))?;
    Some((outcome, Theorem::AsInNormalPlay))
}

fn as_in_nim(position: &Position) -> Option<(Outcome, Theorem)> {
    let spicy_sticks = position.spicy().len();
    let singles = single_sticks(position.bland());
    if position.spicy().first() != Some(&1) || singles < spicy_sticks {
        return None;
    }
    let xor = position.xor();
    let outcome = Outcome::null_if(xor == u64::from(singles == position.bland().len()));
    // When hot, a win may have to take a bland single stick, and must leave enough of them.
    let holds = position.heat() == Heat::Cold || outcome == Outcome::Null || singles > spicy_sticks;
    holds.then_some((outcome, Theorem::AsInMisereNim { xor }))
}
