//! Patterns such as `x,?;6,4`, in which one bland row grows without end.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::family::{Family, Range, variables};
use crate::error::{Error, Result};
use crate::game::Position;

pub(crate) struct Ray {
    pub variable: String,
    /// The rows other than the variable and the one to be found.
    pub fixed: Position,
    family: Family,
}

impl FromStr for Ray {
    type Err = Error;

    fn from_str(pattern: &str) -> Result<Self> {
        let needs =
            |what| Error::input(format!("a period is proved for a pattern with {what}, as in 'x,?;6,4'"));
        let variable = variables(pattern)?.into_iter().exactly_one();
        let variable = variable.map_err(|_| needs("one variable, used once"))?.to_owned();
        let family = Family::new(pattern, vec![Range { name: variable.clone(), values: 0..=0 }])?;
        let fixed = family.position(&[0], 0);
        if !fixed.is_simple() {
            return Err(needs("one spice"));
        }
        if family.position(&[1], 0).spicy() != fixed.spicy() {
            return Err(needs("its variable among the bland rows"));
        }
        Ok(Self { variable, fixed, family })
    }
}

impl fmt::Display for Ray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.family.fmt(f)
    }
}
