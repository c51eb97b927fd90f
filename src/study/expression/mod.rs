//! The expression language: parsed and typed into a graph, then evaluated on many positions at once.

mod column;
mod evaluate;
mod graph;
mod parse;
mod typing;

pub(crate) use column::{Column, Fault, Operator};
pub(crate) use evaluate::{Evaluator, Facts, Value};
pub use graph::Expression;
pub(crate) use graph::Reads;
pub(crate) use parse::{Subject, point_at};
