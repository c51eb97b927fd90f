//! Pairs the multisets of a patch's two sides into batches of positions, and finds their outcomes.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::chunk::Chunk;
use super::cutter::Patch;
use super::expression::{Column, Facts, Measure};
use super::multisets::{LANES, Piece, Unpacked, WIDE};
use super::query::Query;
use super::source;
use crate::error::Result;
use crate::game::{Heat, Outcome, Position};
use crate::rank::Side;

/// How many batches are looked up at once. A table decodes less when asked for many.
const LOOK_AHEAD: usize = 64;

/// The chunk of a piece, with its rows unpacked only if a position has to be named.
pub(super) struct PatchSide<'a> {
    piece: &'a Piece,
    pub chunk: &'a Chunk,
    rows: OnceCell<Arc<Unpacked>>,
}

impl<'a> PatchSide<'a> {
    pub fn new(piece: &'a Piece, chunk: &'a Chunk) -> Self {
        Self { piece, chunk, rows: OnceCell::new() }
    }

    fn rows(&self) -> Arc<Unpacked> {
        Arc::clone(self.rows.get_or_init(|| Arc::new(self.piece.unpack())))
    }
}

/// The lanes of one long group against one lane of the short side.
pub(super) struct Stroke {
    long: Range<usize>,
    short: usize,
    /// Its place among the patch's blocks.
    block: usize,
}

/// Splits strokes into batches: a wide one by itself, narrow ones together.
pub(super) fn batches(mut strokes: &[Stroke]) -> impl Iterator<Item = &[Stroke]> + Clone {
    std::iter::from_fn(move || {
        let enough = if strokes.first()?.long.len() >= WIDE { 0 } else { LANES - WIDE };
        let mut width = 0;
        let last = strokes.iter().position(|stroke| {
            width += stroke.long.len();
            width >= enough
        });
        strokes.split_off(..last.map_or(strokes.len(), |last| last + 1))
    })
}

/// Which lanes of the two sides make each position of a batch.
pub(super) enum Pairing {
    /// All the long lanes against this short one, so that no value has to be copied.
    Against(usize),
    Listed {
        long: Vec<u16>,
        short: Vec<u16>,
    },
}

impl Pairing {
    pub fn new(strokes: &[Stroke], long_lanes: usize) -> Self {
        if let [only] = strokes
            && only.long.len() == long_lanes
        {
            return Self::Against(only.short);
        }
        let mut long = Vec::with_capacity(LANES);
        let mut short = Vec::with_capacity(LANES);
        for stroke in strokes {
            long.extend(stroke.long.start as u16..stroke.long.end as u16);
            short.resize(long.len(), stroke.short as u16);
        }
        Self::Listed { long, short }
    }

    /// The long and the short lane of one position.
    pub fn lanes(&self, lane: usize) -> [usize; 2] {
        match self {
            Self::Against(short) => [lane, *short],
            Self::Listed { long, short } => [long[lane].into(), short[lane].into()],
        }
    }
}

/// A patch under way.
pub(super) struct Sides<'a> {
    pub query: &'a Query,
    pub patch: &'a Patch,
    pub long: PatchSide<'a>,
    pub short: PatchSide<'a>,
}

