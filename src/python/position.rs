//! `Position`, and reading positions, rules and numbers from Python values.

use itertools::Itertools;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pyo3::types::{PyString, PyTuple};

use super::errors::exception;
use crate::game::{Heat, Position, Rules};

/// Bland rows, spicy rows, and the heat.
///
/// Give a text such as "(2,9;6,4)H", or the rows: Position([2, 9], [6, 4], hot=True).
#[pyclass(name = "Position", module = "spicy_nim", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub(super) struct PyPosition(pub Position);

#[pymethods]
impl PyPosition {
    #[new]
    #[pyo3(signature = (bland, spicy = None, *, hot = false))]
    fn new(bland: &Bound<'_, PyAny>, spicy: Option<&Bound<'_, PyAny>>, hot: bool) -> PyResult<Self> {
        if bland.is_instance_of::<PyString>() || bland.is_instance_of::<Self>() {
            if spicy.is_some() || hot {
                return Err(PyTypeError::new_err("a text is the whole position, as in '(2,9;6,4)H'"));
            }
            return position_of(bland).map(Self);
        }
        let rows = |rows| items(rows, "rows")?.map(|row| count(&row?, "a row")).collect::<PyResult<Vec<_>>>();
        Ok(Self(Position::new(rows(bland)?, spicy.map(rows).transpose()?.unwrap_or_default(), heat(hot))))
    }

    /// The bland rows, shortest first.
    #[getter]
    fn bland<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.simple()?.bland())
    }

    /// The spicy rows, longest first.
    #[getter]
    fn spicy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.simple()?.spicy())
    }

    /// Whether the last move was spicy.
    #[getter]
    fn hot(&self) -> PyResult<bool> {
        Ok(self.simple()?.heat() == Heat::Hot)
    }

    /// The number of sticks.
    #[getter]
    fn total(&self) -> u128 {
        self.0.total()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Position('{}')", self.0)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}

impl PyPosition {
    fn simple(&self) -> PyResult<&Position> {
        let several = || format!("{} has several spices or components, so only str() shows its rows", self.0);
        self.0.is_simple().then_some(&self.0).ok_or_else(|| PyValueError::new_err(several()))
    }
}

pub(super) fn heat(hot: bool) -> Heat {
    if hot { Heat::Hot } else { Heat::Cold }
}

/// Reads a `Position` or its text.
pub(super) fn position_of(value: &Bound<'_, PyAny>) -> PyResult<Position> {
    if let Ok(position) = value.cast::<PyPosition>() {
        Ok(position.get().0.clone())
    } else if let Ok(text) = value.cast::<PyString>() {
        text.to_cow()?.parse().map_err(exception)
    } else {
        let found = value.get_type().name()?;
        Err(PyTypeError::new_err(format!("expected a Position or a text such as '(2,9;6,4)', not {found}")))
    }
}

/// Reads the keywords `misere` and `take`.
pub(super) fn rules_of(misere: bool, take: Option<&Bound<'_, PyAny>>) -> PyResult<Rules> {
    let rules = if misere { Rules::default().misere() } else { Rules::default() };
    let Some(take) = take else { return Ok(rules) };
    let amounts = items(take, "amounts")?.map(|amount| count(&amount?, "a take"));
    amounts.process_results(|amounts| rules.take(amounts))?.map_err(exception)
}

/// Reads a number of sticks.
pub(super) fn count(value: &Bound<'_, PyAny>, what: &str) -> PyResult<u64> {
    value.extract().map_err(|error: PyErr| {
        if !error.is_instance_of::<PyOverflowError>(value.py()) {
            return error;
        }
        PyValueError::new_err(format!("{what} must be neither negative nor as large as 2**64"))
    })
}

/// Iterates over anything but a text, whose characters would pass for items.
pub(super) fn items<'py>(
    iterable: &Bound<'py, PyAny>,
    what: &str,
) -> PyResult<impl Iterator<Item = PyResult<Bound<'py, PyAny>>> + use<'py>> {
    if iterable.is_instance_of::<PyString>() || iterable.is_instance_of::<PyBytes>() {
        return Err(PyTypeError::new_err(format!("expected a list of {what}, not one string")));
    }
    let py = iterable.py();
    Ok(iterable.try_iter()?.map(move |item| py.check_signals().and(item)))
}
