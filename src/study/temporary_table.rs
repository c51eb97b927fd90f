//! Tables in memory, for scans that have no table, or one that is slow to read.

use std::sync::Arc;

use super::scan::{Scan, ScanEvent};
use crate::error::{Error, Result};
use crate::generate::{Event, GenerateOptions, fits_in_memory, table_in_memory};
use crate::rank::Space;
use crate::solve::temporary_table::steps_to_make;

// Costs are in steps, each about a nanosecond.
/// Seconds: about total 76, or 600 with few rows.
const QUICK: u64 = 6_250_000_000;
/// A compact table stores no hot position, and tries each bland move.
const HOT_LOOKUP: u64 = 5_000;
/// A table of a wider space restores whole blocks, of which a scan may want little.
const RESTORED_PAIRS_A_STEP: u64 = 4;
/// Below this, slow reading does not show.
const SLOW_READING: u64 = 25_000_000;

/// What generating a table costs, if this machine does it in seconds.
fn quick_cost(space: Space, max_total: u32) -> Option<u64> {
    let steps = steps_to_make(space, max_total, QUICK)?;
    fits_in_memory(&GenerateOptions::new(max_total).space(space)).then_some(steps)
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
                true => table.index().stored_pairs(scan.max_total) / RESTORED_PAIRS_A_STEP,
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
