//! Outcomes of positions, one at a time or sorted by the frame that holds them.

use std::cmp::Ordering;

use bitvec::prelude::*;
use itertools::Itertools;
use rayon::prelude::*;

use super::plane::Shape;
use super::reader::Table;
use crate::error::Result;
use crate::game::{Heat, Outcome, Position};
use crate::rank::{BlockId, Place};

/// Bounds the memory of a batch. A hot position of a compact table takes a probe for each move.
const PROBES_AT_ONCE: usize = 1 << 22;

/// One stored bit that a position of a batch depends on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Probe {
    block: BlockId,
    heat: Heat,
    bit: usize,
    position: usize,
    /// Whether the bit is that of a move's result, so that a null one makes the position non-null.
    is_move: bool,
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
        probes.sort_unstable();
        for probes in probes.chunk_by(|a, b| a.block == b.block) {
            settle(&mut outcome, probes, &self.read_bits(probes));
        }
        let [outcome] = outcome;
        outcome
    }

    /// As [`outcome`](Self::outcome) for each position, on all cores, decoding each frame about once.
    /// A damaged part fails only the positions that need it.
    pub fn outcomes(&self, positions: &[Position]) -> Vec<Result<Option<Outcome>>> {
        if let [position] = positions {
            return vec![self.outcome(position)];
        }
        let most_probes = if self.is_compact() { self.max_total() as usize / 2 + 1 } else { 1 };
        positions.chunks(PROBES_AT_ONCE / most_probes).flat_map(|positions| self.batch(positions)).collect()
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
        probes.par_sort_unstable();
        let read: Vec<_> = probes
            .par_chunk_by(|a, b| a.block == b.block)
            .map(|probes| (probes, self.read_bits(probes)))
            .collect();
        read.iter().for_each(|(probes, bits)| settle(&mut outcomes, probes, bits));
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
            let bit = Shape::of(&self.index, place.block).bit(place.bland, place.spicy);
            probes.push(Probe { block: place.block, heat, bit, position: at, is_move });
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

    /// The bits of sorted probes into one block.
    fn read_bits(&self, probes: &[Probe]) -> Vec<Result<bool>> {
        let frame_bits = self.shelf.form.frame_words() * 64;
        let reader = self.shelf.open(&self.index, probes[0].block);
        let mut bits = Vec::with_capacity(probes.len());
        for probes in probes.chunk_by(|a, b| (a.heat, a.bit / frame_bits) == (b.heat, b.bit / frame_bits)) {
            let reader = reader.as_ref().map_err(Clone::clone);
            let frame = reader.and_then(|reader| reader.frame(probes[0].heat, probes[0].bit / frame_bits));
            let bit = |probe: &Probe| {
                Ok(frame.as_ref().map_err(Clone::clone)?.view_bits::<Lsb0>()[probe.bit % frame_bits])
            };
            bits.extend(probes.iter().map(bit));
        }
        bits
    }
}

/// Turns presumed outcomes into true ones.
fn settle(outcomes: &mut [Result<Option<Outcome>>], probes: &[Probe], bits: &[Result<bool>]) {
    for (probe, bit) in probes.iter().zip(bits) {
        match (&mut outcomes[probe.position], bit) {
            (outcome, Err(error)) => *outcome = Err(error.clone()),
            (Ok(outcome), Ok(true)) => *outcome = Some(Outcome::null_if(!probe.is_move)),
            _ => {}
        }
    }
}
