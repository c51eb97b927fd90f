//! Runs one tile, a batch of positions at a time.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::Side;
use super::chunk::Chunk;
use super::cutter::Tile;
use super::expression::{Column, Evaluator, Facts, Fault, Operator};
use super::multisets::{LANES, Piece, Unpacked, WIDE};
use super::query::Query;
use super::source;
use crate::error::{Error, Result};
use crate::game::{Heat, Outcome, Position};

/// How many batches a compact table is asked for at once. It decodes less when asked for many.
const LOOK_AHEAD: usize = 64;

/// The chunk of a piece, with its rows unpacked only if a position has to be named.
struct Lanes<'a> {
    piece: &'a Piece,
    chunk: &'a Chunk,
    rows: OnceCell<Arc<Unpacked>>,
}

impl<'a> Lanes<'a> {
    fn new(piece: &'a Piece, chunk: &'a Chunk) -> Self {
        Self { piece, chunk, rows: OnceCell::new() }
    }

    fn rows(&self) -> Arc<Unpacked> {
        Arc::clone(self.rows.get_or_init(|| Arc::new(self.piece.unpack())))
    }
}

/// The lanes of one long band against one lane of the short side.
struct Stroke {
    long: Range<usize>,
    short: usize,
    /// Its place among the tile's blocks.
    block: usize,
}

/// Splits strokes into batches: a wide one by itself, narrow ones together.
fn batches(mut strokes: &[Stroke]) -> impl Iterator<Item = &[Stroke]> + Clone {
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
enum Pairing {
    /// All the long lanes against this short one, so that no value has to be copied.
    Against(usize),
    Listed {
        long: Vec<u16>,
        short: Vec<u16>,
    },
}

impl Pairing {
    fn new(strokes: &[Stroke], long_lanes: usize) -> Self {
        if let [only] = strokes
            && only.long.len() == long_lanes
        {
            return Self::Against(only.short);
        }
        let (mut long, mut short) = (Vec::with_capacity(LANES), Vec::with_capacity(LANES));
        for stroke in strokes {
            long.extend(stroke.long.start as u16..stroke.long.end as u16);
            short.resize(long.len(), stroke.short as u16);
        }
        Self::Listed { long, short }
    }

    /// The long and the short lane of one position.
    fn lanes(&self, lane: usize) -> [usize; 2] {
        match self {
            Self::Against(short) => [lane, *short],
            Self::Listed { long, short } => [long[lane].into(), short[lane].into()],
        }
    }
}

/// A tile under way.
struct Sides<'a> {
    query: &'a Query,
    tile: &'a Tile,
    long: Lanes<'a>,
    short: Lanes<'a>,
}

impl Sides<'_> {
    fn strokes(&self) -> Vec<Stroke> {
        let (mut strokes, mut block) = (Vec::new(), 0);
        for band in self.tile.bands.clone() {
            let (long, has_singles) = (&self.long.chunk.bands[band], self.long.piece.bands[band].singles > 0);
            for (band, lanes) in self.short.piece.bands.iter().zip(&self.short.chunk.bands) {
                let singles_cancel = self.query.scan.reduced && has_singles && band.singles > 0;
                if !singles_cancel && !long.is_empty() {
                    strokes.extend(lanes.clone().map(|short| Stroke { long: long.clone(), short, block }));
                }
                block += 1;
            }
        }
        strokes
    }

    fn positions(&self, lanes: impl Iterator<Item = [usize; 2]>) -> PackedPositions {
        let offsets =
            |[long, short]: [usize; 2]| [self.long.chunk.offsets[long], self.short.chunk.offsets[short]];
        PackedPositions {
            heat: self.query.scan.heat,
            long_side: self.tile.long_side,
            rows: [self.long.rows(), self.short.rows()],
            offsets: lanes.map(offsets).collect(),
        }
    }

    /// What the query reads of the positions of the first of some batches. A compact table is asked for later
    /// ones too, and those answers wait in `ahead`.
    fn facts<'s>(
        &self,
        mut batches: impl Iterator<Item = &'s [Stroke]>,
        ahead: &mut std::vec::IntoIter<i64>,
    ) -> Result<Facts> {
        let (Self { query, tile, long, short }, scan) = (self, &self.query.scan);
        let strokes = batches.next().expect("there is a batch");
        let width = strokes.iter().map(|stroke| stroke.long.len()).sum();
        let ranks =
            |stroke: &Stroke| (&long.chunk.ranks[stroke.long.clone()], short.chunk.ranks[stroke.short]);
        if let Some(solved) = &query.solved {
            let mut lanes = Vec::with_capacity(width);
            for (long, short) in strokes.iter().map(ranks) {
                let value = |&long| solved.value(tile.totals(), tile.long_side.pair(long, short), scan.heat);
                lanes.extend(long.iter().map(value).map(i64::from));
            }
            let grundy = Column::new(lanes);
            return Ok(Facts { null: Some(grundy.not()), grundy: Some(grundy) });
        }
        let null = if !tile.blocks.is_empty() {
            let mut lanes = Vec::with_capacity(width);
            for stroke in strokes {
                let block = &tile.blocks[stroke.block];
                block.gather((scan.table(), scan.heat), tile.long_side, ranks(stroke), &mut lanes)?;
            }
            Column::new(lanes)
        } else if !query.needs_table() {
            return Ok(Facts::default());
        } else if let Some(null) = scan.settled(tile.totals()) {
            Column::Same(null.into())
        } else {
            if ahead.len() == 0 {
                let strokes = strokes.iter().chain(batches.take(LOOK_AHEAD - 1).flatten());
                let lanes = strokes.flat_map(|stroke| stroke.long.clone().map(|long| [long, stroke.short]));
                *ahead =
                    source::look_up(scan.table(), &self.positions(lanes).iter().collect_vec())?.into_iter();
            }
            Column::new(ahead.take(width).collect())
        };
        Ok(Facts { null: Some(null), grundy: None })
    }
}

