//! Writing format 3. Each file uses only those above it:
//!
//! - `tally`, `counter`: the counts and the fingerprints of the engine's bits.
//! - `encoder`: those bits as records.
//! - `writer`, `written`: records as parts, and the last test of them.
//! - `coverage`: what some parts hold, and so what a run must store.
//! - `copy`: the cold frames of a full table as a compact one.

mod copy;
mod counter;
mod coverage;
mod encoder;
mod tally;
mod writer;
mod written;

pub(crate) use counter::Counter;
pub(crate) use coverage::Coverage;
pub(crate) use encoder::RecordEncoder;
pub(crate) use tally::Tally;
pub(super) use tally::{add_cancelling, add_spice_alone};
pub(crate) use writer::PartWriter;
pub(crate) use written::check_written;
