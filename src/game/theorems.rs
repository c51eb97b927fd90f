//! Proved facts that decide an outcome, each guarded by the rules under which it holds.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::RangeInclusive;

use itertools::{EitherOrBoth, Itertools};

use crate::game::formula::Formula;
use crate::game::position::{Heat, Outcome, Position, sticks};
use crate::game::rules::Rules;

/// A theorem as it applies to one position. It prints as the reason for the outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Theorem {
    NoMove {
        misere: bool,
    },
    Nim {
        xor: u64,
    },
    MisereNim {
        xor: u64,
        only_singles: bool,
    },
    EatTheSpice {
        heat: Heat,
    },
    /// Hot, with as many spicy sticks as bland ones.
    HotBalance,
    NearBalance,
    TopDigit {
        row: u64,
    },
    /// Removing this spicy row wins.
    LastRow {
        row: u64,
    },
    Packed,
    MoveToPacked,
    SubsetSum,
    BinPacking,
    LongRow {
        length: u64,
    },
    /// The longest bland row is `row`, and the formula says that it is null at `null_at`.
    Formula {
        formula: Formula,
        row: u64,
        null_at: u128,
        heat: Heat,
    },
}

impl Theorem {
    /// Its name among the theorems of spicy nim. Those of plain nim have none.
    pub fn name(self) -> Option<&'static str> {
        Some(match self {
            Self::NoMove { .. } | Self::Nim { .. } | Self::MisereNim { .. } => return None,
            Self::EatTheSpice { .. } | Self::HotBalance => "eat the spice",
            Self::NearBalance => "near balance",
            Self::TopDigit { .. } => "top digit",
            Self::LastRow { .. } => "last row",
            Self::Packed | Self::MoveToPacked => "packing",
            Self::SubsetSum => "subset sum",
            Self::BinPacking => "bin packing",
            Self::LongRow { .. } => "completion",
            Self::Formula { formula, .. } => formula.name(),
        })
    }
}

impl fmt::Display for Theorem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NoMove { misere: false } => write!(f, "the player to move has no move, and loses"),
            Self::NoMove { misere: true } => {
                write!(f, "the player to move has no move, and in misère play wins")
            }
            Self::Nim { xor } => write!(f, "nim is null when the XOR of the rows is 0, and here it is {xor}"),
            Self::MisereNim { only_singles: true, xor } => write!(
                f,
                "misère nim with only single sticks is null when their number is odd, and here it is {}",
                if xor == 1 { "odd" } else { "even" }
            ),
            Self::MisereNim { xor, .. } => write!(
                f,
                "misère nim with a row of 2 or more is null when the XOR of the rows is 0, and here it is {xor}"
            ),
            Self::EatTheSpice { heat } => write!(
                f,
                "spicy sticks outnumber bland ones, so {} takes one spicy stick each turn until the other runs \
                 out of bland ones (eat the spice)",
                if heat == Heat::Hot { "the player who just moved" } else { "the player to move" }
            ),
            Self::HotBalance => write!(
                f,
                "the move must be bland, and then spicy sticks outnumber bland ones: the opponent takes one \
                 spicy stick each turn (eat the spice)"
            ),
            Self::NearBalance => write!(
                f,
                "with no spicy row longer than 3 and the two sides this close, the numbers of sticks, pairs and \
                 triples in the rows of each side decide (near balance)"
            ),
            Self::TopDigit { row } => write!(
                f,
                "the spicy row of {row} has more binary digits than any bland row, so whoever may make a spicy \
                 move wins, by keeping that row for the last (top digit)"
            ),
            Self::LastRow { row } => write!(
                f,
                "removing the spicy row of {row} leaves one spicy row, and then no bland move makes the XOR of \
                 all rows 0 (last row)"
            ),
            Self::Packed => write!(
                f,
                "the spicy rows can be grouped so that the groups' sums are the bland rows, so each spicy move \
                 is copied in a bland row (packing)"
            ),
            Self::MoveToPacked => write!(
                f,
                "after one bland move, the spicy rows can be grouped so that the groups' sums are the bland \
                 rows, which is null (packing)"
            ),
            Self::SubsetSum | Self::BinPacking => write!(
                f,
                "two spicy rows are 9w and 12w - 1 for a power of two w, and the two longest bland rows are \
                 little longer; here a cold position is null only when the spicy rows can be grouped so that the \
                 groups' sums are the bland rows, and a hot one when no move makes that so ({})",
                self.name().unwrap_or_default()
            ),
            Self::LongRow { length } => write!(
                f,
                "the bland row of {length} is longer than all the other rows together, so it can be cut to the \
                 one length that makes the position null (completion)"
            ),
            Self::Formula { formula, row, null_at, heat } => {
                write!(f, "{formula}; here the bland row of {row} ")?;
                match heat {
                    _ if null_at == u128::from(row) => write!(f, "has just that length"),
                    Heat::Cold => write!(f, "would have to be {null_at}"),
                    Heat::Hot => write!(
                        f,
                        "would have to be {null_at} when cold, and a hot position is null when no bland move \
                         reaches a null one"
                    ),
                }
            }
        }
    }
}

