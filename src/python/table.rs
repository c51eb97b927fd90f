//! `generate` and `Table`.

use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use numpy::PyArray1;
use pyo3::exceptions::PyFileNotFoundError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyMapping};

use super::calls::{Threads, all_or_failure, answer_all, watch};
use super::errors::exception;
use super::found::{PyPositions, PyVerdict};
use super::position::position_of;
use super::progress::with_progress;
use super::scan::PyScan;
use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::generate::{Audit, Checking, Checks, Event, GenerateOptions, parse_digest, stored_space};
use crate::interrupt::Interrupt;
use crate::rank::{Bounds, Space};
use crate::table::{Census, SidesCensus, Table};

/// Creates, resumes, extends or repairs the table in a directory, and opens it.
///
/// It will hold every position of at most `max_total` sticks within the bounds. Bounds and `misere` that are
/// left out are an existing table's own. `memory` is in bytes. After Ctrl-C the same call goes on from the last
/// checkpoint. `restart` allows the checkpoint of a run to another total to be discarded. `compact` stores only cold
/// positions. `progress` is called with a text and two numbers: what is being done, how much is done, and of how much.
#[pyfunction]
#[pyo3(signature = (
    path, max_total, *, bland_rows = None, spicy_rows = None, longest_bland = None, longest_spicy = None,
    misere = None, threads = None, memory = None, compact = false, restart = false, progress = None
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub(super) fn generate(
    py: Python<'_>,
    path: PathBuf,
    max_total: u32,
    bland_rows: Option<u32>,
    spicy_rows: Option<u32>,
    longest_bland: Option<u32>,
    longest_spicy: Option<u32>,
    misere: Option<bool>,
    threads: Option<usize>,
    memory: Option<u64>,
    compact: bool,
    restart: bool,
    progress: Option<Py<PyAny>>,
) -> PyResult<PyTable> {
    let dir = path::absolute(path)?;
    let own = stored_space(&dir).map_err(exception)?.unwrap_or_default();
    let space = Space {
        bland: Bounds { rows: bland_rows.or(own.bland.rows), longest: longest_bland.or(own.bland.longest) },
        spicy: Bounds { rows: spicy_rows.or(own.spicy.rows), longest: longest_spicy.or(own.spicy.longest) },
        misere: misere.unwrap_or(own.misere),
    };
    let mut options = GenerateOptions::new(max_total).space(space);
    if compact {
        options = options.compact();
    }
    if restart {
        options = options.restart();
    }
    if let Some(threads) = threads {
        options = options.threads(threads);
    }
    if let Some(memory) = memory {
        options = options.memory(memory);
    }
    let table = with_progress(py, Threads::One, progress, |interrupt, tell| {
        let listener = move |event| match event {
            Event::Checked { done, total } => tell("checking what is stored".into(), done, total),
            Event::Computed { done, total, max_total, .. } => tell(format!("total {max_total}"), done, total),
            Event::Discarded(_) | Event::Stray(_) | Event::Waiting(_) | Event::Shared { .. } => {}
        };
        crate::generate::generate(dir, &options.interrupt(interrupt).listener(listener))
    })?;
    Ok(PyTable(Arc::new(table)))
}

/// The table in a directory: the outcome of every position of its space, up to a total.
#[pyclass(name = "Table", module = "spicy_nim", frozen)]
pub(super) struct PyTable(pub Arc<Table>);

