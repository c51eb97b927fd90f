//! From a topic and a query to a response.

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::followed::FollowedTable;
use super::inquiry::cause_of;
use super::question::{Question, number};
use super::{census, family, game, position, proof, random, review, strategy};
use crate::error::{Error, ErrorKind, Result};
use crate::game::Outcome;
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
        let cause = cause_of(&error);
        match error.kind() {
            ErrorKind::Input | ErrorKind::OutOfReach => Self::refusal(400, &cause),
            ErrorKind::Interrupted => Self::refusal(503, "it takes longer than the server allows"),
            ErrorKind::Damaged | ErrorKind::Io => {
                // What follows is advice for the table's owner.
                let fault = cause.split_once("; ").map_or(&*cause, |(fault, _)| fault);
                Self { status: 500, json: json!({ "error": fault, "table": true }).to_string() }
            }
        }
    }
}

/// Answers one question after another. It keeps what it has solved until the rules or the table change.
pub(crate) struct Explorer {
    table: Option<Arc<FollowedTable>>,
    interrupt: Interrupt,
    /// With the table that it was given.
    oracle: Option<(Oracle, Option<Arc<Table>>)>,
}

impl Explorer {
    /// Once the interrupt is raised, what would take more solving is unknown.
    pub fn new(table: Option<Arc<FollowedTable>>, interrupt: Interrupt) -> Self {
        Self { table, interrupt, oracle: None }
    }

    pub fn respond(&mut self, topic: &str, query: &str) -> Response {
        let question = match Question::read(topic, query) {
            Ok(Some(question)) => question,
            Ok(None) => return Response::refusal(404, "there is no such topic"),
            Err(error) => return error.into(),
        };
        let mut answer = self.answer(topic, &question);
        // The table may have been replaced meanwhile, or mended since its files were opened.
        if let (Err(error), Some(table)) = (&answer, &self.table)
            && matches!(error.kind(), ErrorKind::Damaged | ErrorKind::Io)
        {
            table.close();
            answer = self.answer(topic, &question);
        }
        answer.unwrap_or_else(Response::from)
    }

    fn answer(&mut self, topic: &str, question: &Question) -> Result<Response> {
        Ok(match topic {
            "position" => {
                let position = question.position()?;
                Response::of(position::report(self.oracle(question)?, position, question.is_brief()?)?)
            }
            "strategy" => Response::of(strategy::strategy(self.oracle(question)?, &question.position()?)?),
            "game" => Response::of(game::game(&question.rules()?, question.position()?, &question.played)?),
            "advice" => {
                let (board, _) = game::replay(&question.rules()?, question.position()?, &question.played)?;
                Response::of(game::advice(self.oracle(question)?, &board)?)
            }
            "review" => Response::of(review::review(self.oracle(question)?, question)?),
            "random" => {
                let wanted = match &*question.outcome {
                    "P" => Outcome::Null,
                    "N" => Outcome::NonNull,
                    _ => return Err(Error::input("`outcome` must be P or N")),
                };
                let seed = number("seed", &question.seed)?;
                Response::of(random::start(self.oracle(question)?, &question.position()?, wanted, seed)?)
            }
            "puzzle" => {
                let seed = number("seed", &question.seed)?;
                Response::of(random::puzzle(self.oracle(question)?, &question.position()?, seed)?)
            }
            "family" => {
                let values = number("from", &question.from)?..=number("to", &question.to)?;
                let edge = question.edge.unwrap_or(u32::MAX);
                Response::of(family::plot(self.oracle(question)?, &question.pattern, values, edge)?)
            }
            "proof" => Response::of(proof::period(&question.pattern, &self.interrupt)?),
            "table" => Response::of(self.table()?.as_deref().map(census::summary)),
            "census" => Response::of(self.table()?.as_deref().map(census::counts).transpose()?),
            _ => unreachable!("a question is read only for these topics"),
        })
    }

    fn table(&self) -> Result<Option<Arc<Table>>> {
        self.table.as_ref().map_or(Ok(None), |table| table.current())
    }

    /// The table takes part only if it is for the question's rules.
    fn oracle(&mut self, question: &Question) -> Result<&Oracle> {
        let rules = question.rules()?;
        let table = if question.may_read_table()? { self.table()? } else { None };
        let table = table.filter(|table| table.check_rules(&rules).is_ok());
        let is_same =
            |other: &Option<Arc<Table>>| other.as_ref().map(Arc::as_ptr) == table.as_ref().map(Arc::as_ptr);
        let oracle = match self.oracle.take() {
            Some((kept, its_table)) if *kept.rules() == rules && is_same(&its_table) => kept,
            _ => {
                let oracle = Oracle::new(rules).interrupt(self.interrupt.clone());
                table.iter().cloned().try_fold(oracle, Oracle::table)?
            }
        };
        Ok(&self.oracle.insert((oracle, table)).0)
    }
}
