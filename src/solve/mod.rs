//! Solvers on demand, provers, and the oracle over theorems, table and solvers.

mod best_play;
mod candidates;
mod coaching;
mod completion;
mod effort;
#[cfg(test)]
mod formula_tests;
mod grundy;
mod one_spice;
mod oracle;
mod packing;
mod prove;
mod remoteness;
mod searches;
mod shapes;
mod solutions;
mod states;
mod subtraction;
mod tables;
#[cfg(not(target_family = "wasm"))]
mod temporary_table;
mod valuation;

pub(crate) use best_play::JudgedMove;
pub use best_play::Reply;
pub(crate) use effort::Effort;
pub(crate) use oracle::PARALLEL_BATCH;
pub use oracle::{Answer, Oracle, Source};
pub(crate) use prove::{ProvedAutomaton, ProvedPeriod};
