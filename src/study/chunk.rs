//! All that a scan needs to know about the multisets of one piece, computed once and kept.

use std::ops::Range;

use itertools::Itertools;

use super::expression::{Column, Evaluator, Operator, Reads, Value};
use super::multisets::{Piece, Unpacked};
use super::query::Query;
use super::source::{self, Keys};
use crate::rank::Side;

/// One lane for each multiset of a piece that the filters do not rule out by itself.
#[derive(Default)]
pub(super) struct Chunk {
    /// Each lane's place in the piece.
    pub offsets: Vec<u16>,
    /// The lanes of each group of the piece.
    pub groups: Vec<Range<usize>>,
    /// Each lane's rank in the table's blocks or the solver, if one is read.
    pub ranks: Vec<usize>,
    pub keys: Keys,
    /// The one-sided values of each expression.
    pub values: Vec<Vec<Value>>,
    /// For a reduced scan, bit sets of the row lengths, 64 lengths to a set.
    pub lengths: Vec<Vec<u64>>,
}

impl Chunk {
    pub fn new(query: &Query, side: Side, piece: &Piece) -> Self {
        let scan = &query.scan;
        let multisets = piece.unpack();
        let needs_rows = query.expressions().any(|expression| expression.reads_rows(side));
        let rows = Value::Rows(if needs_rows { slots(side, piece, &multisets).into() } else { [].into() });
        let evaluator = |expression| Evaluator::new(expression, side.pair(piece.total, 0));

        let mut values = Vec::new();
        let mut kept = Column::Same(1);
        for filter in &scan.filters {
            let mut evaluator = evaluator(filter);
            values.push(evaluator.one_sided(side, &rows));
            kept = kept.apply(Operator::Both, &evaluator.terms(Some(Reads::side(side))));
        }
        let offsets = kept.true_lanes(piece.len).map(|lane| lane as u16).collect_vec();
        if offsets.is_empty() {
            return Self::default();
        }
        values.extend(query.outputs.iter().map(|output| evaluator(output).one_sided(side, &rows)));
        values.iter_mut().flatten().for_each(|value| *value = value.pick(&offsets));

        let kept = || offsets.iter().map(|&offset| multisets.get(offset));
        let ranks = match &query.solved {
            Some(solved) => kept().map(|rows| solved.rank(side, piece.total, rows)).collect(),
            None if query.needs_table() => source::ranks(scan, side, piece.total, kept()),
            None => Vec::new(),
        };
        let keys = if query.needs_table() {
            Keys::new(scan, query.sliced.as_deref(), side, kept())
        } else {
            Keys::default()
        };
        let lanes_before = |end| offsets.partition_point(|&offset| usize::from(offset) < end);
        let groups = piece.groups.iter().scan(0, |end, group| {
            *end += group.len;
            Some(lanes_before(*end - group.len)..lanes_before(*end))
        });
        let groups = groups.collect();
        // A length on both sides is at most half the total.
        let words = if scan.reduced { scan.max_total / 2 / 64 + 1 } else { 0 };
        let length_set = |word, rows: &[u32]| {
            rows.iter().filter(|&&row| row / 64 == word).fold(0, |set, row| set | 1 << (row % 64))
        };
        let lengths = (0..words).map(|word| kept().map(|rows| length_set(word, rows)).collect()).collect();
        Self { offsets, groups, ranks, keys, values, lengths }
    }

    pub fn bytes(&self) -> usize {
        let lane = size_of::<u16>() + size_of::<usize>() + self.lengths.len() * size_of::<u64>();
        size_of::<Self>()
            + size_of_val(&self.groups[..])
            + self.offsets.len() * lane
            + self.keys.bytes()
            + self.values.iter().flatten().map(Value::bytes).sum::<usize>()
    }
}

/// The rows of every multiset in printed order, with zeros where one has fewer than the others.
fn slots(side: Side, piece: &Piece, multisets: &Unpacked) -> Vec<Column> {
    // Every multiset has the single sticks of the first group.
    let singles = piece.groups[0].singles as usize;
    let most_rows = multisets.iter().map(<[u32]>::len).max().unwrap_or(0);
    let mut cores = vec![vec![0; piece.len]; most_rows - singles];
    for (lane, rows) in multisets.iter().enumerate() {
        for (slot, &row) in cores.iter_mut().zip(&rows[..rows.len() - singles]) {
            slot[lane] = row.into();
        }
    }
    let longest_first =
        cores.into_iter().map(Column::new).chain(std::iter::repeat_n(Column::Same(1), singles));
    if side == Side::Spicy { longest_first.collect() } else { longest_first.rev().collect() }
}
