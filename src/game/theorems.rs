//! Proved facts that decide an outcome, each guarded by the rules under which it holds.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::RangeInclusive;

use itertools::{EitherOrBoth, Itertools};

use crate::game::formula::Formula;
use crate::game::moves::Move;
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
    XorPacked {
        xor: u64,
    },
    /// This move leaves a position that is null by the theorem of that name.
    WinningMove {
        played: Move,
        by: &'static str,
    },
    EveryMoveLoses,
    /// Each spice is one row.
    NoRepeat {
        xor: u64,
        outcome: Outcome,
    },
    /// This and the next four are for misère play.
    MisereFewRows {
        has_bland_row: bool,
    },
    MisereEatTheSpice {
        heat: Heat,
    },
    MiserePacked {
        outcome: Outcome,
    },
    AsInNormalPlay,
    AsInMisereNim {
        xor: u64,
    },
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
            Self::EatTheSpice { .. } | Self::HotBalance | Self::MisereEatTheSpice { .. } => "eat the spice",
            Self::NearBalance => "near balance",
            Self::TopDigit { .. } => "top digit",
            Self::LastRow { .. } => "last row",
            Self::Packed | Self::MoveToPacked | Self::MiserePacked { .. } => "packing",
            Self::XorPacked { .. } => "XOR packing",
            Self::WinningMove { .. } | Self::EveryMoveLoses => "one move ahead",
            Self::NoRepeat { .. } => "no repeat",
            Self::MisereFewRows { .. } => "one bland row",
            Self::AsInNormalPlay => "reduction to normal play",
            Self::AsInMisereNim { .. } => "single spicy sticks",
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
            Self::XorPacked { xor } => write!(
                f,
                "all spicy rows but one are the XORs of disjoint sets of bland rows, so play is as in nim: the XOR \
                 of all rows is {xor}, and null means 0 (XOR packing)"
            ),
            Self::WinningMove { played, by } => write!(
                f,
                "taking {} from the {} row of {} leaves a null position ({by})",
                played.taken(),
                if played.spice().is_some() { "spicy" } else { "bland" },
                played.row()
            ),
            Self::EveryMoveLoses => {
                write!(f, "every move leaves a position that a theorem shows to be non-null")
            }
            Self::NoRepeat { xor, outcome } => write!(
                f,
                "where each spice is one row, a position is null when no legal move makes the XOR of the rows 0; \
                 here it is {xor}, and {} move does (no repeat)",
                if outcome == Outcome::Null { "no" } else { "some" }
            ),
            Self::MisereFewRows { has_bland_row: false } => {
                write!(f, "every move is spicy and leaves the opponent no move, which in misère play wins")
            }
            Self::MisereFewRows { has_bland_row: true } => write!(
                f,
                "removing the only bland row forces a spicy move, after which there is no move, and in misère \
                 play that wins (one bland row)"
            ),
            Self::MisereEatTheSpice { heat } => write!(
                f,
                "{}there are at least as many spicy sticks as bland ones, so {} takes one spicy stick each turn, \
                 and then the last bland row (eat the spice)",
                if heat == Heat::Hot { "after the bland move that is due, " } else { "" },
                if heat == Heat::Hot { "the player who just moved" } else { "the player to move" }
            ),
            Self::MiserePacked { outcome } => write!(
                f,
                "{}the spicy rows can be grouped so that the groups' sums are all the bland rows but a single \
                 stick, which in misère play is null (packing)",
                if outcome == Outcome::Null { "" } else { "after one bland move, " }
            ),
            Self::AsInNormalPlay => write!(
                f,
                "without one single bland stick and the pairs of equal bland and spicy rows, at most one bland row \
                 is longer than 1; so the outcome is that of those rows in normal play, where the rule for single \
                 sticks gives it (reduction to normal play)"
            ),
            Self::AsInMisereNim { xor } => write!(
                f,
                "the spicy rows are single sticks, and there are as many bland ones, so play is as in misère nim: \
                 the XOR of all rows is {xor}, and null means 0, or 1 if no row is longer (single spicy sticks)"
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
    if rules.takes().is_some() || !position.is_simple() {
        return position;
    }
    if rules.is_misere() {
        return cancel_single_sticks(&position).map_or(position, Cow::Owned);
    }
    if cancelled_rows(&position).next().is_none() {
        return position;
    }
    let mut bland = Vec::with_capacity(position.bland().len());
    let mut spicy = Vec::with_capacity(position.spicy().len());
    for pair in paired_rows(&position) {
        match pair {
            EitherOrBoth::Left(row) => bland.push(row),
            EitherOrBoth::Right(row) => spicy.push(row),
            EitherOrBoth::Both(..) => {}
        }
    }
    Cow::Owned(Position::new(bland, spicy, position.heat()))
}

