//! All that a scan needs to know about the multisets of one piece, computed once and kept.

use itertools::Itertools;

use super::Side;
use super::expression::{Column, Evaluator, Expression, Operator, Reads, Value};
use super::multisets::{Piece, Unpacked};
use super::scan::Scan;
use super::source;
use crate::game::{Heat, Outcome};

/// A scan, with the expressions that it evaluates on the positions that it keeps.
pub(super) struct Query {
    pub scan: Scan,
    pub outputs: Vec<Expression>,
}

impl Query {
    /// The filters, then the outputs.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.scan.filters.iter().chain(&self.outputs)
    }

    pub fn reads_outcome(&self) -> bool {
        self.scan.outcome.is_some() || self.expressions().any(Expression::reads_outcome)
    }

    /// What these bland and spicy totals decide by themselves, with eating the spice.
    pub fn foresee(&self, totals: [u32; 2]) -> Prospect {
        let (scan, [bland, spicy]) = (&self.scan, totals);
        let null = (spicy > bland && !scan.space.misere).then_some(scan.heat == Heat::Hot);
        let blind = |expression| Evaluator::blind(expression, totals, null);
        let wanted = scan.outcome.map_or(Some(true), |wanted| Some(Outcome::null_if(null?) == wanted));
        let filters = scan.filters.iter().map(|filter| blind(filter).terms(None));
        let kept = filters.fold(Column::Same(1), |kept, passes| kept.apply(Operator::Both, &passes));
        let holds = |output| blind(output).result().is(1);
        if wanted == Some(false) || kept.is(0) {
            Prospect::NoneKept
        } else if wanted == Some(true) && kept.is(1) && !scan.reduced && self.outputs.iter().all(holds) {
            Prospect::AllHold
        } else {
            Prospect::Open
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prospect {
    NoneKept,
    /// Every position is kept, and every output is true of it.
    AllHold,
    Open,
}

/// One lane for each multiset of a piece that the filters do not rule out by itself.
#[derive(Default)]
pub(super) struct Chunk {
    /// Each lane's place in the piece.
    pub offsets: Vec<u16>,
    /// Each lane's row or column in the table's blocks, if outcomes are read.
    pub ranks: Vec<usize>,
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

        let (mut values, mut kept) = (Vec::new(), Column::Same(1));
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
        let ranks = if query.reads_outcome() { source::ranks(scan, side, piece, kept()) } else { vec![] };
        // A length on both sides is at most half the total.
        let words = if scan.reduced { scan.max_total / 2 / 64 + 1 } else { 0 };
        let length_set = |word, rows: &[u32]| {
            rows.iter().filter(|&&row| row / 64 == word).fold(0, |set, row| set | 1 << (row % 64))
        };
        let lengths = (0..words).map(|word| kept().map(|rows| length_set(word, rows)).collect()).collect();
        Self { offsets, ranks, values, lengths }
    }

    pub fn bytes(&self) -> usize {
        let lane = size_of::<u16>() + size_of::<usize>() + self.lengths.len() * size_of::<u64>();
        size_of::<Self>()
            + self.offsets.len() * lane
            + self.values.iter().flatten().map(Value::bytes).sum::<usize>()
    }
}

/// The rows of every multiset in printed order, with zeros where a core is shorter than the others.
fn slots(side: Side, piece: &Piece, multisets: &Unpacked) -> Vec<Column> {
    let singles = piece.singles as usize;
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
