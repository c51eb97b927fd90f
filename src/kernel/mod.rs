//! The recurrence: columns, lines, one strip, and the order of the work. It knows no files.

mod backing;
mod bands;
mod bland_moves;
mod chains;
mod cut;
mod engine;
mod lines;
mod output;
mod paging;
mod pass;
mod pipeline;
mod pool;
mod recurrence;
mod schedule;
mod spicy_moves;

pub(crate) use backing::{Backing, PAGE_BYTES, Page};
pub(crate) use cut::Cut;
pub(crate) use engine::Engine;
pub(crate) use output::{Output, Sink, Solved, Task};
pub(crate) use schedule::Schedule;
