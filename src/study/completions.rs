//! The completing rows of a family, a batch of members at a time.

use itertools::Itertools;

use super::expression::{Column, Evaluator, Expression, Fault, Operator};
use super::family::{Family, Values};
use crate::error::{Error, ErrorKind, Result};
use crate::solve::Oracle;

/// The rows of all the positions of a batch. The oracle takes some hundred bytes for each.
const BATCH_ROWS: usize = 1 << 16;
/// How finely the furthest member in reach is sought, and how many near it are then solved.
const STEPS: u64 = 4096;
const NEIGHBOURS: f64 = 1024.0;

/// A member of a [`Family`], with the row that makes it null.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Of the variables, in the order of their ranges.
    pub values: Vec<u64>,
    /// `None` if it is out of reach.
    pub row: Option<u64>,
}

impl Family {
    /// The members that the filters keep, with the last variable changing fastest. An error ends them.
    ///
    /// The oracle must be for normal play with any amount taken.
    pub fn members<'a>(&'a self, oracle: &'a Oracle) -> impl Iterator<Item = Result<Member>> {
        let member = |(values, row): (Values, _)| Member { values: values.into_vec(), row };
        let batches = Completions::new(self, oracle).until_failure();
        batches.map_ok(move |batch| batch.members().map(member).collect_vec()).flatten_ok()
    }
}

/// Consecutive members of a family that its filters keep, each with its row if that is known.
pub(crate) struct Completed<'a> {
    family: &'a Family,
    indexes: Vec<u32>,
    rows: Vec<Option<u64>>,
}

impl Completed<'_> {
    /// The values of each member's variables, and its row.
    pub fn members(&self) -> impl Iterator<Item = (Values, Option<u64>)> {
        self.indexes.iter().map(|&index| self.family.values(index)).zip(self.rows.iter().copied())
    }

    /// An expression's value for each member, unless it needs a row that is unknown.
    pub fn evaluate(&self, expression: &Expression) -> Result<Vec<Option<i64>>> {
        self.checked(expression.text(), &Evaluator::over(expression, &self.inputs()).result())
    }

    /// A column for each of [`Family::names`].
    fn inputs(&self) -> Vec<Column> {
        let members = self.members().collect_vec();
        let variables = (0..self.family.ranges().len()).map(|variable| {
            Column::of_numbers(members.iter().map(|(values, _)| Some(values[variable].into())))
        });
        let rows = self.rows.iter().map(|row| row.map(i128::from));
        let shifts = members.iter().map(|(values, row)| Some(self.family.shift(values, (*row)?)));
        variables.chain([Column::of_numbers(rows), Column::of_numbers(shifts)]).collect()
    }

    fn checked(&self, text: &str, lanes: &Column) -> Result<Vec<Option<i64>>> {
        let checked = |lane| match Fault::of(lanes.lane(lane)) {
            None => Ok(Some(lanes.lane(lane))),
            Some(Fault::Overflow) if self.rows[lane].is_none() => Ok(None),
            Some(fault) => {
                Err(fault.error(text, self.family.member(&self.family.values(self.indexes[lane]))))
            }
        };
        (0..self.rows.len()).map(checked).collect()
    }

    /// The conjunction of some filters. Without its row, a member may still be seen to fail.
    fn passes(&self, filters: &[Expression]) -> Column {
        let inputs = if filters.is_empty() { Vec::new() } else { self.inputs() };
        let passes = filters.iter().map(|filter| Evaluator::over(filter, &inputs).terms(None));
        passes.fold(Column::Same(1), |all, passes| all.apply(Operator::Both, &passes))
    }

    fn retain(&mut self, passes: &Column) {
        let kept = passes.true_lanes(self.rows.len());
        (self.indexes, self.rows) = kept.map(|lane| (self.indexes[lane], self.rows[lane])).unzip();
    }
}

/// Goes through a family in the order of its members, in memory that does not grow with their number.
pub(crate) struct Completions<'a> {
    family: &'a Family,
    oracle: &'a Oracle,
    next: u32,
    /// For each kind of failure, why the first row was unknown.
    pub failures: Vec<Error>,
}

impl<'a> Completions<'a> {
    pub fn new(family: &'a Family, oracle: &'a Oracle) -> Self {
        let completions = Self { family, oracle, next: 0, failures: Vec::new() };
        if family.len() > completions.batch() {
            completions.solve_far_end();
        }
        completions
    }

    /// The batches, ended by the first failure that is more than a row out of reach.
    pub(super) fn until_failure(mut self) -> impl Iterator<Item = Result<Completed<'a>>> {
        let batches = std::iter::from_fn(move || {
            let batch = self.next()?;
            let failure = self.failures.iter().find(|error| error.kind() != ErrorKind::OutOfReach);
            Some(failure.cloned().map_or(batch, Err))
        });
        batches.take_while_inclusive(Result::is_ok)
    }

    fn batch(&self) -> u32 {
        BATCH_ROWS.div_ceil(self.family.rows()) as u32
    }

    /// The oracle keeps what it has solved, and that covers all shorter rows. So this spares it a new and larger
    /// solution for every batch. One member would not do, as its rows might cancel or follow a formula.
    fn solve_far_end(&self) {
        let (family, ranges) = (self.family, self.family.ranges());
        let along = |step| {
            ranges.iter().map(|range| range.values.start() + (range.len() - 1) * step / STEPS).collect()
        };
        let is_in_reach = |values: &Values| self.oracle.can_tabulate_completion(&family.position(values, 0));
        let Some(corner) = (1..=STEPS).rev().map(along).dedup().find(is_in_reach) else { return };
        let edge = NEIGHBOURS.powf(1.0 / ranges.len() as f64) as u64;
        let near = ranges
            .iter()
            .zip(corner)
            .map(|(range, last)| last.saturating_sub(edge - 1).max(*range.values.start())..=last);
        self.oracle.completions(
            &near.multi_cartesian_product().map(|values| family.position(&values, 0)).collect_vec(),
        );
    }

    fn complete(&mut self, indexes: Vec<u32>) -> Result<Completed<'a>> {
        let (family, filters) = (self.family, &self.family.filters);
        let mut batch = Completed { family, rows: vec![None; indexes.len()], indexes };
        batch.retain(&batch.passes(filters));
        let others = batch.members().map(|(values, _)| family.position(&values, 0)).collect_vec();
        for (lane, answer) in self.oracle.completions(&others).into_iter().enumerate() {
            match answer {
                Ok(row) => batch.rows[lane] = Some(row),
                Err(error) if self.failures.iter().any(|earlier| earlier.kind() == error.kind()) => {}
                Err(error) => {
                    let member = family.member(&family.values(batch.indexes[lane]));
                    self.failures.push(error.about(member));
                }
            }
        }
        let passes = batch.passes(filters);
        batch.checked(&filters.iter().map(Expression::text).join(" && "), &passes)?;
        batch.retain(&passes);
        Ok(batch)
    }
}

impl<'a> Iterator for Completions<'a> {
    type Item = Result<Completed<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let indexes = self.next..self.family.len().min(self.next + self.batch());
        self.next = indexes.end;
        (!indexes.is_empty()).then(|| self.complete(indexes.collect()))
    }
}
