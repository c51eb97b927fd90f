//! The manifest: what a table holds, and in which parts. Replacing it is the commit.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::directory::{self, MANIFEST, NEXT_MANIFEST};
use super::part::PartSummary;
use super::verify::damaged;
use crate::error::{Error, ErrorKind, Result};
use crate::rank::{Bounds, Space};

pub(super) const FORMAT: u32 = 1;

/// Which bits a table stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Form {
    Full,
    /// Cold planes only, without the positions that cancel to a smaller one.
    Compact,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Space")]
struct StoredSpace {
    bland: Bounds,
    spicy: Bounds,
    misere: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(with = "StoredSpace")]
    pub space: Space,
    pub form: Form,
    /// The last complete layer, if there is one.
    pub max_total: Option<u32>,
    pub digest: String,
    pub parts: Vec<PartSummary>,
}

/// The one field that every format, past or future, has.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: u32,
    checksum: String,
    #[serde(borrow)]
    table: &'a RawValue,
}

/// The seed tells a newer format from a damaged format number.
fn checksum(table: &RawValue) -> String {
    format!("{:016x}", xxh3_64_with_seed(table.get().as_bytes(), FORMAT.into()))
}

impl Manifest {
    /// Gives `None` if there is no manifest.
    pub fn read(dir: &Path) -> Result<Option<Self>> {
        let path = dir.join(MANIFEST);
        let text = match fs::read(&path) {
            Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            text => text.map_err(|cause| Error::io(&path, cause))?,
        };
        let unreadable = |cause| damaged(&path, format_args!("it cannot be read ({cause})"));
        let Version { format } = serde_json::from_slice(&text).map_err(unreadable)?;
        let envelope = serde_json::from_slice::<Envelope>(&text);
        let is_ours = envelope.as_ref().is_ok_and(|envelope| envelope.checksum == checksum(envelope.table));
        if format > FORMAT && !is_ours {
            return Err(newer_format(format).at(&path));
        }
        let envelope = envelope.map_err(unreadable)?;
        if format != FORMAT || !is_ours {
            return Err(damaged(&path, "its checksum does not match"));
        }
        serde_json::from_str(envelope.table.get()).map(Some).map_err(unreadable)
    }

    /// Replaces the manifest atomically and durably. Its parts must be synced already.
    pub fn commit(&self, dir: &Path) -> Result<()> {
        let next = dir.join(NEXT_MANIFEST);
        let replace = || {
            let table = serde_json::value::to_raw_value(self)?;
            let text =
                serde_json::to_vec(&Envelope { format: FORMAT, checksum: checksum(&table), table: &table })?;
            let mut file = File::create(&next)?;
            file.write_all(&text)?;
            file.sync_all()?;
            directory::sync(dir)?;
            fs::rename(&next, dir.join(MANIFEST))?;
            directory::sync(dir)
        };
        replace().map_err(|cause| directory::write_error(&next, cause))
    }
}

pub(super) fn newer_format(format: u32) -> Error {
    let message = format!("the table has format {format}, which is newer than this program's {FORMAT}");
    Error::new(ErrorKind::Io, message).advise("upgrade spicy-nim to use it")
}
