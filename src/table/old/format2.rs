//! Format 2. Its records are those of format 3's sided layout, so only its census file is its own.

use serde::Deserialize;

use crate::error::Result;
use crate::table::format::{CensusSummary, Counts, Files, unseal};

#[derive(Deserialize)]
struct Census {
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
struct Layer {
    nulls: Vec<[u64; 2]>,
}

fn name_of(max_total: u32) -> String {
    format!("spicy-nim-census-{max_total}.json")
}

pub(super) fn total_of(name: &str) -> Option<u32> {
    let total = name.strip_prefix("spicy-nim-census-")?.strip_suffix(".json")?.parse().ok()?;
    (name_of(total) == name).then_some(total)
}

pub(crate) fn is_old_census(name: &str) -> bool {
    total_of(name).is_some()
}

/// Those of the census that is listed, or else of that total's on its own word.
pub(super) fn counts(source: &dyn Files, max_total: u32, listed: Option<&CensusSummary>) -> Result<Counts> {
    let name = name_of(max_total);
    let text = source.read(&name).map_err(|cause| source.error(&name, cause))?;
    let (_, census): (_, Census) = unseal(&text, &source.path(&name))?;
    CensusSummary::check(listed, &text, census.layers.len() == max_total as usize + 1, &source.path(&name))?;
    Ok(Counts(census.layers.into_iter().map(|layer| layer.nulls).collect()))
}
