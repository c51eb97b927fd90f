//! Tables: their files, and reading, writing and checking them. Each folder uses only those above it:
//!
//! - `format/`: the bytes of manifests, censuses, parts, records and frames.
//! - `disk/`: a table's directory, and the right to write there.
//! - `blocks/`: reading bits that are laid out as bland rows against spicy rows.
//! - `old/`: formats 1 and 2, which are only read.
//! - `read/`: an open table, its lookups and its census.
//! - `write/`: the engine's bits as records of format 3, and their counts.
//! - `audit/`: testing checksums, and testing bits against the rules.
//!
//! The WebAssembly module has no disk, and only reads.

#[cfg(not(target_family = "wasm"))]
mod audit;
mod blocks;
#[cfg(not(target_family = "wasm"))]
mod disk;
mod format;
mod old;
mod read;
#[cfg(not(target_family = "wasm"))]
mod write;

pub(crate) use blocks::{BlockId, Plane, Shape};
#[cfg(not(target_family = "wasm"))]
pub(crate) use disk::{
    CHECKPOINT, Directory, Lease, Lock, UNFINISHED_COPY, lines_name, read_ahead, read_exact_at, sync,
    write_all_at, write_error,
};
#[cfg(any(feature = "serve", target_family = "wasm"))]
pub(crate) use format::MANIFEST;
pub(crate) use format::{
    CensusFile, Destination, FORMAT, Files, Form, Manifest, Memory, Part, PartKind, PartSummary, Parts,
    StoredSpace, digest_of, seal, unless_damaged, unseal,
};
pub(crate) use old::{Salvage, is_old_census, salvage};
pub use read::{Census, SidesCensus, Table};
pub(crate) use read::{
    SHELF_CORES, Shelf, ShortRows, Slice, Slices, census_by_sides, check_part, found_part,
};
#[cfg(not(target_family = "wasm"))]
pub(crate) use write::{Counter, Coverage, PartWriter, RecordEncoder, Tally, check_written};
