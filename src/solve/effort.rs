//! The budget of a search whose length is not known beforehand.

use crate::error::{Error, Result};
use crate::interrupt::Interrupt;

/// Progress is told about this often.
const REPORT_STEPS: u64 = 1 << 22;

/// Counts steps, each about a nanosecond, and ends the search at the limit or when it is interrupted.
pub(crate) struct Effort<'a> {
    most_steps: u64,
    spent: u64,
    reported: u64,
    interrupt: &'a Interrupt,
    progress: &'a dyn Fn(u64),
}

impl<'a> Effort<'a> {
    /// Where a prover gives up, unless it is told otherwise.
    pub const DEFAULT_STEPS: u64 = 20_000_000_000;

    pub fn new(most_steps: u64, interrupt: &'a Interrupt) -> Self {
        Self { most_steps, spent: 0, reported: 0, interrupt, progress: &|_| {} }
    }

    /// `progress` gets the steps spent since it was last called.
    pub fn progress(self, progress: &'a dyn Fn(u64)) -> Self {
        Self { progress, ..self }
    }

    pub fn left(&self) -> u64 {
        self.most_steps.saturating_sub(self.spent)
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<()> {
        self.spent += steps as u64;
        if self.spent > self.most_steps {
            return Err(Error::out_of_reach(format!("the limit of {} steps was reached", self.most_steps)));
        }
        if self.spent - self.reported >= REPORT_STEPS {
            (self.progress)(self.spent - std::mem::replace(&mut self.reported, self.spent));
        }
        self.interrupt.check()
    }
}
