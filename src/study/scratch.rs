//! Temporary tables, for scans that have no table or a compact one.

use std::sync::Arc;

use tempfile::TempDir;

use super::scan::{Scan, Step};
use crate::error::{Error, Result};
use crate::game::Heat;
use crate::generate::{Event, GenerateOptions, fits, generate};
use crate::rank::{Index, Space};
use crate::table::{Shape, temporary_dir};

// Costs are measured in the time that one bit of a table takes to generate.
/// Seconds: about total 70, or 400 with few rows.
const QUICK: u64 = 15_000_000_000;
const BLOCK: u64 = 6000;
const BLAND_CORE: u64 = 50;
/// Asking a compact table for one cold position.
const COLD_LOOKUP: u64 = 500;
/// A compact table stores no hot position, and tries each bland move.
const HOT_LOOKUP: u64 = 10 * COLD_LOOKUP;
/// Making any table, however small.
const SETUP: u64 = 10_000_000;

/// What generating a table costs, if this machine does it in seconds. Pairs alone would mislead: with one
/// bland row a word holds one bit, and with short rows there are millions of tiny blocks.
fn quick_cost(space: Space, max_total: u32) -> Option<u64> {
    let index = Index::new(space, max_total).ok()?;
    let cost = (0..=max_total).try_fold(SETUP, |cost, layer| {
        let blocks = index.stored(layer).map(|block| BLOCK + 64 * Shape::of(&index, block).words() as u64);
        Some(cost + blocks.sum::<u64>() + BLAND_CORE * index.bland.count(layer) as u64)
            .filter(|&cost| cost <= QUICK)
    })?;
    fits(&GenerateOptions::new(max_total).space(space)).then_some(cost)
}

/// Whether a table takes only seconds to generate.
pub(crate) fn is_quick(space: Space, max_total: u32) -> bool {
    quick_cost(space, max_total).is_some()
}

/// Gives the scan a temporary table if it has none, or if that beats `lookups` in its compact one.
/// The table lasts as long as the directory.
pub(super) fn provide(scan: &mut Scan, lookups: u64) -> Result<Option<TempDir>> {
    let lookup = if scan.heat == Heat::Hot { HOT_LOOKUP } else { COLD_LOOKUP };
    let pays = || quick_cost(scan.space, scan.max_total).is_some_and(|cost| cost / lookup < lookups);
    if scan.table.as_ref().is_some_and(|table| !(table.is_compact() && pays())) {
        return Ok(None);
    }
    if scan.table.is_none() && !is_quick(scan.space, scan.max_total) {
        return Err(Error::out_of_reach(
            "there is no table, and this space is too large for a temporary one",
        ));
    }
    let dir = temporary_dir()?;
    let listener = Arc::clone(&scan.listener);
    let options = (GenerateOptions::new(scan.max_total).space(scan.space).threads(scan.threads))
        .interrupt(scan.interrupt.clone())
        .listener(move |event| {
            if let Event::Computed { done, total, .. } = event {
                listener(Step::Generated { done, all: total });
            }
        });
    scan.table = Some(Arc::new(generate(dir.path(), &options)?));
    Ok(Some(dir))
}
