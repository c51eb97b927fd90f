//! The completing rows of a family, a batch of members at a time.

use std::sync::Arc;

use itertools::Itertools;

use super::expression::{Column, Evaluator, Expression, Fault, Operator, Unanswered};
use super::family::{Family, MemberRows, Values};
use super::others::Oracles;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Position, Rules};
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
    /// The null position, if the row is known.
    pub position: Option<Position>,
}

impl Family {
    /// The members that the filters keep, with the last variable changing fastest. An error ends them.
    ///
    /// The oracle must be for normal play with any amount taken.
    pub fn members<'a>(&'a self, oracle: &'a Oracle) -> impl Iterator<Item = Result<Member>> {
        let member = |batch: &Completed, (lane, (values, row)): (usize, (Values, Option<u64>))| {
            let position = row.map(|row| batch.other_rows(lane).position(row));
            Member { values: values.into_vec(), row, position }
        };
        let batches = Completions::new(self, oracle).until_failure();
        batches
            .map_ok(move |batch| batch.members().enumerate().map(|it| member(&batch, it)).collect_vec())
            .flatten_ok()
    }
}

/// Consecutive members of a family that its filters keep, each with its row if that is known.
pub(crate) struct Completed<'a> {
    family: &'a Family,
    /// For the questions of expressions about other positions.
    oracle: &'a Oracle,
    misere_oracle: Arc<Oracle>,
    indexes: Vec<u32>,
    rows: Vec<Option<u64>>,
}

impl Completed<'_> {
    /// The values of each member's variables, and its row.
    pub fn members(&self) -> impl Iterator<Item = (Values, Option<u64>)> {
        self.indexes.iter().map(|&index| self.family.values(index)).zip(self.rows.iter().copied())
    }

    /// The rows of one of them, but for the one that was to be found.
    pub fn other_rows(&self, lane: usize) -> MemberRows {
        self.family.rows(&self.family.values(self.indexes[lane])).expect("a member that has none is not kept")
    }

    /// An expression's value for each member, unless it needs a row that is unknown.
    #[cfg(feature = "pictures")]
    pub fn evaluate(&self, expression: &Expression) -> Result<Vec<Option<i64>>> {
        let inputs = self.inputs();
        let values =
            Evaluator::over(expression, &inputs).asking(&self.oracles()).result_for(&Column::Same(1));
        let values = values.map_err(|unanswered| self.unanswered(expression, unanswered))?;
        self.checked(std::slice::from_ref(expression), &inputs, &values)
    }

    fn oracles(&self) -> Oracles<'_> {
        Oracles { normal: self.oracle, misere: &self.misere_oracle }
    }

    fn unanswered(&self, expression: &Expression, unanswered: Unanswered) -> Error {
        let member = self.other_rows(unanswered.index);
        unanswered.error(expression.text(), member)
    }

    /// A column for each of [`Family::names`].
    fn inputs(&self) -> Vec<Column> {
        let members = self.members().collect_vec();
        let variables = (0..self.family.ranges().len()).map(|variable| {
            Column::of_numbers(members.iter().map(|(values, _)| Some(values[variable].into())))
        });
        let of_member = |(lane, row): (usize, &Option<u64>)| {
            let row = (*row)?;
            let others = self.other_rows(lane);
            Some([row.into(), others.shift(row), others.total(row)])
        };
        let numbers = self.rows.iter().enumerate().map(of_member).collect_vec();
        let from_row =
            [0, 1, 2].map(|name| Column::of_numbers(numbers.iter().map(|all| all.map(|all| all[name]))));
        variables.chain(from_row).collect()
    }

    /// The values of an expression, or of the conjunction of several.
    fn checked(
        &self,
        expressions: &[Expression],
        inputs: &[Column],
        lanes: &Column,
    ) -> Result<Vec<Option<i64>>> {
        let checked = |lane| match Fault::of(lanes.lane(lane)) {
            None => Ok(Some(lanes.lane(lane))),
            Some(Fault::Overflow) if self.rows[lane].is_none() => Ok(None),
            Some(fault) => Err(self.fault(expressions, inputs, lane, fault)),
        };
        (0..self.rows.len()).map(checked).collect()
    }

    fn fault(&self, expressions: &[Expression], inputs: &[Column], lane: usize, fault: Fault) -> Error {
        let inputs = inputs.iter().map(|input| Column::Same(input.lane(lane))).collect_vec();
        let oracles = self.oracles();
        let explained = |expression| {
            let mut evaluator = Evaluator::over(expression, &inputs).asking(&oracles);
            let own = Fault::of(evaluator.result_for(&Column::Same(1)).ok()?.lane(0))?;
            (own == fault).then(|| (expression, evaluator.explain(own)))
        };
        let (expression, fault) = expressions.iter().find_map(explained).unwrap_or((&expressions[0], fault));
        fault.error(expression.text(), self.other_rows(lane))
    }

    /// The conjunction of the filters, with no question asked. Without its row, a member may still be seen to fail.
    fn may_pass(&self, inputs: &[Column]) -> Column {
        let passes = self.family.filters.iter().map(|filter| Evaluator::over(filter, inputs).terms(None));
        passes.fold(Column::Same(1), |all, passes| all.apply(Operator::Both, &passes))
    }

    /// Drops the members that the filters rule out before their rows are known.
    fn screen(&mut self) {
        if !self.family.filters.is_empty() {
            self.retain(&self.may_pass(&self.inputs()));
        }
    }

    fn apply_filters(&mut self) -> Result<()> {
        let filters = &self.family.filters;
        if filters.is_empty() {
            return Ok(());
        }
        let inputs = self.inputs();
        let mut passes = Column::Same(1).and_where(&self.may_pass(&inputs), |open| open != 0);
        for filter in filters {
            let own = Evaluator::over(filter, &inputs).asking(&self.oracles()).terms_for(&passes);
            passes = passes.apply(Operator::Both, &own.map_err(|it| self.unanswered(filter, it))?);
        }
        self.checked(filters, &inputs, &passes)?;
        self.retain(&passes);
        Ok(())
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
    misere_oracle: Arc<Oracle>,
    next: u32,
    /// For each kind of failure, why the first row was unknown.
    pub failures: Vec<Error>,
}

