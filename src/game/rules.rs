//! What may be taken, and who wins at the end.

use std::fmt;
#[cfg(any(feature = "cli", target_family = "wasm"))]
use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::error::{Error, Result};

/// The rules of a game. The default is normal play with any amount taken.
///
/// Spices, sums and rows that may not be repeated belong to the [`Position`](crate::Position).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    misere: bool,
    /// Ascending, distinct, positive and not empty.
    takes: Option<Vec<u64>>,
}

impl Rules {
    /// The largest amount that a set of takes may hold.
    pub(crate) const LARGEST_TAKE: u64 = 100_000;

    /// Makes the player who cannot move the winner.
    #[must_use]
    pub fn misere(self) -> Self {
        Self { misere: true, ..self }
    }

    /// Lets a move take only one of these amounts.
    ///
    /// # Errors
    ///
    /// If there is no amount, or one is outside 1 to 100,000.
    pub fn take(self, amounts: impl IntoIterator<Item = u64>) -> Result<Self> {
        let check = |amount| match amount {
            1..=Self::LARGEST_TAKE => Ok(amount),
            _ => Err(Error::input(format!("a take is from 1 to {}, not {amount}", Self::LARGEST_TAKE))),
        };
        let takes: std::collections::BTreeSet<u64> = amounts.into_iter().map(check).try_collect()?;
        if takes.is_empty() {
            return Err(Error::input("a move must be able to take some amount"));
        }
        Ok(Self { takes: Some(takes.into_iter().collect()), ..self })
    }

    /// Whether the player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.misere
    }

    /// The amounts that a move may take, ascending, if they are limited.
    pub fn takes(&self) -> Option<&[u64]> {
        self.takes.as_deref()
    }

    /// Normal play with any amount taken: the rules of the theorems of spicy nim.
    pub(crate) fn is_standard(&self) -> bool {
        !self.misere && self.takes.is_none()
    }

    /// The amounts that a move may take, in words: "1 to 3", "2, 3 or 5".
    pub(crate) fn takes_in_words(&self) -> String {
        let Some(takes) = self.takes() else { return "any number".into() };
        let runs = takes.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
            [first, _, .., last] => vec![format!("{first} to {last}")],
            short => short.iter().map(u64::to_string).collect(),
        });
        match &runs.collect_vec()[..] {
            [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
            only => only.concat(),
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = if self.misere { "wins" } else { "loses" };
        write!(f, "take {} from one row; the player who cannot move {end}", self.takes_in_words())
    }
}

/// One amount, or an inclusive range of them.
#[cfg(any(feature = "cli", target_family = "wasm"))]
pub(crate) fn amounts(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").or_else(|| text.split_once('-')).unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(first), Ok(last)) => Err(format!("the range is empty; write {last}-{first}")),
        _ => Err("expected amounts such as 2,3,5 or a range such as 1-3".into()),
    }
}
