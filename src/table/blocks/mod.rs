//! Reading bits that are laid out in **blocks**, each of all the bland cores of one total against all the spicy
//! cores of another. That is the sided layout of format 3, and every table of formats 1 and 2.
//!
//! - `index`, `columns`: where a position is.
//! - `plane`: a whole block's bits in memory.
//! - `masks`, `packed`: records that leave out the pairs that cancel.
//! - `restore`: putting those pairs back.

mod columns;
mod index;
mod masks;
mod packed;
mod plane;
mod restore;

pub(super) use index::Place;
pub(crate) use index::{BlockId, Index};
pub(super) use packed::PackedBlocks;
pub(crate) use plane::{Plane, Shape};
pub(super) use restore::{Blocks, StoredBlocks};
