//! Questions about other positions, such as `null(bland + [4], spicy)`.

use std::fmt::Display;

use super::column::Column;
use super::fault::{Fault, OVERFLOW};
use super::rows;
use crate::error::Error;
use crate::game::{Heat, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    Null,
    HotNull,
    MisereNull,
    Completion,
}

/// What answers questions.
pub(crate) trait Ask {
    /// The answer for each position, with 1 for true. It stops at the first that has none.
    fn ask(&self, question: Question, positions: &[Position]) -> Result<Vec<u64>, Unanswered>;
}

/// A question that has no answer, which ends the evaluation.
pub(crate) struct Unanswered {
    /// Which position or lane it is about.
    pub index: usize,
    pub cause: Error,
}

impl Unanswered {
    /// The error for the expression that asked, at some position.
    pub fn error(self, text: &str, position: impl Display) -> Error {
        self.cause.about(format_args!("in `{text}` at {position}"))
    }
}

impl Question {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "null" => Some(Self::Null),
            "hot_null" => Some(Self::HotNull),
            "misere_null" => Some(Self::MisereNull),
            "completion" => Some(Self::Completion),
            _ => None,
        }
    }

    /// The answers in the `wanted` lanes, of which there must be one. Others may be left unknown. `note` is told
    /// of each fault.
    pub(super) fn put(
        self,
        asked: &dyn Ask,
        [bland, spicy]: [&[Column]; 2],
        wanted: &Column,
        mut note: impl FnMut(Fault),
    ) -> Result<Column, Unanswered> {
        let heat = if self == Self::HotNull { Heat::Hot } else { Heat::Cold };
        // Rows that are the same in all lanes make one question.
        let width = rows::width(bland, spicy);
        let mut answers = vec![OVERFLOW; width.unwrap_or(1)];
        let mut lanes = Vec::with_capacity(answers.len());
        let mut positions = Vec::with_capacity(answers.len());
        for lane in wanted.true_lanes(width.or(wanted.width()).unwrap_or(1)).take(answers.len()) {
            let read = |slots: &[Column]| {
                let mut rows = Vec::with_capacity(slots.len());
                rows::read(slots, lane, &mut rows).map(|()| rows)
            };
            match read(bland).and_then(|bland| Ok(Position::new(bland, read(spicy)?, heat))) {
                Ok(position) => {
                    lanes.push(lane);
                    positions.push(position);
                }
                Err(fault) => {
                    note(fault);
                    answers[width.map_or(0, |_| lane)] = fault.lane();
                }
            }
        }
        let found = asked.ask(self, &positions).map_err(|Unanswered { index, cause }| {
            let subject = match self {
                Self::Null | Self::HotNull => format!("{}", positions[index]),
                Self::MisereNull => format!("{} in misère play", positions[index]),
                Self::Completion => format!("the completion of {}", positions[index]),
            };
            Unanswered { index: lanes[index], cause: cause.about(format_args!("{subject} is unknown")) }
        })?;
        for (lane, answer) in lanes.into_iter().zip(found) {
            answers[width.map_or(0, |_| lane)] = answer.try_into().unwrap_or(OVERFLOW);
        }
        Ok(Column::new(answers))
    }
}
