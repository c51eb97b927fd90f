//! Grundy values, and sums in normal play.

use std::slice::from_ref;

use itertools::Itertools;

use crate::error::{ErrorKind, Result};
use crate::game::{Outcome, Position, theorems};
use crate::solve::answer::{Answer, Source};
use crate::solve::context::Context;
use crate::solve::steps::general_solver;
use crate::solve::steps::row_values::{source_of, with_row_values};
use crate::solve::steps::step::{Answers, Attempts, Step};

pub(super) struct Sum {
    /// It is asked about single terms, which do not come back here.
    pub answers: Answers,
}

impl Step for Sum {
    fn outcomes(&self, context: &Context, positions: &[Position]) -> Attempts<Answer> {
        let applies = |position: &Position| position.components().len() > 1 && !context.rules.is_misere();
        positions.iter().map(|sum| applies(sum).then(|| self.outcome(context, sum))).collect()
    }
}

/// A Grundy value and its source.
type Value = (u64, Source);

const EMPTY: Value = (0, Source::Theorem);

fn add((xor, source): Value, (value, found_by): Value) -> Value {
    (xor ^ value, if found_by == Source::Theorem { source } else { found_by })
}

impl Sum {
    pub fn grundy(&self, context: &Context, position: &Position) -> Result<Value> {
        position.terms().map(|term| self.grundy_of_term(context, &term)).fold_ok(EMPTY, add)
    }

    /// No rows are cancelled here, as that changes the value.
    fn grundy_of_term(&self, context: &Context, term: &Position) -> Result<Value> {
        if let Some(value) = theorems::grundy(term, &context.rules) {
            return Ok((value, Source::Theorem));
        }
        if term.is_bland() {
            return with_row_values(context, term, |rows| (rows.grundy(term), source_of(rows)));
        }
        match general_solver::values(context, from_ref(term)).remove(0) {
            Ok(value) => Ok((value, Source::Solver)),
            // Outcomes reach much further than values, and a null position has value 0.
            Err(error) if error.kind() == ErrorKind::OutOfReach => match self.answer(context, term) {
                Ok(Answer { outcome: Outcome::Null, source }) => Ok((0, source)),
                Err(failure) if failure.kind() != ErrorKind::OutOfReach => Err(failure),
                _ => Err(error),
            },
            Err(error) => Err(error),
        }
    }

    fn answer(&self, context: &Context, term: &Position) -> Result<Answer> {
        (self.answers)(context, from_ref(term)).remove(0)
    }

    fn outcome(&self, context: &Context, sum: &Position) -> Result<Answer> {
        // Equal components annul each other: a move in one is copied in the other.
        let unpaired =
            sum.components().iter().sorted().dedup_with_count().filter(|(count, _)| count % 2 == 1);
        let mut valued = EMPTY;
        // One term may lack a value, if the others add up to 0.
        let mut unvalued = None;
        for term in unpaired.map(|(_, term)| Position::of(term.clone())) {
            match self.grundy_of_term(context, &term) {
                Ok(value) => valued = add(valued, value),
                Err(error) if error.kind() == ErrorKind::OutOfReach && unvalued.is_none() => {
                    unvalued = Some((term, error));
                }
                Err(error) => return Err(error),
            }
        }
        match (unvalued, valued) {
            (None, (xor, source)) => Ok(source.says(Outcome::null_if(xor == 0))),
            (Some((term, _)), (0, _)) => self.answer(context, &term),
            (Some((_, error)), _) => Err(error),
        }
    }
}
