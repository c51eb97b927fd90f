//! Working through a game, within limits on time and memory.
//!
//! The sweep (`one_spice`) and the general solver (`states`) rank their positions by `shapes`, know their cost
//! beforehand, and are kept in `solutions`. The searches for packings cannot know theirs, and spend an `effort`.

pub mod effort;
pub mod memory;
pub mod one_spice;
pub mod packing;
pub mod shapes;
pub mod solutions;
pub mod states;
pub mod subtraction;
pub mod valuation;
