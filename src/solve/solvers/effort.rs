//! The budget of a search whose length is not known beforehand.

use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::solve::solvers::memory;

/// A tenth of a second, which a user does not feel as a wait.
pub const QUICK_STEPS: u64 = 100_000_000;
/// Every few milliseconds, progress is told and the memory is checked. A search keeps under two bytes a step.
const REPORT_STEPS: u64 = 1 << 22;

/// Counts steps, each about a nanosecond, and ends the search at the limit or when it is interrupted.
pub struct Effort<'a> {
    most_steps: u64,
    spent: u64,
    /// What was spent when progress was last told.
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

    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.spent += steps as u64;
        if self.spent > self.most_steps {
            return Err(Error::out_of_reach(format!("the limit of {} steps was reached", self.most_steps)));
        }
        if self.spent - self.reported >= REPORT_STEPS {
            (self.progress)(self.spent - std::mem::replace(&mut self.reported, self.spent));
            memory::check_headroom()?;
        }
        self.interrupt.check()
    }
}

/// What is out of reach has found nothing. What was interrupted has failed.
pub fn found<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::OutOfReach => Ok(None),
        result => result.map(Some),
    }
}
