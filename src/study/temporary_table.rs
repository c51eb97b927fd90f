//! Tables in memory, for scans that have no table, or one that is slow to read.

use std::sync::Arc;

use super::scan::{Scan, ScanEvent};
use super::solved::SpaceValues;
use crate::error::{Error, Result};
use crate::generate::{Event, GenerateOptions, fits_in_memory, table_in_memory};
use crate::rank::{Layout, Space};
use crate::solve::temporary_table::steps_to_make;
use crate::table::Table;

// Costs are in steps, each about a nanosecond.
/// Half a minute at most: about total 90, or 600 with few rows.
const QUICK: u64 = 26_000_000_000;
/// Less than this does not show.
const MOMENT: u64 = 50_000_000;
/// Of the solver's moves, as it counts them, and of the pairs in the blocks that are restored.
const MOVES_A_STEP: u64 = 2;
const RESTORED_PAIRS_A_STEP: u64 = 2;
const LOOKUP: u64 = 350;
/// A compact table stores no hot position, and tries each bland move.
const HOT_LOOKUP: u64 = 10_000;
/// For each pair of the reduced layout. It is decompressed once for each of some dozens of balances.
const SLICING: u64 = 4;

/// What making a table and reading it back cost, if this machine does it in seconds.
fn quick_cost(space: Space, max_total: u32) -> Option<u64> {
    let steps = steps_to_make(space, max_total, QUICK)?;
    fits_in_memory(&GenerateOptions::new(max_total).space(space)).then_some(steps)
}

/// What reading `positions` from a table costs, beyond reading them from a full table of the scan's own space.
fn extra_reading_cost(scan: &Scan, table: &Table, positions: u64) -> Result<u64> {
    if !table.stores(scan.heat) {
        return Ok(positions.saturating_mul(HOT_LOOKUP));
    }
    if table.space() == scan.space {
        return Ok(0);
    }
    // A scan may want little of the blocks, or the slices, of a wider space.
    Ok(match table.index() {
        Some(index) => index.stored_pairs(scan.max_total) / RESTORED_PAIRS_A_STEP,
        None => {
            let pairs = Layout::new(table.space(), scan.max_total)?.pairs(scan.max_total);
            pairs.saturating_mul(SLICING).min(positions.saturating_mul(LOOKUP))
        }
    })
}

/// Whether solving is quicker than a temporary table, as it is where rows are very few.
pub(super) fn solver_is_quicker(scan: &Scan) -> Result<bool> {
    let is_quicker = |moves: u64| {
        quick_cost(scan.space, scan.max_total).is_none_or(|table| table > MOMENT.max(moves / MOVES_A_STEP))
    };
    Ok(SpaceValues::moves_if_small(scan)?.is_some_and(is_quicker))
}

/// Whether a table takes only seconds to generate.
pub(crate) fn is_quick(space: Space, max_total: u32) -> bool {
    quick_cost(space, max_total).is_some()
}

/// Gives the scan a table in memory if it has none, or if making one beats reading its own for so many positions.
pub(super) fn provide(scan: &mut Scan, positions: u64) -> Result<()> {
    let cost = || quick_cost(scan.space, scan.max_total);
    match &scan.table {
        None if cost().is_none() => {
            return Err(Error::out_of_reach(
                "there is no table, and this space is too large for a temporary one",
            ));
        }
        None => {}
        Some(table) => {
            let reading = extra_reading_cost(scan, table, positions)?;
            if reading < MOMENT || cost().is_none_or(|cost| 2 * cost >= reading) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_temporary_table_reaches_as_far_as_the_manual_says() {
        let is_in_reach = |space, max_total| steps_to_make(space, max_total, QUICK).is_some();
        let all = Space::default();
        for (space, reach) in [
            (all, 89),
            (all.bland_rows(2).spicy_rows(3), 593),
            (all.bland_rows(3), 114),
            (all.spicy_rows(2), 83),
        ] {
            assert!(is_in_reach(space, reach) && !is_in_reach(space, reach + reach / 10), "{space}");
        }
        assert!(!is_in_reach(all.bland_rows(1), 400), "its cost is past 64 bits");
    }
}
