//! Drawing some positions of a scan evenly, in one pass.
//!
//! Each position gets a **ticket**, a hash of the seed and its place in the scan. The lowest tickets win.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::batch::Batch;
use super::expression::{Expression, Facts};
use super::patches::Patches;
use super::query::Query;
use super::scan::Scan;
use crate::error::{Error, Result};
use crate::game::Position;

/// The sample stays in memory, at some hundred bytes a position.
const MAX_SIZE: usize = 1_000_000;

/// The order of a position's patch, and how many that patch has kept before it.
type Place = [u64; 2];

/// The positions drawn. The outputs are evaluated on these alone, as they are read.
pub(super) struct Sample {
    query: Query,
    drawn: std::vec::IntoIter<(Position, Facts)>,
}

impl Sample {
    pub fn draw(scan: &Scan, size: usize, seed: u64, outputs: Vec<Expression>) -> Result<Self> {
        if size > MAX_SIZE {
            return Err(Error::input(format!("at most {MAX_SIZE} positions can be drawn at random")));
        }
        let leaders = Mutex::new(BTreeMap::<(u64, Place), (Position, Facts)>::new());
        let highest_to_win = AtomicU64::new(u64::MAX);
        let visit = |kept: &mut u64, batch: &mut Batch| {
            for lane in batch.kept.true_lanes(batch.width()) {
                let place = [batch.patch_order() as u64, *kept];
                *kept += 1;
                let ticket = xxh3_64_with_seed(place.map(u64::to_le_bytes).as_flattened(), seed);
                if ticket <= highest_to_win.load(Ordering::Relaxed) {
                    let drawn = (batch.position(lane), batch.facts_at(lane));
                    let mut leaders = leaders.lock().expect("drawing does not panic");
                    leaders.insert((ticket, place), drawn);
                    if leaders.len() > size
                        && let Some(((loser, _), _)) = leaders.pop_last()
                    {
                        highest_to_win.store(loser, Ordering::Relaxed);
                    }
                }
            }
            Ok(())
        };
        Patches::new(Query::new(scan, outputs.clone()))?.fold(visit, |_| Ok(()))?;
        let leaders = leaders.into_inner().expect("drawing does not panic").into_iter();
        let in_order = leaders.sorted_unstable_by_key(|&((_, place), _)| place);
        let drawn = in_order.map(|(_, drawn)| drawn).collect_vec().into_iter();
        Ok(Self { query: Query::new(scan, outputs), drawn })
    }

    pub fn next(&mut self, values: &mut Vec<i64>) -> Result<Option<Position>> {
        let Some((position, facts)) = self.drawn.next() else { return Ok(None) };
        let outputs = self.query.outputs.iter();
        *values =
            outputs.map(|output| self.query.evaluate(output, &position, facts.clone())).try_collect()?;
        Ok(Some(position))
    }
}
