//! `Oracle`.

use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use numpy::PyArray1;
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;

use super::calls::{Threads, all_or_failure, answer_all, watch};
use super::errors::exception;
use super::position::{PyPosition, position_of, rules_of};
use super::prove::PyAutomaton;
use super::table::PyTable;
use crate::error::{ErrorKind, Result};
use crate::game::{Outcome, Position, Rules};
use crate::interrupt::Interrupt;
use crate::solve::Oracle;
use crate::study::ShiftProof;
use crate::table::Table;

/// Answers for any position: by theorem, else from the table if one is given, else by a solver.
///
/// `misere` makes the player who cannot move the winner, and `take` limits the amounts that a move may take.
/// `proofs` are automata to answer from.
/// It keeps what it has solved, so use one oracle for related questions.
#[pyclass(name = "Oracle", module = "spicy_nim", frozen)]
pub(super) struct PyOracle {
    rules: Rules,
    table: Option<Arc<Table>>,
    proofs: Vec<ShiftProof>,
    /// An interrupt stays raised, so Ctrl-C uses up the oracle that watches it.
    current: Mutex<Option<(Arc<Oracle>, Interrupt)>>,
}

#[pymethods]
impl PyOracle {
    #[new]
    #[pyo3(signature = (table = None, *, misere = false, take = None, proofs = None))]
    fn new(
        table: Option<&PyTable>,
        misere: bool,
        take: Option<&Bound<'_, PyAny>>,
        proofs: Option<Vec<PyRef<'_, PyAutomaton>>>,
    ) -> PyResult<Self> {
        let rules = rules_of(misere, take)?;
        let table = table.map(|table| Arc::clone(&table.0));
        if table.as_ref().is_some_and(|table| table.check_rules(&rules).is_err()) {
            let problem = "the table is for other rules: give misere=table.misere and no take, or no table";
            return Err(PyValueError::new_err(problem));
        }
        let proofs = proofs.into_iter().flatten().map(|automaton| automaton.0.clone()).collect();
        let oracle = Self { rules, table, proofs, current: Mutex::default() };
        oracle.current().map_err(exception)?;
        Ok(oracle)
    }

    /// Whether the player to move loses.
    fn is_null(&self, position: &Bound<'_, PyAny>) -> PyResult<bool> {
        Ok(self.ask_about(position, Oracle::outcome)? == Outcome::Null)
    }

    /// `is_null` for each position, as an array of booleans. Much faster than asking one by one.
    fn are_null<'py>(&self, positions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        answer_all(positions, |batch| {
            self.ask(positions.py(), Threads::EveryCore, |oracle| {
                let answers = oracle.answers(batch).into_iter();
                all_or_failure(batch, answers.map_ok(|answer| answer.outcome == Outcome::Null))
            })
        })
    }

    /// The result of every legal move, each once.
    fn moves(&self, position: &Bound<'_, PyAny>) -> PyResult<Vec<PyPosition>> {
        Ok(self.ask_about(position, Oracle::results)?.into_iter().map(PyPosition).collect())
    }

    /// The null positions that one move reaches.
    fn winning_moves(&self, position: &Bound<'_, PyAny>) -> PyResult<Vec<PyPosition>> {
        let replies = self.ask_about(position, Oracle::winning_moves)?;
        Ok(replies.into_iter().map(|reply| PyPosition(reply.position)).collect())
    }

    /// The Grundy value, which is 0 for a null position. Misère play has none.
    fn grundy(&self, position: &Bound<'_, PyAny>) -> PyResult<u64> {
        self.ask_about(position, Oracle::grundy)
    }

    /// The moves that are left, when the winner hurries and the loser stalls.
    fn remoteness(&self, position: &Bound<'_, PyAny>) -> PyResult<u64> {
        self.ask_about(position, Oracle::remoteness)
    }

    /// The position after the fastest win or the slowest loss, or None when the game is over.
    ///
    /// Where the remoteness is slow to find, it is after some move that throws nothing away.
    fn best_move(&self, position: &Bound<'_, PyAny>) -> PyResult<Option<PyPosition>> {
        self.ask_about(position, |oracle, position| {
            Ok(oracle.best_move(position)?.map(|played| PyPosition(position.after(played))))
        })
    }

    /// The one bland row, perhaps 0, that makes a cold position null when it is added.
    fn completion(&self, position: &Bound<'_, PyAny>) -> PyResult<u64> {
        self.ask_about(position, Oracle::completion)
    }

    /// `completion` for each position, as an array. A family with ranges of rows is solved in one go.
    ///
    /// The integers are signed, so that subtracting from them cannot wrap around.
    fn completions<'py>(&self, positions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        answer_all(positions, |batch| {
            let rows = self.ask(positions.py(), Threads::One, |oracle| {
                all_or_failure(batch, oracle.completions(batch))
            })?;
            let too_long = |_| PyOverflowError::new_err("a row of 2**63 or more needs completion()");
            rows.into_iter().map(|row| i64::try_from(row).map_err(too_long)).collect()
        })
    }

    fn __repr__(&self) -> String {
        format!("<Oracle: {}>", self.rules)
    }
}

impl PyOracle {
    fn current(&self) -> Result<(Arc<Oracle>, Interrupt)> {
        let mut current = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(usable) = current.as_ref().filter(|(_, interrupt)| interrupt.check().is_ok()) {
            return Ok(usable.clone());
        }
        let interrupt = Interrupt::new();
        let oracle = Oracle::new(self.rules.clone()).interrupt(interrupt.clone());
        let mut oracle = self.proofs.iter().try_fold(oracle, Oracle::proof)?;
        if let Some(table) = &self.table {
            oracle = oracle.table(Arc::clone(table))?;
        }
        Ok(current.insert((Arc::new(oracle), interrupt)).clone())
    }

    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        threads: Threads,
        question: impl Fn(&Oracle) -> Result<T> + Sync,
    ) -> PyResult<T> {
        loop {
            let (oracle, interrupt) = self.current().map_err(exception)?;
            match watch(py, threads, &interrupt, || question(&oracle))? {
                // Ctrl-C was meant for a call on the main thread.
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                answer => return answer.map_err(exception),
            }
        }
    }

    fn ask_about<T: Send>(
        &self,
        position: &Bound<'_, PyAny>,
        question: fn(&Oracle, &Position) -> Result<T>,
    ) -> PyResult<T> {
        let py = position.py();
        let position = position_of(position)?;
        self.ask(py, Threads::One, |oracle| question(oracle, &position))
    }
}
