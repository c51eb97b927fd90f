//! Reading patterns such as `x,?;x+1,4`, and the ranges of their variables.

use std::ops::RangeInclusive;
use std::str::FromStr;

use winnow::ascii::{multispace0, multispace1};
use winnow::combinator::{
    alt, cond, delimited, eof, not, opt, preceded, repeat, separated, separated_pair, terminated,
};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::stream::Offset;
use winnow::token::{one_of, take_while};

use super::expression::{Expression, pattern_row, point_at};
use crate::error::{Error, Result};

const OPERATORS: [char; 3] = ['+', '-', '*'];

/// The values of one variable, typed `x=0..63`, `x=0-63` or `x=5`.
#[derive(Clone, Debug)]
pub(crate) struct Range {
    pub name: String,
    pub values: RangeInclusive<u64>,
}

impl Range {
    pub(super) fn new(name: String, values: RangeInclusive<u64>) -> Result<Self> {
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

/// What stands between two commas of a pattern.
#[derive(Clone, Debug)]
pub(super) enum PatternRow<Variable> {
    Fixed(u64),
    Variable(Variable),
    /// One row, or any number of them, from an expression in these variables.
    Computed(Box<Expression>, Vec<Variable>),
    Wanted,
}

impl<Variable> PatternRow<Variable> {
    pub fn variables(&self) -> &[Variable] {
        match self {
            Self::Variable(variable) => std::slice::from_ref(variable),
            Self::Computed(_, variables) => variables,
            Self::Fixed(_) | Self::Wanted => &[],
        }
    }
}

/// The bland rows as typed, then those of each spice.
///
/// It reads a pattern as generously as a position: optional brackets, `/` for `;`, later semicolons as commas.
pub(super) fn parse(pattern: &str) -> Result<Vec<Vec<PatternRow<&str>>>> {
    fn rows<'t>(separators: &'static [char]) -> impl Parser<&'t str, Vec<&'t str>, EmptyError> {
        preceded(multispace0, repeat(0.., terminated(row, spaced(opt(one_of(separators))))))
    }
    let pattern = pattern.trim();
    // A first `(` may instead belong to a row, as in `(x+1)*2,?;4`.
    let bracket = pattern.starts_with('(')
        && bracketed
            .parse_peek(pattern)
            .map_or(true, |(rest, all)| rest.is_empty() || all.contains(['?', ';']));
    let spices = separated(1.., rows(&[',', ';', '/']), '|').map(|spices: Vec<_>| spices);
    let sides = (rows(&[',']), opt(preceded(one_of([';', '/']), spices)));
    let mut whole = terminated(delimited(cond(bracket, '('), sides, cond(bracket, spaced(')'))), eof);
    let mut rest = pattern;
    let Ok((bland, spices)) = whole.parse_next(&mut rest) else {
        return Err(point_at(pattern, rest.len(), mistake(rest)));
    };
    let groups = std::iter::once(bland).chain(spices.unwrap_or_default());
    groups.map(|rows| rows.into_iter().map(|row| interpret(pattern, row)).collect()).collect()
}

/// What is wrong with a pattern that cannot be read from here on.
fn mistake(rest: &str) -> &'static str {
    let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    match after_digits {
        "H" | "h" => "only a cold position has exactly one completing row",
        _ if is_thousands(&rest[..rest.len() - after_digits.len()]) => {
            "write a long row without separators, as 1000"
        }
        _ if rest.is_empty() => "expected `)`",
        _ if rest.starts_with('+') && rest[1..].trim_start().starts_with('(') => "a pattern is no sum",
        _ if rest.starts_with(OPERATORS) => {
            "a row cannot start with an operator; a space parts two rows, so write x-1 or x - 1"
        }
        _ if rest.starts_with(['[', '(']) => "this bracket is never closed",
        _ if rest.starts_with(['%', '^', '&', '<', '>']) => {
            "outside square brackets a row takes only +, - and *; write [x % 2]"
        }
        _ => "expected a row: a number that fits in 64 bits, a variable, arithmetic such as 2*x+1, or `?`",
    }
}

/// `row` is a slice of `pattern`.
fn interpret<'t>(pattern: &'t str, row: &'t str) -> Result<PatternRow<&'t str>> {
    if row == "?" {
        return Ok(PatternRow::Wanted);
    }
    if let Ok(plain) = alt((number.map(PatternRow::Fixed), name.map(PatternRow::Variable))).parse(row) {
        return Ok(plain);
    }
    let start = row.offset_from(&pattern);
    let (expression, variables) = pattern_row(pattern, start..start + row.len())?;
    if expression.is_boolean() {
        return Err(point_at(
            pattern,
            pattern.len() - start,
            "a row needs a number, but this gives true or false",
        ));
    }
    Ok(PatternRow::Computed(Box::new(expression), variables))
}

/// The names in a pattern, each once.
#[cfg(any(feature = "serve", target_family = "wasm"))]
pub(crate) fn variables_of(pattern: &str) -> Result<Vec<&str>> {
    let groups = parse(pattern)?;
    let uses = groups.iter().flatten().flat_map(PatternRow::variables).copied();
    Ok(itertools::Itertools::unique(uses).collect())
}

type Parsed<T> = Result<T, EmptyError>;

/// The text of one row. It only finds where arithmetic ends: the parser of expressions reads it.
fn row<'t>(input: &mut &'t str) -> Parsed<&'t str> {
    let is_heat = (one_of(['h', 'H']), eof);
    let first = alt((number.void(), name.void(), bracketed.void()));
    let spaced_operator = (multispace1, one_of(OPERATORS), multispace1).void();
    let operator = alt((spaced_operator, (one_of(OPERATORS), multispace0).void()));
    let others = repeat::<_, _, (), _, _>(0.., alt((operator, word.void(), bracketed.void())));
    alt(("?", (not(is_heat), not(word.verify(is_thousands)), first, others).take())).parse_next(input)
}

/// From an opening bracket to the one that closes it.
fn bracketed<'t>(input: &mut &'t str) -> Parsed<&'t str> {
    let mut depth = 0;
    let closes = |byte: u8| {
        depth += i64::from(b"([".contains(&byte)) - i64::from(b")]".contains(&byte));
        depth <= 0
    };
    let last = input.bytes().position(closes).filter(|&last| last > 0).ok_or(EmptyError)?;
    let (inside, rest) = input.split_at(last + 1);
    *input = rest;
    Ok(inside)
}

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
