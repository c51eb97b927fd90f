//! Runs the patches of a scan on all cores, a wave at a time, with results in a fixed order.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::batch::{self, Batch};
use super::cutter::{Cutter, Patch};
use super::gather::SlicedTable;
use super::multisets::LANES;
use super::query::{Prospect, Query};
use super::scan::{Scan, ScanEvent};
use super::solved::SpaceValues;
use super::{source, temporary_table};
use crate::error::{Error, Result};
use crate::rank::MAX_TOTAL;

/// The pieces of a side stay in memory. This allows an unbounded side 114 sticks.
const MAX_MULTISETS: u64 = 1_000_000_000;

/// A scan under way.
pub(super) struct Patches {
    query: Query,
    cutter: Cutter,
    ready: VecDeque<Patch>,
}

impl Patches {
    /// Patches for every position that the scan may keep.
    pub fn new(query: Query) -> Result<Self> {
        Self::start(query, None)
    }

    /// As `new`, but the rectangles where the totals alone show that every position is kept, and makes
    /// the outputs true, are added to `granted` and not visited.
    pub fn granting(query: Query, granted: &mut u64) -> Result<Self> {
        Self::start(query, Some(granted))
    }

    fn start(mut query: Query, mut granted: Option<&mut u64>) -> Result<Self> {
        let Scan { space, min_total, max_total, .. } = query.scan;
        if max_total > MAX_TOTAL {
            return Err(Error::input(format!("total {max_total} is too large: scans stop at {MAX_TOTAL}")));
        }
        if min_total > max_total {
            return Err(Error::input(format!(
                "the least total, {min_total}, is above the most, {max_total}"
            )));
        }
        if let Some(table) = query.scan.table.as_ref().filter(|table| !source::holds(table, space, max_total))
        {
            let message = format!("the table does not hold {space} up to total {max_total}");
            return Err(Error::out_of_reach(message).at(table.dir()));
        }
        let counts = query.scan.multisets()?;
        let mut totals = Vec::new();
        let mut pairs = 0;
        let mut all = 0u64;
        for rectangle in
            (min_total..=max_total).flat_map(|total| (0..=total).map(move |spicy| [total - spicy, spicy]))
        {
            let [bland, spicy] = [0, 1].map(|side| counts[side].count(rectangle[side]));
            let size = bland.saturating_mul(spicy);
            let prospect = if size == 0 { Prospect::NoneKept } else { query.foresee(rectangle) };
            if prospect == Prospect::NoneKept {
                continue;
            }
            all = all.saturating_add(size);
            match granted.as_deref_mut() {
                _ if all == u64::MAX => return Err(too_large("2^64 positions")),
                Some(granted) if prospect == Prospect::AllHold => *granted += size,
                _ if bland.max(spicy) > MAX_MULTISETS => {
                    return Err(too_large("a billion multisets of one total on one side"));
                }
                _ => {
                    totals.push(rectangle);
                    pairs += size;
                }
            }
        }
        let lacks_table = query.needs_table() && query.scan.table.is_none();
        if query.scan.needs_solver(&query.outputs)
            || (lacks_table && temporary_table::solver_is_quicker(&query.scan)?)
        {
            query.solved = Some(SpaceValues::new(&query.scan, &query.scan.measures_read(&query.outputs))?);
        } else if query.needs_table() {
            temporary_table::provide(&mut query.scan, pairs)?;
            query.sliced = SlicedTable::of(&query.scan)?.map(Arc::new);
        }
        (query.scan.listener)(ScanEvent::Started { positions: pairs });
        let cutter = Cutter::new(counts, totals);
        Ok(Self { query, cutter, ready: VecDeque::new() })
    }

    /// Runs about `pairs` more pairs on each thread, and gives what `visit` made of each patch, in order.
    /// Gives nothing once the scan is over.
    pub fn wave<T: Default + Send>(
        &mut self,
        pairs: usize,
        visit: impl Fn(&mut T, &mut Batch) -> Result<()> + Sync,
    ) -> Vec<Result<T>> {
        let mut patches = Vec::new();
        let mut room = pairs.saturating_mul(self.query.scan.threads);
        while room > 0
            && let Some(patch) = self.next_patch()
        {
            room = room.saturating_sub(patch.weight());
            patches.push(patch);
        }
        let Some(last) = patches.last() else { return Vec::new() };
        let event = ScanEvent::Scanned {
            positions: patches.iter().map(|patch| patch.pairs() as u64).sum(),
            reached_total: last.totals().iter().sum(),
        };

        // Not rayon: a worker that waits for a block must not steal a patch that waits for the same one.
        let helpers = self.query.scan.threads.min(patches.len()).saturating_sub(1);
        let queue = Mutex::new(patches.into_iter().enumerate());
        let work = || {
            let next = || queue.lock().expect("taking a patch does not panic").next();
            std::iter::from_fn(next)
                .map(|(order, patch)| (order, batch::run(&self.query, &patch, &visit)))
                .collect_vec()
        };
        let mut results = std::thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers = (0..helpers).filter_map(spawn).collect_vec();
            let mut results = work();
            for helper in helpers {
                results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            results
        });
        (self.query.scan.listener)(event);
        results.sort_unstable_by_key(|&(order, _)| order);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Runs the whole scan, for results that stay small.
    pub fn fold<T: Default + Send>(
        mut self,
        visit: impl Fn(&mut T, &mut Batch) -> Result<()> + Sync,
        mut merge: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        loop {
            let results = self.wave(16 * LANES * LANES, &visit);
            if results.is_empty() {
                return Ok(());
            }
            for result in results {
                merge(result?)?;
            }
        }
    }

    fn next_patch(&mut self) -> Option<Patch> {
        if self.ready.is_empty() {
            self.cutter.cut_next(&self.query, &mut self.ready);
        }
        self.ready.pop_front()
    }
}

fn too_large(limit: &str) -> Error {
    Error::out_of_reach(format!("a scan goes through at most {limit}"))
        .advise("lower the total, bound the rows of both sides, or keep to sum(spicy) <= sum(bland)")
}

impl Drop for Patches {
    fn drop(&mut self) {
        (self.query.scan.listener)(ScanEvent::Ended);
    }
}
