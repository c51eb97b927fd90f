//! Testing a claim on every position of a scan.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::batch::Batch;
use super::expression::{Column, Expression, Subject};
use super::multisets::LANES;
use super::patches::Patches;
use super::query::{Prospect, Query};
use super::scan::Scan;
use super::sides::PackedPositions;
use crate::error::{Error, Result};
use crate::game::Position;
use crate::rank::MAX_TOTAL;

/// A table or solution of this total is made at once, in any space.
const FIRST_STAGE: u32 = 16;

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
    /// The total that it went up to: the scan's, unless [`Scan::check_first`] stopped sooner.
    pub max_total: u32,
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
        self.check_expression(Subject::Position.condition(claim)?, limit, false)
    }

    /// The same, but it stops after the first total that has a counterexample.
    ///
    /// ```
    /// let verdict = spicy_nim::Scan::without_table(58).check_first("!null || total % 2 == 0", 10)?;
    /// assert_eq!((verdict.max_total, verdict.failures), (11, 1));
    /// # Ok::<(), spicy_nim::Error>(())
    /// ```
    pub fn check_first(&self, claim: &str, limit: usize) -> Result<Verdict> {
        self.check_expression(Subject::Position.condition(claim)?, limit, true)
    }

    pub(crate) fn check_expression(&self, claim: Expression, limit: usize, first: bool) -> Result<Verdict> {
        let mut verdict = Verdict::default();
        let stages = if first { self.stages() } else { vec![self.clone()] };
        for stage in stages {
            if verdict.failures == 0 {
                stage.check_stage(&claim, limit, first, &mut verdict)?;
            }
        }
        if verdict.checked == 0 {
            return Err(Error::input("no position matches, so nothing was checked"));
        }
        Ok(verdict)
    }

    /// The scan in parts, each a third further than the last. A pass makes its table or solution before it
    /// starts, and an early counterexample should not wait for the largest.
    fn stages(&self) -> Vec<Self> {
        let mut stages = vec![self.clone()];
        // A total that no scan may have is refused at once.
        let mut last = if self.max_total > MAX_TOTAL { 0 } else { self.max_total * 3 / 4 };
        while last >= self.min_total.max(FIRST_STAGE) {
            stages[0].min_total = last + 1;
            stages.insert(0, Self { max_total: last, ..self.clone() });
            last = last * 3 / 4;
        }
        stages
    }

    fn check_stage(
        &self,
        claim: &Expression,
        limit: usize,
        first: bool,
        verdict: &mut Verdict,
    ) -> Result<()> {
        let wanted = AtomicUsize::new(limit);
        let visit = |tally: &mut Findings, batch: &mut Batch| {
            let holds = batch.output(0)?;
            let holds = batch.kept.select(&holds, &Column::Same(1));
            let held = holds
                .count_true(batch.width())
                .map_err(|(lane, fault)| batch.output_fault(0, lane, fault))?;
            let failures = batch.width() as u64 - held;
            if failures > 0 && tally.failures < wanted.load(Ordering::Relaxed) as u64 {
                tally.counterexamples.push(batch.positions(holds.not().true_lanes(batch.width())));
            }
            tally.checked += batch.kept_count;
            tally.failures += failures;
            Ok(())
        };
        let query = Query::new(self, vec![claim.clone()]);
        let open_to = Arc::clone(&query.open_to);
        let mut patches = Patches::granting(query, &mut verdict.checked)?;
        for total in if first { self.min_total } else { self.max_total }..=self.max_total {
            open_to.store(total, Ordering::Relaxed);
            verdict.max_total = total;
            while let tallies = patches.wave(16 * LANES * LANES, visit)
                && !tallies.is_empty()
            {
                for tally in tallies {
                    verdict.add(tally?, limit);
                }
                wanted.store(limit - verdict.counterexamples.len(), Ordering::Relaxed);
            }
            if verdict.failures > 0 {
                break;
            }
        }
        verdict.checked -= self.granted_past(verdict.max_total, claim)?;
        Ok(())
    }

    /// How many positions of a greater total were counted as checked in advance, as their totals decide them.
    fn granted_past(&self, total: u32, claim: &Expression) -> Result<u64> {
        let query = Query::new(self, vec![claim.clone()]);
        let [blands, spicies] = self.multisets()?;
        let rectangles =
            (total + 1..=self.max_total).flat_map(|total| (0..=total).map(move |own| [own, total - own]));
        let granted = rectangles.filter(|&totals| query.foresee(totals) == Prospect::AllHold);
        Ok(granted.map(|[bland, spicy]| blands.count(bland) * spicies.count(spicy)).sum())
    }
}

impl Verdict {
    fn add(&mut self, tally: Findings, limit: usize) {
        self.checked += tally.checked;
        self.failures += tally.failures;
        let found = tally.counterexamples.iter().flat_map(PackedPositions::iter);
        self.counterexamples.extend(found.take(limit - self.counterexamples.len()));
    }
}
