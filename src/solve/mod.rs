//! Solvers on demand, provers, and the oracle over theorems, table and solvers.

mod best_play;
mod candidates;
mod coaching;
mod completion;
mod effort;
#[cfg(test)]
mod formula_tests;
mod grundy;
mod oracle;
mod packing;
mod prove;
#[cfg(not(target_family = "wasm"))]
mod scratch;
mod searches;
mod shapes;
mod shelf;
mod states;
mod subtraction;
mod sweep;
mod tables;

pub(crate) use best_play::JudgedMove;
pub use best_play::Reply;
pub(crate) use effort::Effort;
pub(crate) use oracle::PARALLEL_BATCH;
pub use oracle::{Answer, Oracle, Source};
pub(crate) use prove::{ProvedAutomaton, ProvedPeriod};
