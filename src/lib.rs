//! Tables of the null positions of spicy nim, solvers for related games, and tools to test patterns.
//!
//! [`generate`] fills a [`Table`] on disk. An [`Oracle`] answers any [`Position`], by theorem, table or
//! solver. A [`Scan`] lists positions and tests claims about them, a [`Family`] finds the rows that make a pattern
//! null, and a [`Prover`] proves rules for those.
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
//!
//! The default features build the program. Without them, `pictures` adds `Picture`, and `position-files` adds
//! `read_positions`.

// The WebAssembly module exports only the explorer, and has neither threads nor files. It leaves out the generator and
// the scans, whose methods stay on the types that it shares with them. Every other build warns of dead code.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod bits;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(not(target_family = "wasm"))]
mod engine;
mod error;
#[cfg(any(feature = "serve", target_family = "wasm"))]
mod explore;
mod game;
#[cfg(not(target_family = "wasm"))]
mod generate;
#[cfg(not(target_family = "wasm"))]
mod graph;
mod interrupt;
mod machine;
#[cfg(feature = "python")]
mod python;
mod rank;
mod remedy;
mod solve;
mod study;
mod table;
#[cfg(not(target_family = "wasm"))]
mod team;

pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "position-files")]
pub use game::read_positions;
pub use game::{Heat, Move, Outcome, Position, Rules};
#[cfg(not(target_family = "wasm"))]
pub use generate::{Audit, Checking, Event, Forecast, GenerateOptions, forecast, generate};
#[cfg(not(target_family = "wasm"))]
pub use graph::{Graph, GraphReader, Kernel, LoadedGraph, Vertex};
pub use interrupt::Interrupt;
pub use rank::{Multisets, Space};
pub use remedy::Remedy;
pub use solve::{Answer, Oracle, Reply, Source};
#[cfg(feature = "pictures")]
pub use study::Picture;
pub use study::{
    Expression, Family, Member, ObservedPeriod, PeriodProof, Prover, Scan, ScanEvent, ShiftProof,
};
#[cfg(not(target_family = "wasm"))]
pub use study::{Positions, Verdict};
pub use table::{Census, SidesCensus, Table};
