//! Grundy values, and sums in normal play.

use itertools::Itertools;

use crate::error::{Error, ErrorKind, Result};
use crate::game::{Component, Outcome, Position};
use crate::solve::oracle::{Answer, Oracle, Source};
use crate::solve::states::States;

fn terms(position: &Position) -> impl Iterator<Item = Position> {
    position.components().iter().cloned().map(Position::of)
}

impl Oracle {
    /// The Grundy value: the one row of nim that the position can stand for in any sum. Null means 0.
    ///
    /// # Errors
    ///
    /// Also in misère play, which has no such values.
    pub fn grundy(&self, position: &Position) -> Result<u64> {
        Ok(self.grundy_and_source(position)?.0)
    }

    /// The source is a theorem only if it is one for every term. It can differ from that of the outcome.
    pub(crate) fn grundy_and_source(&self, position: &Position) -> Result<(u64, Source)> {
        self.check_grundy()?;
        terms(position).try_fold((0, Source::Theorem), |(xor, source), term| {
            let (value, found_by) = self.grundy_of_term(&term)?;
            Ok((xor ^ value, if found_by == Source::Theorem { source } else { found_by }))
        })
    }

    pub(crate) fn check_grundy(&self) -> Result<()> {
        if self.rules.is_misere() {
            return Err(Error::input(
                "misère play has no Grundy values: the outcome of a misère sum is not given by an XOR of one \
                 number for each component; ask for the outcome of the whole sum, which is solved as one game",
            ));
        }
        Ok(())
    }

    /// No rows are cancelled here, as that changes the value.
    fn grundy_of_term(&self, term: &Position) -> Result<(u64, Source)> {
        match (term.is_bland(), self.rules.takes()) {
            (true, None) => return Ok((term.bland().iter().fold(0, |xor, row| xor ^ row), Source::Theorem)),
            (true, Some(_)) => {
                return self.with_row_values(term, |rows| (rows.grundy(term), Self::source_of(rows)));
            }
            _ => {}
        }
        match self.search(std::slice::from_ref(term), States::grundy).remove(0) {
            Ok(value) => Ok((value, Source::Solver)),
            // Outcomes reach much further than values, and a null position has value 0.
            Err(error) if error.kind() == ErrorKind::OutOfReach => match self.answer(term) {
                Ok(Answer { outcome: Outcome::Null, source }) => Ok((0, source)),
                Err(failure) if failure.kind() != ErrorKind::OutOfReach => Err(failure),
                _ => Err(error),
            },
            Err(error) => Err(error),
        }
    }

    pub(super) fn answer_sum(&self, sum: &Position) -> Result<Answer> {
        // Equal components annul each other: a move in one is copied in the other.
        let unpaired =
            sum.components().iter().sorted().dedup_with_count().filter(|(count, _)| count % 2 == 1);
        let (mut xor, mut source, mut unvalued) = (0, Source::Theorem, None);
        for term in unpaired.map(|(_, term)| Position::of(Component::clone(term))) {
            match self.grundy_of_term(&term) {
                Ok((value, found_by)) => {
                    xor ^= value;
                    source = if found_by == Source::Theorem { source } else { found_by };
                }
                Err(error) if error.kind() == ErrorKind::OutOfReach && unvalued.is_none() => {
                    unvalued = Some((term, error));
                }
                Err(error) => return Err(error),
            }
        }
        match unvalued {
            None => Ok(source.says(Outcome::null_if(xor == 0))),
            Some((term, _)) if xor == 0 => self.answer(&term),
            Some((_, error)) => Err(error),
        }
    }

    pub(super) fn reason_for_sum(&self, position: &Position) -> Option<String> {
        if position.components().len() == 1 {
            return None;
        }
        let values: Vec<u64> = terms(position).map(|term| self.grundy(&term)).try_collect().ok()?;
        Some(format!(
            "a sum is null when the XOR of its components' Grundy values is 0; they are {}, with XOR {}",
            values.iter().format(", "),
            values.iter().fold(0, |xor, value| xor ^ value)
        ))
    }
}
