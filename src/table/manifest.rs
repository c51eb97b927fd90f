//! The manifest: what a table holds, and in which files. Replacing it is the commit.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::damage::damaged;
use super::envelope::{FORMAT, seal, unseal};
use super::files::{Destination, Files};
use super::part::{Form, PartSummary};
use super::tally::Tally;
use crate::error::Result;
use crate::rank::{Bounds, Space};

pub(super) const MANIFEST: &str = "spicy-nim-manifest.json";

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
    fn of(text: &[u8]) -> Self {
        Self { bytes: text.len() as u64, checksum: format!("{:016x}", xxh3_64(text)) }
    }
}

/// The file beside the parts that is about the whole table. With them, it is enough to rebuild the manifest.
#[derive(Serialize, Deserialize)]
pub(crate) struct CensusFile {
    #[serde(with = "StoredSpace")]
    pub space: Space,
    pub form: Form,
    /// The digest by the method of format 1, which a table that began in it keeps while its total stays.
    pub first_digest: Option<String>,
    pub layers: Tally,
}

impl CensusFile {
    pub fn name_of(max_total: u32) -> String {
        format!("spicy-nim-census-{max_total}.json")
    }

    pub(super) fn total_of(name: &str) -> Option<u32> {
        let total = name.strip_prefix("spicy-nim-census-")?.strip_suffix(".json")?.parse().ok()?;
        (Self::name_of(total) == name).then_some(total)
    }

    /// Reads the census of a total: the one listed, or else on its own word.
    pub fn read(source: &dyn Files, max_total: u32, listed: Option<&CensusSummary>) -> Result<Self> {
        let name = Self::name_of(max_total);
        let text = source.read(&name).map_err(|cause| source.error(&name, cause))?;
        let (_, census): (_, Self) = unseal(&text, &source.path(&name))?;
        if listed.is_some_and(|listed| *listed != CensusSummary::of(&text))
            || census.layers.max_total() != max_total
        {
            return Err(damaged(&source.path(&name), "it is not the census that the manifest lists"));
        }
        Ok(census)
    }

    /// The digest that the table reports.
    pub fn digest(&self) -> String {
        self.first_digest.clone().unwrap_or_else(|| self.layers.digest(self.space))
    }

    /// That of the table with this census and those of these parts that it needs.
    pub fn manifest(&self, parts: &[PartSummary]) -> Manifest {
        let max_total = self.layers.max_total();
        Manifest {
            max_total: Some(max_total),
            digest: self.digest(),
            census: Some(CensusSummary::of(&seal(self))),
            parts: parts.iter().filter(|part| *part.layers.start() <= max_total).cloned().collect(),
            ..Manifest::unborn(self.space, self.form)
        }
    }

    /// Makes this census and these parts, which are durable, the table.
    pub fn commit(&self, destination: &dyn Destination, parts: &[PartSummary]) -> Result<()> {
        destination.replace(&Self::name_of(self.layers.max_total()), &seal(self))?;
        self.manifest(parts).commit(destination)
    }
}

impl Manifest {
    /// That of a table with no complete layer.
    pub fn unborn(space: Space, form: Form) -> Self {
        Self {
            format: FORMAT,
            space,
            form,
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
        Ok(Some(Self { format, ..manifest }))
    }

    pub fn commit(&self, destination: &dyn Destination) -> Result<()> {
        destination.replace(MANIFEST, &seal(self))
    }
}
