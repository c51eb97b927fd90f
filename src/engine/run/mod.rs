//! Doing the steps of a schedule, one at a time, on the threads of each rank.
//!
//! - `exchange`: one thread's letters to and from the other ranks.
//! - `engine`: a step, from fetching its lines to releasing them.

mod engine;
mod exchange;

pub(crate) use engine::{Engine, Means, Output};
pub(crate) use exchange::letter_bytes;
