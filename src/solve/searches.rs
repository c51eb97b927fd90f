//! The theorems that take a search to apply: a last row, automata, periods and packings.
//!
//! They stand in for a sweep that is long or out of reach, and may spend a part of what it would.

use std::sync::{Mutex, PoisonError};

use itertools::Itertools;

use crate::error::{Error, ErrorKind, Result};
use crate::game::sticks;
use crate::game::theorems::Theorem;
use crate::game::{Formula, closed_forms};
use crate::game::{Heat, Outcome, Position, Rules, hardness};
use crate::interrupt::Interrupt;
use crate::solve::effort::Effort;
use crate::solve::one_spice::OneSpice;
use crate::solve::packing::is_packed;
use crate::solve::prove::{BesideFour, ProvedAutomaton, ProvedPeriod};
use crate::solve::solutions::{Extent, Solution};

/// The bland rows beside which the search for an automaton is known to end, each before any that covers it.
const AUTOMATA: [&[u64]; 5] = [&[1, 2], &[3], &[1, 1, 2], &[2, 2], &[1, 3]];
/// No search stands in for a sweep of at most this many steps.
pub(super) const QUICK_STEPS: u64 = 100_000_000;
const PERIOD_STEPS: u64 = 2_000_000_000;
const PACKING_STEPS: u64 = 500_000_000;
/// What a search for a packing may spend after those before it in a batch have used up theirs.
const LEAST_PACKING_STEPS: u64 = 20_000;
const MOST_PERIODS: usize = 1000;
const PERIOD_BYTES: usize = 1 << 28;

/// What has been proved so far, and the searches that gave up, with the steps that they had.
#[derive(Default)]
struct Proofs {
    automata: Vec<ProvedAutomaton>,
    beside_four: BesideFour,
    periods: Vec<(Position, ProvedPeriod, Formula)>,
    failed_automata: [u64; AUTOMATA.len()],
    failed_periods: Vec<(Position, u64)>,
}

/// The proofs of one oracle. They are made under the lock, so that threads do not repeat them.
#[derive(Default)]
pub(super) struct Searches(Mutex<Proofs>);

/// The completion beside fixed spicy rows, of some bland rows or any shortening of them, kept in their order.
type Completion<'a> = Box<dyn Fn(&[u64]) -> u128 + 'a>;

/// One batch of questions. Each is about a reduced position under the standard rules, and has its `steps` to spend.
pub(super) struct Search<'a> {
    searches: &'a Searches,
    interrupt: &'a Interrupt,
    packing_steps: u64,
}

impl Searches {
    pub fn batch<'a>(&'a self, interrupt: &'a Interrupt) -> Search<'a> {
        Search { searches: self, interrupt, packing_steps: PACKING_STEPS }
    }
}

/// What a search may spend in place of the sweep of this extent, unless that is quick.
pub(super) fn allowance(extent: &Extent) -> Option<u64> {
    match OneSpice::cost(extent, &Rules::default()) {
        Ok(cost) => (cost.steps > QUICK_STEPS).then_some(cost.steps / 2),
        Err(_) => Some(Effort::DEFAULT_STEPS),
    }
}

/// A search that gave up has found nothing. One that was interrupted has failed.
pub(super) fn found<T>(result: Result<T>) -> Result<Option<T>> {
    result
        .map(Some)
        .or_else(|error: Error| if error.kind() == ErrorKind::OutOfReach { Ok(None) } else { Err(error) })
}

impl Search<'_> {
    pub fn outcome(&mut self, position: &Position, steps: u64) -> Result<Option<(Outcome, Theorem)>> {
        if let Some(decided) = closed_forms::last_row(position) {
            return Ok(Some(decided));
        }
        let Some((&row, others)) = position.bland().split_last() else { return Ok(None) };
        let (spicy, heat) = (position.spicy(), position.heat());
        let mut proofs = self.searches.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((completion, formula)) = proofs.completion(others, spicy, steps, self.interrupt)? {
            let null_at = completion(others);
            let null = match heat {
                Heat::Cold => null_at == u128::from(row),
                Heat::Hot => null_at >= row.into() && !wins_in_another_row(others, row, spicy, completion),
            };
            return Ok(Some((Outcome::null_if(null), Theorem::Formula { formula, row, null_at, heat })));
        }
        drop(proofs);
        self.by_packing(position, steps)
    }

    pub fn completion(&mut self, others: &Position, steps: u64) -> Result<Option<u128>> {
        let mut proofs = self.searches.0.lock().unwrap_or_else(PoisonError::into_inner);
        let proved = proofs.completion(others.bland(), others.spicy(), steps, self.interrupt)?;
        Ok(proved.map(|(completion, _)| completion(others.bland())))
    }

    pub fn by_packing(&mut self, position: &Position, steps: u64) -> Result<Option<(Outcome, Theorem)>> {
        let (bland, spicy) = (position.bland(), position.spicy());
        let family = hardness::only_if_packed(bland, spicy);
        let Some(excess) = sticks(bland).checked_sub(sticks(spicy)) else { return Ok(None) };
        if position.heat() == Heat::Cold && excess == 0 {
            let mut effort = Effort::new(steps.min(PACKING_STEPS), self.interrupt);
            return Ok(match found(is_packed(bland, spicy, &mut effort))? {
                Some(true) => Some((Outcome::Null, family.unwrap_or(Theorem::Packed))),
                Some(false) => family.map(|theorem| (Outcome::NonNull, theorem)),
                None => None,
            });
        }
        if let (Some(theorem), Heat::Cold) = (family, position.heat()) {
            return Ok(Some((Outcome::NonNull, theorem)));
        }
        let allowed = steps.min(self.packing_steps.max(LEAST_PACKING_STEPS));
        let mut effort = Effort::new(allowed, self.interrupt);
        let mut cuts = (0..bland.len()).rev().dedup_by(|&a, &b| bland[a] == bland[b]).filter_map(|at| {
            let left = u128::from(bland[at]).checked_sub(excess).filter(|_| excess > 0)?;
            Some([&bland[..at], &[left as u64], &bland[at + 1..]].concat())
        });
        let answered = cuts.try_fold(false, |found, rows| Ok(found || is_packed(&rows, spicy, &mut effort)?));
        self.packing_steps = self.packing_steps.saturating_sub(allowed - effort.left());
        Ok(match found(answered)? {
            Some(true) => Some((Outcome::NonNull, family.unwrap_or(Theorem::MoveToPacked))),
            Some(false) => family.map(|theorem| (Outcome::Null, theorem)),
            None => None,
        })
    }
}

