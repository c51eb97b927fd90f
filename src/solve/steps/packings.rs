//! The search for groups of rows that balance: by their sums, or by their XOR.

use itertools::Itertools;

use crate::error::Result;
use crate::game::theorems::Theorem;
use crate::game::{Heat, Outcome, Position, closed_forms, hardness, sticks, theorems};
use crate::solve::context::Context;
use crate::solve::solvers::effort::{Effort, found};
use crate::solve::solvers::one_spice::OneSpice;
use crate::solve::solvers::packing::{is_packed, xor_leftovers};
use crate::solve::steps::step::{Attempts, Decided, Step};
use crate::solve::steps::sweep::{completion_extent, search_each};

/// Half a second, for a balanced position, and for all the others of a batch together.
const MOST_STEPS: u64 = 500_000_000;
/// What a position may spend after those before it have used that up: enough for a few dozen rows that fit at once.
const LEAST_STEPS: u64 = 20_000;

pub(super) struct Packings;

impl Step for Packings {
    fn theorems(&self, context: &Context, positions: &[Position]) -> Attempts<Decided> {
        let mut search = Search::new(context);
        search_each(context, positions, OneSpice::extent_of, |position, steps| {
            search.outcome(position, steps)
        })
    }

    /// A null length is the only one, so it tries those that balance the sums and the XOR.
    fn completions(&self, context: &Context, family: &[Position]) -> Attempts<u64> {
        let mut search = Search::new(context);
        search_each(context, family, completion_extent, |others, steps| {
            let by_sum = sticks(others.spicy()).checked_sub(sticks(others.bland()));
            for row in by_sum.and_then(|row| u64::try_from(row).ok()).into_iter().chain([others.xor()]) {
                let whole =
                    Position::new([others.bland(), &[row]].concat(), others.spicy().to_vec(), Heat::Cold);
                let whole = theorems::reduce(&whole, &context.rules);
                let decided = match closed_forms::decide(&whole, &context.rules) {
                    None => search.outcome(&whole, steps)?,
                    decided => decided,
                };
                if let Some((Outcome::Null, _)) = decided {
                    return Ok(Some(row));
                }
            }
            Ok(None)
        })
    }
}

/// Whatever the sweep would take, and with the least of steps.
#[cfg(any(feature = "cli", target_family = "wasm"))]
pub(super) fn by_small_packing(context: &Context, position: &Position) -> Option<Decided> {
    Search::new(context).outcome(position, LEAST_STEPS).ok()?
}

/// The searches of one batch.
pub(super) struct Search<'a> {
    context: &'a Context,
    /// What is left of the steps that the batch shares.
    shared_steps: u64,
}

impl<'a> Search<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, shared_steps: MOST_STEPS }
    }

    pub fn outcome(&mut self, position: &Position, steps: u64) -> Result<Option<Decided>> {
        let spicy = position.spicy();
        match (self.context.rules.is_misere(), position.bland()) {
            (true, [1, others @ ..]) => {
                let outcome = self.by_sums(others, spicy, position.heat(), false, steps)?;
                Ok(outcome.map(|outcome| (outcome, Theorem::MiserePacked { outcome })))
            }
            (true, _) => Ok(None),
            (false, bland) => {
                // This takes microseconds, where a search by sums may use up its steps.
                if let Some(decided) = self.by_xor(position, steps)? {
                    return Ok(Some(decided));
                }
                let family = hardness::only_if_packed(bland, spicy);
                let outcome = self.by_sums(bland, spicy, position.heat(), family.is_some(), steps)?;
                let theorem =
                    |outcome| if outcome == Outcome::Null { Theorem::Packed } else { Theorem::MoveToPacked };
                Ok(outcome.map(|outcome| (outcome, family.unwrap_or(theorem(outcome)))))
            }
        }
    }

    /// Null if packed, and non-null if a bland move makes it so. With `only_so`, nothing else is null when cold.
    fn by_sums(
        &mut self,
        bland: &[u64],
        spicy: &[u64],
        heat: Heat,
        only_so: bool,
        steps: u64,
    ) -> Result<Option<Outcome>> {
        let Some(excess) = sticks(bland).checked_sub(sticks(spicy)) else { return Ok(None) };
        if heat == Heat::Cold && excess == 0 {
            let mut effort = Effort::new(steps.min(MOST_STEPS), &self.context.interrupt);
            let packed = found(is_packed(bland, spicy, &mut effort))?;
            return Ok(packed.filter(|&packed| packed || only_so).map(Outcome::null_if));
        }
        if heat == Heat::Cold && only_so {
            return Ok(Some(Outcome::NonNull));
        }
        let mut cuts = (0..bland.len()).rev().dedup_by(|&a, &b| bland[a] == bland[b]).filter_map(|at| {
            let left = u128::from(bland[at]).checked_sub(excess).filter(|_| excess > 0)?;
            Some([&bland[..at], &[left as u64], &bland[at + 1..]].concat())
        });
        let wins = self.share(steps, |effort| {
            cuts.try_fold(false, |wins, rows| Ok(wins || is_packed(&rows, spicy, effort)?))
        })?;
        Ok(wins.filter(|&wins| wins || only_so).map(|wins| Outcome::null_if(!wins)))
    }

    fn by_xor(&mut self, position: &Position, steps: u64) -> Result<Option<Decided>> {
        let xor = position.xor();
        let leftovers =
            self.share(steps, |effort| xor_leftovers(position.bland(), position.spicy(), effort))?;
        // The move that makes the XOR 0 is in the last group. When hot, it must be bland.
        let is_legal =
            |rows: &Vec<u64>| position.heat() == Heat::Cold || rows.iter().any(|row| row ^ xor < *row);
        let decides = leftovers.flatten().is_some_and(|rows| xor == 0 || is_legal(&rows));
        Ok(decides.then_some((Outcome::null_if(xor == 0), Theorem::XorPacked { xor })))
    }

    /// Runs a search on the shared steps.
    fn share<T>(&mut self, steps: u64, search: impl FnOnce(&mut Effort) -> Result<T>) -> Result<Option<T>> {
        let allowed = steps.min(self.shared_steps.max(LEAST_STEPS));
        let mut effort = Effort::new(allowed, &self.context.interrupt);
        let result = search(&mut effort);
        self.shared_steps = self.shared_steps.saturating_sub(allowed - effort.left());
        found(result)
    }
}
