//! The automata that the oracle was given, from certificates.

use crate::game::Position;
use crate::solve::context::Context;
use crate::solve::prove::CompletionRule;
use crate::solve::steps::step::{Attempts, Decided, Step, fit};

pub(super) struct GivenAutomata;

impl Step for GivenAutomata {
    fn theorems(&self, context: &Context, positions: &[Position]) -> Attempts<Decided> {
        attempt_each(context, positions, |position| {
            let (_, others) = position.bland().split_last()?;
            Some(Ok(rule(context, others, position.spicy())?.decide(position)))
        })
    }

    fn completions(&self, context: &Context, family: &[Position]) -> Attempts<u64> {
        attempt_each(context, family, |others| {
            Some(fit(rule(context, others.bland(), others.spicy())?.completion(others.bland())))
        })
    }
}

fn attempt_each<T>(context: &Context, positions: &[Position], attempt: impl Fn(&Position) -> T) -> Vec<T> {
    if context.automata.is_empty() { Vec::new() } else { positions.iter().map(attempt).collect() }
}

fn rule<'a>(context: &'a Context, bland: &[u64], spicy: &'a [u64]) -> Option<CompletionRule<'a>> {
    let automaton = context.automata.iter().find(|automaton| automaton.covers(bland))?;
    Some(CompletionRule::of_automaton(automaton, spicy))
}
