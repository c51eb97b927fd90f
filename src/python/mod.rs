//! The extension module behind the Python package. Its types are in `python/spicy_nim/_native.pyi`.

mod calls;
mod errors;
mod family;
mod found;
mod graph;
mod oracle;
mod position;
mod progress;
mod prove;
mod scan;
mod table;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        errors::{DamagedTableError, OutOfReachError},
        family::{complete, observe_period},
        found::PyVerdict,
        graph::{solve_graph, solve_graph_file},
        oracle::PyOracle,
        position::PyPosition,
        prove::{PyAutomaton, PyPeriod, prove_period, prove_shift},
        scan::PyScan,
        table::{PyTable, generate},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs a command line. It takes over signals and may end the process, so only `__main__` calls it.
    #[pyfunction]
    fn run(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| crate::cli::run(args))
    }
}
