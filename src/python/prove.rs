//! `prove_period` and `prove_shift`, and what they prove.

use itertools::Itertools;
use pyo3::prelude::*;

use super::calls::{Threads, watch};
use super::errors::exception;
use super::position::count;
use super::position::items;
use crate::error::Result;
use crate::game::{Heat, Position};
use crate::interrupt::Interrupt;
use crate::solve::{Effort, ProvedAutomaton, ProvedPeriod};
use crate::study::Ray;

/// F - x has this `period` for all x from `preperiod` on. Each is the least that holds.
#[pyclass(name = "Period", module = "spicy_nim", frozen)]
pub(super) struct PyPeriod {
    #[pyo3(get)]
    period: u64,
    #[pyo3(get)]
    preperiod: u64,
    ray: Ray,
    proved: ProvedPeriod,
}

#[pymethods]
impl PyPeriod {
    /// The row F that makes the pattern null at this x.
    fn completion(&self, x: &Bound<'_, PyAny>) -> PyResult<i128> {
        let x = count(x, "a row")?;
        Ok(i128::from(x) + i128::from(self.proved.difference(self.ray.fixed.bland(), x)))
    }

    fn __repr__(&self) -> String {
        format!("<Period of {}: {} from {}>", self.ray, self.period, self.preperiod)
    }
}

/// Gives the shift beside some bland rows, for all spicy rows.
#[pyclass(name = "Automaton", module = "spicy_nim", frozen)]
pub(super) struct PyAutomaton(ProvedAutomaton);

#[pymethods]
impl PyAutomaton {
    /// The number of states.
    #[getter]
    fn states(&self) -> usize {
        self.0.states()
    }

    /// The number of cases in which the inductive step was checked.
    #[getter]
    fn views(&self) -> usize {
        self.0.views()
    }

    /// The bland row that makes the position null, less the sticks of these spicy rows.
    fn shift(&self, spicy: &Bound<'_, PyAny>) -> PyResult<i8> {
        Ok(self.0.shift(self.0.rows(), &rows(spicy)?).expect("the rows are a part of themselves"))
    }

    /// The automaton in Graphviz's language.
    fn dot(&self) -> String {
        self.0.dot()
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
    find: impl FnOnce(&mut Effort) -> Result<T> + Send,
) -> PyResult<T> {
    let (interrupt, steps) = (Interrupt::new(), max_steps.unwrap_or(Effort::DEFAULT_STEPS));
    watch(py, Threads::One, &interrupt, || find(&mut Effort::new(steps, &interrupt)))?.map_err(exception)
}

/// Proves the period of F - x for a pattern such as "x,?;6,4", where F is the row that makes it null.
#[pyfunction]
#[pyo3(signature = (pattern, *, max_steps = None))]
pub(super) fn prove_period(py: Python<'_>, pattern: &str, max_steps: Option<u64>) -> PyResult<PyPeriod> {
    let ray: Ray = pattern.parse().map_err(exception)?;
    let proved = search(py, max_steps, |effort| ProvedPeriod::find(&ray.fixed, effort))?;
    let (period, preperiod) = proved.least();
    Ok(PyPeriod { period, preperiod, ray, proved })
}

/// Finds and proves an automaton for the shift beside these bland rows, given as a list or as text.
#[pyfunction]
#[pyo3(signature = (bland, *, max_steps = None))]
pub(super) fn prove_shift(bland: &Bound<'_, PyAny>, max_steps: Option<u64>) -> PyResult<PyAutomaton> {
    let position = match bland.extract::<String>() {
        Ok(text) => text.parse().map_err(exception)?,
        Err(_) => Position::new(rows(bland)?, [], Heat::Cold),
    };
    search(bland.py(), max_steps, |effort| ProvedAutomaton::beside(&position, effort)).map(PyAutomaton)
}