/// Whether cutting one of `others` makes `longest` the completion.
fn wins_in_another_row(others: &[u64], longest: u64, spicy: &[u64], completion: Completion) -> bool {
    let total = sticks(others) + sticks(spicy);
    (0..others.len()).any(|at| {
        // No bland row of a null position is longer than all the other rows together.
        let shortest = u128::from(longest).saturating_sub(total - u128::from(others[at])) as u64;
        let with = |left| [&others[..at], &[left], &others[at + 1..]].concat();
        (shortest..others[at]).any(|left| completion(&with(left)) == u128::from(longest))
    })
}

/// Whether moves can leave `part` of `whole`, both shortest first.
fn is_part<'a>(
    part: impl DoubleEndedIterator<Item = &'a u64>,
    whole: impl DoubleEndedIterator<Item = &'a u64>,
) -> bool {
    let mut whole = whole.rev();
    part.rev().all(|row| whole.next().is_some_and(|other| row <= other))
}

impl Proofs {
    fn completion<'a>(
        &'a mut self,
        bland: &[u64],
        spicy: &'a [u64],
        steps: u64,
        interrupt: &Interrupt,
    ) -> Result<Option<(Completion<'a>, Formula)>> {
        let beside_spice = |shift: Option<i8>| {
            sticks(spicy).strict_add_signed(shift.expect("it covers every shortening").into())
        };
        if BesideFour::covers(bland, spicy) {
            let shifts = self.beside_four.shifts(spicy);
            return Ok(Some((Box::new(move |bland| beside_spice(shifts(bland))), Formula::BesideFour)));
        }
        if let Some(at) = self.automaton(bland, steps, interrupt)? {
            let automaton = &self.automata[at];
            let formula = Formula::Automaton { states: automaton.states() };
            return Ok(Some((Box::new(move |bland| beside_spice(automaton.shift(bland, spicy))), formula)));
        }
        let Some((_, short)) = bland.split_last() else { return Ok(None) };
        let fixed = Position::new(short.to_vec(), spicy.to_vec(), Heat::Cold);
        let Some(at) = self.period(fixed, steps.min(PERIOD_STEPS), interrupt)? else { return Ok(None) };
        let (_, period, formula) = &self.periods[at];
        let completion = |bland: &[u64]| {
            let (&x, short) = bland.split_last().expect("a shortening keeps its empty rows");
            u128::from(x).strict_add_signed(period.difference(short, x).into())
        };
        Ok(Some((Box::new(completion), *formula)))
    }

    /// Finds the place of an automaton that covers these rows.
    fn automaton(&mut self, bland: &[u64], steps: u64, interrupt: &Interrupt) -> Result<Option<usize>> {
        let covers = |rows: &[u64]| is_part(bland.iter(), rows.iter());
        if let Some(at) = self.automata.iter().position(|automaton| covers(automaton.rows())) {
            return Ok(Some(at));
        }
        let Some(choice) = AUTOMATA.into_iter().position(covers) else { return Ok(None) };
        if steps / 2 <= self.failed_automata[choice] {
            return Ok(None);
        }
        let Some(automaton) =
            found(ProvedAutomaton::find(AUTOMATA[choice], &mut Effort::new(steps, interrupt)))?
        else {
            self.failed_automata[choice] = steps;
            return Ok(None);
        };
        self.automata.push(automaton);
        Ok(Some(self.automata.len() - 1))
    }

    /// Finds the place of the period beside these rows.
    fn period(&mut self, fixed: Position, steps: u64, interrupt: &Interrupt) -> Result<Option<usize>> {
        if let Some(at) = self.periods.iter().rposition(|(rows, ..)| *rows == fixed) {
            return Ok(Some(at));
        }
        // The state beside some rows includes that beside each part of them, so it comes back no sooner.
        let foretells = |(rows, had): &(Position, u64)| {
            steps / 2 <= *had
                && is_part(rows.bland().iter(), fixed.bland().iter())
                && is_part(rows.spicy().iter().rev(), fixed.spicy().iter().rev())
        };
        if !ProvedPeriod::is_within_limits(&fixed) || self.failed_periods.iter().any(foretells) {
            return Ok(None);
        }
        let Some(proved) = found(ProvedPeriod::find(&fixed, &mut Effort::new(steps, interrupt)))? else {
            self.failed_periods.truncate(MOST_PERIODS);
            self.failed_periods.push((fixed, steps));
            return Ok(None);
        };
        let bytes: usize = self.periods.iter().map(|(_, period, _)| period.bytes()).sum();
        if self.periods.len() == MOST_PERIODS || bytes > PERIOD_BYTES {
            self.periods.clear();
        }
        let (period, preperiod) = proved.least();
        self.periods.push((fixed, proved, Formula::Period { period, preperiod }));
        Ok(Some(self.periods.len() - 1))
    }
}
