//! The census file: the counts and the fingerprints of a table. With the parts, it is enough to rebuild the manifest.

use bytemuck::cast_slice;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::envelope::{seal, unseal};
use super::files::{Destination, Files};
use super::manifest::{CensusSummary, Manifest, StoredSpace};
use super::part::{Form, PartSummary, space_numbers};
use crate::error::Result;
use crate::rank::{Sides, Space};

/// By total, then by spicy sticks: how many of the pairs that were computed are null when cold, and when hot. Zeros
/// at the end of a total are left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Counts(pub Vec<Vec<[u64; 2]>>);

impl Counts {
    pub fn new(max_total: u32) -> Self {
        Self(vec![Vec::new(); max_total as usize + 1])
    }

    pub fn max_total(&self) -> u32 {
        self.0.len() as u32 - 1
    }

    pub fn truncated(&self, max_total: u32) -> Self {
        Self(self.0[..=max_total as usize].to_vec())
    }

    pub fn get(&self, sides: Sides) -> [u64; 2] {
        self.0[sides.weight() as usize].get(sides.spicy as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub fn add(&mut self, sides: Sides, [cold, hot]: [u64; 2]) {
        if cold > 0 || hot > 0 {
            let counts = &mut self.0[sides.weight() as usize];
            if counts.len() <= sides.spicy as usize {
                counts.resize(sides.spicy as usize + 1, [0; 2]);
            }
            counts[sides.spicy as usize][0] += cold;
            counts[sides.spicy as usize][1] += hot;
        }
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CensusFile {
    #[serde(with = "StoredSpace")]
    pub space: Space,
    pub form: Form,
    pub nulls: Counts,
    /// By total.
    #[serde(with = "hexadecimal")]
    pub fingerprints: Vec<u64>,
}

/// As text, because many readers of JSON round a number of 61 bits.
mod hexadecimal {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(values: &[u64], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(values.iter().map(|value| format!("{value:016x}")))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<u64>, D::Error> {
        let texts = Vec::<String>::deserialize(deserializer)?;
        texts.iter().map(|text| u64::from_str_radix(text, 16).map_err(D::Error::custom)).collect()
    }
}

/// The digest of a space up to the last of these fingerprints. It is the same in every format from 3 on.
pub(crate) fn digest_of(space: Space, fingerprints: &[u64]) -> String {
    let mut digest = Xxh3::new();
    digest.update(cast_slice(&space_numbers(space)));
    digest.update(&(fingerprints.len() as u32 - 1).to_le_bytes());
    digest.update(cast_slice(fingerprints));
    format!("{:032x}", digest.digest128())
}

impl CensusFile {
    /// The format is in the name, so that converting a table leaves the old census whole until its commit.
    pub fn name_of(max_total: u32) -> String {
        format!("spicy-nim-census-{max_total}.3.json")
    }

    pub(in crate::table) fn total_of(name: &str) -> Option<u32> {
        let total = name.strip_prefix("spicy-nim-census-")?.strip_suffix(".3.json")?.parse().ok()?;
        (Self::name_of(total) == name).then_some(total)
    }

    /// Reads the census of a total: the one listed, or else on its own word.
    pub fn read(source: &dyn Files, max_total: u32, listed: Option<&CensusSummary>) -> Result<Self> {
        let name = Self::name_of(max_total);
        let text = source.read(&name).map_err(|cause| source.error(&name, cause))?;
        let (_, census): (_, Self) = unseal(&text, &source.path(&name))?;
        CensusSummary::check(listed, &text, census.max_total() == max_total, &source.path(&name))?;
        Ok(census)
    }

    pub fn max_total(&self) -> u32 {
        self.nulls.max_total()
    }

    pub fn truncated(&self, max_total: u32) -> Self {
        let fingerprints = self.fingerprints[..=max_total as usize].to_vec();
        Self { nulls: self.nulls.truncated(max_total), fingerprints, ..*self }
    }

    pub fn digest(&self) -> String {
        digest_of(self.space, &self.fingerprints)
    }

    /// That of the table with this census and those of these parts that it needs.
    pub fn manifest(&self, parts: &[PartSummary]) -> Manifest {
        Manifest {
            max_total: Some(self.max_total()),
            digest: self.digest(),
            census: Some(CensusSummary::of(&seal(self))),
            parts: parts.iter().filter(|part| *part.layers.start() <= self.max_total()).cloned().collect(),
            ..Manifest::unborn(self.space, self.form)
        }
    }

    /// Makes this census and these parts, which are durable, the table.
    pub fn commit(&self, destination: &dyn Destination, parts: &[PartSummary]) -> Result<()> {
        destination.replace(&Self::name_of(self.max_total()), &seal(self))?;
        self.manifest(parts).commit(destination)
    }
}