/// Up to about a thousand positions of one tile, a lane for each.
pub(super) struct Batch<'a, 'q> {
    sides: &'a Sides<'a>,
    evaluators: &'a mut [Evaluator<'q>],
    pairing: Pairing,
    facts: Facts,
    /// True in the lanes that the scan keeps.
    pub kept: Column,
    pub kept_count: u64,
}

/// Visits the batches of a tile in which the scan keeps any position.
pub(super) fn run<T: Default>(
    query: &Query,
    tile: &Tile,
    visit: impl Fn(&mut T, &mut Batch) -> Result<()>,
) -> Result<T> {
    let mut result = T::default();
    query.scan.interrupt.check()?;
    let short = tile.short.chunk(query);
    if short.offsets.is_empty() {
        return Ok(result);
    }
    let long = tile.long_chunk.get_or_init(|| tile.long.chunk(query));
    if long.offsets.is_empty() {
        return Ok(result);
    }
    let (long, short) = (Lanes::new(&tile.long.piece, long), Lanes::new(&tile.short.piece, &short));
    let sides = &Sides { query, tile, long, short };
    let mut evaluators =
        query.expressions().map(|expression| Evaluator::new(expression, tile.totals())).collect_vec();
    let strokes = sides.strokes();
    let (mut rest, mut ahead) = (batches(&strokes), Vec::new().into_iter());
    while let Some(strokes) = rest.next() {
        query.scan.interrupt.check()?;
        let facts = sides.facts(std::iter::once(strokes).chain(rest.clone()), &mut ahead)?;
        let pairing = Pairing::new(strokes, sides.long.chunk.offsets.len());
        let mut batch = Batch {
            sides,
            evaluators: &mut evaluators,
            pairing,
            facts,
            kept: Column::Same(1),
            kept_count: 0,
        };
        batch.apply_filters()?;
        if batch.kept_count > 0 {
            visit(&mut result, &mut batch)?;
        }
    }
    Ok(result)
}

impl<'q> Batch<'_, 'q> {
    pub fn width(&self) -> usize {
        match &self.pairing {
            Pairing::Against(_) => self.sides.long.chunk.offsets.len(),
            Pairing::Listed { long, .. } => long.len(),
        }
    }

    fn apply_filters(&mut self) -> Result<()> {
        let (Sides { long, short, .. }, scan) = (self.sides, &self.sides.query.scan);
        if let (Some(outcome), Some(null)) = (scan.outcome, &self.facts.null) {
            self.kept = if outcome == Outcome::Null { null.clone() } else { null.not() };
        }
        for (long, short) in long.chunk.lengths.iter().zip(&short.chunk.lengths) {
            let lanes = (0..self.width()).map(|lane| self.pairing.lanes(lane));
            let disjoint = lanes.map(|[a, b]| i64::from(long[a] & short[b] == 0)).collect();
            self.kept = self.kept.apply(Operator::Both, &Column::new(disjoint));
        }
        for filter in 0..scan.filters.len() {
            if !self.kept.is(0) {
                let passes = self.evaluator(filter).terms(None);
                self.kept = self.kept.apply(Operator::Both, &passes);
            }
        }
        let filters = || scan.filters.iter().map(|filter| filter.text()).join(" && ");
        self.kept_count = self
            .kept
            .count_true(self.width())
            .map_err(|(lane, fault)| fault.error(&filters(), self.positions([lane]).get(0)))?;
        Ok(())
    }

    fn evaluator(&mut self, expression: usize) -> &mut Evaluator<'q> {
        let Sides { tile, long, short, .. } = self.sides;
        let (long, short) = (&long.chunk.values[expression], &short.chunk.values[expression]);
        let one_sided = |side, index: usize| match (&self.pairing, side == tile.long_side) {
            (Pairing::Against(_), true) => long[index].clone(),
            (Pairing::Against(lane), false) => short[index].spread(*lane),
            (Pairing::Listed { long: lanes, .. }, true) => long[index].pick(lanes),
            (Pairing::Listed { short: lanes, .. }, false) => short[index].pick(lanes),
        };
        self.evaluators[expression].start_batch(one_sided, &self.facts);
        &mut self.evaluators[expression]
    }

    /// The values of one of the query's outputs. Lanes may hold faults.
    pub fn output(&mut self, output: usize) -> Column {
        self.evaluator(self.sides.query.scan.filters.len() + output).result()
    }

    pub fn outputs(&mut self) -> Vec<Column> {
        (0..self.sides.query.outputs.len()).map(|output| self.output(output)).collect()
    }

    /// The values of each output in the kept lanes.
    pub fn kept_values(&self, outputs: &[Column]) -> Result<Vec<Vec<i64>>> {
        let kept = |(output, values): (usize, &Column)| {
            let checked = |lane| match Fault::of(values.lane(lane)) {
                Some(fault) => Err(self.output_fault(output, lane, fault)),
                None => Ok(values.lane(lane)),
            };
            self.kept.true_lanes(self.width()).map(checked).collect()
        };
        outputs.iter().enumerate().map(kept).collect()
    }

    pub fn output_fault(&self, output: usize, lane: usize, fault: Fault) -> Error {
        fault.error(self.sides.query.outputs[output].text(), self.positions([lane]).get(0))
    }

    /// The positions in some lanes.
    pub fn positions(&self, lanes: impl IntoIterator<Item = usize>) -> PackedPositions {
        self.sides.positions(lanes.into_iter().map(|lane| self.pairing.lanes(lane)))
    }
}

/// Some positions of a tile, at four bytes each.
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
