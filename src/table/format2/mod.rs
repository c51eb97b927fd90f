//! Format 2: only the bits of reduced pairs, in the order in which the kernel finds them.

mod coverage;
mod encoder;
mod entry;
mod reader;
mod squeeze;

pub(crate) use coverage::Coverage;
pub(crate) use encoder::{Record, RecordEncoder};
pub(super) use entry::{Entry, summary};
pub(super) use reader::Reader;
