//! A proved rule for the completion, and the outcomes that follow from it.

use crate::game::theorems::Theorem;
use crate::game::{Formula, Heat, Outcome, Position, sticks};
use crate::solve::prove::views::ProvedAutomaton;

/// Takes some bland rows, or any shortening of them, kept in their order.
type Completion<'a> = Box<dyn Fn(&[u64]) -> u128 + 'a>;

/// The completion beside fixed spicy rows.
pub struct CompletionRule<'a> {
    pub(super) completion: Completion<'a>,
    /// What a reason calls it.
    pub(super) formula: Formula,
}

impl<'a> CompletionRule<'a> {
    pub(super) fn of_shift(
        spicy: &[u64],
        formula: Formula,
        shift: impl Fn(&[u64]) -> Option<i8> + 'a,
    ) -> Self {
        let spice = sticks(spicy);
        let completion = move |bland: &[u64]| {
            spice.strict_add_signed(shift(bland).expect("it covers every shortening").into())
        };
        Self { completion: Box::new(completion), formula }
    }

    pub fn of_automaton(automaton: &'a ProvedAutomaton, spicy: &'a [u64]) -> Self {
        let formula = Formula::Automaton { states: automaton.states() };
        Self::of_shift(spicy, formula, move |bland| automaton.shift(bland, spicy))
    }

    pub fn completion(&self, bland: &[u64]) -> u128 {
        (self.completion)(bland)
    }

    /// The rule must be for all the rows of the position but its longest bland one.
    pub fn decide(&self, position: &Position) -> (Outcome, Theorem) {
        let (&row, others) = position.bland().split_last().expect("there is a bland row");
        let null_at = self.completion(others);
        let heat = position.heat();
        let is_null = match heat {
            Heat::Cold => null_at == u128::from(row),
            Heat::Hot => null_at >= row.into() && !self.wins_in_another_row(others, row, position.spicy()),
        };
        (Outcome::null_if(is_null), Theorem::Formula { formula: self.formula, row, null_at, heat })
    }

    /// Whether cutting one of `others` makes `longest` the completion.
    fn wins_in_another_row(&self, others: &[u64], longest: u64, spicy: &[u64]) -> bool {
        let total = sticks(others) + sticks(spicy);
        (0..others.len()).any(|at| {
            // No bland row of a null position is longer than all the other rows together.
            let shortest = u128::from(longest).saturating_sub(total - u128::from(others[at])) as u64;
            let with = |left| [&others[..at], &[left], &others[at + 1..]].concat();
            (shortest..others[at]).any(|left| self.completion(&with(left)) == u128::from(longest))
        })
    }
}
