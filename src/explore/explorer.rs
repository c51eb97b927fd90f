//! From a topic and a query to a response.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::question::{Question, number};
use super::{census, family, game, position, proof, random, review};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Outcome, Rules};
use crate::interrupt::Interrupt;
use crate::solve::Oracle;
use crate::table::Table;

/// An HTTP status, and JSON.
pub(crate) struct Response {
    pub status: u16,
    pub json: String,
}

impl Response {
    pub fn refusal(status: u16, message: &str) -> Self {
        Self { status, json: json!({ "error": message }).to_string() }
    }

    fn of(answer: impl Serialize) -> Self {
        Self {
            status: 200,
            json: serde_json::to_string(&answer).expect("an answer has no map with odd keys"),
        }
    }
}

impl From<Error> for Response {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Input | ErrorKind::OutOfReach => 400,
            ErrorKind::Damaged | ErrorKind::Io => 500,
            ErrorKind::Interrupted => 503,
        };
        Self::refusal(status, &error.to_string())
    }
}

/// Answers one question after another. It keeps what it has solved until the rules change.
pub(crate) struct Explorer {
    table: Option<Arc<Table>>,
    interrupt: Interrupt,
    oracle: Option<Oracle>,
}

impl Explorer {
    /// Once the interrupt is raised, what would take more solving is unknown.
    pub fn new(table: Option<Arc<Table>>, interrupt: Interrupt) -> Self {
        Self { table, interrupt, oracle: None }
    }

    pub fn respond(&mut self, topic: &str, query: &str) -> Response {
        match Question::read(topic, query) {
            Ok(Some(question)) => self.answer(topic, &question).unwrap_or_else(Response::from),
            Ok(None) => Response::refusal(404, "there is no such topic"),
            Err(error) => error.into(),
        }
    }

    fn answer(&mut self, topic: &str, question: &Question) -> Result<Response> {
        let rules = question.rules()?;
        Ok(match topic {
            "position" => Response::of(position::report(
                self.oracle(rules)?,
                question.position()?,
                question.is_brief()?,
            )?),
            "game" => Response::of(game::game(&rules, question.position()?, &question.played)?),
            "advice" => {
                let (board, _) = game::replay(&rules, question.position()?, &question.played)?;
                Response::of(game::advice(self.oracle(rules)?, &board)?)
            }
            "review" => Response::of(review::review(self.oracle(rules)?, &question.game)?),
            "random" => {
                let wanted = match &*question.outcome {
                    "P" => Outcome::Null,
                    "N" => Outcome::NonNull,
                    _ => return Err(Error::input("`outcome` must be P or N")),
                };
                let seed = number("seed", &question.seed)?;
                Response::of(random::start(self.oracle(rules)?, &question.position()?, wanted, seed)?)
            }
            "family" => {
                let values = number("from", &question.from)?..=number("to", &question.to)?;
                let edge = question.edge.unwrap_or(u32::MAX);
                Response::of(family::plot(self.oracle(rules)?, &question.pattern, values, edge)?)
            }
            "proof" => {
                let interrupt = self.interrupt.clone();
                Response::of(proof::period(self.oracle(rules)?, &question.pattern, &interrupt)?)
            }
            "table" => Response::of(self.table.as_deref().map(census::summary)),
            "census" => Response::of(self.table.as_deref().map(census::layers).transpose()?),
            _ => unreachable!("a question is read only for these topics"),
        })
    }

    /// The table takes part only if it is for these rules.
    fn oracle(&mut self, rules: Rules) -> Result<&Oracle> {
        let oracle = match self.oracle.take() {
            Some(kept) if *kept.rules() == rules => kept,
            _ => {
                let table = self.table.clone().filter(|table| table.check_rules(&rules).is_ok());
                let oracle = Oracle::new(rules).interrupt(self.interrupt.clone());
                table.into_iter().try_fold(oracle, Oracle::table)?
            }
        };
        Ok(self.oracle.insert(oracle))
    }
}
