//! The completion function: the one bland row that makes other rows null.

use itertools::Itertools;

use crate::error::{Error, ErrorKind, Result};
use crate::game::{Component, Heat, Outcome, Position, closed_forms, theorems};
use crate::solve::oracle::{Oracle, needs_solver};
use crate::solve::sweep::Sweep;

/// With several spices, each length that the theorem allows is tried. The solver stops before this many.
const MOST_TRIED: u128 = 100_000;

impl Oracle {
    /// The length of the one bland row, perhaps empty, that makes `others` null when it is added.
    ///
    /// # Errors
    ///
    /// Also where there need not be exactly one: when hot, in a sum, in misère play and with limited takes.
    pub fn completion(&self, others: &Position) -> Result<u64> {
        self.completions(std::slice::from_ref(others)).remove(0)
    }

    /// The completion of each position, in order. A family with ranges of rows is solved in one go.
    pub fn completions(&self, family: &[Position]) -> Vec<Result<u64>> {
        let mut open = Vec::new();
        let direct = family.iter().map(|others| {
            if let Err(error) = self.check_completion(others) {
                return Some(Err(error));
            }
            let reduced = theorems::reduce(others, &self.rules);
            if !reduced.is_simple() {
                return Some(self.try_each_length(&reduced));
            }
            if let Some((row, _)) = closed_forms::completion(reduced.bland(), reduced.spicy()) {
                let too_long =
                    |_| Error::input(format!("the row would have {row} sticks, more than a row can"));
                return Some(u64::try_from(row).map_err(too_long));
            }
            if !self.may_solve {
                return Some(self.try_each_length(&reduced));
            }
            open.push(reduced);
            None
        });
        let direct = direct.collect_vec();
        let longest = |others: &Position| u64::try_from(others.total()).unwrap_or(u64::MAX);
        let extents =
            open.iter().map(|open| Sweep::extent(open.bland(), open.spicy(), longest(open))).collect_vec();
        let read = |sweep: &Sweep, i: usize| sweep.completion(open[i].bland(), open[i].spicy());
        let swept = self.sweeps.answer(&extents, &self.rules, &self.interrupt, read);
        let mut solved = swept.into_iter().zip(&open).map(|(row, others)| match row {
            Err(error) if error.kind() == ErrorKind::OutOfReach && self.table_may_complete(others) => {
                self.try_each_length(others)
            }
            row => row,
        });
        direct.into_iter().filter_map(|row| row.or_else(|| solved.next())).collect()
    }

    fn table_may_complete(&self, others: &Position) -> bool {
        self.table.as_ref().is_some_and(|table| others.total() <= table.max_total().into())
    }

    fn check_completion(&self, others: &Position) -> Result<()> {
        let case = if self.rules.is_misere() {
            "in misère play"
        } else if self.rules.takes().is_some() {
            "with limited takes"
        } else if others.components().len() > 1 {
            "for a sum"
        } else if others.heat() == Heat::Hot {
            "for a hot position, which several rows can make null"
        } else {
            return self.interrupt.check();
        };
        Err(Error::input(format!(
            "there is no completion {case}: it is defined for one cold position in normal play, with any amount taken"
        )))
    }

    fn try_each_length(&self, others: &Position) -> Result<u64> {
        let window = theorems::null_window(others, &self.rules);
        if *window.end() > MOST_TRIED {
            return Err(if self.may_solve {
                Error::out_of_reach("too many sticks for the solver")
            } else {
                needs_solver()
            });
        }
        let spices = others.components()[0].spices();
        let with =
            |row| Position::of(Component::new([others.bland(), &[row]].concat(), spices.to_vec(), None));
        let rows = *window.start() as u64..=*window.end() as u64;
        for (row, answer) in rows.clone().zip(self.answers(&rows.map(with).collect_vec())) {
            if answer?.outcome == Outcome::Null {
                return Ok(row);
            }
        }
        unreachable!("by the completion theorem, a length in the window is null")
    }
}
