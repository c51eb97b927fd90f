//! Solvers on demand, and the oracle over theorems, table and solvers.

mod best_play;
mod candidates;
mod coaching;
mod completion;
#[cfg(test)]
mod formula_tests;
mod grundy;
mod oracle;
#[cfg(not(target_family = "wasm"))]
mod scratch;
mod shapes;
mod shelf;
mod states;
mod subtraction;
mod sweep;
mod tables;

pub(crate) use best_play::JudgedMove;
pub use best_play::Reply;
pub(crate) use oracle::PARALLEL_BATCH;
pub use oracle::{Answer, Oracle, Source};
