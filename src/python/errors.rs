//! The library's errors as Python exceptions.

use pyo3::exceptions::{PyException, PyOSError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, create_exception};

use crate::error::{Error, ErrorKind};
use crate::remedy::Remedy;

create_exception!(
    spicy_nim,
    OutOfReachError,
    PyException,
    "No theorem, table or solver at hand has the answer."
);
create_exception!(spicy_nim, DamagedTableError, PyOSError, "A file of a table is missing or has changed.");

/// Not `From`, which would make pyo3 a part of the public API.
pub(super) fn exception(error: Error) -> PyErr {
    let message = error.worded(advice);
    match error.kind() {
        ErrorKind::Input => PyValueError::new_err(message),
        ErrorKind::OutOfReach => OutOfReachError::new_err(message),
        ErrorKind::Damaged => DamagedTableError::new_err(message),
        ErrorKind::Io => PyOSError::new_err(message),
        // The call that Ctrl-C stopped has raised what the signal's handler did. This one comes after it.
        ErrorKind::Interrupted => PyRuntimeError::new_err("this was interrupted earlier; start it again"),
    }
}

/// A remedy, with Python's keywords where it has any.
fn advice(remedy: &Remedy) -> String {
    match remedy {
        Remedy::MoreMemory { least_bytes } => format!("the least that would do is memory={least_bytes}"),
        Remedy::LowerTotal => "give a lower max_total".into(),
        Remedy::NarrowerSpace => {
            "give a lower max_total, or bounds such as bland_rows=3, spicy_rows=2".into()
        }
        Remedy::MakeTable => "name another, or make one with generate(path, 64)".into(),
        Remedy::RepairTable => "copy the table again, or repair it with generate()".into(),
        Remedy::KeepForm => "leave out compact=True to extend it, or make a copy with Table.compact()".into(),
        Remedy::ResumeOrRestart { max_total } => {
            format!("go on with max_total={max_total}, name another path, or discard it with restart=True")
        }
        Remedy::MatchRules { takes: true, .. } => "leave out take or table".into(),
        Remedy::MatchRules { misere: true, .. } => "add misere=True, or leave out table".into(),
        Remedy::MatchRules { .. } => "leave out misere or table".into(),
        Remedy::MoreSteps => "max_steps raises it".into(),
        Remedy::NameEncoding => "save it as UTF-8, or name its encoding, as in encoding=\"latin1\"".into(),
        Remedy::ChooseHeader => "choose with header=True or header=False".into(),
        Remedy::ChooseExtras => {
            "say with weighted=True that the rest is data, or with adjacency=True that it is more moves"
                .into()
        }
        Remedy::NameMissing(word) => format!("choose with as_written=True or missing={word:?}"),
        Remedy::TakeAsWritten => "as_written=True takes it as it stands".into(),
        other => other.to_string(),
    }
}