/// How many of these rows, shortest first, are single sticks.
pub(super) fn single_sticks(bland: &[u64]) -> usize {
    bland.partition_point(|&row| row == 1)
}

/// In misère play single sticks cancel if most sticks are single bland ones, which stays so as they do.
fn cancel_single_sticks(position: &Position) -> Option<Position> {
    let longer_spicy = position.spicy().partition_point(|&row| row > 1);
    let pairs = position.spicy().len() - longer_spicy;
    let applies = pairs > 0 && 2 * single_sticks(position.bland()) as u128 > position.total();
    applies.then(|| {
        Position::new(
            position.bland()[pairs..].to_vec(),
            position.spicy()[..longer_spicy].to_vec(),
            position.heat(),
        )
    })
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
        let xor = position.xor();
        let only_singles = position.rows().all(|row| row.length == 1);
        let theorem = if misere { Theorem::MisereNim { xor, only_singles } } else { Theorem::Nim { xor } };
        return Some((Outcome::null_if(xor == u64::from(misere && only_singles)), theorem));
    }
    let by_sides = match position.is_simple() {
        true if misere => eat_the_spice_in_misere(position),
        true => eat_the_spice(position),
        false => is_no_repeat_nim(position, rules).then(|| no_repeat(position)),
    };
    by_sides.or_else(|| {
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

/// One spice, with some sticks, and a move. Any amount may be taken.
fn eat_the_spice_in_misere(position: &Position) -> Option<(Outcome, Theorem)> {
    if position.bland().len() <= 1 {
        let has_bland_row = !position.bland().is_empty();
        return Some((Outcome::null_if(!has_bland_row), Theorem::MisereFewRows { has_bland_row }));
    }
    let heat = position.heat();
    let applies = sticks(position.spicy()) + u128::from(heat == Heat::Hot) >= sticks(position.bland());
    applies.then_some((Outcome::null_if(heat == Heat::Hot), Theorem::MisereEatTheSpice { heat }))
}

/// Whether it is nim in normal play, in which some rows may not be played twice running.
pub(crate) fn is_no_repeat_nim(position: &Position, rules: &Rules) -> bool {
    rules.is_standard()
        && matches!(position.components(), [only] if only.spices().iter().all(|rows| rows.len() <= 1))
}

fn no_repeat(position: &Position) -> (Outcome, Theorem) {
    let xor = position.xor();
    let outcome = Outcome::null_if(position.playable_rows().all(|row| row.length ^ xor >= row.length));
    (outcome, Theorem::NoRepeat { xor, outcome })
}

/// The Grundy value of one component in normal play, if a theorem gives it.
pub(crate) fn grundy(term: &Position, rules: &Rules) -> Option<u64> {
    if !rules.is_standard() {
        return None;
    }
    if term.is_bland() {
        return Some(term.xor());
    }
    let is_outweighed = term.bland().len() <= 1 && sticks(term.spicy()) > sticks(term.bland());
    let applies = is_outweighed && term.is_simple() && term.heat() == Heat::Cold;
    applies.then(|| term.bland().first().unwrap_or(&0).checked_add(1))?
}
