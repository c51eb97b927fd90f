//! The parameters of a question, and their limits.

use itertools::Itertools;
use rangemap::RangeSet;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::game::{Position, Rules, amounts};

/// In bytes, as it stands in a URL.
const LONGEST_QUERY: usize = 32_000;
/// Of the rows of a position, and of its spices and components, which may be empty.
pub(super) const MOST_ROWS: usize = 200;
pub(super) const LONGEST_GAME: usize = 1000;

/// Each topic reads the parameters that concern it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Question {
    position: Option<String>,
    misere: String,
    take: String,
    /// Whether to leave out the moves of a position, which take far longer than its outcome.
    brief: String,
    /// Moves played from the position, as `ROW:TAKEN,…`.
    pub played: String,
    /// The successive positions of a game.
    pub game: String,
    pub pattern: String,
    pub from: String,
    pub to: String,
    /// Cuts a plot down to so many values of each variable, for a quick first view.
    pub edge: Option<u32>,
    pub seed: String,
    pub outcome: String,
}

impl Question {
    pub fn read(query: &str) -> Result<Self> {
        if query.len() > LONGEST_QUERY {
            return Err(Error::input(format!("a question may be at most {LONGEST_QUERY} bytes long")));
        }
        serde_urlencoded::from_str(query).map_err(|cause| Error::input(format!("bad query: {cause}")))
    }

    pub fn position(&self) -> Result<Position> {
        let missing = || Error::input("give a position, as in position=(2,9;6,4)");
        read_position(self.position.as_deref().ok_or_else(missing)?)
    }

    pub fn is_brief(&self) -> Result<bool> {
        switch("brief", &self.brief)
    }

    pub fn rules(&self) -> Result<Rules> {
        let rules =
            if switch("misere", &self.misere)? { Rules::default().misere() } else { Rules::default() };
        if self.take.trim().is_empty() {
            return Ok(rules);
        }
        let ranges: Result<Vec<_>, _> = self.take.split(',').map(amounts).try_collect();
        let ranges = ranges.map_err(|problem| Error::input(format!("bad takes: {problem}")))?;
        // Joining the ranges first keeps a query that repeats a long one from costing time.
        let ranges = ranges.into_iter().map(|range| u128::from(*range.start())..u128::from(*range.end()) + 1);
        rules.take(RangeSet::from_iter(ranges).into_iter().flatten().map(|amount| amount as u64))
    }
}

pub(super) fn read_position(text: &str) -> Result<Position> {
    let position: Position = text.parse()?;
    let spices: usize = position.components().iter().map(|component| component.spices().len()).sum();
    if position.rows().count().max(spices) > MOST_ROWS {
        return Err(Error::input(format!("the explorer takes positions of at most {MOST_ROWS} rows"))
            .advise("`spicy-nim lookup` takes larger ones"));
    }
    Ok(position)
}

pub(super) fn number(name: &str, text: &str) -> Result<u32> {
    let bad = |_| Error::input(format!("`{name}` must be a whole number from 0 to {}", u32::MAX));
    text.trim().parse().map_err(bad)
}

fn switch(name: &str, text: &str) -> Result<bool> {
    match &*text.to_lowercase() {
        "true" | "1" => Ok(true),
        "false" | "0" | "" => Ok(false),
        _ => Err(Error::input(format!("`{name}` must be true or false"))),
    }
}
