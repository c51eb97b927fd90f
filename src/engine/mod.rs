//! Computing a table's bits. The engine knows no files and no format. `docs/algorithm.md` has its terms.
//!
//! Each folder uses only those above it:
//!
//! - `recurrence/`: one strip against its columns, with a folder for each layout.
//! - `lines/`: where lines and planes are kept, and for how long: bands, pages, squeezing.
//! - `plan/`: passes and budgets, and the dealing of a step to ranks and threads.
//! - `run/`: the steps, on threads and on ranks.

mod backing;
mod lines;
mod plan;
mod recurrence;
mod run;
#[cfg(test)]
mod tests;

pub(crate) use backing::{Backing, Stored};
pub(crate) use lines::{Chunk, Cut};
pub(crate) use plan::{Resources, Schedule, Sharing, cost, cost_of};
pub(crate) use recurrence::{Cells, Sink, Task};
pub(crate) use run::{Engine, Means, Output, letter_bytes};
