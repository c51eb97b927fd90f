//! The search for an automaton or a period, which gives the completion of all bland rows but the longest.
//! Before it comes Last row, which wins by removing one of two spicy rows.

use crate::error::Result;
use crate::game::{Position, closed_forms};
use crate::solve::context::{Context, lock};
use crate::solve::solvers::one_spice::OneSpice;
use crate::solve::steps::step::{Attempts, Decided, Step, fit};
use crate::solve::steps::sweep::{completion_extent, search_each};

pub(super) struct Provers;

impl Step for Provers {
    fn theorems(&self, context: &Context, positions: &[Position]) -> Attempts<Decided> {
        if !context.rules.is_standard() {
            return Vec::new();
        }
        search_each(context, positions, OneSpice::extent_of, |position, steps| {
            // This spares a proof, at the cost of two XORs.
            closed_forms::last_row(position)
                .map_or_else(|| outcome(context, position, steps), |won| Ok(Some(won)))
        })
    }

    fn completions(&self, context: &Context, family: &[Position]) -> Attempts<u64> {
        search_each(context, family, completion_extent, |others, steps| {
            completion(context, others, steps)?.map(fit).transpose()
        })
    }
}

pub(super) fn outcome(context: &Context, position: &Position, steps: u64) -> Result<Option<Decided>> {
    let Some((_, others)) = position.bland().split_last() else { return Ok(None) };
    let mut proofs = lock(&context.proofs);
    let rule = proofs.rule(others, position.spicy(), steps, &context.interrupt)?;
    Ok(rule.map(|rule| rule.decide(position)))
}

pub(super) fn completion(context: &Context, others: &Position, steps: u64) -> Result<Option<u128>> {
    let mut proofs = lock(&context.proofs);
    let rule = proofs.rule(others.bland(), others.spicy(), steps, &context.interrupt)?;
    Ok(rule.map(|rule| rule.completion(others.bland())))
}

/// Whatever the sweep would take.
#[cfg(any(feature = "cli", target_family = "wasm"))]
pub(super) fn by_small_automaton(context: &Context, position: &Position) -> Option<Decided> {
    /// Beside so many sticks an automaton is proved in a fraction of a second, and within so many steps.
    const SMALL_AUTOMATON: u128 = 3;
    const SMALL_AUTOMATON_STEPS: u64 = 2_000_000_000;

    let (_, others) = position.bland().split_last()?;
    if !context.rules.is_standard() || crate::game::sticks(others) > SMALL_AUTOMATON {
        return None;
    }
    let mut proofs = lock(&context.proofs);
    let rule = proofs.automaton_rule(others, position.spicy(), SMALL_AUTOMATON_STEPS, &context.interrupt);
    Some(rule.ok()??.decide(position))
}
