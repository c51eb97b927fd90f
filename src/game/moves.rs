//! Legal moves, and why others are not.

use std::cmp::Reverse;
use std::fmt;

use itertools::{Either, Itertools};

use crate::error::{Error, Result};
use crate::game::position::{Component, Position};
use crate::game::rules::Rules;

/// A row of a position. Rows of one spice and length are interchangeable, so it has no index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    /// Its term in a sum, counted from 0.
    pub component: usize,
    /// Its spice, counted from 0, or `None` if it is bland.
    pub spice: Option<usize>,
    pub length: u64,
}

impl Row {
    pub fn take(self, taken: u64) -> Move {
        Move { row: self, taken }
    }
}

/// Some sticks taken from one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(crate) row: Row,
    pub(crate) taken: u64,
}

impl Move {
    /// The length of the row before the move.
    pub fn row(&self) -> u64 {
        self.row.length
    }

    /// The number of sticks taken.
    pub fn taken(&self) -> u64 {
        self.taken
    }

    /// The row's spice, counted from 0, or `None` if it is bland.
    pub fn spice(&self) -> Option<usize> {
        self.row.spice
    }

    /// The row's term in a sum, counted from 0.
    pub fn component(&self) -> usize {
        self.row.component
    }

    /// "take 3 from the spicy row of 6", with as much detail as `position`, where it is played, needs.
    #[cfg(any(feature = "cli", target_family = "wasm"))]
    pub(crate) fn in_words(&self, position: &Position) -> String {
        let Row { component, spice, length } = self.row;
        let row = match spice {
            None if position.is_bland() => format!("the row of {length}"),
            None => format!("the bland row of {length}"),
            Some(_) if position.components()[component].spices().len() == 1 => {
                format!("the spicy row of {length}")
            }
            Some(spice) => format!("the row of {length} of spice {}", spice + 1),
        };
        match position.components().len() {
            1 => format!("take {} from {row}", self.taken),
            _ => format!("take {} from {row} in component {}", self.taken, component + 1),
        }
    }
}

/// Why a move may not be played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Illegal {
    NoSuchRow,
    NothingTaken,
    TooMany {
        length: u64,
    },
    /// The amount is not among those allowed, which are given in words.
    Amount {
        allowed: String,
    },
    /// The row's spice was played last.
    Hot {
        several_spices: bool,
    },
    /// Two positions do not differ by sticks taken from one row.
    NotOneMove,
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchRow => f.write_str("there is no such row"),
            Self::NothingTaken => f.write_str("a move takes at least one stick"),
            Self::TooMany { length } => write!(f, "that row has only {length}"),
            Self::Amount { allowed } => write!(f, "a move takes {allowed}"),
            Self::Hot { several_spices: false } => f.write_str(
                "the position is hot: the last move was spicy, so this one must be in a bland row",
            ),
            Self::Hot { several_spices: true } => {
                f.write_str("that spice is hot: it was played last, so this move must be elsewhere")
            }
            Self::NotOneMove => f.write_str("a move takes sticks from one row and leaves the others alone"),
        }
    }
}

impl Position {
    /// Every row, in printed order.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Row> {
        self.components().iter().enumerate().flat_map(|(component, term)| {
            (term.groups()).flat_map(move |(spice, rows)| {
                rows.iter().map(move |&length| Row { component, spice, length })
            })
        })
    }

    pub(crate) fn is_hot(&self, row: Row) -> bool {
        row.spice.is_some() && row.spice == self.components()[row.component].hot()
    }

    /// The rows that the heat allows, one of each set of equal ones.
    pub(crate) fn playable_rows(&self) -> impl Iterator<Item = Row> {
        self.rows().dedup().filter(|&row| !self.is_hot(row))
    }

    /// The result of a move, whose row must be here and long enough.
    pub(crate) fn after(&self, played: Move) -> Self {
        let Row { component, spice, length } = played.row;
        let mut components = self.components().to_vec();
        let term = &components[component];
        let mut bland = term.bland().to_vec();
        let mut spices = term.spices().to_vec();
        let rows = spice.map_or(&mut bland, |spice| &mut spices[spice]);
        *rows.iter_mut().find(|row| **row == length).expect("the move is in this position") -= played.taken;
        components[component] = Component::new(bland, spices, spice);
        Self::sum(components)
    }

    /// The rows that may have been played on the way to `to`: in the first component that differs, those of the
    /// greatest length that has become rarer. If none differs, any one row.
    fn rows_missing_from(&self, to: &Self) -> impl Iterator<Item = Row> {
        let key = |row: Row| (row.component, Reverse(row.length));
        let lengths = |position: &Self| position.rows().map(key).sorted();
        let pairs = lengths(self).merge_join_by(lengths(to), Ord::cmp);
        let missing = pairs.filter(|pair| !pair.has_right()).find_map(|pair| pair.left());
        let missing = missing.or(self.playable_rows().chain(self.rows()).map(key).next());
        self.rows().dedup().filter(move |&row| Some(key(row)) == missing)
    }

    /// The rows alone, whatever the heat and the order of the spices.
    fn layout(&self) -> Vec<(&[u64], Vec<&Vec<u64>>)> {
        let components = self.components().iter();
        components
            .map(|term| {
                (term.bland(), term.spices().iter().filter(|rows| !rows.is_empty()).sorted().collect())
            })
            .collect()
    }
}

