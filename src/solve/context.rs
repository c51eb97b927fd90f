//! An oracle's settings, and what it has solved. Every step reads this, and none reads another step's part.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::{Error, Result};
use crate::game::Rules;
use crate::interrupt::Interrupt;
use crate::remedy::Remedy;
use crate::solve::prove::{KeptProofs, ProvedAutomaton};
use crate::solve::solvers::solutions::{Extent, Solution, Solutions};
use crate::solve::solvers::subtraction::Subtraction;
use crate::table::Table;

/// Work is done under the lock of what it adds to, so that threads neither repeat it nor multiply its memory.
#[derive(Default)]
pub(super) struct Context {
    pub rules: Rules,
    pub interrupt: Interrupt,
    /// Whether the solvers are forbidden.
    pub is_table_only: bool,
    /// The caller's table, which is for these rules.
    pub table: Option<Arc<Table>>,
    /// The caller's automata. There are some only under the standard rules.
    pub automata: Vec<Arc<ProvedAutomaton>>,
    /// The largest table that was made in memory for a batch.
    pub temporary_table: Mutex<Option<Arc<Table>>>,
    /// What the sweep and the general solver have found.
    pub solutions: Solutions,
    /// What the provers have found, or given up on.
    pub proofs: Mutex<KeptProofs>,
    /// With limited takes, the Grundy values of single bland rows.
    pub row_values: Mutex<Subtraction>,
}

impl Context {
    /// Reads an answer for each extent from a solution, if its share of the work is within `most_steps`.
    pub fn solve<S: Solution, T>(
        &self,
        extents: &[Extent],
        most_steps: u64,
        read: impl Fn(&S, usize) -> T,
    ) -> Vec<Result<T>> {
        if self.is_table_only {
            return extents.iter().map(|_| Err(needs_solver())).collect();
        }
        self.solutions.answer(extents, most_steps, &self.rules, &self.interrupt, read)
    }
}

pub(super) fn needs_solver() -> Error {
    Error::out_of_reach("no theorem settles it and no table can hold it").mended_by(Remedy::AllowSolver)
}

/// What is kept is whole even after a panic, as it is stored only when it is finished.
pub(super) fn lock<T>(kept: &Mutex<T>) -> MutexGuard<'_, T> {
    kept.lock().unwrap_or_else(PoisonError::into_inner)
}
