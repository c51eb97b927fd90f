//! The methods that decide an outcome or a completion, and their order.
//!
//! Each is a [`Step`] in a file of its own. A batch goes down a list of them, and each gets what those before it
//! left open. All are exact, so the order changes only the time and the source.

mod each_length;
#[cfg(test)]
mod formula_tests;
mod formulas;
mod general_solver;
mod general_theorems;
mod given_automata;
mod one_move_ahead;
mod packings;
mod provers;
mod row_values;
mod step;
mod stored_table;
mod sum;
mod sweep;
#[cfg(not(target_family = "wasm"))]
mod temporary_table;

use std::borrow::Cow;
use std::slice::from_ref;

use crate::error::{Error, Result};
use crate::game::theorems::{self, Theorem};
use crate::game::{Heat, Position};
use crate::solve::answer::{Answer, Source};
use crate::solve::context::Context;
use formulas::by_rule;
#[cfg(feature = "cli")]
pub(crate) use general_theorems::PARALLEL_BATCH;
pub(super) use one_move_ahead::proved_win;
pub(super) use row_values::with_row_values;
use step::{Open, Step};

/// For one spice with any amount taken, after the general theorems and the table. The cheapest step comes first.
const ONE_SPICE: &[&dyn Step] = &[
    // These take microseconds.
    &formulas::Formulas,
    &given_automata::GivenAutomata,
    // It must see the whole batch before the sweep does, as it weighs a table against all the sweeps.
    #[cfg(not(target_family = "wasm"))]
    &temporary_table::TemporaryTable,
    // A search may find nothing, so none is tried where solving is quick.
    &sweep::QuickSweep,
    // The searches. The provers settle a whole family for the next question; the others settle one position.
    &provers::Provers,
    &packings::Packings,
    &one_move_ahead::OneMoveAhead,
    // The slowest, and the one that says why a position is out of reach.
    &sweep::Sweep,
];

/// For limited takes, several spices and sums. Solving the parts of a game beats solving it whole.
const OTHER_GAMES: &[&dyn Step] =
    &[&row_values::RowValues, &SUM, &one_move_ahead::OneMoveAhead, &general_solver::GeneralSolver];

// These two put smaller questions to the lists above.
const SUM: sum::Sum = sum::Sum { answers };
const EACH_LENGTH: each_length::EachLength = each_length::EachLength { answers };

fn is_one_spice(context: &Context, reduced: &Position) -> bool {
    reduced.is_simple() && context.rules.takes().is_none()
}

pub(super) fn answers(context: &Context, positions: &[Position]) -> Vec<Result<Answer>> {
    // These two read the batch where it is, and answer a large one fastest.
    let mut answers = general_theorems::decide(context, positions);
    stored_table::answer_open(context, positions, &mut answers);

    let mut one_spice = Open::default();
    let mut other_games = Open::default();
    for (index, position) in positions.iter().enumerate().filter(|&(index, _)| answers[index].is_none()) {
        match theorems::reduce(position, &context.rules) {
            reduced if is_one_spice(context, &reduced) => one_spice.push(index, reduced.into_owned()),
            // With its empty spices, a position is still within the solution of the one it came from.
            _ => other_games.push(index, position.clone()),
        }
    }
    one_spice.ask_in_turn(ONE_SPICE, &mut answers, |step, open| step.outcomes(context, open));
    other_games.ask_in_turn(OTHER_GAMES, &mut answers, |step, open| step.outcomes(context, open));
    answers.into_iter().map(|answer| answer.expect("the last step of each list answers all")).collect()
}

/// The theorem that decides a position, even if that takes a search.
pub(super) fn theorem(context: &Context, position: &Position) -> Option<Theorem> {
    if let Some((_, theorem)) = by_rule(position, &context.rules) {
        return Some(theorem);
    }
    let reduced = theorems::reduce(position, &context.rules);
    let steps = if is_one_spice(context, &reduced) { ONE_SPICE } else { OTHER_GAMES };
    let decided = steps.iter().find_map(|step| step.theorems(context, from_ref(&reduced)).pop()?);
    Some(decided?.ok()?.1)
}

/// The same for a position that is answered already. A theorem is a better reason than that a solver says so, but is
/// not worth a search of seconds.
#[cfg(any(feature = "cli", target_family = "wasm"))]
pub(super) fn quick_theorem(context: &Context, position: &Position) -> Option<Theorem> {
    let by_search = || {
        let reduced = Some(theorems::reduce(position, &context.rules))
            .filter(|reduced| is_one_spice(context, reduced))?;
        packings::by_small_packing(context, &reduced)
            .or_else(|| provers::by_small_automaton(context, &reduced))
    };
    Some(by_rule(position, &context.rules).or_else(by_search)?.1)
}

pub(super) fn completions(context: &Context, family: &[Position]) -> Vec<Result<u64>> {
    let mut rows = Vec::with_capacity(family.len());
    let mut one_spice = Open::default();
    let mut several_spices = Open::default();
    for (index, others) in family.iter().enumerate() {
        let refusal = check_completion(context, others).err();
        if refusal.is_none() {
            let reduced = Cow::into_owned(theorems::reduce(others, &context.rules));
            if reduced.is_simple() { &mut one_spice } else { &mut several_spices }.push(index, reduced);
        }
        rows.push(refusal.map(Err));
    }
    one_spice.ask_in_turn(ONE_SPICE, &mut rows, |step, open| step.completions(context, open));
    for mut open in [one_spice, several_spices] {
        open.ask_in_turn(&[&EACH_LENGTH], &mut rows, |step, open| step.completions(context, open));
    }
    rows.into_iter().map(|row| row.expect("the last step answers all")).collect()
}

pub(super) fn can_tabulate_completion(context: &Context, others: &Position) -> bool {
    let others = theorems::reduce(others, &context.rules);
    match others.is_simple() {
        true => sweep::reaches_completion(context, &others),
        false => completions(context, from_ref(&others))[0].is_ok(),
    }
}

fn check_completion(context: &Context, others: &Position) -> Result<()> {
    let case = if context.rules.is_misere() {
        "in misère play"
    } else if context.rules.takes().is_some() {
        "with limited takes"
    } else if others.components().len() > 1 {
        "for a sum"
    } else if others.heat() == Heat::Hot {
        "for a hot position, which several rows can make null"
    } else {
        return context.interrupt.check();
    };
    Err(Error::input(format!(
        "there is no completion {case}: it is defined for one cold position in normal play, with any amount taken"
    )))
}

/// Normal play only.
pub(super) fn grundy(context: &Context, position: &Position) -> Result<(u64, Source)> {
    SUM.grundy(context, position)
}
