//! The bytes of a table's files, as `docs/format.md` describes them. What the bits mean is for `read/`.

mod cache;
mod census;
mod damage;
mod entry;
mod envelope;
mod files;
mod frame;
mod frame_list;
mod manifest;
mod part;
mod parts;

pub(super) use cache::{Cache, FRAME_CACHE_BYTES};
pub(super) use census::Counts;
pub(crate) use census::{CensusFile, digest_of};
pub(super) use damage::damaged;
pub(crate) use damage::unless_damaged;
pub(super) use entry::{Entry, summary};
pub(crate) use envelope::{FORMAT, seal, unseal};
pub(crate) use files::{Destination, Files, Memory};
pub(super) use frame::{Frame, FrameWriter};
pub(super) use frame_list::{FrameInfo, FrameList, checksum};
pub(super) use manifest::CensusSummary;
pub(crate) use manifest::{MANIFEST, Manifest, StoredSpace};
pub(super) use part::{Footer, Tail};
pub(crate) use part::{Form, Part, PartKind, PartSummary};
pub(crate) use parts::Parts;
