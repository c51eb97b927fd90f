//! Outcomes of positions, one at a time or sorted by the frame that holds them.

use std::cmp::Ordering;

use itertools::Itertools;
use rayon::prelude::*;

use super::reader::{Edition, Table};
use crate::bits::ROW_BITS;
use crate::error::{ErrorKind, Result};
use crate::game::{Heat, Outcome, Position};
use crate::rank::Place;

/// Bounds the memory of a batch. A hot position of a compact table takes a probe for each move.
const PROBES_AT_ONCE: usize = 1 << 21;

/// One stored bit that a position of a batch depends on.
#[derive(Clone, Copy)]
struct Probe {
    place: Place,
    heat: Heat,
    column: u64,
    position: usize,
    /// Whether the bit is that of a move's result, so that a null one makes the position non-null.
    is_move: bool,
}

impl Probe {
    fn strip(&self) -> (u32, u64) {
        (self.place.block.bland, self.place.bland / ROW_BITS as u64)
    }

    fn shares_strip(&self, other: &Self) -> bool {
        self.strip() == other.strip()
    }

    fn order(&self) -> ((u32, u64), Heat, u64) {
        (self.strip(), self.heat, self.column)
    }
}

/// The outcome of a position if none of its probes finds a set bit. If one does, it has the other.
type Presumed = Option<Outcome>;

/// Removes the lengths that both sides have. Bland rows rise and spicy ones fall.
fn cancel(bland: &mut Vec<u64>, spicy: &mut Vec<u64>) {
    let (mut next_bland, mut spicy_left) = (0, spicy.len());
    while next_bland < bland.len() && spicy_left > 0 {
        match bland[next_bland].cmp(&spicy[spicy_left - 1]) {
            Ordering::Less => next_bland += 1,
            Ordering::Greater => spicy_left -= 1,
            Ordering::Equal => {
                spicy_left -= 1;
                bland.remove(next_bland);
                spicy.remove(spicy_left);
            }
        }
    }
}

impl Table {
    /// The outcome of a position, or `None` if the table does not hold it.
    ///
    /// In normal play, rows of one length on both sides cancel first, so the table also answers larger
    /// positions that cancel to one of its own.
    pub fn outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        let mut probes = Vec::new();
        let mut outcome = [Ok(self.presume(position, 0, &mut probes))];
        settle(&mut outcome, self.hits(&probes));
        let [outcome] = outcome;
        outcome
    }

    /// As [`outcome`](Self::outcome) for each position, on all cores, decoding each frame about once.
    /// A damaged part fails only the positions that need it.
    pub fn outcomes(&self, positions: &[Position]) -> Vec<Result<Option<Outcome>>> {
        if let [position] = positions {
            return vec![self.outcome(position)];
        }
        self.batches(positions).flat_map(|positions| self.batch(positions)).collect()
    }

    /// The same for a caller with threads of its own. Rayon's global pool would hang in a forked process.
    pub(crate) fn outcomes_on_this_thread(&self, positions: &[Position]) -> Vec<Result<Option<Outcome>>> {
        let batch = |positions: &[Position]| {
            let mut probes = Vec::new();
            let presume = |(at, position)| Ok(self.presume(position, at, &mut probes));
            let mut outcomes: Vec<_> = positions.iter().enumerate().map(presume).collect();
            probes.sort_unstable_by_key(Probe::order);
            probes.chunk_by(Probe::shares_strip).for_each(|probes| settle(&mut outcomes, self.hits(probes)));
            outcomes
        };
        self.batches(positions).flat_map(batch).collect()
    }

    fn batches<'a>(&self, positions: &'a [Position]) -> std::slice::Chunks<'a, Position> {
        let most_probes = if self.is_compact() { self.max_total() as usize + 1 } else { 1 };
        positions.chunks(PROBES_AT_ONCE / most_probes)
    }

    fn batch(&self, positions: &[Position]) -> Vec<Result<Option<Outcome>>> {
        const CHUNK: usize = 4096;
        let mut outcomes = vec![Ok(None); positions.len()];
        let presume = |(chunk, outcomes): (usize, &mut [_])| {
            let mut probes = Vec::new();
            for (at, outcome) in (chunk * CHUNK..).zip(outcomes) {
                *outcome = Ok(self.presume(&positions[at], at, &mut probes));
            }
            probes
        };
        let mut probes: Vec<_> = outcomes.par_chunks_mut(CHUNK).enumerate().flat_map_iter(presume).collect();
        probes.par_sort_unstable_by_key(Probe::order);
        let strips = probes.par_chunk_by(Probe::shares_strip);
        settle(&mut outcomes, strips.flat_map_iter(|probes| self.hits(probes)).collect());
        outcomes
    }

    fn place(&self, bland: &mut Vec<u64>, spicy: &mut Vec<u64>) -> Option<Place> {
        if !self.space().misere {
            cancel(bland, spicy);
        }
        let space = self.space();
        (space.bland.admit(bland) && space.spicy.admit(spicy)).then(|| self.index.locate(bland, spicy))?
    }

    fn presume(&self, position: &Position, at: usize, probes: &mut Vec<Probe>) -> Presumed {
        if !position.is_simple() {
            return None;
        }
        let (mut bland, mut spicy, heat) =
            (position.bland().to_vec(), position.spicy().to_vec(), position.heat());
        let place = self.place(&mut bland, &mut spicy)?;
        let mut probe = |place: Place, heat, is_move| {
            let column = self.index.first_column(place.block) + place.spicy;
            probes.push(Probe { place, heat, column, position: at, is_move });
        };
        if self.index.is_settled(place.block) {
            return Some(Outcome::null_if(heat == Heat::Hot));
        }
        if heat == Heat::Cold || !self.is_compact() {
            probe(place, heat, false);
            return Some(Outcome::NonNull);
        }
        for (row, &length) in bland.iter().enumerate().dedup_by(|a, b| a.1 == b.1) {
            for left in 0..length {
                let mut after = bland.clone();
                after[row] = left;
                after.retain(|&row| row > 0);
                after.sort_unstable();
                let place = self.place(&mut after, &mut spicy.clone()).expect("no move leaves a table");
                if !self.index.is_settled(place.block) {
                    probe(place, Heat::Cold, true);
                }
            }
        }
        Some(Outcome::null_if(!(self.space().misere && bland.is_empty())))
    }

    /// The probes that find a set bit, or fail.
    fn hits<'a>(&self, probes: &'a [Probe]) -> Vec<(&'a Probe, Result<()>)> {
        let (mut edition, mut hits) = (self.latest(), Vec::new());
        // A damaged table has many probes that fail, and its manifest is read again for only the first.
        let mut may_move_on = true;
        for probe in probes {
            let read = |edition: &Edition| edition.contents.bit(probe.place, probe.heat);
            let mut bit = read(&edition);
            if may_move_on && bit.as_ref().is_err_and(|error| error.kind() == ErrorKind::Damaged) {
                bit = self.consult(read);
                (edition, may_move_on) = (self.latest(), bit.is_ok());
            }
            hits.extend((!matches!(bit, Ok(false))).then(|| (probe, bit.map(drop))));
        }
        hits
    }
}

/// Turns presumed outcomes into true ones.
fn settle(outcomes: &mut [Result<Option<Outcome>>], hits: Vec<(&Probe, Result<()>)>) {
    for (probe, hit) in hits {
        if outcomes[probe.position].is_ok() {
            outcomes[probe.position] = hit.map(|()| Some(Outcome::null_if(!probe.is_move)));
        }
    }
}
