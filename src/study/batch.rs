//! Runs one patch, a batch of positions at a time.

use std::sync::atomic::Ordering;

use itertools::Itertools;

use super::cutter::Patch;
use super::expression::{Column, Evaluator, Expression, Facts, Fault, Operator, Unanswered};
use super::query::Query;
use super::sides::{PackedPositions, Pairing, PatchSide, Sides, batches};
use crate::error::{Error, Result};
use crate::game::{Outcome, Position};

/// Up to about a thousand positions of one patch, a lane for each.
pub(super) struct Batch<'a, 'q> {
    sides: &'a Sides<'a>,
    evaluators: &'a mut [Evaluator<'q>],
    pairing: Pairing,
    facts: Facts,
    /// True in the lanes that the scan keeps.
    pub kept: Column,
    pub kept_count: u64,
}

/// Visits the batches of a patch in which the scan keeps any position.
pub(super) fn run<T: Default>(
    query: &Query,
    patch: &Patch,
    visit: impl Fn(&mut T, &mut Batch) -> Result<()>,
) -> Result<T> {
    run_batches(query, patch, visit).inspect_err(|_| {
        query.first_failed.fetch_min(patch.order, Ordering::Relaxed);
    })
}

fn run_batches<T: Default>(
    query: &Query,
    patch: &Patch,
    visit: impl Fn(&mut T, &mut Batch) -> Result<()>,
) -> Result<T> {
    let mut result = T::default();
    let is_moot = || query.first_failed.load(Ordering::Relaxed) < patch.order;
    query.scan.interrupt.check()?;
    if is_moot() {
        return Ok(result);
    }
    let short = patch.short.chunk(query);
    if short.offsets.is_empty() {
        return Ok(result);
    }
    let long = patch.long_chunk.get_or_init(|| patch.long.chunk(query));
    if long.offsets.is_empty() {
        return Ok(result);
    }
    let long = PatchSide::new(&patch.long.piece, long);
    let short = PatchSide::new(&patch.short.piece, &short);
    let sides = &Sides { query, patch, long, short };
    let mut evaluators = query
        .expressions()
        .map(|expression| Evaluator::new(expression, patch.totals()).asking(query))
        .collect_vec();
    let strokes = sides.strokes();
    let mut rest = batches(&strokes);
    let mut ahead = Vec::new().into_iter();
    while let Some(strokes) = rest.next()
        && !is_moot()
    {
        query.scan.interrupt.check()?;
        let facts = sides.facts(std::iter::once(strokes).chain(rest.clone()), &mut ahead)?;
        let pairing = Pairing::new(strokes, sides.long.chunk.offsets.len());
        let mut batch = Batch {
            sides,
            evaluators: &mut evaluators,
            pairing,
            facts,
            kept: Column::Same(1),
            kept_count: 0,
        };
        batch.apply_filters()?;
        if batch.kept_count > 0 {
            visit(&mut result, &mut batch)?;
        }
    }
    Ok(result)
}

