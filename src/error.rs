//! The one error type of the crate.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::remedy::Remedy;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a caller can do about an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The request is malformed, contradictory or past a stated limit.
    Input,
    /// The question is valid, but no theorem, table or solver at hand answers it.
    OutOfReach,
    /// A file of a table is missing or is not what was stored.
    Damaged,
    /// The machine refused: a full disk, no permission, a table that another run is writing.
    Io,
    /// An [`Interrupt`](crate::Interrupt) stopped the work.
    Interrupted,
}

/// A failure, with a message that names its cause and, where one is at fault, the file.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    path: Option<PathBuf>,
    message: String,
    remedy: Option<Box<Remedy>>,
}

impl Error {
    /// The class of this failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file or directory at fault, if there is one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// What would get past it, where that depends on the caller's settings.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.remedy.as_deref()
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, path: None, message: message.into(), remedy: None }
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    pub(crate) fn out_of_reach(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::OutOfReach, message)
    }

    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        Self::new(ErrorKind::Io, cause.to_string()).at(path)
    }

    pub(crate) fn at(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    pub(crate) fn mended_by(self, remedy: Remedy) -> Self {
        Self { remedy: Some(Box::new(remedy)), ..self }
    }

    /// Says first what it is about.
    pub(crate) fn about(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.problem()), path: None, ..self }
    }

    pub(crate) fn at_line(self, line: impl fmt::Display) -> Self {
        self.about(format_args!("line {line}"))
    }

    fn problem(&self) -> String {
        self.path.iter().map(|path| format!("{}: ", path.display())).collect::<String>() + &self.message
    }

    /// The whole message, with the remedy in a caller's own words.
    pub(crate) fn worded(&self, words: impl FnOnce(&Remedy) -> String) -> String {
        self.problem() + &self.remedy().map_or(String::new(), |remedy| format!("; {}", words(remedy)))
    }

    /// Adds what to do about it, in words that suit every caller.
    pub(crate) fn advise(self, advice: impl fmt::Display) -> Self {
        Self { message: format!("{}; {advice}", self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Remedy::to_string))
    }
}

impl std::error::Error for Error {}

/// A size for a message.
pub(crate) fn size(bytes: u64) -> String {
    let (shift, unit) = if bytes >> 30 > 0 { (30, "GiB") } else { (20, "MiB") };
    format!("{:.1} {unit}", bytes as f64 / (1u64 << shift) as f64)
}
