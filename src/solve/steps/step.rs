//! What a step is, and how a batch goes down a list of them.

use crate::error::{Error, Result};
use crate::game::theorems::Theorem;
use crate::game::{Outcome, Position};
use crate::solve::answer::{Answer, Source};
use crate::solve::context::Context;

/// For each position: an answer, a failure that ends the question, or `None` to leave it to the next step.
/// An empty list leaves them all.
pub(super) type Attempts<T> = Vec<Option<Result<T>>>;

pub(super) type Decided = (Outcome, Theorem);

/// The whole oracle, for a step that turns a question into smaller ones.
pub(super) type Answers = fn(&Context, &[Position]) -> Vec<Result<Answer>>;

/// One method. It answers the kinds of question that it can, about positions that no general theorem decides.
pub(super) trait Step {
    /// The outcomes, for a step that can name its theorem.
    fn theorems(&self, _: &Context, _: &[Position]) -> Attempts<Decided> {
        Vec::new()
    }

    fn outcomes(&self, context: &Context, positions: &[Position]) -> Attempts<Answer> {
        let answer = |(outcome, _)| Source::Theorem.says(outcome);
        self.theorems(context, positions).into_iter().map(|decided| Some(decided?.map(answer))).collect()
    }

    /// The bland row that makes each position null. They are cold, and the rules are standard.
    fn completions(&self, _: &Context, _: &[Position]) -> Attempts<u64> {
        Vec::new()
    }
}

/// The positions of a batch that have no answer yet.
#[derive(Default)]
pub(super) struct Open {
    /// Where each position is in the batch.
    indexes: Vec<usize>,
    positions: Vec<Position>,
}

impl Open {
    pub fn push(&mut self, index: usize, position: Position) {
        self.indexes.push(index);
        self.positions.push(position);
    }

    /// Asks each step in turn, and keeps the positions that all leave open.
    pub fn ask_in_turn<T>(
        &mut self,
        steps: &[&dyn Step],
        answers: &mut [Option<Result<T>>],
        ask: impl Fn(&dyn Step, &[Position]) -> Attempts<T>,
    ) {
        for &step in steps {
            if self.positions.is_empty() {
                return;
            }
            let attempts = ask(step, &self.positions);
            if attempts.is_empty() {
                continue;
            }
            let Self { indexes, positions } = std::mem::take(self);
            for ((attempt, index), position) in attempts.into_iter().zip(indexes).zip(positions) {
                match attempt {
                    None => self.push(index, position),
                    answer => answers[index] = answer,
                }
            }
        }
    }
}

/// A completion as the length of a row.
pub(super) fn fit(row: u128) -> Result<u64> {
    u64::try_from(row)
        .map_err(|_| Error::input(format!("the row would have {row} sticks, more than a row can")))
}
