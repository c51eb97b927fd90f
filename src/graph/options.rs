//! What a reader of graphs is told, so that it need not guess.

use std::fmt::Display;

use crate::error::{Error, Result};
use crate::remedy::Remedy;

#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    /// Whether an edge list has a header.
    pub header: Option<bool>,
    pub extras: Option<Extras>,
    /// The names that, as a TO, stand for no move.
    pub missing: Vec<String>,
    /// Whether a doubt is settled by taking the file at its word.
    pub as_written: bool,
}

/// What the cells after FROM and TO are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extras {
    /// Weights, labels and the like.
    Data,
    /// More ends of edges, as in an adjacency list.
    Moves,
}

impl Options {
    /// Refuses a line that has two readings, unless the file is to be taken as written.
    pub fn doubt(&self, line: usize, readings: impl Display) -> Result<()> {
        if self.as_written {
            return Ok(());
        }
        Err(fault(line, readings).mended_by(Remedy::TakeAsWritten))
    }
}

pub(super) fn fault(line: usize, problem: impl Display) -> Error {
    Error::input(problem.to_string()).at_line(line)
}

/// The start of a text, in quotes.
pub(super) fn excerpt(text: &str) -> String {
    format!("{:?}", text.trim().chars().take(60).collect::<String>())
}
