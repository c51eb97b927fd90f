//! Spaces of positions, and the dense index over them.

mod space;

pub(crate) use space::Bounds;
pub use space::Space;
