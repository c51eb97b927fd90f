//! The results of scans: the iterator over positions, and `Verdict`.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};

use super::calls::{Threads, watch};
use super::errors::exception;
use super::position::PyPosition;
use crate::error::{Error, Result};
use crate::game::Position;
use crate::interrupt::Interrupt;
use crate::study::{Expression, Positions, Scan, Subject, Verdict};

/// The most positions fetched each time that the GIL is released.
const FETCHED: usize = 8192;

/// Expressions whose values go into records, under names.
pub(super) struct Shown {
    names: Vec<String>,
    pub expressions: Vec<Expression>,
}

impl Shown {
    /// Reads a mapping from names to expressions. The records have other keys too, which are `taken`.
    pub fn new(mapping: &Bound<'_, PyMapping>, taken: &[&str], subject: Subject) -> PyResult<Self> {
        let (names, texts): (Vec<String>, Vec<String>) =
            (mapping.keys()?.extract()?, mapping.values()?.extract()?);
        if let Some(taken) = names.iter().find(|name| taken.contains(&name.as_str())) {
            return Err(PyValueError::new_err(format!(
                "each record has its own '{taken}'; choose another name"
            )));
        }
        let expressions = texts.iter().map(|text| subject.scalar(text).map_err(exception));
        Ok(Self { names, expressions: expressions.collect::<PyResult<_>>()? })
    }

    pub fn fill(&self, record: &Bound<'_, PyDict>, values: &[i64]) -> PyResult<()> {
        itertools::izip!(&self.names, &self.expressions, values).try_for_each(|(name, expression, &value)| {
            if expression.is_boolean() {
                record.set_item(name, value != 0)
            } else {
                record.set_item(name, value)
            }
        })
    }
}

#[pyclass(name = "Positions", module = "spicy_nim._native")]
pub(super) struct PyPositions {
    /// The lock is never taken: it only makes the class `Sync`.
    positions: Mutex<Positions>,
    interrupt: Interrupt,
    shown: Option<Shown>,
    ready: VecDeque<(Position, Vec<i64>)>,
    /// Raised again at every later step, so that a scan that was cut short cannot pass for a whole one.
    failure: Option<Error>,
}

impl PyPositions {
    /// `find` starts on the scan's positions, with the expressions of `show`.
    pub fn start(
        py: Python<'_>,
        scan: Scan,
        show: Option<&Bound<'_, PyMapping>>,
        find: impl FnOnce(&Scan, Vec<Expression>) -> Result<Positions> + Send,
    ) -> PyResult<Self> {
        let shown = show.map(|show| Shown::new(show, &["position"], Subject::Position)).transpose()?;
        let interrupt = Interrupt::new();
        let scan = scan.interrupt(interrupt.clone());
        let outputs = shown.iter().flat_map(|shown| shown.expressions.clone()).collect();
        let positions = watch(py, Threads::One, &interrupt, || find(&scan, outputs))?.map_err(exception)?;
        Ok(Self { positions: Mutex::new(positions), interrupt, shown, ready: VecDeque::new(), failure: None })
    }
}

#[pymethods]
impl PyPositions {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let Self { positions, interrupt, shown, ready, failure } = self;
        if ready.is_empty() && failure.is_none() {
            let positions = positions.get_mut().unwrap_or_else(PoisonError::into_inner);
            watch(py, Threads::One, interrupt, || {
                // Rare finds are handed over without waiting for more.
                while ready.is_empty() || (ready.len() < FETCHED && !positions.is_drained()) {
                    match positions.next().transpose() {
                        Ok(Some(position)) => ready.push_back((position, positions.values().to_vec())),
                        end => return *failure = end.err(),
                    }
                }
            })?;
        }
        let Some((position, values)) = ready.pop_front() else {
            return failure.clone().map_or(Ok(None), |error| Err(exception(error)));
        };
        let Some(shown) = shown else { return PyPosition(position).into_py_any(py).map(Some) };
        let record = PyDict::new(py);
        record.set_item("position", PyPosition(position))?;
        shown.fill(&record, &values)?;
        record.into_py_any(py).map(Some)
    }
}

/// What `check` found. It is true if the claim held on every position.
#[pyclass(name = "Verdict", module = "spicy_nim", frozen)]
pub(super) struct PyVerdict(pub Verdict);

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

    /// The total that it went up to: the scan's, unless `first` stopped it sooner.
    #[getter]
    fn max_total(&self) -> u32 {
        self.0.max_total
    }

    fn __bool__(&self) -> bool {
        self.0.failures == 0
    }

    fn __repr__(&self) -> String {
        let Verdict { checked, failures, counterexamples, .. } = &self.0;
        let first = counterexamples.first().map(|first| format!(", first {first}")).unwrap_or_default();
        match failures {
            0 => format!("<Verdict: holds on all {checked} positions>"),
            _ => format!("<Verdict: fails on {failures} of {checked} positions{first}>"),
        }
    }
}
