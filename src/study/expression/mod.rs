//! The expression language: parsed and typed into a graph, then evaluated on many positions at once.

mod column;
mod evaluate;
mod fault;
mod graph;
mod parse;
mod question;
mod rows;
mod typing;

pub(crate) use column::{Column, Operator};
pub(crate) use evaluate::{Evaluator, Facts, Value};
pub(crate) use fault::{Fault, MAX_ROWS};
pub use graph::Expression;
pub(crate) use graph::{Measure, Reads};
pub(crate) use parse::{Subject, pattern_row, point_at};
pub(crate) use question::{Ask, Question, Unanswered};
