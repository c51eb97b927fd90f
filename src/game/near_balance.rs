//! Positions with no spicy row longer than 3, and about as many bland sticks as spicy ones.
//!
//! Four sums over the rows decide them, however many rows there are. The proof is in `docs/proofs.md`.

use itertools::Itertools;

use crate::game::position::{Heat, Outcome, Position};

/// Each is a sum over the bland rows, less the same sum over the spicy rows.
#[derive(Clone, Copy, Default)]
struct Excess {
    sticks: i128,
    pairs: i128,
    thirds_rounded_down: i128,
    thirds_rounded: i128,
}

impl Excess {
    fn with(self, row: u64, sign: i128) -> Self {
        let row = i128::from(row);
        Self {
            sticks: self.sticks + sign * row,
            pairs: self.pairs + sign * (row / 2),
            thirds_rounded_down: self.thirds_rounded_down + sign * (row / 3),
            thirds_rounded: self.thirds_rounded + sign * ((row + 1) / 3),
        }
    }

    fn is_null_when_cold(self) -> Option<bool> {
        match (self.sticks, self.pairs) {
            (..0, _) | (_, ..0) => Some(false),
            (sticks, 0) => Some(sticks % 2 == 0),
            (0, _) => Some(self.thirds_rounded_down >= 0 || self.thirds_rounded <= 0),
            (1 | 2, _) => Some(false),
            _ => None,
        }
    }

    fn is_null_when_hot(self, bland: &[u64]) -> Option<bool> {
        match (self.sticks, self.pairs) {
            (..=0, _) | (_, ..0) => Some(true),
            (sticks, 0) => Some(sticks % 2 == 0),
            (sticks @ ..=3, _) => {
                let moves = bland.iter().dedup().cartesian_product(1..=sticks as u64);
                let mut results = moves
                    .filter_map(|(&row, taken)| Some(self.with(row, -1).with(row.checked_sub(taken)?, 1)));
                results.try_fold(true, |null, result| Some(null && !result.is_null_when_cold()?))
            }
            _ => None,
        }
    }
}

/// Standard rules and one spice.
pub(super) fn decide(position: &Position) -> Option<Outcome> {
    let bland = position.bland();
    let spicy = position.spicy();
    if spicy.first().is_some_and(|&longest| longest > 3) {
        return None;
    }
    let signed = bland.iter().map(|&row| (row, 1)).chain(spicy.iter().map(|&row| (row, -1)));
    let excess = signed.fold(Excess::default(), |excess, (row, sign)| excess.with(row, sign));
    let null = match position.heat() {
        Heat::Cold => excess.is_null_when_cold(),
        Heat::Hot => excess.is_null_when_hot(bland),
    };
    null.map(Outcome::null_if)
}
