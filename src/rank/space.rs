//! Which positions a table is about.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::game::{Heat, Outcome, Position};

/// The limits on the rows of one side, bland or spicy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub rows: Option<u32>,
    pub longest: Option<u32>,
}

impl Bounds {
    pub fn admit(self, rows: &[u64]) -> bool {
        self.rows.is_none_or(|most| rows.len() <= most as usize)
            && self.longest.is_none_or(|longest| rows.iter().all(|&row| row <= u64::from(longest)))
    }

    fn cover(self, other: Self) -> bool {
        let wider =
            |own: Option<u32>, other: Option<u32>| own.unwrap_or(u32::MAX) >= other.unwrap_or(u32::MAX);
        wider(self.rows, other.rows) && wider(self.longest, other.longest)
    }
}

/// A set of positions that no move leaves, with the rule that ends the game.
///
/// The default is every position, in normal play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Space {
    pub(crate) bland: Bounds,
    pub(crate) spicy: Bounds,
    pub(crate) misere: bool,
}

impl Space {
    /// Keeps the positions with at most this many bland rows.
    #[must_use]
    pub fn bland_rows(mut self, most: u32) -> Self {
        self.bland.rows = Some(most);
        self
    }

    /// Keeps the positions with at most this many spicy rows.
    #[must_use]
    pub fn spicy_rows(mut self, most: u32) -> Self {
        self.spicy.rows = Some(most);
        self
    }

    /// Keeps the positions with no longer bland row.
    #[must_use]
    pub fn longest_bland(mut self, sticks: u32) -> Self {
        self.bland.longest = Some(sticks);
        self
    }

    /// Keeps the positions with no longer spicy row.
    #[must_use]
    pub fn longest_spicy(mut self, sticks: u32) -> Self {
        self.spicy.longest = Some(sticks);
        self
    }

    /// Makes the player who cannot move the winner.
    #[must_use]
    pub fn misere(mut self) -> Self {
        self.misere = true;
        self
    }

    /// Whether the player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.misere
    }

    pub(crate) fn contains(&self, position: &Position) -> bool {
        self.bland.admit(position.bland()) && self.spicy.admit(position.spicy())
    }

    /// Whether every position of `other` is here, under the same rules.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        self.misere == other.misere && self.bland.cover(other.bland) && self.spicy.cover(other.spicy)
    }

    /// No position has more. Saturates.
    pub(crate) fn most_spicy_sticks(&self) -> u32 {
        self.spicy.rows.unwrap_or(u32::MAX).saturating_mul(self.spicy.longest.unwrap_or(u32::MAX))
    }

    /// The outcome of a position with more spicy sticks than bland ones, by Eat the spice. In misère play, spice alone
    /// is null when cold, so a single bland row wins by going.
    pub(crate) fn settled_outcome(&self, bland_rows: usize, heat: Heat) -> Outcome {
        Outcome::null_if(match heat {
            Heat::Cold => self.misere && bland_rows == 0,
            Heat::Hot => !self.misere || bland_rows > 1,
        })
    }

    /// A pair of the reduced layout also stands for itself with any rows up to this length added to both sides.
    pub(crate) fn longest_cancelling(&self) -> u32 {
        self.reduced_lengths().map_or(0, |[bland, spicy]| bland.min(spicy))
    }

    /// By side, the longest row, if the space has the reduced layout. That needs cancellation, and room for any
    /// number of rows on each side that has some. With no bland row, all its cores but one would be settled.
    pub(crate) fn reduced_lengths(&self) -> Option<[u32; 2]> {
        let longest = |side: Bounds| match (side.rows, side.longest) {
            (Some(0), _) | (_, Some(0)) => Some(0),
            (None, longest) => Some(longest.unwrap_or(u32::MAX)),
            (Some(_), _) => None,
        };
        let lengths = [longest(self.bland)?, longest(self.spicy)?];
        (!self.misere && lengths[0] > 0).then_some(lengths)
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.misere { "misère spicy nim" } else { "spicy nim" })?;
        for (name, side) in [("bland", self.bland), ("spicy", self.spicy)] {
            if let Some(most) = side.rows {
                write!(f, ", at most {most} {name} row{}", if most == 1 { "" } else { "s" })?;
            }
            if let Some(longest) = side.longest {
                write!(f, ", no {name} row longer than {longest}")?;
            }
        }
        Ok(())
    }
}
