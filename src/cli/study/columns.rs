//! Columns that the user adds to the output, typed `NAME=EXPR`.

use itertools::Itertools;

use crate::cli::output::Field;
use crate::error::{Error, Result};
use crate::study::{Expression, Subject};

pub struct Shown<'a> {
    pub name: &'a str,
    pub expression: Expression,
}

impl<'a> Shown<'a> {
    /// Reads a value of `--show`.
    pub fn named(text: &'a str, subject: Subject) -> Result<Self> {
        let (name, expression) = split(text).ok_or_else(|| {
            Error::input(format!("--show needs a name of letters and digits first, as in 'v={text}'"))
        })?;
        Ok(Self { name, expression: subject.scalar(expression)? })
    }

    /// Reads a value of `--by`, whose name may be left out. The `=` of a `let` ends no name.
    pub fn key(text: &'a str) -> Result<Self> {
        let named = split(text).filter(|(name, _)| !name.split([' ', '-']).contains("let"));
        let (name, expression) = named.unwrap_or(("value", text));
        Ok(Self { name, expression: expression.parse()? })
    }

    pub fn field(&self, value: i64) -> Field<'static> {
        if self.expression.is_boolean() { Field::Bool(value != 0) } else { Field::Number(value.into()) }
    }

    pub fn text(&self, value: i64) -> String {
        if self.expression.is_boolean() { (value != 0).to_string() } else { value.to_string() }
    }
}

fn split(text: &str) -> Option<(&str, &str)> {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c));
    let (name, expression) = text.split_once('=')?;
    (is_name(name.trim()) && !expression.starts_with('=')).then(|| (name.trim(), expression))
}

pub fn check_distinct(names: &[&str]) -> Result<()> {
    match names.iter().duplicates().next() {
        Some(name) => {
            Err(Error::input(format!("two columns are named `{name}`")).advise("name each, as NAME=EXPR"))
        }
        None => Ok(()),
    }
}
