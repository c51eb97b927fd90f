//! The last way to a completion: ask for the outcome at each length that the completion theorem allows.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::game::{Component, Outcome, Position, theorems};
use crate::solve::context::{Context, needs_solver};
use crate::solve::steps::step::{Answers, Attempts, Step};

/// The general solver stops before a row this long, and so does a table.
const MOST_TRIED: u128 = 100_000;

pub(super) struct EachLength {
    pub answers: Answers,
}

impl Step for EachLength {
    fn completions(&self, context: &Context, family: &[Position]) -> Attempts<u64> {
        family.iter().map(|others| Some(self.completion(context, others))).collect()
    }
}

impl EachLength {
    fn completion(&self, context: &Context, others: &Position) -> Result<u64> {
        context.interrupt.check()?;
        if theorems::is_no_repeat_nim(others, &context.rules) {
            return Ok(others.xor());
        }
        let window = theorems::null_window(others, &context.rules);
        if *window.end() > MOST_TRIED {
            let too_many = || Error::out_of_reach("too many sticks for the solver");
            return Err(if context.is_table_only { needs_solver() } else { too_many() });
        }
        let spices = others.components()[0].spices();
        let with =
            |row| Position::of(Component::new([others.bland(), &[row]].concat(), spices.to_vec(), None));
        let rows = *window.start() as u64..=*window.end() as u64;
        for (row, answer) in rows.clone().zip((self.answers)(context, &rows.map(with).collect_vec())) {
            if answer?.outcome == Outcome::Null {
                return Ok(row);
            }
        }
        unreachable!("by the completion theorem, a length in the window is null")
    }
}
