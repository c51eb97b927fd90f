//! The completion function: the one bland row that makes other rows null.

use itertools::Itertools;

use crate::error::{Error, ErrorKind, Result};
use crate::game::{Component, Heat, Outcome, Position, closed_forms, sticks, theorems};
use crate::solve::one_spice::OneSpice;
use crate::solve::oracle::{Oracle, needs_solver};
use crate::solve::searches::{QUICK_STEPS, Search, allowance};
use crate::solve::solutions::{Extent, Solution};

/// With several spices, each length that the theorem allows is tried. The solver stops before this many.
const MOST_TRIED: u128 = 100_000;

fn fit(row: u128) -> Result<u64> {
    u64::try_from(row)
        .map_err(|_| Error::input(format!("the row would have {row} sticks, more than a row can")))
}

fn extent(others: &Position) -> Extent {
    OneSpice::extent(others.bland(), others.spicy(), u64::try_from(others.total()).unwrap_or(u64::MAX))
}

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
        let (mut rows, mut open) = (Vec::with_capacity(family.len()), Vec::new());
        for (index, others) in family.iter().enumerate() {
            let reduced = theorems::reduce(others, &self.rules);
            let row = self.check_completion(others).and_then(|()| match reduced.is_simple() {
                true => closed_forms::completion(reduced.bland(), reduced.spicy())
                    .map(|(row, _)| fit(row))
                    .transpose(),
                false => self.try_each_length(&reduced).map(Some),
            });
            if matches!(row, Ok(None)) {
                open.push((index, reduced));
            }
            rows.push(row.transpose());
        }
        let mut search = self.searches.batch(&self.interrupt);
        for most_steps in [QUICK_STEPS, u64::MAX] {
            let extents = open.iter().map(|(_, others)| extent(others)).collect_vec();
            let read = |sweep: &OneSpice, i: usize| sweep.completion(open[i].1.bland(), open[i].1.spicy());
            let swept = match self.may_solve {
                true => {
                    self.one_spice.answer_within(most_steps, &extents, &self.rules, &self.interrupt, read)
                }
                false => vec![Err(needs_solver()); open.len()],
            };
            for ((index, others), row) in open.iter().zip(swept) {
                rows[*index] = match row {
                    Err(error) if error.kind() != ErrorKind::OutOfReach => Some(Err(error)),
                    Err(_) if most_steps == QUICK_STEPS => {
                        self.complete_by_search(&mut search, others).transpose()
                    }
                    Err(_) if !self.may_solve || self.table_may_complete(others) => {
                        Some(self.try_each_length(others))
                    }
                    row => Some(row),
                };
            }
            open.retain(|&(index, _)| rows[index].is_none());
        }
        rows.into_iter().map(|row| row.expect("the last pass answers all")).collect()
    }

    /// Whether a solver, and not only a search for a formula, reaches the completion. That search can take a
    /// second to fail.
    pub(crate) fn can_tabulate_completion(&self, others: &Position) -> bool {
        let others = &*theorems::reduce(others, &self.rules);
        match others.is_simple() {
            true => OneSpice::cost(&extent(others), &self.rules).is_ok(),
            false => self.completion(others).is_ok(),
        }
    }

    fn complete_by_search(&self, search: &mut Search, others: &Position) -> Result<Option<u64>> {
        let Some(steps) = allowance(&extent(others)) else { return Ok(None) };
        if let Some(row) = search.completion(others, steps)? {
            return fit(row).map(Some);
        }
        // Other theorems tell some balanced null positions, and a null length is the only one.
        let (bland, spicy) = (others.bland(), others.spicy());
        let Some(Ok(row)) = sticks(spicy).checked_sub(sticks(bland)).map(u64::try_from) else {
            return Ok(None);
        };
        let whole = Position::new([bland, &[row]].concat(), spicy.to_vec(), Heat::Cold);
        let whole = theorems::reduce(&whole, &self.rules);
        let decided = match closed_forms::decide(&whole, &self.rules) {
            None => search.by_packing(&whole, steps)?,
            decided => decided,
        };
        Ok(matches!(decided, Some((Outcome::Null, _))).then_some(row))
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
