//! The manifest: what a table holds, and in which files. Replacing it is the commit.

use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::damage::damaged;
use super::envelope::{FORMAT, seal, unseal};
use super::files::{Destination, Files};
use super::part::{Form, PartSummary};
use crate::error::{Error, ErrorKind, Result};
use crate::rank::{Bounds, Space, short_length};

pub(crate) const MANIFEST: &str = "spicy-nim-manifest.json";

#[derive(Serialize, Deserialize)]
#[serde(remote = "Space")]
pub(crate) struct StoredSpace {
    bland: Bounds,
    spicy: Bounds,
    misere: bool,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(skip)]
    pub format: u32,
    #[serde(with = "StoredSpace")]
    pub space: Space,
    pub form: Form,
    /// In the reduced layout, K: rows of up to this many sticks are in the column.
    pub short: Option<u32>,
    /// The last complete layer, if there is one.
    pub max_total: Option<u32>,
    pub digest: String,
    /// From format 2 on, with a complete layer.
    pub census: Option<CensusSummary>,
    pub parts: Vec<PartSummary>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CensusSummary {
    pub bytes: u64,
    checksum: String,
}

impl CensusSummary {
    pub(super) fn of(text: &[u8]) -> Self {
        Self { bytes: text.len() as u64, checksum: format!("{:016x}", xxh3_64(text)) }
    }

    /// Fails unless a census has the total that its name says, and is the one listed if one is.
    pub(in crate::table) fn check(
        listed: Option<&Self>,
        text: &[u8],
        has_its_total: bool,
        path: &Path,
    ) -> Result<()> {
        let is_right = has_its_total && listed.is_none_or(|listed| *listed == Self::of(text));
        is_right.then_some(()).ok_or_else(|| damaged(path, "it is not the census that the manifest lists"))
    }
}

impl Manifest {
    /// That of a table with no complete layer.
    pub fn unborn(space: Space, form: Form) -> Self {
        Self {
            format: FORMAT,
            space,
            form,
            short: space.reduced_lengths().map(short_length),
            max_total: None,
            digest: String::new(),
            census: None,
            parts: Vec::new(),
        }
    }

    /// Gives `None` if there is no manifest.
    pub fn read(source: &dyn Files) -> Result<Option<Self>> {
        let Some(text) = source.read_if_there(MANIFEST)? else { return Ok(None) };
        let (format, manifest) = unseal(&text, &source.path(MANIFEST))?;
        let manifest = Self { format, ..manifest };
        if format == FORMAT && manifest.short != Self::unborn(manifest.space, manifest.form).short {
            let problem =
                "the table splits its rows at a length that this program does not use for its space";
            return Err(Error::new(ErrorKind::Io, problem)
                .advise("upgrade spicy-nim")
                .at(&source.path(MANIFEST)));
        }
        Ok(Some(manifest))
    }

    pub fn commit(&self, destination: &dyn Destination) -> Result<()> {
        destination.replace(MANIFEST, &seal(self))
    }
}
