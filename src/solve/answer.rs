//! An outcome, and where it came from.

use std::fmt;

use crate::game::Outcome;

/// What took the last step to an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// A proved rule.
    Theorem,
    /// The oracle's table.
    Table,
    /// A search made for this question or an earlier one.
    Solver,
}

impl Source {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Theorem => "theorem",
            Self::Table => "table",
            Self::Solver => "solver",
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// An outcome, and where it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Who wins.
    pub outcome: Outcome,
    /// What decided it.
    pub source: Source,
}

impl Source {
    pub(super) fn says(self, outcome: Outcome) -> Answer {
        Answer { outcome, source: self }
    }
}
