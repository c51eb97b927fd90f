//! Spaces of positions, and the dense index over them.

mod columns;
mod cores;
mod index;
mod row_lists;
mod space;
mod walk;

pub(crate) use columns::{Segment, Segments};
pub use cores::Multisets;
pub(crate) use cores::{Cores, MAX_TOTAL};
pub(crate) use index::{BlockId, Index, Place};
pub(crate) use row_lists::RowLists;
pub(crate) use space::Bounds;
pub use space::Space;