impl Rules {
    /// The amounts that may be taken from a row of this length, ascending.
    pub(crate) fn amounts(&self, length: u64) -> impl Iterator<Item = u64> {
        match self.takes() {
            None => Either::Left(1..=length),
            Some(takes) => Either::Right(takes.iter().copied().take_while(move |&taken| taken <= length)),
        }
    }

    /// The legal moves, one for each distinct result: by row in printed order, smallest take first.
    ///
    /// ```
    /// let (rules, position) = (spicy_nim::Rules::default(), "(2;1)".parse()?);
    /// let next = |played| Ok(rules.play(&position, played)?.to_string());
    /// let options: spicy_nim::Result<Vec<_>> = rules.moves(&position).map(next).collect();
    /// assert_eq!(options?, ["(1;1)", "(;1)", "(2;)H"]);
    /// # Ok::<(), spicy_nim::Error>(())
    /// ```
    pub fn moves(&self, position: &Position) -> impl Iterator<Item = Move> {
        position.playable_rows().flat_map(|row| self.amounts(row.length).map(move |taken| row.take(taken)))
    }

    /// The position after a move.
    ///
    /// # Errors
    ///
    /// If the move is not legal there.
    pub fn play(&self, position: &Position, played: Move) -> Result<Position> {
        let illegal = |fault| Error::input(format!("that move is not legal in {position}: {fault}"));
        self.check(position, played).map_err(illegal).map(|()| position.after(played))
    }

    pub(crate) fn check(&self, position: &Position, played: Move) -> Result<(), Illegal> {
        let Move { row, taken } = played;
        if !position.rows().contains(&row) {
            Err(Illegal::NoSuchRow)
        } else if position.is_hot(row) {
            Err(Illegal::Hot { several_spices: position.components()[row.component].spices().len() > 1 })
        } else if taken == 0 {
            Err(Illegal::NothingTaken)
        } else if taken > row.length {
            Err(Illegal::TooMany { length: row.length })
        } else if self.takes().is_some_and(|takes| takes.binary_search(&taken).is_err()) {
            Err(Illegal::Amount { allowed: self.takes_in_words() })
        } else {
            Ok(())
        }
    }

    /// The legal move that turns the rows of `from` into those of `to`.
    ///
    /// People leave out the `H` and reorder spices, so neither is compared: go on from `from.after(move)`.
    pub(crate) fn move_between(&self, from: &Position, to: &Position) -> Result<Move, Illegal> {
        let taken = from.total().checked_sub(to.total()).and_then(|taken| u64::try_from(taken).ok());
        let taken = taken.ok_or(Illegal::NotOneMove)?;
        let target = to.layout();
        let fitting = (from.rows_missing_from(to))
            .filter(|row| row.length >= taken)
            .map(|row| row.take(taken))
            .filter(|&played| from.after(played).layout() == target);
        let best =
            fitting.min_by_key(|&played| (from.after(played) != *to, self.check(from, played).is_err()));
        let played = best.ok_or(Illegal::NotOneMove)?;
        self.check(from, played).map(|()| played)
    }

    /// The moves of a game, given its successive positions. A missing `H` is supplied.
    ///
    /// # Errors
    ///
    /// If no legal move leads from one position to the next.
    pub fn moves_between(&self, positions: &[Position]) -> Result<Vec<Move>> {
        let Some(mut now) = positions.first().cloned() else { return Ok(Vec::new()) };
        let mut moves = Vec::new();
        for (number, typed) in positions.iter().enumerate().skip(1) {
            let illegal = |fault: &dyn fmt::Display| {
                let error =
                    Error::input(format!("move {number}, from {now} to {typed}, is not legal: {fault}"));
                match number == 1 && typed.total() > now.total() {
                    true => error.advise("these are taken for the successive positions of one game"),
                    false => error,
                }
            };
            let played = self.move_between(&now, typed).map_err(|fault| illegal(&fault))?;
            let next = now.after(played);
            let mut components = typed.components().iter().zip(next.components());
            if components.any(|(typed, next)| typed.hot().is_some() && next.hot().is_none()) {
                return Err(illegal(&"only a spicy move makes a position hot"));
            }
            moves.push(played);
            now = next;
        }
        Ok(moves)
    }
}
