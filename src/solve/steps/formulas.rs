//! The formulas, which hold for rows of any length.

use crate::game::{Position, Rules, closed_forms, misere, theorems};
use crate::solve::context::Context;
use crate::solve::steps::step::{Attempts, Decided, Step, fit};

pub(super) struct Formulas;

impl Step for Formulas {
    fn theorems(&self, context: &Context, positions: &[Position]) -> Attempts<Decided> {
        positions.iter().map(|position| by_formula(position, &context.rules).map(Ok)).collect()
    }

    fn completions(&self, _: &Context, family: &[Position]) -> Attempts<u64> {
        let row = |others: &Position| Some(fit(closed_forms::completion(others.bland(), others.spicy())?.0));
        family.iter().map(row).collect()
    }
}

fn by_formula(reduced: &Position, rules: &Rules) -> Option<Decided> {
    closed_forms::decide(reduced, rules).or_else(|| misere::decide(reduced, rules))
}

/// What a general theorem or a formula says of any position. It takes no search.
pub(in crate::solve) fn by_rule(position: &Position, rules: &Rules) -> Option<Decided> {
    let reduced = theorems::reduce(position, rules);
    theorems::decide(&reduced, rules).or_else(|| by_formula(&reduced, rules))
}
