//! Families of positions such as `x,y,?;3,1`: one bland row to be found, and rows that range over values.

use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::expression::{Column, Evaluator, Expression, Fault, MAX_ROWS, Subject};
use super::pattern::{PatternRow, Range, parse};
use crate::error::{Error, Result};
use crate::game::{Component, Position};
use crate::remedy::Remedy;

const MAX_MEMBERS: u64 = 1 << 26;
/// The most members for what needs them all in memory: a picture, or the period along one variable.
pub(crate) const MAX_HELD: u32 = 1 << 22;

/// A value for each variable.
pub(crate) type Values = SmallVec<[u64; 4]>;

/// A pattern such as `x,y,?;3,1`, with a range for each of its variables. Each choice of values is a **member**,
/// and exactly one bland row in place of the `?` makes it null.
///
/// Rows may use `+`, `-` and `*`, as in `x,?;x+1,4`, and any expression in square brackets, as in `4,?;[5]*m`.
/// Those may make 10,000 rows of a member. A negative one is an error, unless a filter rules the member out by
/// its variables.
///
/// ```
/// use spicy_nim::{Family, Oracle, Rules};
///
/// let family = Family::new("x,?;6,4", [("x", 0..=7)])?.filter("row < x")?;
/// let oracle = Oracle::new(Rules::default());
/// let first = family.members(&oracle).next().unwrap()?;
/// assert_eq!((first.values[0], first.row), (6, Some(4)));
/// # Ok::<(), spicy_nim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Family {
    /// The bland rows as typed, then those of each spice. Variables are indices into `ranges`.
    groups: Vec<Vec<PatternRow<usize>>>,
    ranges: Vec<Range>,
    pub(super) filters: Vec<Expression>,
}

impl Family {
    /// A range may have 2²² values, and the ranges together 2²⁶ members.
    pub fn new<'a>(
        pattern: &str,
        ranges: impl IntoIterator<Item = (&'a str, RangeInclusive<u64>)>,
    ) -> Result<Self> {
        let ranges: Vec<_> =
            ranges.into_iter().map(|(name, values)| Range::new(name.into(), values)).try_collect()?;
        let groups = parse(pattern)?;
        let rows = groups.iter().flatten().collect_vec();
        let is_wanted = |row: &PatternRow<_>| matches!(row, PatternRow::Wanted);
        if !groups[0].iter().any(is_wanted) || rows.iter().filter(|row| is_wanted(row)).count() != 1 {
            return Err(Error::input("a pattern has exactly one `?`, among the bland rows, as in '2,?;6,4'"));
        }
        if let Some(name) = ranges.iter().map(|range| &range.name).duplicates().next() {
            return Err(Error::input(format!("`{name}` has two ranges")));
        }
        let used = |name: &str| rows.iter().any(|row| row.variables().contains(&name));
        if let Some(Range { name, .. }) = ranges.iter().find(|range| !used(&range.name)) {
            return Err(Error::input(format!("`{name}` has a range, but is not in the pattern")));
        }
        if ranges.iter().any(|range| range.len() > MAX_HELD.into()) {
            return Err(Error::input(format!("a range has more than {MAX_HELD} values")));
        }
        if ranges.iter().map(Range::len).fold(1, u64::saturating_mul) > MAX_MEMBERS {
            return Err(Error::input(format!("the ranges give more than {MAX_MEMBERS} positions")));
        }
        let index = |&name: &&str| {
            let missing =
                || Error::input(format!("`{name}` needs a range")).mended_by(Remedy::GiveRange(name.into()));
            ranges.iter().position(|range| range.name == name).ok_or_else(missing)
        };
        let resolve = |row: &PatternRow<&str>| -> Result<_> {
            Ok(match row {
                PatternRow::Fixed(sticks) => PatternRow::Fixed(*sticks),
                PatternRow::Wanted => PatternRow::Wanted,
                PatternRow::Variable(name) => PatternRow::Variable(index(name)?),
                PatternRow::Computed(expression, names) => {
                    PatternRow::Computed(expression.clone(), names.iter().map(index).try_collect()?)
                }
            })
        };
        let groups = groups.iter().map(|rows| rows.iter().map(resolve).try_collect()).try_collect()?;
        let family = Self { groups, ranges, filters: Vec::new() };
        // Rows that read no variable are the same in every member.
        if family
            .groups
            .iter()
            .flatten()
            .all(|row| !matches!(row, PatternRow::Computed(_, names) if !names.is_empty()))
        {
            family.rows(&family.values(0))?;
        }
        Ok(family)
    }

    /// Keeps the members where an expression is true. It may read the variables, `row`, `total`, and `shift`:
    /// the row less the spicy sticks. Filters add up. A variable of one of those names hides that value.
    ///
    /// A member whose row is out of reach is kept, unless its variables alone rule it out.
    pub fn filter(mut self, condition: &str) -> Result<Self> {
        let filter = Subject::Variables(&self.names()).condition(condition)?;
        self.filters.push(filter);
        Ok(self)
    }

    pub(crate) fn ranges(&self) -> &[Range] {
        &self.ranges
    }

    /// The number of members, before the filters.
    pub(crate) fn len(&self) -> u32 {
        self.ranges.iter().map(Range::len).product::<u64>() as u32
    }

