//! `Scan`.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};

use super::calls::{Threads, watch};
use super::errors::exception;
use super::found::{PyPositions, PyVerdict, Shown};
use super::position::{heat, rules_of};
use crate::error::Result;
use crate::game::Outcome;
use crate::interrupt::Interrupt;
use crate::rank::{Bounds, Space};
use crate::study::{Scan, Subject};
use crate::table::Table;

/// The cold (or hot) positions of at most `max_total` sticks, to list, count or check a claim on.
///
/// The keywords are the flags of `spicy-nim list`. Outcomes come from a temporary table or a solver, as far as
/// that takes only seconds. `Table.scan` gives one that reads a stored table.
#[pyclass(name = "Scan", module = "spicy_nim", frozen)]
pub(super) struct PyScan(Scan);

#[pymethods]
impl PyScan {
    #[new]
    #[pyo3(signature = (
        max_total, *, min_total = 0, r#where = None, hot = false, reduced = false,
        bland_rows = None, spicy_rows = None, longest_bland = None, longest_spicy = None,
        misere = false, take = None, no_repeat = false
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn new(
        max_total: u32,
        min_total: u32,
        r#where: Option<&str>,
        hot: bool,
        reduced: bool,
        bland_rows: Option<u32>,
        spicy_rows: Option<u32>,
        longest_bland: Option<u32>,
        longest_spicy: Option<u32>,
        misere: bool,
        take: Option<&Bound<'_, PyAny>>,
        no_repeat: bool,
    ) -> PyResult<Self> {
        let rules = rules_of(misere, take)?;
        let bland = Bounds { rows: bland_rows, longest: longest_bland };
        let spicy = Bounds { rows: spicy_rows, longest: longest_spicy };
        let scan = Scan::without_table(max_total).min_total(min_total);
        let scan = scan.space(Space { bland, spicy, misere }).moves(&rules, no_repeat).heat(heat(hot));
        let scan = if reduced { scan.reduced() } else { scan };
        r#where.into_iter().try_fold(scan, Scan::filter).map(Self).map_err(exception)
    }

    /// Iterates over the positions by rising total: all, or those for which `null` is as given.
    ///
    /// `show` maps names to expressions. With it, each item is a dict of "position" and those names.
    #[pyo3(signature = (*, null = None, show = None))]
    pub(super) fn positions(
        &self,
        py: Python<'_>,
        null: Option<bool>,
        show: Option<&Bound<'_, PyMapping>>,
    ) -> PyResult<PyPositions> {
        PyPositions::start(py, self.keeping(null), show, Scan::positions_with)
    }

    /// Iterates over `size` of those positions, drawn evenly at random, or over all if there are no more.
    ///
    /// One `seed` makes the same draw from any table.
    #[pyo3(signature = (size, *, seed = None, null = None, show = None))]
    fn sample(
        &self,
        py: Python<'_>,
        size: usize,
        seed: Option<u64>,
        null: Option<bool>,
        show: Option<&Bound<'_, PyMapping>>,
    ) -> PyResult<PyPositions> {
        let seed =
            seed.map_or_else(|| py.import("secrets")?.call_method1("randbits", (64,))?.extract(), Ok)?;
        PyPositions::start(py, self.keeping(null), show, |scan, outputs| {
            scan.sample_with(size, seed, outputs)
        })
    }

    /// How many positions there are: in all, or for which `null` is as given.
    #[pyo3(signature = (*, null = None))]
    fn count(&self, py: Python<'_>, null: Option<bool>) -> PyResult<u64> {
        self.pass(py, null, Scan::count)
    }

    /// A dict for each combination of values of the expressions in `keys`, with their names and "count".
    #[pyo3(signature = (keys, *, null = None))]
    fn count_by<'py>(
        &self,
        keys: &Bound<'py, PyMapping>,
        null: Option<bool>,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let py = keys.py();
        let keys = Shown::new(keys, &["count"], Subject::Position)?;
        let record = |values: &[i64], count: u64| {
            let record = PyDict::new(py);
            keys.fill(&record, values)?;
            record.set_item("count", count)?;
            Ok(record)
        };
        let counts = self.pass(py, null, |scan| scan.count_by(keys.expressions.clone()))?;
        counts.iter().map(|(values, count)| record(values, *count)).collect()
    }

    /// Tests a claim such as "!null || sum(bland) >= sum(spicy)", and keeps up to `limit` counterexamples.
    ///
    /// With `first`, it stops after the first total that has one.
    #[pyo3(signature = (claim, *, limit = 10, first = false))]
    pub(super) fn check(
        &self,
        py: Python<'_>,
        claim: &str,
        limit: usize,
        first: bool,
    ) -> PyResult<PyVerdict> {
        let check = if first { Scan::check_first } else { Scan::check };
        self.pass(py, None, |scan| check(scan, claim, limit)).map(PyVerdict)
    }
}

impl PyScan {
    /// A scan of a table, in which what `choices` leave out is the table's own.
    pub(super) fn of_table(
        py: Python<'_>,
        table: &Arc<Table>,
        max_total: Option<u32>,
        choices: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let Space { bland, spicy, misere } = table.space();
        let keywords = choices.map_or_else(|| Ok(PyDict::new(py)), |choices| choices.copy())?;
        let bounds = [bland.rows, spicy.rows, bland.longest, spicy.longest];
        for (name, bound) in
            ["bland_rows", "spicy_rows", "longest_bland", "longest_spicy"].into_iter().zip(bounds)
        {
            if keywords.get_item(name)?.is_none_or(|given| given.is_none()) {
                keywords.set_item(name, bound)?;
            }
        }
        if !keywords.contains("misere")? {
            keywords.set_item("misere", misere)?;
        }
        let scan = py.get_type::<Self>().call((max_total.unwrap_or(table.max_total()),), Some(&keywords))?;
        Ok(Self(scan.cast::<Self>()?.get().0.clone().reading(Arc::clone(table))))
    }

    fn keeping(&self, null: Option<bool>) -> Scan {
        null.map(Outcome::null_if).into_iter().fold(self.0.clone(), Scan::outcome)
    }

    fn pass<T: Send>(
        &self,
        py: Python<'_>,
        null: Option<bool>,
        run: impl FnOnce(&Scan) -> Result<T> + Send,
    ) -> PyResult<T> {
        let interrupt = Interrupt::new();
        let scan = self.keeping(null).interrupt(interrupt.clone());
        watch(py, Threads::One, &interrupt, || run(&scan))?.map_err(exception)
    }
}
