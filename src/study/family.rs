//! Families of positions such as `x,y,?;3,1`: one bland row to be found, and rows that range over values.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};
use winnow::ascii::multispace0;
use winnow::combinator::{
    alt, cond, delimited, eof, not, opt, preceded, repeat, separated, separated_pair, terminated,
};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::expression::{Expression, Subject, point_at};
use crate::error::{Error, Result};
use crate::game::{Component, Position};
use crate::remedy::Remedy;

const MAX_MEMBERS: u64 = 1 << 26;
/// The most members for what needs them all in memory: a picture, or the period along one variable.
pub(super) const MAX_HELD: u32 = 1 << 22;

/// A value for each variable.
pub(crate) type Values = SmallVec<[u64; 4]>;

/// The values of one variable, typed `x=0..63`, `x=0-63` or `x=5`.
#[derive(Clone, Debug)]
pub(crate) struct Range {
    pub name: String,
    pub values: RangeInclusive<u64>,
}

impl Range {
    fn new(name: String, values: RangeInclusive<u64>) -> Result<Self> {
        if values.is_empty() {
            return Err(Error::input("the range is empty: its lower end comes first"));
        }
        Ok(Self { name, values })
    }

    pub(super) fn len(&self) -> u64 {
        (self.values.end() - self.values.start()).saturating_add(1)
    }
}

impl FromStr for Range {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let values = (spaced(number), opt(preceded(alt(("..=", "..", "-")), spaced(number))));
        let Ok((name, (first, last))) = separated_pair(spaced(name), '=', values).parse(text) else {
            return Err(Error::input("a range is written x=0..63, with numbers that fit in 64 bits"));
        };
        Self::new(name.to_owned(), first..=last.unwrap_or(first))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PatternRow<Variable> {
    Fixed(u64),
    Variable(Variable),
    Wanted,
}

impl PatternRow<usize> {
    fn sticks(self, values: &[u64], wanted: u64) -> u64 {
        match self {
            Self::Fixed(sticks) => sticks,
            Self::Variable(variable) => values[variable],
            Self::Wanted => wanted,
        }
    }
}

/// A pattern such as `x,y,?;3,1`, with a range for each of its variables. Each choice of values is a **member**,
/// and exactly one bland row in place of the `?` makes it null.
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
        let rows = groups.concat();
        if !groups[0].contains(&PatternRow::Wanted)
            || rows.iter().filter(|&&row| row == PatternRow::Wanted).count() != 1
        {
            return Err(Error::input("a pattern has exactly one `?`, among the bland rows, as in '2,?;6,4'"));
        }
        if let Some(name) = ranges.iter().map(|range| &range.name).duplicates().next() {
            return Err(Error::input(format!("`{name}` has two ranges")));
        }
        let used = |name: &str| rows.contains(&PatternRow::Variable(name));
        if let Some(Range { name, .. }) = ranges.iter().find(|range| !used(&range.name)) {
            return Err(Error::input(format!("`{name}` has a range, but is not in the pattern")));
        }
        if ranges.iter().any(|range| range.len() > MAX_HELD.into()) {
            return Err(Error::input(format!("a range has more than {MAX_HELD} values")));
        }
        if ranges.iter().map(Range::len).fold(1, u64::saturating_mul) > MAX_MEMBERS {
            return Err(Error::input(format!("the ranges give more than {MAX_MEMBERS} positions")));
        }
        let resolve = |row: &PatternRow<&str>| match *row {
            PatternRow::Fixed(sticks) => Ok(PatternRow::Fixed(sticks)),
            PatternRow::Wanted => Ok(PatternRow::Wanted),
            PatternRow::Variable(name) => (ranges
                .iter()
                .position(|range| range.name == name)
                .map(PatternRow::Variable))
            .ok_or_else(|| {
                Error::input(format!("`{name}` needs a range")).mended_by(Remedy::GiveRange(name.into()))
            }),
        };
        let groups = groups.iter().map(|rows| rows.iter().map(resolve).try_collect()).try_collect()?;
        Ok(Self { groups, ranges, filters: Vec::new() })
    }

    /// Keeps the members where an expression is true. It may read the variables, `row`, and `shift`: the row
    /// less the spicy sticks. Filters add up. A variable named `row` or `shift` hides that value.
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

    /// The number of rows in the pattern.
    pub(super) fn rows(&self) -> usize {
        self.groups.iter().map(Vec::len).sum()
    }

    /// What an expression about a member may read.
    pub(crate) fn names(&self) -> Vec<&str> {
        self.ranges.iter().map(|range| &*range.name).chain(["row", "shift"]).collect()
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

    /// A member, with `wanted` sticks in the row to be found.
    pub(crate) fn position(&self, values: &[u64], wanted: u64) -> Position {
        let group =
            |rows: &Vec<PatternRow<usize>>| rows.iter().map(|row| row.sticks(values, wanted)).collect_vec();
        Position::of(Component::new(group(&self.groups[0]), self.groups[1..].iter().map(group), None))
    }

    /// How much longer a member's completing row is than its spicy rows together.
    pub(crate) fn shift(&self, values: &[u64], row: u64) -> i128 {
        let spicy = self.groups[1..].iter().flatten().map(|spicy| i128::from(spicy.sticks(values, row)));
        i128::from(row) - spicy.sum::<i128>()
    }

    /// The pattern with values put for its variables.
    pub(crate) fn member(&self, values: &[u64]) -> String {
        self.spell("?", |variable| values[variable].to_string())
    }

    fn spell(&self, wanted: &str, variable: impl Fn(usize) -> String) -> String {
        let spell = |row: &PatternRow<usize>| match *row {
            PatternRow::Fixed(sticks) => sticks.to_string(),
            PatternRow::Variable(index) => variable(index),
            PatternRow::Wanted => wanted.to_owned(),
        };
        let group = |rows: &Vec<_>| rows.iter().map(spell).join(",");
        format!("({};{})", group(&self.groups[0]), self.groups[1..].iter().map(group).join("|"))
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell("F", |variable| self.ranges[variable].name.clone()))
    }
}

