//! Exit statuses, and messages on stderr.

use std::fmt::Display;
use std::io::Write;

use crate::cli::advice::with_advice;
use crate::error::{Error, ErrorKind};

const CLOSED_PIPE: &str = "the output pipe was closed";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    Failure = 1,
    BadInput = 2,
    OutOfReach = 3,
    Refuted = 4,
    Interrupted = 130,
}

impl Status {
    /// The status of a batch in which both occurred: the lowest that is not `Done`.
    pub fn and(self, other: Self) -> Self {
        if self == Self::Done || other == Self::Done { self.max(other) } else { self.min(other) }
    }
}

/// Writes a line on stderr. With stderr closed there is nobody left to tell.
pub fn note(line: impl Display) {
    let mut shown = String::new();
    for c in line.to_string().chars() {
        // A message may quote a file, and a terminal would obey that file's control characters.
        if c.is_control() && c != '\n' { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    let _ = writeln!(std::io::stderr(), "{shown}");
}

/// The failure that is not reported: the reader of the output, such as `head`, has had enough.
pub fn closed_pipe() -> Error {
    Error::new(ErrorKind::Io, CLOSED_PIPE)
}

/// Prints an error and gives the status that it stands for.
pub fn report(error: &Error) -> Status {
    if !error.to_string().starts_with(CLOSED_PIPE) {
        note(format_args!("spicy-nim: {}", with_advice(error)));
    }
    match error.kind() {
        ErrorKind::Input => Status::BadInput,
        ErrorKind::OutOfReach => Status::OutOfReach,
        ErrorKind::Damaged | ErrorKind::Io => Status::Failure,
        ErrorKind::Interrupted => Status::Interrupted,
    }
}
