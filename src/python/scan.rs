//! The results of passes over a table: the iterator over null positions, and `Verdict`.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;

use super::calls::{Threads, watch};
use super::errors::exception;
use super::position::PyPosition;
use crate::error::Error;
use crate::game::Position;
use crate::interrupt::Interrupt;
use crate::study::{Positions, Scan, Verdict};

/// The most positions fetched each time that the GIL is released.
const FETCHED: usize = 8192;

#[pyclass(module = "spicy_nim._native")]
pub(super) struct NullPositions {
    /// The lock is never taken: it only makes the class `Sync`.
    positions: Mutex<Positions>,
    interrupt: Interrupt,
    ready: VecDeque<Position>,
    /// Raised again at every later step, so that a scan that was cut short cannot pass for a whole one.
    failure: Option<Error>,
}

impl NullPositions {
    pub fn start(py: Python<'_>, scan: Scan) -> PyResult<Self> {
        let interrupt = Interrupt::new();
        let scan = scan.interrupt(interrupt.clone());
        let positions = watch(py, Threads::One, &interrupt, || scan.null_positions())?.map_err(exception)?;
        Ok(Self { positions: Mutex::new(positions), interrupt, ready: VecDeque::new(), failure: None })
    }
}

#[pymethods]
impl NullPositions {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<PyPosition>> {
        let Self { positions, interrupt, ready, failure } = self;
        if ready.is_empty() && failure.is_none() {
            let positions = positions.get_mut().unwrap_or_else(PoisonError::into_inner);
            watch(py, Threads::One, interrupt, || {
                // Rare finds are handed over without waiting for more.
                while ready.is_empty() || (ready.len() < FETCHED && !positions.is_drained()) {
                    match positions.next() {
                        Some(Ok(position)) => ready.push_back(position),
                        end => return *failure = end.and_then(Result::err),
                    }
                }
            })?;
        }
        match (ready.pop_front(), failure) {
            (None, Some(error)) => Err(exception(error.clone())),
            (next, _) => Ok(next.map(PyPosition)),
        }
    }
}

/// What Table.check found. It is true if the claim held on every position.
#[pyclass(name = "Verdict", module = "spicy_nim", frozen)]
pub(super) struct PyVerdict(Verdict);

impl PyVerdict {
    pub fn of(py: Python<'_>, scan: Scan, claim: &str, limit: usize) -> PyResult<Self> {
        let interrupt = Interrupt::new();
        let scan = scan.interrupt(interrupt.clone());
        watch(py, Threads::One, &interrupt, || scan.check(claim, limit))?.map(Self).map_err(exception)
    }
}

#[pymethods]
impl PyVerdict {
    /// How many positions the claim was tested on.
    #[getter]
    fn checked(&self) -> u64 {
        self.0.checked
    }

    /// On how many it is false.
    #[getter]
    fn failures(&self) -> u64 {
        self.0.failures
    }

    /// The first of those, smallest total first.
    #[getter]
    fn counterexamples(&self) -> Vec<PyPosition> {
        self.0.counterexamples.iter().cloned().map(PyPosition).collect()
    }

    fn __bool__(&self) -> bool {
        self.0.failures == 0
    }

    fn __repr__(&self) -> String {
        let Verdict { checked, failures, counterexamples } = &self.0;
        let first = counterexamples.first().map(|first| format!(", first {first}")).unwrap_or_default();
        match failures {
            0 => format!("<Verdict: holds on all {checked} positions>"),
            _ => format!("<Verdict: fails on {failures} of {checked} positions{first}>"),
        }
    }
}
