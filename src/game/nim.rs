//! Best play in plain nim, with any amount taken. The proof is under "Remoteness in nim" in `docs/proofs.md`.

use std::cmp::Reverse;

use crate::game::moves::{Move, Row};
use crate::game::position::Position;
use crate::game::rules::Rules;

pub(crate) fn applies(position: &Position, rules: &Rules) -> bool {
    position.is_bland() && rules.takes().is_none()
}

fn long_rows(position: &Position) -> usize {
    position.rows().filter(|row| row.length > 1).count()
}

/// The winning move that takes the most.
fn fastest_win(position: &Position, rules: &Rules) -> Option<Move> {
    let xor = position.xor();
    let long_rows = long_rows(position);
    let win_in = |row: Row| {
        let is_reversed = rules.is_misere() && long_rows == usize::from(row.length > 1);
        let left = xor ^ row.length ^ u64::from(is_reversed);
        (left < row.length).then(|| row.take(row.length - left))
    };
    position.rows().filter_map(win_in).min_by_key(|played| Reverse(played.taken()))
}

/// The fastest win; failing that, the stick whose only answer is to take one stick.
pub(crate) fn best_move(position: &Position, rules: &Rules) -> Option<Move> {
    let stall = || position.rows().min_by_key(|row| (row.length.trailing_zeros(), Reverse(row.length)));
    fastest_win(position, rules).or_else(|| Some(stall()?.take(1)))
}

pub(crate) fn remoteness(position: &Position, rules: &Rules) -> u128 {
    let of_null = |null: &Position| null.total() - u128::from(rules.is_misere() && long_rows(null) > 0);
    match fastest_win(position, rules) {
        Some(played) => 1 + of_null(&position.after(played)),
        None => of_null(position),
    }
}
