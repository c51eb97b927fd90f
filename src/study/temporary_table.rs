//! Tables in memory, for scans that have no table, or one that is slow to read.

use std::sync::Arc;

use super::scan::{Scan, ScanEvent};
use crate::error::{Error, Result};
use crate::generate::{Event, GenerateOptions, fits_in_memory, table_in_memory};
use crate::rank::{Index, Space};

// Costs are measured in the time that one pair of cores takes to generate.
/// Seconds: about total 76, or 600 with few rows.
const QUICK: u64 = 25_000_000_000;
const BLAND_CORE: u64 = 100;
/// Mostly for reading it back.
const BLOCK: u64 = 10_000;
/// A compact table stores no hot position, and tries each bland move.
const HOT_LOOKUP: u64 = 20_000;
/// A table of a wider space restores whole blocks, of which a scan may want little. Below this, that does not show.
const SLOW_READING: u64 = 100_000_000;

/// What generating a table costs, if this machine does it in seconds. Pairs alone would mislead: with one
/// bland row a strip holds one core, and with short rows there are millions of tiny blocks.
fn quick_cost(space: Space, max_total: u32) -> Option<u64> {
    let index = Index::new(space, max_total).ok()?;
    let cost = (0..=max_total).try_fold(0u64, |cost, bland| {
        let cores = index.bland.count(bland).checked_next_multiple_of(128)?;
        let columns = if cores > 0 { index.columns_to(bland, max_total) } else { 0 };
        let cost = cost.checked_add(cores.checked_mul(columns.saturating_add(BLAND_CORE))?)?;
        let blocks = (cost <= QUICK).then(|| index.segments(bland, 0..columns).count() as u64)?;
        Some(cost + BLOCK * blocks).filter(|&cost| cost <= QUICK)
    })?;
    fits_in_memory(&GenerateOptions::new(max_total).space(space)).then_some(cost)
}

/// Whether a table takes only seconds to generate.
pub(crate) fn is_quick(space: Space, max_total: u32) -> bool {
    quick_cost(space, max_total).is_some()
}

/// Gives the scan a table in memory if it has none, or if making one beats reading its own for `pairs` pairs.
pub(super) fn provide(scan: &mut Scan, pairs: u64) -> Result<()> {
    let cost = || quick_cost(scan.space, scan.max_total);
    match &scan.table {
        None if cost().is_none() => {
            return Err(Error::out_of_reach(
                "there is no table, and this space is too large for a temporary one",
            ));
        }
        None => {}
        Some(table) => {
            let reading = match table.has_planes(scan.heat) {
                true if table.space() == scan.space => 0,
                true => table.index().stored_pairs(scan.max_total),
                false => pairs.saturating_mul(HOT_LOOKUP),
            };
            if reading < SLOW_READING || cost().is_none_or(|cost| 2 * cost >= reading) {
                return Ok(());
            }
        }
    }
    let listener = Arc::clone(&scan.listener);
    let options = (GenerateOptions::new(scan.max_total).space(scan.space).threads(scan.threads))
        .interrupt(scan.interrupt.clone())
        .listener(move |event| {
            if let Event::Computed { done, total, .. } = event {
                listener(ScanEvent::Generated { done, total });
            }
        });
    scan.table = Some(Arc::new(table_in_memory(&options)?));
    Ok(())
}
