//! Listing positions, checking claims about them, and drawing the results.

mod batch;
mod check;
mod chunk;
mod expression;
mod family;
mod list;
mod multisets;
mod period;
mod picture;
mod scan;
mod scratch;
mod source;
mod tiles;

pub use check::Verdict;
pub(crate) use expression::{Expression, Type};
pub(crate) use family::{Family, Range};
pub use list::Positions;
pub(crate) use period::Period;
pub(crate) use picture::{draw_completions, draw_sides};
pub use scan::Scan;
pub(crate) use scan::{Listener, Step};
pub(crate) use scratch::is_quick;
pub(crate) use source::holds;

/// Indexes pairs of anything, bland first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    Bland,
    Spicy,
}

impl Side {
    const BOTH: [Self; 2] = [Self::Bland, Self::Spicy];

    fn other(self) -> Self {
        if self == Self::Bland { Self::Spicy } else { Self::Bland }
    }

    /// Orders this side's item and the other's, bland first.
    fn pair<T>(self, own: T, other: T) -> [T; 2] {
        if self == Self::Bland { [own, other] } else { [other, own] }
    }
}