impl Sides<'_> {
    pub fn strokes(&self) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        let mut block = 0;
        for group in self.patch.groups.clone() {
            let long = &self.long.chunk.groups[group];
            let has_singles = self.long.piece.groups[group].singles > 0;
            for (group, lanes) in self.short.piece.groups.iter().zip(&self.short.chunk.groups) {
                let singles_cancel = self.query.scan.reduced && has_singles && group.singles > 0;
                if !singles_cancel && !long.is_empty() {
                    strokes.extend(lanes.clone().map(|short| Stroke { long: long.clone(), short, block }));
                }
                block += 1;
            }
        }
        strokes
    }

    pub fn positions(&self, lanes: impl Iterator<Item = [usize; 2]>) -> PackedPositions {
        let offsets =
            |[long, short]: [usize; 2]| [self.long.chunk.offsets[long], self.short.chunk.offsets[short]];
        PackedPositions {
            heat: self.query.scan.heat,
            long_side: self.patch.long_side,
            rows: [self.long.rows(), self.short.rows()],
            offsets: lanes.map(offsets).collect(),
        }
    }

    /// What the query reads of the positions of the first of some batches. A table may be asked for later
    /// ones too, and those answers wait in `ahead`.
    pub fn facts<'s>(
        &self,
        mut batches: impl Iterator<Item = &'s [Stroke]>,
        ahead: &mut std::vec::IntoIter<u8>,
    ) -> Result<Facts> {
        let Self { query, patch, long, short } = self;
        let scan = &self.query.scan;
        let strokes = batches.next().expect("there is a batch");
        let width = strokes.iter().map(|stroke| stroke.long.len()).sum();
        let ranks =
            |stroke: &Stroke| (&long.chunk.ranks[stroke.long.clone()], short.chunk.ranks[stroke.short]);
        if let Some(solved) = &query.solved {
            let gather = |values: &[u16]| {
                let mut lanes = Vec::with_capacity(width);
                for (long, short) in strokes.iter().map(ranks) {
                    let state =
                        |&long| solved.state(patch.totals(), patch.long_side.pair(long, short), scan.heat);
                    lanes.extend(long.iter().map(|long| i64::from(values[state(long)])));
                }
                Column::new(lanes)
            };
            let measures = Measure::ALL.map(|measure| solved.measured(measure).map(gather));
            return Ok(Facts {
                null: measures[Measure::Grundy as usize].as_ref().map(Column::not),
                measures,
            });
        }
        let null = if !patch.blocks.is_empty() {
            let mut lanes = Vec::with_capacity(width);
            for stroke in strokes {
                let block = &patch.blocks[stroke.block];
                block.gather((scan.table(), scan.heat), patch.long_side, ranks(stroke), &mut lanes)?;
            }
            Column::new(lanes)
        } else if !query.needs_table() {
            return Ok(Facts::default());
        } else if let Some(null) = scan.settled(patch.totals()) {
            Column::Same(null.into())
        } else if patch.totals()[1] > patch.totals()[0] {
            self.settled_in_misere(strokes)
        } else {
            if ahead.len() == 0 {
                *ahead = self.read_ahead(std::iter::once(strokes).chain(batches))?.into_iter();
            }
            let null = Column::of_truths(&ahead.as_slice()[..width]);
            ahead.nth(width - 1);
            null
        };
        Ok(Facts { null: Some(null), ..Facts::default() })
    }

    /// Whether each position is null, where there are more spicy sticks than bland ones.
    fn settled_in_misere(&self, strokes: &[Stroke]) -> Column {
        let scan = &self.query.scan;
        let is_null =
            |&rows: &u16| i64::from(scan.space.settled_outcome(rows.into(), scan.heat) == Outcome::Null);
        let mut lanes = Vec::with_capacity(LANES);
        for Stroke { long, short, .. } in strokes {
            match self.patch.long_side {
                Side::Bland => {
                    lanes.extend(self.long.chunk.keys.row_counts[long.clone()].iter().map(is_null))
                }
                Side::Spicy => {
                    lanes.resize(lanes.len() + long.len(), is_null(&self.short.chunk.keys.row_counts[*short]))
                }
            }
        }
        Column::new(lanes)
    }

    /// Whether each position is null, in one or more of the first batches.
    fn read_ahead<'s>(&self, batches: impl Iterator<Item = &'s [Stroke]>) -> Result<Vec<u8>> {
        let sides = [&self.long, &self.short];
        let share: f64 =
            sides.iter().map(|side| side.chunk.offsets.len() as f64 / side.piece.len as f64).product();
        if let Some(slice) = self.patch.slice.as_ref().filter(|slice| share >= slice.least_share) {
            let strokes = batches.flatten().map(|stroke| (stroke.long.clone(), stroke.short));
            return slice.gather(sides.map(|side| &side.chunk.keys.split), strokes);
        }
        let strokes = batches.take(LOOK_AHEAD).flatten();
        let lanes = strokes.flat_map(|stroke| stroke.long.clone().map(|long| [long, stroke.short]));
        source::look_up(self.query.scan.table(), &self.positions(lanes).iter().collect_vec())
    }
}

/// Some positions of a patch, at four bytes each.
pub(super) struct PackedPositions {
    heat: Heat,
    long_side: Side,
    /// Of the long and the short piece.
    rows: [Arc<Unpacked>; 2],
    offsets: Vec<[u16; 2]>,
}

impl PackedPositions {
    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    pub fn get(&self, index: usize) -> Position {
        let [long, short] = [0, 1].map(|side| self.rows[side].get(self.offsets[index][side]));
        let [bland, spicy] = self.long_side.pair(long, short).map(|rows| rows.iter().map(|&row| row.into()));
        Position::new(bland, spicy, self.heat)
    }

    pub fn iter(&self) -> impl Iterator<Item = Position> {
        (0..self.len()).map(|index| self.get(index))
    }
}
