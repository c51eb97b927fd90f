//! Tables of the null positions of spicy nim, solvers for related games, and tools to test patterns.

mod bits;
#[doc(hidden)]
pub mod cli;
mod error;
mod game;
mod generate;
mod graph;
mod interrupt;
mod rank;
mod solve;
mod study;
mod table;

pub use error::{Error, ErrorKind, Result};
pub use game::*;
pub use generate::{GenerateOptions, generate};
pub use graph::*;
pub use interrupt::Interrupt;
pub use rank::{Multisets, Space};
pub use solve::*;
pub use study::*;
pub use table::{Census, SidesCensus, Table};
