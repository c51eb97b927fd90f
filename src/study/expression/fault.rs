//! Why an expression has no value at some position.

use std::fmt::{self, Display};

use crate::error::Error;

/// The two numbers that a lane holds in place of a value.
pub(super) const OVERFLOW: i64 = i64::MIN;
pub(super) const UNDEFINED: i64 = i64::MIN + 1;

/// The most rows that arithmetic may make: ten times as many as any position of a scan has.
pub(crate) const MAX_ROWS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Overflow,
    /// One of those below. A lane does not say which, so its position is evaluated again by itself.
    Undefined,
    DivisionByZero,
    NegativeShift,
    NegativeRow(i64),
    NegativeCopies(i64),
    MissingRow(u64),
    TooManyRows,
}

impl Fault {
    pub fn of(lane: i64) -> Option<Self> {
        match lane {
            OVERFLOW => Some(Self::Overflow),
            UNDEFINED => Some(Self::Undefined),
            _ => None,
        }
    }

    pub(super) fn lane(self) -> i64 {
        if self == Self::Overflow { OVERFLOW } else { UNDEFINED }
    }

    /// The error for this fault in an expression's text, at some position.
    pub fn error(self, text: &str, position: impl Display) -> Error {
        Error::input(format!("{self} in `{text}` at {position}"))
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overflow => f.write_str("overflow of 64 bits"),
            Self::Undefined => f.write_str("an undefined value"),
            Self::DivisionByZero => f.write_str("division by zero"),
            Self::NegativeShift => f.write_str("a negative shift"),
            Self::NegativeRow(row) => write!(f, "a negative row, of {row} sticks,"),
            Self::NegativeCopies(copies) => write!(f, "rows repeated {copies} times"),
            Self::MissingRow(row) => write!(f, "no row of {row} to take out"),
            Self::TooManyRows => write!(f, "more than {MAX_ROWS} rows"),
        }
    }
}
