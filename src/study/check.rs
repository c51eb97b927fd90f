//! Testing a claim on every position of a scan.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::batch::Batch;
use super::expression::{Column, Expression, Subject};
use super::patches::Patches;
use super::query::Query;
use super::scan::Scan;
use super::sides::PackedPositions;
use crate::error::{Error, Result};
use crate::game::Position;

/// What [`Scan::check`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// How many positions the claim was tested on: at least one.
    pub checked: u64,
    /// On how many it is false.
    pub failures: u64,
    /// The first of those, smallest total first.
    pub counterexamples: Vec<Position>,
}

#[derive(Default)]
struct Findings {
    checked: u64,
    failures: u64,
    counterexamples: Vec<PackedPositions>,
}

impl Scan {
    /// Tests a claim such as `!null || sum(bland) >= sum(spicy)`, and keeps up to `limit` counterexamples.
    ///
    /// A scan that keeps no position supports no claim, so it is an error.
    pub fn check(&self, claim: &str, limit: usize) -> Result<Verdict> {
        self.check_expression(Subject::Position.condition(claim)?, limit)
    }

    pub(crate) fn check_expression(&self, claim: Expression, limit: usize) -> Result<Verdict> {
        let mut verdict = Verdict::default();
        let wanted = AtomicUsize::new(limit);
        let visit = |tally: &mut Findings, batch: &mut Batch| {
            let fails = batch.output(0).not();
            let fails = batch.kept.select(&fails, &Column::Same(0));
            let failures = fails
                .count_true(batch.width())
                .map_err(|(lane, fault)| batch.output_fault(0, lane, fault))?;
            if failures > 0 && tally.failures < wanted.load(Ordering::Relaxed) as u64 {
                tally.counterexamples.push(batch.positions(fails.true_lanes(batch.width())));
            }
            tally.checked += batch.kept_count;
            tally.failures += failures;
            Ok(())
        };
        Patches::granting(Query::new(self, vec![claim]), &mut verdict.checked)?.fold(visit, |tally| {
            verdict.checked += tally.checked;
            verdict.failures += tally.failures;
            let found = tally.counterexamples.iter().flat_map(PackedPositions::iter);
            verdict.counterexamples.extend(found.take(wanted.load(Ordering::Relaxed)));
            wanted.store(limit - verdict.counterexamples.len(), Ordering::Relaxed);
            Ok(())
        })?;
        if verdict.checked == 0 {
            return Err(Error::input("no position matches, so nothing was checked"));
        }
        Ok(verdict)
    }
}
