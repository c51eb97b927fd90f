//! Tables on disk: their format, and reading, writing and checking them.

mod census;
mod compact;
mod directory;
mod frames;
mod lookup;
mod manifest;
mod part;
mod plane;
mod reader;
mod rederive;
mod shelf;
mod verify;
mod writer;

pub use census::{Census, SidesCensus};
pub(crate) use directory::{Lock, claim, part_files, temporary_dir};
pub(crate) use frames::EncodedBlock;
pub(crate) use manifest::{Form, Manifest};
pub(crate) use part::{Part, PartSummary};
pub(crate) use plane::{Plane, Shape};
pub use reader::Table;
pub(crate) use shelf::Shelf;
pub(crate) use writer::PartWriter;
