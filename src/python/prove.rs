//! `prove_period` and `prove_shift`, and what they prove.

use itertools::Itertools;
use pyo3::prelude::*;

use super::calls::{Threads, watch};
use super::errors::exception;
use super::position::{count, items};
use crate::error::Result;
use crate::game::{Heat, Position};
use crate::interrupt::Interrupt;
use crate::study::{PeriodProof, Prover, ShiftProof};

/// F - x has this `period` for all x from `preperiod` on. Each is the least that holds.
#[pyclass(name = "Period", module = "spicy_nim", frozen)]
pub(super) struct PyPeriod(PeriodProof);

#[pymethods]
impl PyPeriod {
    #[getter]
    fn period(&self) -> u64 {
        self.0.period()
    }

    #[getter]
    fn preperiod(&self) -> u64 {
        self.0.preperiod()
    }

    /// F - x for one whole period, from the preperiod on.
    #[getter]
    fn values(&self) -> Vec<i64> {
        self.0.values()
    }

    /// The row F that makes the pattern null at this x.
    fn completion(&self, x: &Bound<'_, PyAny>) -> PyResult<u128> {
        Ok(self.0.completion(count(x, "a row")?))
    }

    fn __repr__(&self) -> String {
        format!("<Period of {}: {} from {}>", self.0, self.0.period(), self.0.preperiod())
    }
}

/// Gives the shift beside some bland rows, for all spicy rows.
#[pyclass(name = "Automaton", module = "spicy_nim", frozen)]
pub(super) struct PyAutomaton(pub ShiftProof);

#[pymethods]
impl PyAutomaton {
    /// The number of states.
    #[getter]
    fn states(&self) -> usize {
        self.0.states()
    }

    /// The number of states of the least automaton for the shift.
    #[getter]
    fn least_states(&self) -> usize {
        self.0.least_states()
    }

    /// The number of cases in which the inductive step was checked.
    #[getter]
    fn views(&self) -> usize {
        self.0.views()
    }

    /// The bland row that makes the position null, less the sticks of these spicy rows.
    fn shift(&self, spicy: &Bound<'_, PyAny>) -> PyResult<i64> {
        Ok(self.0.shift(&rows(spicy)?))
    }

    /// The automaton in Graphviz's language.
    fn dot(&self) -> String {
        self.0.dot()
    }

    /// The whole proof, as JSON.
    fn certificate(&self, py: Python<'_>) -> PyResult<String> {
        let mut json = Vec::new();
        py.detach(|| self.0.write_certificate(&mut json))?;
        Ok(String::from_utf8(json)?)
    }

    /// Checks the text of a certificate, and gives its automaton. Raises ValueError if it does not hold.
    #[staticmethod]
    fn from_certificate(py: Python<'_>, text: &str) -> PyResult<Self> {
        search(py, Some(u64::MAX), |prover| prover.check_certificate(text.as_bytes())).map(Self)
    }

    fn __repr__(&self) -> String {
        format!("<Automaton beside ({}): {} states>", self.0.rows().iter().join(","), self.0.states())
    }
}

fn rows(rows: &Bound<'_, PyAny>) -> PyResult<Vec<u64>> {
    items(rows, "rows")?.map(|row| count(&row?, "a row")).collect()
}

fn search<T: Send>(
    py: Python<'_>,
    max_steps: Option<u64>,
    find: impl FnOnce(Prover) -> Result<T> + Send,
) -> PyResult<T> {
    let interrupt = Interrupt::new();
    let prover = max_steps.into_iter().fold(Prover::new().interrupt(interrupt.clone()), Prover::max_steps);
    watch(py, Threads::One, &interrupt, || find(prover))?.map_err(exception)
}

/// Proves the period of F - x for a pattern such as "x,?;6,4", where F is the row that makes it null.
#[pyfunction]
#[pyo3(signature = (pattern, *, max_steps = None))]
pub(super) fn prove_period(py: Python<'_>, pattern: &str, max_steps: Option<u64>) -> PyResult<PyPeriod> {
    search(py, max_steps, |prover| prover.period(pattern)).map(PyPeriod)
}

/// Finds and proves an automaton for the shift beside these bland rows, given as a list or as text.
#[pyfunction]
#[pyo3(signature = (bland, *, max_steps = None))]
pub(super) fn prove_shift(bland: &Bound<'_, PyAny>, max_steps: Option<u64>) -> PyResult<PyAutomaton> {
    let position = match bland.extract::<String>() {
        Ok(text) => text.parse().map_err(exception)?,
        Err(_) => Position::new(rows(bland)?, [], Heat::Cold),
    };
    search(bland.py(), max_steps, |prover| prover.shift(&position)).map(PyAutomaton)
}
