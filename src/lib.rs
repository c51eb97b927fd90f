//! Tables of the null positions of spicy nim, solvers for related games, and tools to test patterns.

#[doc(hidden)]
pub mod cli;
mod error;
mod game;
mod graph;
mod interrupt;
mod rank;
mod solve;
mod study;

pub use error::{Error, ErrorKind, Result};
pub use game::*;
pub use graph::*;
pub use interrupt::Interrupt;
pub use rank::Space;
pub use solve::*;
pub use study::*;
