//! Asking the oracle where an unknown outcome is an answer too.

use crate::error::{Error, ErrorKind, Result};
use crate::game::Outcome;

#[derive(Default)]
pub(super) struct Inquiry {
    /// Why the first unknown answer was.
    pub beyond: Option<String>,
}

impl Inquiry {
    /// Gives `None` for what is out of reach, or of time. Damage stays an error.
    pub fn known<T>(&mut self, answer: Result<T>) -> Result<Option<T>> {
        answer.map(Some).or_else(|error| self.excuse(error).map(|()| None))
    }

    pub fn excuse(&mut self, error: Error) -> Result<()> {
        let why = match error.kind() {
            ErrorKind::OutOfReach => cause_of(&error),
            ErrorKind::Interrupted => "it takes longer than the server allows".into(),
            _ => return Err(error),
        };
        self.beyond.get_or_insert(why);
        Ok(())
    }
}

/// A message without its remedy, which is for someone who has the program and its settings.
pub(super) fn cause_of(error: &Error) -> String {
    error.worded(|_| String::new()).trim_end_matches("; ").to_owned()
}

pub(super) fn letter(outcome: Option<Outcome>) -> &'static str {
    outcome.map_or("unknown", Outcome::letter)
}
