//! The recurrence: bands, lines, one strip, and the order of the work. It knows no files.

mod backing;
mod bands;
mod bland_moves;
mod chains;
mod cut;
mod dealer;
mod engine;
#[cfg(test)]
mod engine_tests;
mod lane;
mod lines;
mod output;
mod paging;
mod pass;
mod pipeline;
mod pool;
mod recurrence;
mod schedule;
mod sharing;
mod spicy_lengths;
mod tiles;
mod turn;
mod work;

pub(crate) use backing::{Backing, PAGE_BYTES, Page};
pub(crate) use bands::Bands;
pub(crate) use cut::Cut;
pub(crate) use engine::Engine;
pub(crate) use lane::letter_bytes;
pub(crate) use output::{Output, Sink, StripBits, Task};
pub(crate) use schedule::Schedule;
pub(crate) use sharing::Sharing;
pub(crate) use work::Means;
