//! Asking the oracle where an unknown outcome is an answer too.

use crate::error::{Error, ErrorKind, Result};
use crate::game::Outcome;
use crate::solve::Oracle;

pub(super) struct Inquiry<'a> {
    pub oracle: &'a Oracle,
    /// Why the first unknown answer was.
    pub beyond: Option<String>,
}

impl<'a> Inquiry<'a> {
    pub fn new(oracle: &'a Oracle) -> Self {
        Self { oracle, beyond: None }
    }

    /// Gives `None` for what is out of reach, or of time. Damage stays an error.
    pub fn known<T>(&mut self, answer: Result<T>) -> Result<Option<T>> {
        answer.map(Some).or_else(|error| self.excuse(error).map(|()| None))
    }

    pub fn excuse(&mut self, error: Error) -> Result<()> {
        let why = match error.kind() {
            ErrorKind::OutOfReach => error.to_string(),
            ErrorKind::Interrupted => "it takes longer than the server allows".into(),
            _ => return Err(error),
        };
        self.beyond.get_or_insert(why);
        Ok(())
    }
}

pub(super) fn letter(outcome: Option<Outcome>) -> &'static str {
    outcome.map_or("unknown", Outcome::letter)
}
