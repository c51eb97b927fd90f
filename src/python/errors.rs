//! The library's errors as Python exceptions.

use pyo3::exceptions::{PyException, PyOSError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, create_exception};

use crate::error::{Error, ErrorKind};

create_exception!(
    spicy_nim,
    OutOfReachError,
    PyException,
    "No theorem, table or solver at hand has the answer."
);
create_exception!(spicy_nim, DamagedTableError, PyOSError, "A file of a table is missing or has changed.");

/// Not `From`, which would make pyo3 a part of the public API.
pub(super) fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Input => PyValueError::new_err(message),
        ErrorKind::OutOfReach => OutOfReachError::new_err(message),
        ErrorKind::Damaged => DamagedTableError::new_err(message),
        ErrorKind::Io => PyOSError::new_err(message),
        // The call that Ctrl-C stopped has raised what the signal's handler did. This one comes after it.
        ErrorKind::Interrupted => PyRuntimeError::new_err("this was interrupted earlier; start it again"),
    }
}
