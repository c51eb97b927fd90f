//! The proofs that the oracle makes as it needs them, and keeps.

use crate::error::Result;
use crate::game::{Formula, Heat, Position};
use crate::interrupt::Interrupt;
use crate::solve::prove::beside_four::BesideFour;
use crate::solve::prove::period::ProvedPeriod;
use crate::solve::prove::rule::CompletionRule;
use crate::solve::prove::shifts::is_part;
use crate::solve::prove::views::ProvedAutomaton;
use crate::solve::solvers::effort::{Effort, found};

/// The bland rows beside which an automaton is proved within seconds, each before any that covers it.
const AUTOMATA: [&[u64]; 5] = [&[1, 2], &[3], &[1, 1, 2], &[2, 2], &[1, 3]];
/// Two seconds. Many families have no period in reach, and each of those spends it all.
const PERIOD_STEPS: u64 = 2_000_000_000;
/// These two bound the time to find a period among those kept, and their memory.
const MOST_PERIODS: usize = 1000;
const PERIOD_BYTES: usize = 1 << 28;

#[derive(Default)]
pub struct KeptProofs {
    automata: Vec<ProvedAutomaton>,
    beside_four: BesideFour,
    /// Each with its fixed rows, and what a reason calls it.
    periods: Vec<(Position, ProvedPeriod, Formula)>,
    /// For each of `AUTOMATA`, the steps that were not enough.
    failed_automata: [u64; AUTOMATA.len()],
    /// The fixed rows of the searches that gave up, and the steps that they had.
    failed_periods: Vec<(Position, u64)>,
}

impl KeptProofs {
    /// A rule for the completion of these rows, if one is kept or is proved within `steps`.
    pub fn rule<'a>(
        &'a mut self,
        bland: &[u64],
        spicy: &'a [u64],
        steps: u64,
        interrupt: &Interrupt,
    ) -> Result<Option<CompletionRule<'a>>> {
        if BesideFour::covers(bland, spicy) {
            return Ok(Some(CompletionRule::of_shift(
                spicy,
                Formula::BesideFour,
                self.beside_four.shifts(spicy),
            )));
        }
        if let Some(at) = self.automaton(bland, steps, interrupt)? {
            return Ok(Some(CompletionRule::of_automaton(&self.automata[at], spicy)));
        }
        let Some((_, short)) = bland.split_last() else { return Ok(None) };
        let fixed = Position::new(short.to_vec(), spicy.to_vec(), Heat::Cold);
        let Some(at) = self.period(fixed, steps.min(PERIOD_STEPS), interrupt)? else { return Ok(None) };
        let (_, period, formula) = &self.periods[at];
        let completion = |bland: &[u64]| {
            let (&x, short) = bland.split_last().expect("a shortening keeps its empty rows");
            u128::from(x).strict_add_signed(period.difference(short, x).into())
        };
        Ok(Some(CompletionRule { completion: Box::new(completion), formula: *formula }))
    }

    /// The same, but only by an automaton.
    #[cfg(any(feature = "cli", target_family = "wasm"))]
    pub fn automaton_rule<'a>(
        &'a mut self,
        bland: &[u64],
        spicy: &'a [u64],
        steps: u64,
        interrupt: &Interrupt,
    ) -> Result<Option<CompletionRule<'a>>> {
        let Some(at) = self.automaton(bland, steps, interrupt)? else { return Ok(None) };
        Ok(Some(CompletionRule::of_automaton(&self.automata[at], spicy)))
    }

    /// Finds the place of an automaton that covers these rows.
    fn automaton(&mut self, bland: &[u64], steps: u64, interrupt: &Interrupt) -> Result<Option<usize>> {
        let covers = |rows: &[u64]| is_part(bland.iter(), rows.iter());
        if let Some(at) = self.automata.iter().position(|automaton| automaton.covers(bland)) {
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