/// The names in a pattern, once for each use.
pub(super) fn variables(pattern: &str) -> Result<Vec<&str>> {
    let name = |row| if let PatternRow::Variable(name) = row { Some(name) } else { None };
    Ok(parse(pattern)?.into_iter().flatten().filter_map(name).collect())
}

type Parsed<T> = Result<T, EmptyError>;

fn spaced<'t, T>(inner: impl Parser<&'t str, T, EmptyError>) -> impl Parser<&'t str, T, EmptyError> {
    delimited(multispace0, inner, multispace0)
}

fn number(input: &mut &str) -> Parsed<u64> {
    word.parse_to().parse_next(input)
}

fn name<'t>(input: &mut &'t str) -> Parsed<&'t str> {
    word.verify(|word: &str| word.starts_with(char::is_alphabetic)).parse_next(input)
}

fn word<'t>(input: &mut &'t str) -> Parsed<&'t str> {
    take_while(1.., |c: char| c.is_alphanumeric() || c == '_').parse_next(input)
}

/// The end of 1,000, which would otherwise be read as the rows 1 and 0.
fn is_thousands(digits: &str) -> bool {
    digits.len() == 3 && digits.starts_with('0')
}

/// Reads a pattern as generously as a position: optional brackets, `/` for `;`, later semicolons as commas.
fn parse(pattern: &str) -> Result<Vec<Vec<PatternRow<&str>>>> {
    fn rows<'t>(separators: &'static [char]) -> impl Parser<&'t str, Vec<PatternRow<&'t str>>, EmptyError> {
        let not_heat = preceded(not((one_of(['h', 'H']), eof)), name);
        let fixed = preceded(not(word.verify(is_thousands)), number);
        let row = alt((
            fixed.map(PatternRow::Fixed),
            not_heat.map(PatternRow::Variable),
            '?'.value(PatternRow::Wanted),
        ));
        preceded(multispace0, repeat(0.., terminated(row, spaced(opt(one_of(separators))))))
    }
    let mut rest = pattern.trim();
    let bracket = rest.starts_with('(');
    let spices = separated(1.., rows(&[',', ';', '/']), '|').map(|spices: Vec<_>| spices);
    let sides = (rows(&[',']), opt(preceded(one_of([';', '/']), spices)));
    let parsed = delimited(cond(bracket, '('), sides, cond(bracket, spaced(')')));
    match terminated(parsed, eof).parse_next(&mut rest) {
        Ok((bland, spices)) => Ok(std::iter::once(bland).chain(spices.unwrap_or_default()).collect()),
        Err(EmptyError) => {
            let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let message = match after_digits {
                "H" | "h" => "only a cold position has exactly one completing row",
                _ if is_thousands(&rest[..rest.len() - after_digits.len()]) => {
                    "write a long row without separators, as 1000"
                }
                _ if rest.is_empty() => "expected `)`",
                _ if rest.starts_with('+') => "a pattern is no sum, and its rows take no arithmetic",
                _ => "expected a row: a number that fits in 64 bits, a variable or `?`",
            };
            Err(point_at(pattern.trim(), rest.len(), message))
        }
    }
}
