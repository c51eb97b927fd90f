//! Families of spicy nim whose null positions have a formula. The proofs are in `docs/proofs.md`.

use itertools::Itertools;

use crate::game::formula::Formula;
use crate::game::near_balance;
use crate::game::position::{Heat, Outcome, Position, sticks};
use crate::game::rules::Rules;
use crate::game::theorems::Theorem;

/// Sums of rows stay below 2^128, so carries do too.
const DIGITS: usize = 128;

/// The outcome of a position, if it is in one of the families. Reduce it first, so that more are.
pub(crate) fn decide(position: &Position, rules: &Rules) -> Option<(Outcome, Theorem)> {
    if !(rules.is_standard() && position.is_simple()) {
        return None;
    }
    (by_completion(position))
        .or_else(|| Some((near_balance::decide(position)?, Theorem::NearBalance)))
        .or_else(|| top_digit(position))
}

fn top_digit(position: &Position) -> Option<(Outcome, Theorem)> {
    let &row = position.spicy().first()?;
    let is_higher = position.bland().last().is_none_or(|bland| bland.ilog2() < row.ilog2());
    is_higher.then_some((Outcome::null_if(position.heat() == Heat::Hot), Theorem::TopDigit { row }))
}

/// Standard rules and one spice. It tries removing each of two spicy rows.
pub(crate) fn last_row(position: &Position) -> Option<(Outcome, Theorem)> {
    let (&[first, second], Heat::Cold) = (position.spicy(), position.heat()) else { return None };
    let xor = position.bland().iter().fold(0, |xor, row| xor ^ row);
    let has_no_answer = |left: u64| position.bland().iter().all(|row| row ^ xor ^ left >= *row);
    let (row, _) = [(first, second), (second, first)].into_iter().find(|&(_, left)| has_no_answer(left))?;
    Some((Outcome::NonNull, Theorem::LastRow { row }))
}

fn by_completion(position: &Position) -> Option<(Outcome, Theorem)> {
    let spicy = position.spicy();
    let heat = position.heat();
    let (&row, others) = position.bland().split_last()?;
    let (null_at, formula) = completion(others, spicy)?;
    let null = match heat {
        Heat::Cold => u128::from(row) == null_at,
        Heat::Hot => u128::from(row) <= null_at && !wins_in_another_row(others, row, spicy)?,
    };
    Some((Outcome::null_if(null), Theorem::Formula { formula, row, null_at, heat }))
}

/// Whether a move in one of the bland rows `others` gives a null position. Their completion must be known.
fn wins_in_another_row(others: &[u64], longest: u64, spicy: &[u64]) -> Option<bool> {
    if follows_carry_rule(spicy) || are_single_sticks(others) {
        let mut digits = digit_balance(others, spicy);
        count_digits(&mut digits, longest, -1);
        return Some(others.iter().dedup().any(|&row| {
            let mut without = digits;
            count_digits(&mut without, row, 1);
            carry_rule(&without) < row.into()
        }));
    }
    let &[short] = others else { return None };
    // The formulas for two bland rows leave only these lengths to try.
    let balance = sticks(spicy) as i128 - i128::from(longest);
    let lengths =
        [0, 1, 2, balance, balance + 2, balance + 3].into_iter().filter_map(|left| u64::try_from(left).ok());
    lengths.filter(|&left| left < short).try_fold(false, |wins, left| {
        let rows = [left];
        let (null_at, _) = completion(&rows[..usize::from(left > 0)], spicy)?;
        Some(wins || null_at == u128::from(longest))
    })
}

/// The bland row that makes these rows null when cold, if a formula gives it. Standard rules only.
pub(crate) fn completion(bland: &[u64], spicy: &[u64]) -> Option<(u128, Formula)> {
    let spice = sticks(spicy);
    let beside_spice = |excess: i128| spice.strict_add_signed(excess);
    Some(match *bland {
        [] => (spice, Formula::OneBlandRow),
        [1] => (beside_spice(parity(spicy)), Formula::Parity),
        _ if follows_carry_rule(spicy) => {
            let formula = if spicy.len() <= 1 { Formula::OneSpicyRow } else { Formula::Carry };
            (carry_rule(&digit_balance(bland, spicy)), formula)
        }
        _ if are_single_sticks(bland) => (carry_rule(&digit_balance(bland, spicy)), Formula::SingleSticks),
        [3] if follows_rule_of_three(spicy) => (beside_spice(3), Formula::RuleOfThree),
        [2] => (beside_spice(rule_of_two(spicy)), Formula::RuleOfTwo),
        [short] if spicy[0] == 3 && u128::from(short) <= spice => {
            let threes_and_a_one = spicy.ends_with(&[3, 1]);
            let excess = if threes_and_a_one && short % 3 == 2 { 3 } else { 0 };
            (beside_spice(excess - i128::from(short)), Formula::ShortSpicyRows)
        }
        _ => return None,
    })
}

fn parity(spicy: &[u64]) -> i128 {
    if spicy.iter().all(|row| row % 2 == 0) { 1 } else { -1 }
}

/// How much longer than the spicy rows together the null row is, beside a bland 2. Needs two spicy rows or more.
fn rule_of_two(spicy: &[u64]) -> i128 {
    let among = |lengths: &[u64]| spicy.iter().filter(|row| lengths.contains(row)).count();
    if among(&[2]) > 0 || among(&[1, 5]) >= 2 || among(&[3, 6]) == spicy.len() {
        -2
    } else if among(&[3]) > 0
        || (among(&[6, 7]) > 0 && spicy[0] <= 8)
        || (spicy[0] == 10 && among(&[6]) == spicy.len() - 1)
    {
        -parity(spicy)
    } else {
        2
    }
}

fn follows_rule_of_three(spicy: &[u64]) -> bool {
    spicy.iter().all(|row| row % 4 == 0) || (spicy.len() >= 3 && spicy.iter().all(|&row| row >= 9))
}

fn are_single_sticks(bland: &[u64]) -> bool {
    bland.iter().all(|&row| row == 1)
}

fn follows_carry_rule(spicy: &[u64]) -> bool {
    spicy.len() <= 1 || spicy[0] <= 2
}

/// For each binary digit, the spicy rows that have it set less the bland rows that do.
fn digit_balance(bland: &[u64], spicy: &[u64]) -> [i64; DIGITS] {
    let mut digits = [0; DIGITS];
    spicy.iter().for_each(|&row| count_digits(&mut digits, row, 1));
    bland.iter().for_each(|&row| count_digits(&mut digits, row, -1));
    digits
}

fn count_digits(digits: &mut [i64; DIGITS], mut row: u64, weight: i64) {
    while row != 0 {
        digits[row.trailing_zeros() as usize] += weight;
        row &= row - 1;
    }
}

/// The bland row that makes every digit's balance even. Only a surplus of spicy rows carries.
fn carry_rule(digits: &[i64; DIGITS]) -> u128 {
    let mut row = 0;
    let mut carry = 0;
    for (digit, balance) in digits.iter().enumerate() {
        row |= (((carry + balance) & 1) as u128) << digit;
        carry = (carry + balance).max(0) / 2;
    }
    row
}
