//! The moves that no theorem rules out as winning ones. They are few even in long rows.

use std::cell::OnceCell;

use itertools::{Either, Itertools};

use crate::game::{Move, Position, Row, closed_forms, misere, sticks, theorems};
use crate::solve::oracle::Oracle;
use crate::solve::steps;

/// A position with its sums over all rows, so that each of many rows need not go through the others.
pub(super) struct Candidates<'a> {
    oracle: &'a Oracle,
    position: &'a Position,
    total: u128,
    xor: u64,
    /// Rows of 2 or more.
    long_rows: usize,
    is_bland: bool,
    /// The two longest bland rows, or 0.
    longest_bland: [u64; 2],
    /// Of the whole position, if it is in reach. Only a sum needs it.
    grundy: OnceCell<Option<u64>>,
}

impl<'a> Candidates<'a> {
    pub fn new(oracle: &'a Oracle, position: &'a Position) -> Self {
        let lengths = || position.rows().map(|row| row.length);
        let bland = position.rows().filter(|row| row.spice.is_none()).map(|row| row.length);
        let mut longest = bland.k_largest(2);
        Self {
            oracle,
            position,
            total: position.total(),
            xor: position.xor(),
            long_rows: lengths().filter(|&row| row > 1).count(),
            is_bland: position.is_bland(),
            longest_bland: [(); 2].map(|()| longest.next().unwrap_or(0)),
            grundy: OnceCell::new(),
        }
    }

    /// Smallest take first.
    pub fn in_row(&self, row: Row) -> impl Iterator<Item = Move> {
        let rules = self.oracle.rules();
        let amounts = match rules.takes() {
            Some(_) => Either::Left(rules.amounts(row.length)),
            None => {
                let (shortest, longest) = self.lengths_to_leave(row);
                let shortest = u64::try_from(shortest).unwrap_or(u64::MAX);
                let longest = longest.min((row.length - 1).into()) as u64;
                Either::Right((shortest..=longest).rev().map(move |left| row.length - left))
            }
        };
        amounts.map(move |taken| row.take(taken))
    }

    /// The few moves by which the theorems win, which may come late among those of their rows: one that removes
    /// a row, makes the XOR 0, leaves the XOR of the bland rows in a spicy one, or balances the sides.
    pub fn likely(&self) -> Vec<Move> {
        let position = self.position;
        let rules = self.oracle.rules();
        if rules.takes().is_some() || position.components().len() > 1 {
            return Vec::new();
        }
        let bland_xor = position.bland().iter().fold(0, |xor, row| xor ^ row);
        // In misère play, a packing has one bland stick to spare.
        let balance = sticks(position.spicy()) + u128::from(rules.is_misere());
        let excess = sticks(position.bland()).saturating_sub(balance);
        let in_row = |row: Row| {
            let to_leave = |left: u64| u128::from(row.length.saturating_sub(left));
            let amounts = match row.spice {
                Some(_) => [to_leave(0), to_leave(bland_xor), to_leave(self.xor ^ row.length)],
                None => [excess, to_leave(self.xor ^ row.length), to_leave(0)],
            };
            let legal = amounts.into_iter().filter(move |taken| (1..=row.length.into()).contains(taken));
            legal.map(move |taken| row.take(taken as u64))
        };
        let by_rows = position.playable_rows().flat_map(in_row);
        steps::proved_win(position, rules).into_iter().chain(by_rows).collect()
    }

    /// The least and the most that a winning move can leave of a row, when any amount may be taken.
    fn lengths_to_leave(&self, row: Row) -> (u128, u128) {
        let rules = self.oracle.rules();
        let [first, second] = self.longest_bland;
        let longest_other = if row.spice.is_none() && row.length == first { second } else { first };
        let window = theorems::null_window_of(self.total - u128::from(row.length), longest_other, rules);
        let exactly = |length: u128| (length, length);
        if row.spice.is_some() {
            // Only the lower end holds: it says that no bland row may outweigh all the rest.
            return (*window.start(), u128::MAX);
        }
        if self.is_bland {
            let reversed = rules.is_misere() && self.long_rows == usize::from(row.length > 1);
            return exactly((self.xor ^ row.length ^ u64::from(reversed)).into());
        }
        let components = self.position.components();
        if rules.is_standard() && components.len() == 1 {
            let others = self.position.after(row.take(row.length));
            let reduced = theorems::reduce(&others, rules);
            if reduced.is_simple() {
                return match closed_forms::completion(reduced.bland(), reduced.spicy()) {
                    Some((length, _)) => exactly(length),
                    None => {
                        let (shortest, longest) = theorems::null_window(&reduced, rules).into_inner();
                        // Against a shorter row than balances the sides, the opponent eats the spice.
                        (
                            shortest.max(sticks(reduced.spicy()).saturating_sub(sticks(reduced.bland()))),
                            longest,
                        )
                    }
                };
            }
        } else if rules.is_misere() && self.position.is_simple() {
            if let Some(length) = misere::completion(&self.position.after(row.take(row.length))) {
                return exactly(length);
            }
        } else if rules.is_standard()
            && components[row.component].is_bland()
            && let Some(value) = self.grundy.get_or_init(|| self.oracle.grundy(self.position).ok())
        {
            return exactly((value ^ row.length).into());
        }
        window.into_inner()
    }
}
