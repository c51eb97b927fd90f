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
use super::sample::Sample;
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
        let listing = Listing {
            outputs: outputs.len(),
            patches: Patches::new(Query::new(self, outputs))?,
            ready: VecDeque::new(),
            taken: 0,
        };
        Ok(self.positions_from(Origin::Listing(Box::new(listing))))
    }

    /// `size` of the positions that the scan keeps, or all if there are no more, by rising total. Every choice of
    /// that many is as likely, and one seed makes the same choice from any table and with any threads.
    ///
    /// It goes through the whole scan first. `size` may be a million.
    ///
    /// ```
    /// let scan = spicy_nim::Scan::without_table(20).outcome(spicy_nim::Outcome::Null);
    /// assert_eq!(scan.sample(5, 1)?.count(), 5);
    /// # Ok::<(), spicy_nim::Error>(())
    /// ```
    pub fn sample(&self, size: usize, seed: u64) -> Result<Positions> {
        self.sample_with(size, seed, [])
    }

    /// The same positions, each with the [values](Positions::values) of some expressions.
    pub fn sample_with(
        &self,
        size: usize,
        seed: u64,
        outputs: impl IntoIterator<Item = Expression>,
    ) -> Result<Positions> {
        let sample = Sample::draw(self, size, seed, Vec::from_iter(outputs))?;
        Ok(self.positions_from(Origin::Sample(Box::new(sample))))
    }

    fn positions_from(&self, origin: Origin) -> Positions {
        Positions { origin, interrupt: self.interrupt.clone(), values: Vec::new() }
    }

    /// How many positions the scan keeps. Where totals and outcomes decide that, the table's census tells.
    pub fn count(&self) -> Result<u64> {
        let mut scan = self.clone();
        if let Some(counts) = scan.count_by_census(&[])? {
            return Ok(counts.first().map_or(0, |&(_, count)| count));
        }
        let mut count = 0;
        let visit = |count: &mut u64, batch: &mut Batch| {
            *count += batch.kept_count;
            Ok(())
        };
        Patches::granting(Query::new(&scan, Vec::new()), &mut count)?.fold(visit, |part| {
            count += part;
            Ok(())
        })?;
        Ok(count)
    }

    /// How many give each combination of values of some expressions, by rising values. Past a million
    /// combinations it is an error.
    pub fn count_by(&self, keys: impl IntoIterator<Item = Expression>) -> Result<Vec<(Vec<i64>, u64)>> {
        let keys = Vec::from_iter(keys);
        let mut scan = self.clone();
        if let Some(counts) = scan.count_by_census(&keys)? {
            return Ok(counts);
        }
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
            let columns = batch.outputs()?;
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
        Patches::new(Query::new(&scan, keys))?.fold(visit, |mut part| merge(&mut part))?;
        let counts = all.into_inner().expect("adding counts does not panic").into_iter().sorted_unstable();
        Ok(counts.map(|(key, count)| (key.into_vec(), count)).collect())
    }
}

/// The kept positions of a batch, and each output's values there.
struct Found {
    positions: PackedPositions,
    outputs: Vec<Vec<i64>>,
}

/// A pass that finds positions ahead of their reader.
struct Listing {
    patches: Patches,
    outputs: usize,
    ready: VecDeque<Result<Found>>,
    /// How many positions of the first batch in `ready` are gone.
    taken: usize,
}

impl Listing {
    fn next(&mut self, values: &mut Vec<i64>) -> Result<Option<Position>> {
        while self.ready.is_empty() {
            let wave =
                self.patches.wave(4 * LANES * LANES / (1 + self.outputs), |found: &mut Vec<_>, batch| {
                    let positions = batch.positions(batch.kept.true_lanes(batch.width()));
                    let outputs = batch.outputs()?;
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
        values.clear();
        values.extend(found.outputs.iter().map(|output| output[self.taken]));
        self.taken += 1;
        if self.taken == found.positions.len() {
            self.ready.pop_front();
            self.taken = 0;
        }
        Ok(Some(position))
    }
}

enum Origin {
    Listing(Box<Listing>),
    Sample(Box<Sample>),
    Ended,
}

/// The positions of a [`Scan`] by rising total, found ahead in bounded memory. An error ends them.
pub struct Positions {
    origin: Origin,
    interrupt: Interrupt,
    values: Vec<i64>,
}

impl Positions {
    /// For the position that came last, the value of each expression of [`Scan::positions_with`].
    pub fn values(&self) -> &[i64] {
        &self.values
    }

    /// Whether the next position will have to wait for more scanning.
    #[cfg(feature = "cli")]
    pub(crate) fn is_drained(&self) -> bool {
        matches!(&self.origin, Origin::Listing(listing) if listing.ready.is_empty())
    }
}

impl Iterator for Positions {
    type Item = Result<Position>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = match &mut self.origin {
            Origin::Listing(listing) => self.interrupt.check().and_then(|()| listing.next(&mut self.values)),
            Origin::Sample(sample) => self.interrupt.check().and_then(|()| sample.next(&mut self.values)),
            Origin::Ended => return None,
        };
        if !matches!(next, Ok(Some(_))) {
            self.origin = Origin::Ended;
        }
        next.transpose()
    }
}

impl FusedIterator for Positions {}

impl fmt::Debug for Positions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Positions").finish_non_exhaustive()
    }
}
