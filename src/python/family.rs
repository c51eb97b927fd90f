//! `complete` and `observe_period`.

use std::ops::RangeInclusive;

use itertools::{Itertools, chain};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyRange};

use super::calls::{Threads, watch};
use super::errors::exception;
use super::found::Shown;
use super::position::{PyPosition, count};
use super::prove::PyAutomaton;
use super::table::PyTable;
use crate::error::Result;
use crate::game::{Position, Rules};
use crate::interrupt::Interrupt;
use crate::solve::Oracle;
use crate::study::{Completions, Expression, Family, MAX_HELD, ObservedPeriod, Subject};

const FIELDS: [&str; 2] = ["position", "row"];

/// A completed member, found while the GIL is released.
struct Record {
    position: Position,
    row: u64,
    variables: Vec<u64>,
    shift: i128,
    shown: Vec<i64>,
}

/// Finds the bland row that makes a pattern such as "x,?;x+1,4" null, for each choice of its variables.
///
/// `ranges` maps each variable to a `range`. It gives a dict for each member that `where` keeps, with the keys
/// "position", "row", the variables, "shift", and those of `show`. `proofs` are automata to answer from.
#[pyfunction]
#[pyo3(signature = (pattern, ranges = None, *, r#where = None, show = None, table = None, proofs = None))]
pub(super) fn complete<'py>(
    py: Python<'py>,
    pattern: &str,
    ranges: Option<&Bound<'py, PyMapping>>,
    r#where: Option<&str>,
    show: Option<&Bound<'py, PyMapping>>,
    table: Option<&PyTable>,
    proofs: Option<Vec<PyRef<'_, PyAutomaton>>>,
) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let ranges = ranges.map(ranges_of).transpose()?.unwrap_or_default();
    let variables = ranges.iter().map(|(name, _)| &**name).collect_vec();
    if let Some(name) = variables.iter().find(|name| FIELDS.contains(name)) {
        return Err(PyValueError::new_err(format!("each record has its own '{name}'; choose another name")));
    }
    let family = Family::new(pattern, ranges.iter().map(|(name, values)| (&**name, values.clone())));
    let family =
        family.and_then(|family| r#where.into_iter().try_fold(family, Family::filter)).map_err(exception)?;
    if family.len() > MAX_HELD {
        return Err(PyValueError::new_err(format!("the ranges give more than {MAX_HELD} positions")));
    }
    let taken = chain(FIELDS, variables.iter().copied()).collect_vec();
    let shown = show.map(|show| Shown::new(show, &taken, Subject::Variables(&family.names()))).transpose()?;
    let expressions = shown.as_ref().map_or(&[][..], |shown| &shown.expressions);

    let interrupt = Interrupt::new();
    let oracle = Oracle::new(Rules::default()).interrupt(interrupt.clone());
    let mut proofs = proofs.iter().flatten().map(|automaton| &automaton.0);
    let oracle = proofs.try_fold(oracle, Oracle::proof).map_err(exception)?;
    let oracle = table
        .into_iter()
        .try_fold(oracle, |oracle, table| oracle.table(table.0.clone()))
        .map_err(exception)?;
    let records =
        watch(py, Threads::One, &interrupt, || records(&family, &oracle, expressions))?.map_err(exception)?;
    let to_dict = |record: Record| {
        py.check_signals()?;
        let dict = PyDict::new(py);
        dict.set_item("position", PyPosition(record.position))?;
        dict.set_item("row", record.row)?;
        variables.iter().zip(record.variables).try_for_each(|(name, value)| dict.set_item(name, value))?;
        if !variables.contains(&"shift") {
            dict.set_item("shift", record.shift)?;
        }
        shown.iter().try_for_each(|shown| shown.fill(&dict, &record.shown))?;
        Ok(dict)
    };
    records.into_iter().map(to_dict).collect()
}

fn ranges_of(mapping: &Bound<'_, PyMapping>) -> PyResult<Vec<(String, RangeInclusive<u64>)>> {
    let ranges: Vec<(String, Bound<'_, PyRange>)> = mapping.items()?.extract()?;
    let inclusive = |(name, range): (String, Bound<'_, PyRange>)| {
        if !range.is_truthy()? || !range.getattr("step")?.eq(1)? {
            return Err(PyValueError::new_err(format!(
                "the range of '{name}' must have a value, and a step of 1"
            )));
        }
        Ok((name, count(&range.get_item(0)?, "a variable")?..=count(&range.get_item(-1)?, "a variable")?))
    };
    ranges.into_iter().map(inclusive).collect()
}

/// Fails at the first row that is unknown.
fn records(family: &Family, oracle: &Oracle, shown: &[Expression]) -> Result<Vec<Record>> {
    const KNOWN: &str = "no row has failed";
    let mut records = Vec::new();
    let mut completions = Completions::new(family, oracle);
    while let Some(batch) = completions.next().transpose()? {
        if let Some(failure) = completions.failures.first() {
            return Err(failure.clone());
        }
        let columns: Vec<_> = shown.iter().map(|expression| batch.evaluate(expression)).try_collect()?;
        for (lane, (variables, row)) in batch.members().enumerate() {
            let row = row.expect(KNOWN);
            let others = batch.other_rows(lane);
            records.push(Record {
                row,
                variables: variables.into_vec(),
                shift: others.shift(row),
                position: others.position(row),
                shown: columns.iter().map(|column| column[lane].expect(KNOWN)).collect(),
            });
        }
    }
    Ok(records)
}

/// The (period, preperiod) that some whole numbers appear to settle into, or None. It proves nothing.
///
/// The period must repeat three times, over at least half of the terms and 8 of them.
#[pyfunction]
pub(super) fn observe_period(terms: &Bound<'_, PyAny>) -> PyResult<Option<(usize, usize)>> {
    let terms: Vec<i128> = terms.try_iter()?.map(|term| term?.extract()).try_collect()?;
    Ok(ObservedPeriod::observe(&terms).map(|period| (period.length, period.preperiod)))
}
