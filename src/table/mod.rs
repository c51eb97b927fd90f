//! Tables: their formats, and reading, writing and checking them.

mod cache;
mod census;
#[cfg(not(target_family = "wasm"))]
mod compact;
mod contents;
mod damage;
mod digest;
#[cfg(not(target_family = "wasm"))]
mod directory;
#[cfg(not(target_family = "wasm"))]
mod disk;
mod envelope;
mod files;
mod format1;
mod format2;
mod frame_list;
#[cfg(not(target_family = "wasm"))]
mod lease;
mod lookup;
mod manifest;
mod masks;
#[cfg(not(target_family = "wasm"))]
mod new_files;
mod part;
mod plane;
mod reader;
#[cfg(not(target_family = "wasm"))]
mod rederive;
mod restore;
mod sample;

mod tally;
mod verify;
mod window;
mod writer;
#[cfg(not(target_family = "wasm"))]
mod written;

pub use census::{Census, SidesCensus};
pub(crate) use contents::Contents;
pub(crate) use damage::unless_damaged;
#[cfg(not(target_family = "wasm"))]
pub(crate) use directory::{CHECKPOINT, Directory, Lock, UNFINISHED_COPY, lines_name};
#[cfg(not(target_family = "wasm"))]
pub(crate) use disk::{read_exact_at, sync, write_all_at, write_error};
pub(crate) use envelope::{FORMAT, seal, unseal};
pub(crate) use files::{Destination, Files, Memory};
pub(crate) use format2::{Coverage, Record, RecordEncoder};
#[cfg(not(target_family = "wasm"))]
pub(crate) use lease::Lease;
pub(crate) use manifest::{CensusFile, Manifest, StoredSpace};
pub(crate) use part::{Form, Part, PartKind, PartSummary};
pub(crate) use plane::{Plane, Shape};
pub use reader::Table;
pub(crate) use tally::{Tally, TaskTally};
pub(crate) use writer::PartWriter;
#[cfg(not(target_family = "wasm"))]
pub(crate) use written::check_written;
