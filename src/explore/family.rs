//! The completing row F over a pattern with one or two variables.

use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::Serialize;

use super::inquiry::Inquiry;
use super::question::MOST_ROWS;
use crate::error::{Error, Result};
use crate::solve::Oracle;
use crate::study::{Completions, Family, ObservedPeriod, Ray, variables_of};

/// The most values of a variable, in a pattern with one and with two.
const MOST_VALUES: [u32; 2] = [4096, 512];
/// JavaScript's numbers are exact up to here.
const LONGEST_ROW: u64 = 1 << 53;
/// Of the text of the members of one plot. That is 32 bytes for each point of the largest.
const MOST_MEMBER_BYTES: usize = 8 << 20;

#[derive(Serialize)]
pub(super) struct Plot {
    /// With F for the row that is found.
    pattern: String,
    variables: Vec<String>,
    from: u32,
    to: u32,
    /// F for each member, where it is known. The last variable changes fastest.
    rows: Vec<Option<u64>>,
    /// Where the pattern has arithmetic, which the page cannot do: each member's other rows, with `?` for F.
    members: Option<Vec<String>>,
    /// Of F less the one variable. It is only observed.
    period: Option<Observed>,
    /// Whether the pattern is of the kind whose period the prover seeks.
    provable: bool,
    beyond: Option<String>,
}

#[derive(Serialize)]
struct Observed {
    length: usize,
    from: u64,
}

/// Every variable takes all the `values`. With `edge`, only the first so many of them.
pub(super) fn plot(oracle: &Oracle, pattern: &str, values: RangeInclusive<u32>, edge: u32) -> Result<Plot> {
    let (from, last) = values.into_inner();
    let count = last
        .checked_sub(from)
        .ok_or_else(|| Error::input("the range is empty: its lower end comes first"))?;
    let to = from + count.min(edge.saturating_sub(1));
    let too_many_rows = || Error::input(format!("a pattern may have at most {MOST_ROWS} rows"));
    let words = pattern.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    if words.count() > MOST_ROWS {
        return Err(too_many_rows());
    }
    let variables = variables_of(pattern)?.into_iter().map(String::from).collect_vec();
    if variables.iter().any(|name| name == "F") {
        return Err(Error::input("write `?` for the row F that is to be found, as in x,?;6,4"));
    }
    let most = variables.len().checked_sub(1).and_then(|at| MOST_VALUES.get(at));
    let most = *most.ok_or_else(|| Error::input("a plot needs one or two variables, as in x,y,?;3,1"))?;
    if count >= most {
        return Err(Error::input(format!("each variable of this pattern may have at most {most} values")));
    }
    let family = Family::new(pattern, variables.iter().map(|name| (&**name, from.into()..=to.into())))?;

    let mut inquiry = Inquiry::default();
    let mut rows = Vec::new();
    let mut members = pattern.contains(['+', '-', '*', '[']).then(Vec::new);
    let mut completions = Completions::new(&family, oracle);
    for batch in &mut completions {
        let batch = batch?;
        // Arithmetic can make more rows than were typed. The one to be found does not count.
        if batch.members().enumerate().any(|(lane, _)| batch.other_rows(lane).len() > MOST_ROWS + 1) {
            return Err(too_many_rows());
        }
        rows.extend(batch.members().map(|(_, row)| row));
        if let Some(members) = &mut members {
            members.extend((0..rows.len() - members.len()).map(|lane| batch.other_rows(lane).to_string()));
            if members.iter().map(String::len).sum::<usize>() > MOST_MEMBER_BYTES {
                return Err(Error::input("this pattern makes too many rows to plot over so long a range"));
            }
        }
    }
    completions.failures.into_iter().try_for_each(|error| inquiry.excuse(error))?;
    if rows.iter().flatten().any(|&row| row > LONGEST_ROW) {
        return Err(Error::input("these rows are too long to plot"));
    }
    let period = if variables.len() == 1 { period(from.into(), &rows) } else { None };
    let provable = pattern.parse::<Ray>().is_ok();
    Ok(Plot {
        pattern: family.to_string(),
        variables,
        from,
        to,
        rows,
        members,
        period,
        provable,
        beyond: inquiry.beyond,
    })
}

fn period(first: u64, rows: &[Option<u64>]) -> Option<Observed> {
    let differences: Option<Vec<_>> =
        rows.iter().zip(first..).map(|(&row, x)| Some(row?.wrapping_sub(x))).collect();
    let ObservedPeriod { preperiod, length } = ObservedPeriod::observe(&differences?)?;
    Some(Observed { length, from: first + preperiod as u64 })
}
