//! Listing positions, checking claims about them, and drawing the results.

#[cfg(not(target_family = "wasm"))]
mod batch;
#[cfg(not(target_family = "wasm"))]
mod census;
#[cfg(not(target_family = "wasm"))]
mod check;
#[cfg(not(target_family = "wasm"))]
mod chunk;
mod completions;
#[cfg(not(target_family = "wasm"))]
mod cutter;
mod expression;
mod family;
#[cfg(not(target_family = "wasm"))]
mod gather;
#[cfg(not(target_family = "wasm"))]
mod halves;
#[cfg(not(target_family = "wasm"))]
mod list;
#[cfg(not(target_family = "wasm"))]
mod multisets;
mod others;
#[cfg(not(target_family = "wasm"))]
mod patches;
mod pattern;
mod period;
#[cfg(feature = "pictures")]
mod picture;
mod prover;
#[cfg(not(target_family = "wasm"))]
mod query;
#[cfg(not(target_family = "wasm"))]
mod sample;
mod scan;
#[cfg(not(target_family = "wasm"))]
mod sides;
#[cfg(not(target_family = "wasm"))]
mod solved;
#[cfg(not(target_family = "wasm"))]
mod source;
#[cfg(not(target_family = "wasm"))]
mod temporary_table;

#[cfg(not(target_family = "wasm"))]
pub use check::Verdict;
pub use completions::Member;
#[cfg(any(feature = "cli", target_family = "wasm"))]
pub(crate) use completions::{Completed, Completions};
pub use expression::Expression;
#[cfg(feature = "cli")]
pub(crate) use expression::Subject;
pub use family::Family;
#[cfg(feature = "python")]
pub(crate) use family::MAX_HELD;
#[cfg(not(target_family = "wasm"))]
pub use list::Positions;
#[cfg(feature = "cli")]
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
#[cfg(feature = "cli")]
pub(crate) use source::holds;
#[cfg(feature = "cli")]
pub(crate) use temporary_table::is_quick;
