//! Tables of the null positions of spicy nim, solvers for related games, and tools to test patterns.
//!
//! [`generate`] fills a [`Table`] on disk. An [`Oracle`] answers any [`Position`], by theorem, table or
//! solver. A [`Scan`] lists positions and tests claims about them.
//!
//! ```
//! use spicy_nim::{GenerateOptions, Outcome, generate};
//!
//! # let dir = tempfile::tempdir().unwrap();
//! let table = generate(&dir, &GenerateOptions::new(24))?;
//! assert_eq!(table.outcome(&"(2,9;6,4)".parse()?)?, Some(Outcome::Null));
//! assert_eq!(table.census()?[24].positions, 94_235);
//! # Ok::<(), spicy_nim::Error>(())
//! ```

mod bits;
#[doc(hidden)]
pub mod cli;
mod error;
mod game;
mod generate;
mod graph;
mod interrupt;
mod kernel;
#[cfg(feature = "python")]
mod python;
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
