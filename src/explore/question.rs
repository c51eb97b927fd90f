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

/// Each topic, with the fields that it reads. Any other would be passed over, and so change the question unseen.
const TOPICS: &[(&str, &[&str])] = &[
    ("position", &["position", "misere", "take", "table", "brief"]),
    ("strategy", &["position", "misere", "take", "table"]),
    ("game", &["position", "misere", "take", "played"]),
    ("advice", &["position", "misere", "take", "table", "played"]),
    ("review", &["game", "position", "misere", "take", "table", "played"]),
    ("random", &["position", "misere", "take", "table", "outcome", "seed"]),
    ("puzzle", &["position", "misere", "take", "table", "seed"]),
    ("family", &["pattern", "from", "to", "edge", "table"]),
    ("proof", &["pattern"]),
    ("table", &[]),
    ("census", &[]),
];

/// The fields of every topic. Those that are not given are empty.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Question {
    position: Option<String>,
    misere: Option<String>,
    take: String,
    /// Whether the table may be read. The page does without one that fails.
    table: Option<String>,
    /// Whether to leave out the moves of a position, which take far longer than its outcome.
    brief: Option<String>,
    /// Moves played from the position, as `ROW:TAKEN,…`.
    pub played: String,
    /// The successive positions of a game.
    game: Option<String>,
    pub pattern: String,
    pub from: String,
    pub to: String,
    /// Cuts a plot down to so many values of each variable, for a quick first view.
    pub edge: Option<u32>,
    pub seed: String,
    pub outcome: String,
}

impl Question {
    /// Gives `None` if there is no such topic.
    pub fn read(topic: &str, query: &str) -> Result<Option<Self>> {
        let Some((_, fields)) = TOPICS.iter().find(|(name, _)| *name == topic) else { return Ok(None) };
        if query.len() > LONGEST_QUERY {
            return Err(Error::input(format!("a question may be at most {LONGEST_QUERY} bytes long")));
        }
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            if !fields.contains(&name) {
                let known = if fields.is_empty() { "none".into() } else { fields.join(", ") };
                return Err(Error::input(format!("`{topic}` has no field `{name}`; it takes {known}")));
            }
            check_plus(name, value)?;
        }
        serde_urlencoded::from_str(query)
            .map(Some)
            .map_err(|cause| Error::input(format!("bad query: {cause}")))
    }

    pub fn position(&self) -> Result<Position> {
        let missing = || Error::input("give a position, as in position=(2,9;6,4)");
        read_position(self.position.as_deref().ok_or_else(missing)?)
    }

    pub fn is_brief(&self) -> Result<bool> {
        switch("brief", self.brief.as_deref().unwrap_or("false"))
    }

    pub fn may_read_table(&self) -> Result<bool> {
        switch("table", self.table.as_deref().unwrap_or("true"))
    }

    /// The text of a game, or `None` if it is given by its start and its moves.
    pub fn game(&self) -> Result<Option<&str>> {
        if self.game.is_some() && (self.position.is_some() || !self.played.is_empty()) {
            return Err(Error::input("give `game`, or `position` and `played`, and not both"));
        }
        Ok(self.game.as_deref())
    }

    pub fn rules(&self) -> Result<Rules> {
        let is_misere = switch("misere", self.misere.as_deref().unwrap_or("false"))?;
        let rules = if is_misere { Rules::default().misere() } else { Rules::default() };
        if ["", "any"].contains(&&*self.take.trim().to_lowercase()) {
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
        return Err(Error::input(format!("the explorer takes positions of at most {MOST_ROWS} rows")));
    }
    Ok(position)
}

pub(super) fn number(name: &str, text: &str) -> Result<u32> {
    let bad = |_| Error::input(format!("`{name}` must be a whole number from 0 to {}", u32::MAX));
    text.trim().parse().map_err(bad)
}

/// A program that encodes a query writes a space as `+`, and escapes the notation's signs. A person does neither,
/// and means a sum. So a `+` beside a bare sign could be either.
fn check_plus(name: &str, value: &str) -> Result<()> {
    let is_encoded = value.chars().all(|sign| sign.is_ascii_alphanumeric() || "%+-._~".contains(sign));
    if value.contains('+') && !is_encoded {
        return Err(Error::input(format!(
            "the `+` in `{name}` could be a plus or a space; write %2B or %20"
        )));
    }
    Ok(())
}

/// With no value, as in `&misere`, it could be meant either way.
fn switch(name: &str, text: &str) -> Result<bool> {
    match &*text.to_lowercase() {
        "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(Error::input(format!("`{name}` must be true or false, as in {name}=true"))),
    }
}
