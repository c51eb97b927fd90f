//! Listing and counting the positions of a scan.

use std::collections::VecDeque;
use std::fmt;
use std::iter::FusedIterator;
use std::sync::Mutex;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::batch::Batch;
use super::expression::{Column, Expression, Fault};
use super::multisets::LANES;
use super::patches::Patches;
use super::query::Query;
use super::scan::Scan;
use super::sides::PackedPositions;
use crate::error::{Error, Result};
use crate::game::{Outcome, Position};
use crate::interrupt::Interrupt;
use crate::remedy::Remedy;

/// Counts by value stay in memory.
const MOST_VALUES: usize = 1_000_000;

/// A value for each expression that positions are counted by.
type Key = SmallVec<[i64; 2]>;

/// The counts of a patch that are not yet in the common ones.
#[derive(Default)]
struct PatchCounts {
    by_key: FxHashMap<Key, u64>,
    positions: u64,
}

impl Scan {
    /// The positions that the scan keeps, by rising total.
    pub fn positions(&self) -> Result<Positions> {
        self.positions_with([])
    }

    /// The null ones among them.
    pub fn null_positions(&self) -> Result<Positions> {
        self.clone().outcome(Outcome::Null).positions()
    }

    /// The positions that the scan keeps, each with the [values](Positions::values) of some expressions.
    pub fn positions_with(&self, outputs: impl IntoIterator<Item = Expression>) -> Result<Positions> {
        let outputs = Vec::from_iter(outputs);
        Ok(Positions {
            outputs: outputs.len(),
            patches: Some(Patches::new(Query::new(self, outputs))?),
            interrupt: self.interrupt.clone(),
            ready: VecDeque::new(),
            taken: 0,
            values: Vec::new(),
        })
    }

    /// How many positions the scan keeps.
    pub fn count(&self) -> Result<u64> {
        let mut count = 0;
        let visit = |count: &mut u64, batch: &mut Batch| {
            *count += batch.kept_count;
            Ok(())
        };
        Patches::granting(Query::new(self, Vec::new()), &mut count)?.fold(visit, |part| {
            count += part;
            Ok(())
        })?;
        Ok(count)
    }

    /// How many give each combination of values of some expressions, by rising values. Past a million
    /// combinations it is an error.
    pub fn count_by(&self, keys: impl IntoIterator<Item = Expression>) -> Result<Vec<(Vec<i64>, u64)>> {
        let keys = Vec::from_iter(keys);
        let texts = keys.iter().map(Expression::text).join("` with `");
        let all = Mutex::new(FxHashMap::<Key, u64>::default());
        let merge = |part: &mut PatchCounts| {
            let mut all = all.lock().expect("adding counts does not panic");
            part.by_key.drain().for_each(|(key, count)| *all.entry(key).or_default() += count);
            if all.len() > MOST_VALUES {
                return Err(Error::input(format!(
                    "`{texts}` has more than {MOST_VALUES} values to count by"
                ))
                .mended_by(Remedy::ListValues));
            }
            Ok(())
        };
        let visit = |part: &mut PatchCounts, batch: &mut Batch| {
            let columns = batch.outputs();
            let same = |column: &Column| match *column {
                Column::Same(value) if Fault::of(value).is_none() => Some(value),
                _ => None,
            };
            if let Some(key) = columns.iter().map(same).collect() {
                *part.by_key.entry(key).or_default() += batch.kept_count;
            } else {
                let values = batch.kept_values(&columns)?;
                let agree = |&a: &usize, &b: &usize| values.iter().all(|values| values[a] == values[b]);
                for (count, at) in (0..values[0].len()).dedup_by_with_count(agree) {
                    let key = values.iter().map(|values| values[at]).collect();
                    *part.by_key.entry(key).or_default() += count as u64;
                }
            }
            part.positions += batch.kept_count;
            // The patches of a wave are kept until it ends, so each must stay far smaller than its positions.
            if part.by_key.len() as u64 > 64 + part.positions / 64 { merge(part) } else { Ok(()) }
        };
        Patches::new(Query::new(self, keys))?.fold(visit, |mut part| merge(&mut part))?;
        let counts = all.into_inner().expect("adding counts does not panic").into_iter().sorted_unstable();
        Ok(counts.map(|(key, count)| (key.into_vec(), count)).collect())
    }
}

/// The kept positions of a batch, and each output's values there.
struct Found {
    positions: PackedPositions,
    outputs: Vec<Vec<i64>>,
}

/// The positions of a [`Scan`] by rising total, found ahead in bounded memory. An error ends them.
pub struct Positions {
    patches: Option<Patches>,
    outputs: usize,
    interrupt: Interrupt,
    ready: VecDeque<Result<Found>>,
    /// How many positions of the first batch in `ready` are gone.
    taken: usize,
    values: Vec<i64>,
}

impl Positions {
    /// For the position that came last, the value of each expression of [`Scan::positions_with`].
    pub fn values(&self) -> &[i64] {
        &self.values
    }

    /// Whether the next position will have to wait for more scanning.
    pub(crate) fn is_drained(&self) -> bool {
        self.ready.is_empty()
    }

    fn advance(&mut self) -> Result<Option<Position>> {
        let Some(patches) = &mut self.patches else { return Ok(None) };
        self.interrupt.check()?;
        while self.ready.is_empty() {
            let wave = patches.wave(4 * LANES * LANES / (1 + self.outputs), |found: &mut Vec<_>, batch| {
                let positions = batch.positions(batch.kept.true_lanes(batch.width()));
                let outputs = batch.outputs();
                found.push(Found { positions, outputs: batch.kept_values(&outputs)? });
                Ok(())
            });
            if wave.is_empty() {
                return Ok(None);
            }
            self.ready.extend(wave.into_iter().flatten_ok());
        }
        let found = self.ready[0].as_ref().map_err(Clone::clone)?;
        let position = found.positions.get(self.taken);
        self.values.clear();
        self.values.extend(found.outputs.iter().map(|output| output[self.taken]));
        self.taken += 1;
        if self.taken == found.positions.len() {
            self.ready.pop_front();
            self.taken = 0;
        }
        Ok(Some(position))
    }
}

impl Iterator for Positions {
    type Item = Result<Position>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.advance().transpose();
        if !matches!(next, Some(Ok(_))) {
            self.patches = None;
            self.ready.clear();
        }
        next
    }
}

impl FusedIterator for Positions {}

impl fmt::Debug for Positions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Positions").finish_non_exhaustive()
    }
}
