//! Listing and counting the positions of a scan.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::iter::FusedIterator;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::batch::{Batch, PackedPositions};
use super::chunk::Query;
use super::expression::{Column, Expression, Fault};
use super::multisets::LANES;
use super::scan::Scan;
use super::tiles::Tiles;
use crate::error::{Error, Result};
use crate::game::{Outcome, Position};
use crate::interrupt::Interrupt;

/// Counts by value stay in memory.
const MOST_VALUES: usize = 1_000_000;

impl Scan {
    /// The positions that the scan keeps, by rising total.
    pub fn positions(&self) -> Result<Positions> {
        self.positions_with(Vec::new())
    }

    /// The null ones among them.
    pub fn null_positions(&self) -> Result<Positions> {
        self.clone().outcome(Outcome::Null).positions()
    }

    pub(crate) fn positions_with(&self, outputs: Vec<Expression>) -> Result<Positions> {
        Ok(Positions {
            outputs: outputs.len(),
            tiles: Some(Tiles::new(Query { scan: self.clone(), outputs })?),
            interrupt: self.interrupt.clone(),
            ready: VecDeque::new(),
            taken: 0,
        })
    }

    /// How many positions the scan keeps.
    pub fn count(&self) -> Result<u64> {
        let mut count = 0;
        let visit = |count: &mut u64, batch: &mut Batch| {
            *count += batch.kept_count;
            Ok(())
        };
        let query = Query { scan: self.clone(), outputs: vec![] };
        Tiles::granting(query, &mut count)?.fold(visit, |part| {
            count += part;
            Ok(())
        })?;
        Ok(count)
    }

    /// How many give each value of an expression.
    pub(crate) fn count_by(&self, key: Expression) -> Result<BTreeMap<i64, u64>> {
        let too_many = format!("`{}` has more than {MOST_VALUES} values to count by", key.text());
        let within_limit = |values: usize| match values {
            ..=MOST_VALUES => Ok(()),
            _ => Err(Error::input(&*too_many).advise("--show lists any number of them")),
        };
        let mut counts = BTreeMap::new();
        let visit = |counts: &mut FxHashMap<i64, u64>, batch: &mut Batch| {
            match batch.output(0) {
                Column::Same(value) if Fault::of(value).is_none() => {
                    *counts.entry(value).or_default() += batch.kept_count;
                }
                values => {
                    for (count, value) in batch.kept_values(0, &values)?.into_iter().dedup_with_count() {
                        *counts.entry(value).or_default() += count as u64;
                    }
                }
            }
            within_limit(counts.len())
        };
        Tiles::new(Query { scan: self.clone(), outputs: vec![key] })?.fold(visit, |part| {
            part.into_iter().for_each(|(value, count)| *counts.entry(value).or_default() += count);
            within_limit(counts.len())
        })?;
        Ok(counts)
    }
}

/// The kept positions of a batch, and each output's values there.
struct Found {
    positions: PackedPositions,
    outputs: Vec<Vec<i64>>,
}

/// The positions of a [`Scan`] by rising total, found ahead in bounded memory. An error ends them.
pub struct Positions {
    tiles: Option<Tiles>,
    outputs: usize,
    interrupt: Interrupt,
    ready: VecDeque<Result<Found>>,
    /// How many positions of the first batch in `ready` are gone.
    taken: usize,
}

impl Positions {
    /// The next position. The outputs' values for it replace those in `values`.
    pub(crate) fn next_with(&mut self, values: &mut Vec<i64>) -> Result<Option<Position>> {
        let next = self.advance(values);
        if !matches!(next, Ok(Some(_))) {
            self.tiles = None;
            self.ready.clear();
        }
        next
    }

    /// Whether the next position will have to wait for more scanning.
    pub(crate) fn is_drained(&self) -> bool {
        self.ready.is_empty()
    }

    fn advance(&mut self, values: &mut Vec<i64>) -> Result<Option<Position>> {
        let Some(tiles) = &mut self.tiles else { return Ok(None) };
        self.interrupt.check()?;
        while self.ready.is_empty() {
            let wave = tiles.wave(4 * LANES * LANES / (1 + self.outputs), |found: &mut Vec<_>, batch| {
                let positions = batch.positions(batch.kept.true_lanes(batch.width()));
                let outputs = (0..self.outputs).map(|output| {
                    let values = batch.output(output);
                    batch.kept_values(output, &values)
                });
                found.push(Found { positions, outputs: outputs.try_collect()? });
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

impl Iterator for Positions {
    type Item = Result<Position>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_with(&mut Vec::new()).transpose()
    }
}

impl FusedIterator for Positions {}

impl fmt::Debug for Positions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Positions").finish_non_exhaustive()
    }
}