    /// What an expression about a member may read.
    pub(crate) fn names(&self) -> Vec<&str> {
        self.ranges.iter().map(|range| &*range.name).chain(["row", "shift", "total"]).collect()
    }

    /// The values of one member. From each to the next, the last variable changes fastest.
    pub(super) fn values(&self, mut index: u32) -> Values {
        let mut values: Values = smallvec![0; self.ranges.len()];
        for (value, range) in values.iter_mut().zip(&self.ranges).rev() {
            *value = range.values.start() + u64::from(index % range.len() as u32);
            index /= range.len() as u32;
        }
        values
    }

    /// How many rows every member has, unless some are computed.
    pub(super) fn typed_rows(&self) -> Option<usize> {
        let rows = self.groups.iter().flatten();
        rows.map(|row| (!matches!(row, PatternRow::Computed(..))).then_some(1)).sum()
    }

    /// The rows of a member, unless its arithmetic fails.
    pub(crate) fn rows(&self, values: &[u64]) -> Result<MemberRows> {
        let mut member = MemberRows { groups: Vec::with_capacity(self.groups.len()), wanted_at: 0 };
        let mut computed = Vec::new();
        let mut room = MAX_ROWS;
        for group in &self.groups {
            let mut rows = Vec::with_capacity(group.len());
            for row in group {
                match row {
                    PatternRow::Fixed(sticks) => rows.push(*sticks),
                    PatternRow::Variable(variable) => rows.push(values[*variable]),
                    PatternRow::Wanted => member.wanted_at = rows.len(),
                    PatternRow::Computed(expression, variables) => {
                        let inputs = variables
                            .iter()
                            .map(|&variable| Column::of_number(values[variable]))
                            .collect_vec();
                        let failed = |fault| self.fault(fault, expression, values);
                        Evaluator::over(expression, &inputs).result_as_rows(&mut computed).map_err(failed)?;
                        room = room.checked_sub(computed.len()).ok_or_else(|| failed(Fault::TooManyRows))?;
                        rows.extend(&computed);
                    }
                }
            }
            member.groups.push(rows);
        }
        Ok(member)
    }

    fn fault(&self, fault: Fault, expression: &Expression, values: &[u64]) -> Error {
        let given = self.ranges.iter().zip(values).map(|(range, value)| format!("{} = {value}", range.name));
        let place = if values.is_empty() { self.to_string() } else { given.format(", ").to_string() };
        fault.error(expression.text(), place)
    }

    /// A member, with `wanted` sticks in the row to be found. No arithmetic in the pattern may read a variable.
    pub(super) fn position(&self, values: &[u64], wanted: u64) -> Position {
        self.rows(values).expect("arithmetic on numbers alone was tried").position(wanted)
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |row: &PatternRow<usize>| match row {
            PatternRow::Fixed(sticks) => sticks.to_string(),
            PatternRow::Variable(index) => self.ranges[*index].name.clone(),
            PatternRow::Computed(expression, _) => expression.text().split_whitespace().join(" "),
            PatternRow::Wanted => "F".into(),
        };
        let group = |rows: &Vec<_>| rows.iter().map(spell).join(",");
        write!(f, "({};{})", group(&self.groups[0]), self.groups[1..].iter().map(group).join("|"))
    }
}

/// The rows of one member, but for the one to be found. It is displayed as a pattern.
pub(crate) struct MemberRows {
    /// The bland rows as typed, then those of each spice.
    groups: Vec<Vec<u64>>,
    /// How many bland rows come before the `?`.
    wanted_at: usize,
}

impl MemberRows {
    /// With the one to be found.
    pub fn len(&self) -> usize {
        1 + self.groups.iter().map(Vec::len).sum::<usize>()
    }

    /// With `wanted` sticks in the row to be found.
    pub fn position(self, wanted: u64) -> Position {
        let mut groups = self.groups.into_iter();
        let mut bland = groups.next().expect("a pattern has a bland side");
        bland.push(wanted);
        Position::of(Component::new(bland, groups, None))
    }

    /// How much longer the completing row is than the spicy rows together.
    pub fn shift(&self, row: u64) -> i128 {
        i128::from(row) - self.groups[1..].iter().flatten().map(|&spicy| i128::from(spicy)).sum::<i128>()
    }

    /// The sticks, with those of the completing row.
    pub fn total(&self, row: u64) -> i128 {
        i128::from(row) + self.groups.iter().flatten().map(|&other| i128::from(other)).sum::<i128>()
    }
}

impl fmt::Display for MemberRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bland = self.groups[0].iter().map(ToString::to_string).collect_vec();
        bland.insert(self.wanted_at, "?".into());
        let spices = self.groups[1..].iter().map(|rows| rows.iter().join(","));
        write!(f, "({};{})", bland.join(","), spices.format("|"))
    }
}

/// The names in a pattern whose period is to be proved, once for each use.
pub(super) fn variables(pattern: &str) -> Result<Vec<&str>> {
    let mut variables = Vec::new();
    for row in parse(pattern)?.iter().flatten() {
        if let PatternRow::Computed(expression, names) = row
            && !names.is_empty()
        {
            return Err(Error::input(format!(
                "a period is proved for a pattern whose variable is a row by itself, as in 'x,?;6,4', and not in `{}`",
                expression.text()
            )));
        }
        variables.extend(row.variables());
    }
    Ok(variables)
}
