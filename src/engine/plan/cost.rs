//! The time that some cores take, in that of one pair in a wide strip.

use std::ops::Range;

use crate::engine::lines::Cut;
use crate::rank::Layout;

// All three are fitted to the times of the steps of total 100.
/// A core costs as much as this many more columns, for finding its lines.
const CORE_COLUMNS: u64 = 350;
/// A strip of many columns overflows the processor's caches. Each this many add the cost of a pair to every pair.
const CACHED_COLUMNS: u64 = 1 << 17;
/// With this many, every row comes from main memory.
const UNCACHED_COLUMNS: u64 = 3 * CACHED_COLUMNS;

/// That of one core of a weight and balance. One that is settled beside every column is skipped. Saturates.
pub(super) fn core_cost(layout: &Layout, weight: u32, balance: i32) -> u64 {
    let columns = layout.columns_of(weight);
    match layout.columns.count_unsettled(0..columns, balance) {
        0 => 0,
        pairs => {
            let misses =
                u128::from(pairs) * u128::from(columns.min(UNCACHED_COLUMNS)) / u128::from(CACHED_COLUMNS);
            u64::try_from(u128::from(pairs) + misses + u128::from(CORE_COLUMNS)).unwrap_or(u64::MAX)
        }
    }
}

/// Saturates.
pub(crate) fn cost(layout: &Layout, weight: u32, cores: Range<u64>) -> u64 {
    let classes = layout.classes(weight, cores);
    let costs =
        classes.map(|(class, cores)| cores.saturating_mul(core_cost(layout, weight, class.balance())));
    costs.fold(0, u64::saturating_add)
}

/// That of all the cores of a cut. Saturates.
pub(crate) fn cost_of(layout: &Layout, cut: &Cut) -> u64 {
    let costs = (0..=layout.last_weight()).map(|weight| cost(layout, weight, cut.cores(layout, weight)));
    costs.fold(0, u64::saturating_add)
}