#[pymethods]
impl PyTable {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        // Parts are opened when needed, perhaps after an `os.chdir`.
        let dir = path::absolute(path)?;
        if !dir.try_exists()? {
            return Err(PyFileNotFoundError::new_err(format!("{}: there is no such table", dir.display())));
        }
        Ok(Self(Arc::new(Table::open(dir).map_err(exception)?)))
    }

    /// Its directory.
    #[getter]
    fn path(&self) -> &Path {
        self.0.dir()
    }

    /// The most sticks in its positions.
    #[getter]
    fn max_total(&self) -> u32 {
        self.0.max_total()
    }

    /// Whether it is for misère play.
    #[getter]
    fn misere(&self) -> bool {
        self.0.space().misere
    }

    /// A hash of its space and all its outcomes.
    #[getter]
    fn digest(&self) -> &str {
        self.0.digest()
    }

    /// Whether it stores only cold positions.
    #[getter]
    fn is_compact(&self) -> bool {
        self.0.is_compact()
    }

    /// Tests every checksum, and raises DamagedTableError at the first fault.
    ///
    /// `digest` must also follow from the bits. `sample` random positions are rederived from their moves, and with
    /// `deep` every bit is, up to `max_total` if that is given. `progress` is as for `generate`.
    #[pyo3(signature = (*, digest = None, sample = 0, deep = false, max_total = None, progress = None))]
    fn verify(
        &self,
        py: Python<'_>,
        digest: Option<&str>,
        sample: u64,
        deep: bool,
        max_total: Option<u32>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let table = &*self.0;
        let digest = digest.map(parse_digest).transpose().map_err(exception)?;
        if max_total.is_some() && !deep {
            return Err(exception(Error::input("max_total limits only deep=True")));
        }
        with_progress(py, Threads::EveryCore, progress, |interrupt, tell| {
            let deep = deep.then(|| max_total.unwrap_or(table.max_total()));
            let listener = move |checking: Checking, done, total| tell(checking.to_string(), done, total);
            let audit = Audit::new().interrupt(interrupt).listener(listener);
            let checks = Checks { digest, sample: (sample > 0).then_some(sample), deep };
            audit.verify(table, &checks)?.into_iter().next().map_or(Ok(()), Err)
        })
    }

    /// By total, a hash of the positions that are null when cold, as 16 hexadecimal digits. It is the same in every
    /// table of the space. A table of format 1 or 2 has all its cold bits read. `progress` is as for `generate`.
    #[pyo3(signature = (*, progress = None))]
    fn fingerprints(&self, py: Python<'_>, progress: Option<Py<PyAny>>) -> PyResult<Vec<String>> {
        let fingerprints = with_progress(py, Threads::EveryCore, progress, |interrupt, tell| {
            let listener = move |checking: Checking, done, total| tell(checking.to_string(), done, total);
            Audit::new().interrupt(interrupt).listener(listener).fingerprints(&self.0)
        })?;
        Ok(fingerprints.iter().map(|fingerprint| format!("{fingerprint:016x}")).collect())
    }

    /// Writes a compact copy into a new directory, up to `max_total` if that is given, and opens it.
    #[pyo3(signature = (path, max_total = None, *, progress = None))]
    fn compact(
        &self,
        py: Python<'_>,
        path: PathBuf,
        max_total: Option<u32>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let dir = path::absolute(path)?;
        let max_total = max_total.unwrap_or(self.0.max_total());
        let copy = with_progress(py, Threads::EveryCore, progress, |interrupt, tell| {
            self.0.compact(&dir, max_total, &interrupt, |done, total| tell("compacting".into(), done, total))
        })?;
        Ok(Self(Arc::new(copy)))
    }

    /// Whether the player to move loses. Raises OutOfReachError if the table does not hold the position.
    fn is_null(&self, position: &Bound<'_, PyAny>) -> PyResult<bool> {
        let py = position.py();
        let position = position_of(position)?;
        py.detach(|| self.is_null_if_held(self.0.outcome(&position))).map_err(exception)
    }

    /// `is_null` for each position, as an array of booleans. Much faster than asking one by one.
    fn are_null<'py>(&self, positions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<bool>>> {
        answer_all(positions, |batch| {
            let nulls = || self.0.outcomes(batch).into_iter().map(|outcome| self.is_null_if_held(outcome));
            watch(positions.py(), Threads::EveryCore, &Interrupt::new(), || all_or_failure(batch, nulls()))?
                .map_err(exception)
        })
    }

    /// A record for each total, with the keys total, positions, cold_null and hot_null.
    ///
    /// With `by_sides`, one for each split of a total, with the keys bland and spicy in place of total.
    #[pyo3(signature = (*, by_sides = false))]
    fn census<'py>(&self, py: Python<'py>, by_sides: bool) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let record = |keys: &[(&str, u32)], counts: [u128; 3]| {
            let keys = keys.iter().map(|&(name, sticks)| (name, u128::from(sticks)));
            keys.chain(["positions", "cold_null", "hot_null"].into_iter().zip(counts)).into_py_dict(py)
        };
        if by_sides {
            let record = |SidesCensus { bland, spicy, positions, cold_null, hot_null }| {
                record(&[("bland", bland), ("spicy", spicy)], [positions, cold_null, hot_null])
            };
            py.detach(|| self.0.census_by_sides()).map_err(exception)?.into_iter().map(record).try_collect()
        } else {
            let record = |Census { total, positions, cold_null, hot_null }| {
                record(&[("total", total)], [positions, cold_null, hot_null])
            };
            py.detach(|| self.0.census()).map_err(exception)?.into_iter().map(record).try_collect()
        }
    }

    /// A `Scan` that reads this table. The total and the keywords that are left out are the table's own.
    #[pyo3(signature = (max_total = None, **choices))]
    fn scan(
        &self,
        py: Python<'_>,
        max_total: Option<u32>,
        choices: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<PyScan> {
        PyScan::of_table(py, &self.0, max_total, choices)
    }

    /// Iterates over its null positions by rising total: `scan(max_total, ...).positions(null=True, show=show)`.
    #[pyo3(signature = (max_total = None, *, show = None, **choices))]
    fn null_positions(
        &self,
        py: Python<'_>,
        max_total: Option<u32>,
        show: Option<&Bound<'_, PyMapping>>,
        choices: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<PyPositions> {
        self.scan(py, max_total, choices)?.positions(py, Some(true), show)
    }

    /// Tests a claim on each of its positions: `scan(max_total, ...).check(claim, limit=limit, first=first)`.
    #[pyo3(signature = (claim, max_total = None, *, limit = 10, first = false, **choices))]
    fn check(
        &self,
        py: Python<'_>,
        claim: &str,
        max_total: Option<u32>,
        limit: usize,
        first: bool,
        choices: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<PyVerdict> {
        self.scan(py, max_total, choices)?.check(py, claim, limit, first)
    }

    fn __repr__(&self) -> String {
        format!("<Table: {}, to total {}>", self.0.space(), self.0.max_total())
    }

    fn __getnewargs__(&self) -> (&Path,) {
        (self.0.dir(),)
    }
}

impl PyTable {
    fn is_null_if_held(&self, outcome: Result<Option<Outcome>>) -> Result<bool> {
        let not_held = || {
            let held = format!("the table holds only {}, to total {}", self.0.space(), self.0.max_total());
            Error::out_of_reach(held).advise("an Oracle reaches further")
        };
        Ok(outcome?.ok_or_else(not_held)? == Outcome::Null)
    }
}
