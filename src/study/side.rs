//! The two sides of a position.

use crate::rank::{Bounds, Space};

/// Indexes pairs of anything, bland first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
