//! A position and its outcome.

use std::fmt;

use itertools::Itertools;

/// Whether the last move was spicy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Heat {
    /// Any row may be played.
    Cold,
    /// The last move was spicy, so the next one may not be.
    Hot,
}

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move loses: a P-position.
    Null,
    /// The player to move wins: an N-position.
    NonNull,
}

impl Outcome {
    pub(crate) fn null_if(null: bool) -> Self {
        if null { Self::Null } else { Self::NonNull }
    }
}

/// Bland rows, spicy rows, and the heat.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    bland: Vec<u64>,
    spicy: Vec<u64>,
    heat: Heat,
}

impl Position {
    /// The position with these rows, given in any order. Empty rows are dropped.
    pub fn new(
        bland: impl IntoIterator<Item = u64>,
        spicy: impl IntoIterator<Item = u64>,
        heat: Heat,
    ) -> Self {
        let bland = bland.into_iter().filter(|&row| row > 0).sorted().collect();
        let spicy = spicy.into_iter().filter(|&row| row > 0).sorted().rev().collect();
        Self { bland, spicy, heat }
    }

    /// The bland rows, shortest first.
    pub fn bland(&self) -> &[u64] {
        &self.bland
    }

    /// The spicy rows, longest first.
    pub fn spicy(&self) -> &[u64] {
        &self.spicy
    }

    /// Whether the last move was spicy.
    pub fn heat(&self) -> Heat {
        self.heat
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heat = if self.heat == Heat::Hot { "H" } else { "" };
        write!(f, "({};{}){heat}", self.bland.iter().format(","), self.spicy.iter().format(","))
    }
}
