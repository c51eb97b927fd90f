//! Listing positions, checking claims about them, and drawing the results.

mod batch;
#[cfg(not(target_family = "wasm"))]
mod census;
#[cfg(not(target_family = "wasm"))]
mod check;
mod chunk;
mod completions;
mod cutter;
mod expression;
mod family;
mod gather;
mod halves;
#[cfg(not(target_family = "wasm"))]
mod list;
mod multisets;
mod others;
#[cfg(not(target_family = "wasm"))]
mod patches;
mod pattern;
mod period;
#[cfg(feature = "pictures")]
mod picture;
mod prover;
mod query;
#[cfg(not(target_family = "wasm"))]
mod sample;
mod scan;
mod sides;
mod solved;
mod source;
#[cfg(not(target_family = "wasm"))]
mod temporary_table;

#[cfg(not(target_family = "wasm"))]
pub use check::Verdict;
pub use completions::Member;
pub(crate) use completions::{Completed, Completions};
pub use expression::Expression;
pub(crate) use expression::Subject;
pub use family::Family;
#[cfg(feature = "python")]
pub(crate) use family::MAX_HELD;
#[cfg(not(target_family = "wasm"))]
pub use list::Positions;
pub(crate) use pattern::Range;
#[cfg(any(feature = "serve", target_family = "wasm"))]
pub(crate) use pattern::variables_of;
pub use period::ObservedPeriod;
#[cfg(feature = "pictures")]
pub use picture::Picture;
#[cfg(any(feature = "serve", target_family = "wasm"))]
pub(crate) use prover::Ray;
pub use prover::{PeriodProof, Prover, ShiftProof};
pub use scan::{Scan, ScanEvent};
pub(crate) use source::holds;
#[cfg(not(target_family = "wasm"))]
pub(crate) use temporary_table::is_quick;
