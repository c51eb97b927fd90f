//! Outcomes of positions, one at a time or sorted by the frame that holds them.

use std::borrow::Borrow;

use itertools::Itertools;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::contents::Bits;
use super::table::{Edition, Table};
use crate::bits::ROW_BITS;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Heat, Outcome, Position};
use crate::rank::{EqualRows, Pair, Side, reduce};

/// Bounds the memory of a batch. A hot position of a compact table takes a probe for each move.
const PROBES_AT_ONCE: usize = 1 << 21;
/// A thread takes this many positions, or probes, at a time.
const SHARE: usize = 4096;

type Answer = Result<Option<Outcome>>;

/// One stored bit that a position of a batch depends on.
#[derive(Clone, Copy)]
struct Probe {
    pair: Pair,
    heat: Heat,
    position: u32,
    /// Whether the bit is that of a move's result, so that a null one makes the position non-null.
    is_move: bool,
}

impl Probe {
    /// About that of the frames. Strips begin anywhere, so neighbours here may lie in one of two.
    fn order(&self) -> (u32, u64, Heat, u64) {
        (self.pair.weight, self.pair.core / ROW_BITS as u64, self.heat, self.pair.column)
    }
}

/// Where a position's outcome is to be found.
enum Location {
    /// It has more spicy sticks than bland ones.
    Settled,
    Stored(Pair),
}

/// A probe that has found a set bit, or has failed.
type Hit<'a> = (&'a Probe, Option<Error>);

