//! Spaces of positions, and the dense index over them.

mod cores;
mod index;
mod runs;
mod space;

pub(crate) use cores::Cores;
pub use cores::Multisets;
pub(crate) use index::{BlockId, Index, MAX_TOTAL, Place};
pub(crate) use runs::{Run, Runs, STRIP, Strip};
pub(crate) use space::Bounds;
pub use space::Space;
