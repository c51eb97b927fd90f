//! The two sides of a position.

use serde::{Deserialize, Serialize};

use super::space::{Bounds, Space};

/// Indexes pairs of anything, bland first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Side {
    Bland,
    Spicy,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Bland, Self::Spicy];

    pub fn other(self) -> Self {
        if self == Self::Bland { Self::Spicy } else { Self::Bland }
    }

    pub fn bounds(self, space: Space) -> Bounds {
        if self == Self::Bland { space.bland } else { space.spicy }
    }

    /// Orders this side's item and the other's, bland first.
    pub fn pair<T>(self, own: T, other: T) -> [T; 2] {
        if self == Self::Bland { [own, other] } else { [other, own] }
    }
}

/// The bland and the spicy sticks of some rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sides {
    pub bland: u32,
    pub spicy: u32,
}

impl Sides {
    /// Those of one weight, by rising spicy sticks.
    pub fn of_weight(weight: u32) -> impl DoubleEndedIterator<Item = Self> + use<> {
        (0..=weight).map(move |spicy| Self { bland: weight - spicy, spicy })
    }

    /// How many there are below a weight.
    pub fn count_below(weight: u32) -> usize {
        weight as usize * (weight as usize + 1) / 2
    }

    /// Its place among all, by weight and then by spicy sticks.
    #[inline]
    pub fn place(self) -> usize {
        Self::count_below(self.weight()) + self.spicy as usize
    }

    #[inline]
    pub fn weight(self) -> u32 {
        self.bland + self.spicy
    }

    #[inline]
    pub fn balance(self) -> i32 {
        self.bland as i32 - self.spicy as i32
    }

    #[inline]
    pub fn of(self, side: Side) -> u32 {
        if side == Side::Bland { self.bland } else { self.spicy }
    }

    #[inline]
    pub fn plus(self, other: Self) -> Self {
        Self { bland: self.bland + other.bland, spicy: self.spicy + other.spicy }
    }

    /// The side must have that many.
    #[inline]
    pub fn less(self, side: Side, sticks: u32) -> Self {
        let spicy = sticks * side as u32;
        Self { bland: self.bland - (sticks - spicy), spicy: self.spicy - spicy }
    }
}
