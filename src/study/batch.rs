//! Runs one tile: each multiset of the short side against all the lanes of the long side.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;

use super::Side;
use super::chunk::{Chunk, Query};
use super::expression::{Column, Evaluator, Fault, Operator};
use super::multisets::{Piece, Unpacked};
use super::scan::Scan;
use super::source;
use super::tiles::Tile;
use crate::error::{Error, Result};
use crate::game::{Heat, Outcome, Position};

/// How many batches a compact table is asked for at once.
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

/// Positions that differ on the long side only.
pub(super) struct Batch<'a, 'q> {
    query: &'q Query,
    evaluators: &'a mut [Evaluator<'q>],
    long_side: Side,
    long: &'a Lanes<'a>,
    short: &'a Lanes<'a>,
    fixed: usize,
    null: Option<Column>,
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
    let (scan, long_side) = (&query.scan, tile.long_side);
    let totals = tile.totals();
    let mut evaluators =
        query.expressions().map(|expression| Evaluator::new(expression, totals)).collect_vec();
    let (mut result, long) = (T::default(), OnceCell::new());
    for (strip, block) in &tile.short {
        scan.interrupt.check()?;
        let short_chunk = strip.chunk(query);
        let singles_cancel = scan.reduced && strip.piece.singles > 0 && tile.long.piece.singles > 0;
        if short_chunk.offsets.is_empty() || singles_cancel {
            continue;
        }
        let long = long.get_or_init(|| {
            Lanes::new(&tile.long.piece, tile.long_chunk.get_or_init(|| tile.long.chunk(query)))
        });
        if long.chunk.offsets.is_empty() {
            break;
        }
        let short = &Lanes::new(&strip.piece, &short_chunk);
        let plane = query.reads_outcome().then(|| block.load(scan.table(), scan.heat)).transpose()?;
        let mut looked_up = Vec::new().into_iter();
        for fixed in 0..short_chunk.offsets.len() {
            scan.interrupt.check()?;
            let mut null =
                plane.and_then(|plane| plane.gather(long_side, &long.chunk.ranks, &short_chunk.ranks, fixed));
            if plane.is_some() && null.is_none() {
                if looked_up.len() == 0 {
                    looked_up = look_ahead(scan, long_side, long, short, fixed)?.into_iter();
                }
                null = looked_up.next();
            }
            let (evaluators, kept) = (&mut evaluators[..], Column::Same(1));
            let mut batch =
                Batch { query, evaluators, long_side, long, short, fixed, null, kept, kept_count: 0 };
            batch.apply_filters()?;
            if batch.kept_count > 0 {
                visit(&mut result, &mut batch)?;
            }
        }
    }
    Ok(result)
}

/// The outcomes of the next batches from a compact table, which decodes less when asked for many at once.
fn look_ahead(
    scan: &Scan,
    long_side: Side,
    long: &Lanes,
    short: &Lanes,
    first: usize,
) -> Result<Vec<Column>> {
    let (lanes, rows) = (&long.chunk.offsets, [long.rows(), short.rows()]);
    let fixed = short.chunk.offsets[first..].iter().take(LOOK_AHEAD);
    let pairs = fixed
        .cartesian_product(lanes)
        .map(|(&fixed, &lane)| long_side.pair(rows[0].get(lane), rows[1].get(fixed)));
    source::look_up(scan.table(), &pairs.map(|sides| position(sides, scan.heat)).collect_vec(), lanes.len())
}

fn position(sides: [&[u32]; 2], heat: Heat) -> Position {
    let [bland, spicy] = sides.map(|rows| rows.iter().map(|&row| u64::from(row)));
    Position::new(bland, spicy, heat)
}

impl<'q> Batch<'_, 'q> {
    pub fn width(&self) -> usize {
        self.long.chunk.offsets.len()
    }

    fn apply_filters(&mut self) -> Result<()> {
        let scan = &self.query.scan;
        if let (Some(outcome), Some(null)) = (scan.outcome, &self.null) {
            self.kept = if outcome == Outcome::Null { null.clone() } else { null.not() };
        }
        for (long, short) in self.long.chunk.lengths.iter().zip(&self.short.chunk.lengths) {
            let disjoint = long.iter().map(|lengths| i64::from(lengths & short[self.fixed] == 0)).collect();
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
            .map_err(|(lane, fault)| self.fault(&filters(), lane, fault))?;
        Ok(())
    }

    fn evaluator(&mut self, expression: usize) -> &mut Evaluator<'q> {
        let (long, short) = (&self.long.chunk.values[expression], &self.short.chunk.values[expression]);
        let one_sided = |side, index: usize| {
            if side == self.long_side { long[index].clone() } else { short[index].spread(self.fixed) }
        };
        self.evaluators[expression].start_batch(one_sided, self.null.as_ref());
        &mut self.evaluators[expression]
    }

    /// The values of one of the query's outputs. Lanes may hold faults.
    pub fn output(&mut self, output: usize) -> Column {
        self.evaluator(self.query.scan.filters.len() + output).result()
    }

    /// The values of an output in the kept lanes.
    pub fn kept_values(&self, output: usize, values: &Column) -> Result<Vec<i64>> {
        let checked = |lane| match Fault::of(values.lane(lane)) {
            Some(fault) => Err(self.output_fault(output, lane, fault)),
            None => Ok(values.lane(lane)),
        };
        self.kept.true_lanes(self.width()).map(checked).collect()
    }

    pub fn output_fault(&self, output: usize, lane: usize, fault: Fault) -> Error {
        self.fault(self.query.outputs[output].text(), lane, fault)
    }

    fn fault(&self, text: &str, lane: usize, fault: Fault) -> Error {
        Error::input(format!("{fault} in `{text}` at {}", self.positions([lane]).get(0)))
    }

    /// The positions in some lanes.
    pub fn positions(&self, lanes: impl IntoIterator<Item = usize>) -> PackedPositions {
        PackedPositions {
            heat: self.query.scan.heat,
            long_side: self.long_side,
            long: self.long.rows(),
            offsets: lanes.into_iter().map(|lane| self.long.chunk.offsets[lane]).collect(),
            short: self.short.rows(),
            fixed: self.short.chunk.offsets[self.fixed],
        }
    }
}

/// Some positions of a batch, at two bytes each.
pub(super) struct PackedPositions {
    heat: Heat,
    long_side: Side,
    long: Arc<Unpacked>,
    offsets: Vec<u16>,
    short: Arc<Unpacked>,
    fixed: u16,
}

impl PackedPositions {
    pub fn len(&self) -> usize {
        self.offsets.len()
    }

    pub fn get(&self, index: usize) -> Position {
        position(
            self.long_side.pair(self.long.get(self.offsets[index]), self.short.get(self.fixed)),
            self.heat,
        )
    }
}