impl Table {
    /// The outcome of a position, or `None` if the table does not hold it.
    ///
    /// In normal play, rows of one length on both sides cancel first, so the table also answers larger
    /// positions that cancel to one of its own.
    pub fn outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        self.outcomes_on_this_thread(std::slice::from_ref(position)).swap_remove(0)
    }

    /// As [`outcome`](Self::outcome) for each position, on all cores, decoding each frame about once.
    /// A damaged part fails only the positions that need it.
    pub fn outcomes(&self, positions: &[Position]) -> Vec<Result<Option<Outcome>>> {
        self.outcomes_in_parallel(positions)
    }

    pub(crate) fn outcomes_in_parallel<P: Borrow<Position> + Sync>(&self, positions: &[P]) -> Vec<Answer> {
        if positions.len() == 1 {
            return self.outcomes_on_this_thread(positions);
        }
        self.in_batches(positions, |edition, positions| {
            let mut answers = vec![Ok(None); positions.len()];
            let shares = answers.par_chunks_mut(SHARE).zip(positions.par_chunks(SHARE)).enumerate();
            let presume =
                |(nth, (answers, positions))| self.presume(edition, positions, nth * SHARE, answers);
            let mut probes: Vec<_> = shares.flat_map_iter(presume).collect();
            probes.par_sort_unstable_by_key(Probe::order);
            let share = SHARE.min(probes.len() / 64 + 1);
            apply_hits(
                &mut answers,
                probes.par_chunks(share).flat_map_iter(|probes| edition.hits(probes)).collect(),
            );
            answers
        })
    }

    /// The same for a caller with threads of its own. Rayon's global pool would hang in a forked process.
    pub(crate) fn outcomes_on_this_thread(&self, positions: &[impl Borrow<Position>]) -> Vec<Answer> {
        self.in_batches(positions, |edition, positions| {
            let mut answers = vec![Ok(None); positions.len()];
            let mut probes = self.presume(edition, positions, 0, &mut answers);
            probes.sort_unstable_by_key(Probe::order);
            apply_hits(&mut answers, edition.hits(&probes));
            answers
        })
    }

    /// A run removes the files that it has replaced, so a batch that meets damage is tried on any later edition.
    fn in_batches<P>(&self, positions: &[P], answer: impl Fn(&Edition, &[P]) -> Vec<Answer>) -> Vec<Answer> {
        let most_probes = if self.is_compact() { self.max_total() as usize + 1 } else { 1 };
        let is_damage =
            |answer: &Answer| answer.as_ref().is_err_and(|error| error.kind() == ErrorKind::Damaged);
        let batch = |positions| {
            let mut edition = self.latest();
            loop {
                let answers = answer(&edition, positions);
                match answers.iter().any(is_damage).then(|| self.move_on(&edition)).flatten() {
                    Some(later) => edition = later,
                    None => return answers,
                }
            }
        };
        positions.chunks(PROBES_AT_ONCE / most_probes).flat_map(batch).collect()
    }

    /// Gives each position the outcome that it has unless one of its probes finds a set bit, and gives the probes.
    fn presume(
        &self,
        edition: &Edition,
        positions: &[impl Borrow<Position>],
        first: usize,
        answers: &mut [Answer],
    ) -> Vec<Probe> {
        let mut probes = Vec::with_capacity(positions.len());
        for (at, (position, answer)) in
            (first as u32..).zip(positions.iter().map(Borrow::<Position>::borrow).zip(answers))
        {
            let mut probe = |pair, heat, is_move| probes.push(Probe { pair, heat, position: at, is_move });
            *answer =
                Ok(position.is_simple().then(|| self.presume_one(edition, position, &mut probe)).flatten());
        }
        probes
    }

    fn presume_one(
        &self,
        edition: &Edition,
        position: &Position,
        probe: &mut impl FnMut(Pair, Heat, bool),
    ) -> Option<Outcome> {
        let space = self.space();
        let heat = position.heat();
        match self.locate(edition, position.bland(), position.spicy())? {
            Location::Settled => return Some(space.settled_outcome(position.bland().len(), heat)),
            Location::Stored(pair) if heat == Heat::Cold || !self.is_compact() => {
                probe(pair, heat, false);
                return Some(Outcome::NonNull);
            }
            Location::Stored(_) => {}
        }
        // Moves from rows that cancel could leave the table.
        let [bland, spicy] = self.cancelled(position.bland(), position.spicy())?;
        let mut is_null = !(space.misere && bland.is_empty());
        for (at, &length) in bland.iter().enumerate().dedup_by(|a, b| a.1 == b.1) {
            for left in 0..length {
                let mut after = bland.clone();
                after.remove(at);
                after.insert_from_slice(
                    after.partition_point(|&row| row < left),
                    &[left][..usize::from(left > 0)],
                );
                match self.locate(edition, &after, &spicy).expect("no move leaves a table") {
                    Location::Settled => {
                        is_null &= space.settled_outcome(after.len(), Heat::Cold) != Outcome::Null
                    }
                    Location::Stored(pair) => probe(pair, Heat::Cold, true),
                }
            }
        }
        Some(Outcome::null_if(is_null))
    }

    /// The rows that are left of each side, in a position's order. Gives `None` if they are far too many or too long.
    fn cancelled(&self, bland: &[u64], spicy: &[u64]) -> Option<[SmallVec<[u64; 32]>; 2]> {
        if self.space().misere {
            return Some([bland.into(), spicy.into()]);
        }
        let mut rows = SmallVec::<[EqualRows; 32]>::new();
        reduce(bland, spicy, &mut rows)?;
        let [mut bland, spicy] =
            Side::BOTH.map(|side| EqualRows::lengths(&rows, side).collect::<SmallVec<_>>());
        bland.reverse();
        Some([bland, spicy])
    }

    /// Gives `None` if the table does not hold these rows, which are in a position's order.
    fn locate(&self, edition: &Edition, bland: &[u64], spicy: &[u64]) -> Option<Location> {
        let space = self.space();
        match &edition.contents.bits {
            Bits::Reduced(records) => {
                let layout = &records.layout;
                let reduced = layout.reduced()?;
                let mut rows = SmallVec::<[EqualRows; 32]>::new();
                reduce(bland, spicy, &mut rows)?;
                let sides = EqualRows::sides_of(&rows);
                let is_held =
                    rows.iter().all(|it| reduced.allows(it.row)) && sides.weight() <= self.max_total();
                let stored = || Location::Stored(layout.pair_of(reduced, &rows));
                is_held.then(|| if sides.balance() < 0 { Location::Settled } else { stored() })
            }
            Bits::Blocks(blocks) => {
                let [bland, spicy] = self.cancelled(bland, spicy)?;
                let is_admitted = space.bland.admit(&bland) && space.spicy.admit(&spicy);
                let place = is_admitted.then(|| blocks.index.locate(&bland, &spicy)).flatten()?;
                let stored = || Location::Stored(blocks.index.pair_of(place));
                let is_held = place.block.layer() <= self.max_total();
                is_held
                    .then(|| if blocks.index.is_settled(place.block) { Location::Settled } else { stored() })
            }
        }
    }
}

impl Edition {
    fn hits<'a>(&self, probes: &'a [Probe]) -> Vec<Hit<'a>> {
        let hit = |probe, bit: Result<bool>| (!matches!(bit, Ok(false))).then(|| (probe, bit.err()));
        match &self.contents.bits {
            Bits::Reduced(records) => {
                let mut cursor = records.cursor();
                probes.iter().filter_map(|probe| hit(probe, cursor.bit(probe.pair, probe.heat))).collect()
            }
            Bits::Blocks(blocks) => {
                probes.iter().filter_map(|probe| hit(probe, blocks.bit(probe.pair, probe.heat))).collect()
            }
        }
    }
}

/// Turns presumed outcomes into true ones.
fn apply_hits(answers: &mut [Answer], hits: Vec<Hit>) {
    for (probe, failure) in hits {
        let answer = &mut answers[probe.position as usize];
        if answer.is_ok() {
            *answer = failure.map_or(Ok(Some(Outcome::null_if(!probe.is_move))), Err);
        }
    }
}