impl<'a> Completions<'a> {
    pub fn new(family: &'a Family, oracle: &'a Oracle) -> Self {
        let misere_oracle =
            Arc::new(Oracle::new(Rules::default().misere()).interrupt(oracle.watched().clone()));
        let completions = Self { family, oracle, misere_oracle, next: 0, failures: Vec::new() };
        if completions.batch_end() < family.len() {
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

    /// The member after the last of the next batch.
    fn batch_end(&self) -> u32 {
        if let Some(rows) = self.family.typed_rows() {
            return self.family.len().min(self.next + BATCH_ROWS.div_ceil(rows) as u32);
        }
        let mut rows = 0;
        let fills_batch = |&index: &u32| {
            rows += self.family.rows(&self.family.values(index)).map_or(1, |member| member.len());
            rows >= BATCH_ROWS || self.oracle.watched().check().is_err()
        };
        (self.next..self.family.len()).find(fills_batch).map_or(self.family.len(), |last| last + 1)
    }

    /// The oracle keeps what it has solved, and that covers all shorter rows. So this spares it a new and larger
    /// solution for every batch. One member would not do, as its rows might cancel or follow a formula.
    fn solve_far_end(&self) {
        let family = self.family;
        let ranges = self.family.ranges();
        let along = |step| {
            ranges.iter().map(|range| range.values.start() + (range.len() - 1) * step / STEPS).collect()
        };
        let others = |values: &[u64]| Some(family.rows(values).ok()?.position(0));
        let is_in_reach =
            |values: &Values| others(values).is_some_and(|it| self.oracle.can_tabulate_completion(&it));
        let Some(corner) = (1..=STEPS).rev().map(along).dedup().find(is_in_reach) else { return };
        let edge = NEIGHBOURS.powf(1.0 / ranges.len() as f64) as u64;
        let near = ranges
            .iter()
            .zip(corner)
            .map(|(range, last)| last.saturating_sub(edge - 1).max(*range.values.start())..=last);
        self.oracle
            .completions(&near.multi_cartesian_product().filter_map(|values| others(&values)).collect_vec());
    }

    fn complete(&mut self, indexes: Vec<u32>) -> Result<Completed<'a>> {
        let mut batch = Completed {
            family: self.family,
            oracle: self.oracle,
            misere_oracle: Arc::clone(&self.misere_oracle),
            rows: vec![None; indexes.len()],
            indexes,
        };
        batch.screen();
        let others = batch.members().map(|(values, _)| self.family.rows(&values));
        let others: Vec<_> = others.map_ok(|rows| rows.position(0)).try_collect()?;
        for (lane, answer) in self.oracle.completions(&others).into_iter().enumerate() {
            match answer {
                Ok(row) => batch.rows[lane] = Some(row),
                Err(error) if self.failures.iter().any(|earlier| earlier.kind() == error.kind()) => {}
                Err(error) => self.failures.push(error.about(batch.other_rows(lane))),
            }
        }
        batch.apply_filters()?;
        Ok(batch)
    }
}

impl<'a> Iterator for Completions<'a> {
    type Item = Result<Completed<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let indexes = self.next..self.batch_end();
        self.next = indexes.end;
        (!indexes.is_empty()).then(|| self.complete(indexes.collect()))
    }
}
