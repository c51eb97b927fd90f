//! The oracle, and what it is made of. Each part uses only those above it:
//!
//! ```text
//! answer           an outcome and its source
//! solvers/         working through a game, within limits on time and memory
//! prove/           finite computations that settle infinitely many positions
//! temporary_table  what a table in memory costs, and making one
//! context          an oracle's settings, and what it has solved
//! steps/           the methods that decide an outcome or a completion, and their order
//! remoteness       how long best play lasts
//! oracle           the questions about one position
//! candidates       the moves that may win
//! moves            the moves, with their outcomes
//! coaching         reasons in words, and best play
//! ```

mod answer;
mod candidates;
mod coaching;
mod context;
mod moves;
mod oracle;
mod prove;
mod remoteness;
mod solvers;
mod steps;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod temporary_table;

pub use answer::{Answer, Source};
#[cfg(feature = "cli")]
pub(crate) use moves::JudgedMove;
pub use moves::Reply;
pub use oracle::Oracle;
pub(crate) use prove::{ProvedAutomaton, ProvedPeriod};
pub(crate) use solvers::effort::Effort;
#[cfg(feature = "cli")]
pub(crate) use steps::PARALLEL_BATCH;