/// A position with the same outcome, as small as the theorems make it.
pub(crate) fn reduce<'a>(position: &'a Position, rules: &Rules) -> Cow<'a, Position> {
    let position = match position.components() {
        [only] if !position.is_simple() => Cow::Owned(Position::of(only.without_empty_spices())),
        _ => Cow::Borrowed(position),
    };
    if !(rules.is_standard() && position.is_simple()) || cancelled_rows(&position).next().is_none() {
        return position;
    }
    let (mut bland, mut spicy) =
        (Vec::with_capacity(position.bland().len()), Vec::with_capacity(position.spicy().len()));
    for pair in paired_rows(&position) {
        match pair {
            EitherOrBoth::Left(row) => bland.push(row),
            EitherOrBoth::Right(row) => spicy.push(row),
            EitherOrBoth::Both(..) => {}
        }
    }
    Cow::Owned(Position::new(bland, spicy, position.heat()))
}

fn paired_rows(position: &Position) -> impl Iterator<Item = EitherOrBoth<u64>> {
    position.bland().iter().copied().merge_join_by(position.spicy().iter().rev().copied(), u64::cmp)
}

/// The lengths that are both bland and spicy, once for each pair.
pub(crate) fn cancelled_rows(position: &Position) -> impl Iterator<Item = u64> {
    paired_rows(position).filter_map(|pair| Some(pair.both()?.0))
}

/// The outcome of a position, if a theorem gives it. Reduce it first, so that more apply.
pub(crate) fn decide(position: &Position, rules: &Rules) -> Option<(Outcome, Theorem)> {
    let misere = rules.is_misere();
    if rules.moves(position).next().is_none() {
        return Some((Outcome::null_if(!misere), Theorem::NoMove { misere }));
    }
    if rules.takes().is_some() {
        return None;
    }
    if position.is_bland() {
        let xor = position.rows().fold(0, |xor, row| xor ^ row.length);
        let only_singles = position.rows().all(|row| row.length == 1);
        let theorem = if misere { Theorem::MisereNim { xor, only_singles } } else { Theorem::Nim { xor } };
        return Some((Outcome::null_if(xor == u64::from(misere && only_singles)), theorem));
    }
    let standard = !misere && position.is_simple();
    standard.then(|| eat_the_spice(position)).flatten().or_else(|| {
        let length = position.components().iter().filter_map(|term| term.bland().last().copied()).max()?;
        let too_long = u128::from(length) > longest_null_row(position.total() - u128::from(length), rules);
        too_long.then_some((Outcome::NonNull, Theorem::LongRow { length }))
    })
}

/// The longest that a bland row of a null position can be beside `others` sticks, when any amount may be taken.
///
/// The proof of the completion theorem needs neither a single spice nor a single component. Alone, the row is
/// null at 0, or at 1 in misère play. Beside more, take it one longer than it can be after any move elsewhere:
/// those moves all lose, so this length or a shorter one is null, and every longer one can be cut to it.
pub(crate) fn longest_null_row(others: u128, rules: &Rules) -> u128 {
    others + u128::from(rules.is_misere())
}

/// The lengths at which one more bland row can make `others` null, when any amount may be taken.
pub(crate) fn null_window(others: &Position, rules: &Rules) -> RangeInclusive<u128> {
    let bland = others.components().iter().filter_map(|term| term.bland().last());
    null_window_of(others.total(), bland.max().copied().unwrap_or(0), rules)
}

/// The same from all that it depends on: the total of the others, and their longest bland row.
pub(crate) fn null_window_of(total: u128, longest: u64, rules: &Rules) -> RangeInclusive<u128> {
    let longest = u128::from(longest);
    longest.saturating_sub(longest_null_row(total - longest, rules))..=longest_null_row(total, rules)
}

/// Standard rules and one spice.
fn eat_the_spice(position: &Position) -> Option<(Outcome, Theorem)> {
    let heat = position.heat();
    match (sticks(position.spicy()).cmp(&sticks(position.bland())), heat) {
        (Ordering::Greater, _) => Some((Outcome::null_if(heat == Heat::Hot), Theorem::EatTheSpice { heat })),
        (Ordering::Equal, Heat::Hot) => Some((Outcome::Null, Theorem::HotBalance)),
        _ => None,
    }
}