impl<'q> Batch<'_, 'q> {
    pub fn width(&self) -> usize {
        match &self.pairing {
            Pairing::Against(_) => self.sides.long.chunk.offsets.len(),
            Pairing::Listed { long, .. } => long.len(),
        }
    }

    fn apply_filters(&mut self) -> Result<()> {
        let Sides { long, short, .. } = self.sides;
        let scan = &self.sides.query.scan;
        if let (Some(outcome), Some(null)) = (scan.outcome, &self.facts.null) {
            self.kept = if outcome == Outcome::Null { null.clone() } else { null.not() };
        }
        for (long, short) in long.chunk.lengths.iter().zip(&short.chunk.lengths) {
            let lanes = (0..self.width()).map(|lane| self.pairing.lanes(lane));
            let disjoint = lanes.map(|[a, b]| i64::from(long[a] & short[b] == 0)).collect();
            self.kept = self.kept.apply(Operator::Both, &Column::new(disjoint));
        }
        for filter in 0..scan.filters.len() {
            if !self.kept.is(0) {
                let passes = self.evaluator(filter).terms(None);
                self.kept = self.kept.apply(Operator::Both, &passes);
            }
        }
        if scan.asks(&[]) {
            // So far no question was asked, and a lane that needs an answer is unknown.
            self.kept = Column::Same(1).and_where(&self.kept, |open| open != 0);
            for (index, filter) in scan.filters.iter().enumerate() {
                let open = self.kept.clone();
                let passes = self.evaluator(index).terms_for(&open);
                self.kept = open.apply(Operator::Both, &passes.map_err(|it| self.unanswered(filter, it))?);
            }
        }
        let count = self.kept.count_true(self.width());
        self.kept_count = count.map_err(|(lane, fault)| self.fault(&scan.filters, lane, fault))?;
        Ok(())
    }

    fn unanswered(&self, expression: &Expression, unanswered: Unanswered) -> Error {
        let position = self.position(unanswered.index);
        unanswered.error(expression.text(), position)
    }

    /// The error for a fault that one of some expressions has in a lane.
    fn fault(&self, expressions: &[Expression], lane: usize, fault: Fault) -> Error {
        let position = self.position(lane);
        let mut values =
            expressions.iter().map(|it| self.sides.query.evaluate(it, &position, self.facts_at(lane)));
        let texts = || expressions.iter().map(Expression::text).join(" && ");
        values.find_map(Result::err).unwrap_or_else(|| fault.error(&texts(), &position))
    }

    fn evaluator(&mut self, expression: usize) -> &mut Evaluator<'q> {
        let Sides { patch, long, short, .. } = self.sides;
        let long = &long.chunk.values[expression];
        let short = &short.chunk.values[expression];
        let one_sided = |side, index: usize| match (&self.pairing, side == patch.long_side) {
            (Pairing::Against(_), true) => long[index].clone(),
            (Pairing::Against(lane), false) => short[index].spread(*lane),
            (Pairing::Listed { long: lanes, .. }, true) => long[index].pick(lanes),
            (Pairing::Listed { short: lanes, .. }, false) => short[index].pick(lanes),
        };
        self.evaluators[expression].start_batch(one_sided, &self.facts);
        &mut self.evaluators[expression]
    }

    /// The values of one of the query's outputs. Any lane may hold a fault, and those not kept mean nothing.
    pub fn output(&mut self, output: usize) -> Result<Column> {
        let query = self.sides.query;
        let kept = self.kept.clone();
        let values = self.evaluator(query.scan.filters.len() + output).result_for(&kept);
        values.map_err(|unanswered| self.unanswered(&query.outputs[output], unanswered))
    }

    pub fn outputs(&mut self) -> Result<Vec<Column>> {
        (0..self.sides.query.outputs.len()).map(|output| self.output(output)).collect()
    }

    /// The values of each output in the kept lanes.
    pub fn kept_values(&self, outputs: &[Column]) -> Result<Vec<Vec<i64>>> {
        let kept = |(output, values): (usize, &Column)| {
            let checked = |lane| match Fault::of(values.lane(lane)) {
                Some(fault) => Err(self.output_fault(output, lane, fault)),
                None => Ok(values.lane(lane)),
            };
            self.kept.true_lanes(self.width()).map(checked).collect()
        };
        outputs.iter().enumerate().map(kept).collect()
    }

    pub fn output_fault(&self, output: usize, lane: usize, fault: Fault) -> Error {
        self.fault(&self.sides.query.outputs[output..=output], lane, fault)
    }

    /// The order of its patch in the scan.
    pub fn patch_order(&self) -> usize {
        self.sides.patch.order
    }

    pub fn facts_at(&self, lane: usize) -> Facts {
        self.facts.spread(lane)
    }

    pub fn position(&self, lane: usize) -> Position {
        self.positions([lane]).get(0)
    }

    /// The positions in some lanes.
    pub fn positions(&self, lanes: impl IntoIterator<Item = usize>) -> PackedPositions {
        self.sides.positions(lanes.into_iter().map(|lane| self.pairing.lanes(lane)))
    }
}
