//! A row of either side, and the order of rows that cores and columns are numbered by.

use serde::{Deserialize, Serialize};

use super::side::{Side, Sides};

/// A row as its **code**: twice its length, plus 1 if it is spicy. Longer rows are higher.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Row(pub u32);

impl Row {
    /// Stands for the top row of the empty core.
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn new(side: Side, length: u32) -> Self {
        Self(2 * length + side as u32)
    }

    #[inline]
    pub fn length(self) -> u32 {
        self.0 / 2
    }

    #[inline]
    pub fn side(self) -> Side {
        Side::BOTH[self.0 as usize % 2]
    }
}

/// All the rows of one length in a reduced position. Lists of these go from the longest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EqualRows {
    pub row: Row,
    pub count: u32,
}

impl EqualRows {
    #[inline]
    pub fn sticks(self) -> u32 {
        self.row.length() * self.count
    }

    /// The length of each row of a side.
    pub fn lengths(rows: &[Self], side: Side) -> impl Iterator<Item = u64> {
        let own = rows.iter().filter(move |it| it.row.side() == side);
        own.flat_map(|it| std::iter::repeat_n(it.row.length().into(), it.count as usize))
    }

    pub fn sides_of(rows: &[Self]) -> Sides {
        let sticks = |side| rows.iter().filter(|it| it.row.side() == side).map(|it| it.sticks()).sum();
        Sides { bland: sticks(Side::Bland), spicy: sticks(Side::Spicy) }
    }
}
