//! Checking every bit of the reduced layout against the rules, move by move.
//!
//! The bits are decoded into a plain row for each core, with a bit for each column. The hot bits are derived from the
//! stored cold ones by the bland moves, and the cold ones from those by the spicy moves. Every move lowers the total,
//! so by induction only the true bits come back unchanged. Each move is made on the rows, and its result is ranked.

use bitvec::prelude::*;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::Done;
use super::strips::{Rows, Strip, map_columns};
use crate::bits::{ROW_BITS, for_each_one, words_for};
use crate::error::Result;
use crate::game::{Heat, Position};
use crate::interrupt::Interrupt;
use crate::rank::{EqualRows, Layout, MOST_SHORT, Pair, Reduced, Row, Side, Sides};
use crate::table::format::Counts;
use crate::table::read::Table;

/// Stands for a column that the table does not have.
const NO_COLUMN: u32 = u32::MAX;

/// A bit for each pair of the cores of one weight.
struct Level {
    /// The words of one core.
    stride: usize,
    words: Vec<u64>,
}

impl Level {
    fn zeros(layout: &Layout, weight: u32) -> Self {
        let stride = words_for(layout.columns_of(weight) as usize);
        Self { stride, words: vec![0; stride * layout.cores(weight).end as usize] }
    }

    fn of(&self, core: u64) -> &[u64] {
        &self.words[core as usize * self.stride..][..self.stride]
    }
}

/// The rows with one more, which cancels a row of the other side if it can.
fn plus(rows: &[EqualRows], row: Row) -> Rows {
    let mut rows = Rows::from_slice(rows);
    let at = rows.partition_point(|it| it.row.length() > row.length());
    match rows.get_mut(at).filter(|it| it.row.length() == row.length()) {
        Some(equal) if equal.row == row => equal.count += 1,
        Some(other) if other.count > 1 => other.count -= 1,
        Some(_) => drop(rows.remove(at)),
        None => rows.insert(at, EqualRows { row, count: 1 }),
    }
    rows
}

/// The row that cancels this one. So adding that takes this one away.
fn opposite(row: Row) -> Row {
    Row::new(row.side().other(), row.length())
}

struct Column {
    class: Sides,
    /// By length from 1: the side that has such a row.
    sides: [Option<Side>; MOST_SHORT as usize],
    /// By length from 1, then by side: this column with one more such row.
    plus: [[u32; 2]; MOST_SHORT as usize],
}

impl Column {
    fn new(layout: &Layout, reduced: &Reduced, rows: &[EqualRows]) -> Self {
        let number = |row: Row| {
            let rows = plus(rows, row);
            let class = EqualRows::sides_of(&rows);
            let exists =
                class.weight() <= layout.max_total && rows.iter().all(|it| reduced.columns.allows(it.row));
            if exists { layout.column_of(reduced, &rows, class) as u32 } else { NO_COLUMN }
        };
        let side_of = |length| rows.iter().find(|it| it.row.length() == length).map(|it| it.row.side());
        Self {
            class: EqualRows::sides_of(rows),
            sides: std::array::from_fn(|at| side_of(at as u32 + 1)),
            plus: std::array::from_fn(|at| Side::BOTH.map(|side| number(Row::new(side, at as u32 + 1)))),
        }
    }
}

/// Inner loops test bits by the hundred million.
#[inline(always)]
fn is_set(words: &[u64], column: u32) -> bool {
    words[column as usize / 64] >> (column % 64) & 1 == 1
}

struct Moves<'a> {
    layout: &'a Layout,
    reduced: &'a Reduced,
    columns: Vec<Column>,
    /// By a core's balance, from the lowest: the columns that are not settled beside it.
    unsettled: Vec<BitVec<u64>>,
}

impl<'a> Moves<'a> {
    fn new(layout: &'a Layout) -> Self {
        let reduced = layout.reduced().expect("the layout is the reduced one");
        let unsettled = |balance: i32| {
            let mut bits = bitvec![u64, Lsb0; 0; layout.columns.count() as usize];
            for run in
                layout.columns.runs(0..layout.columns.count()).filter(|it| it.class.balance() + balance >= 0)
            {
                bits[run.columns.start as usize..run.columns.end as usize].fill(true);
            }
            bits
        };
        let most = layout.max_total as i32;
        let columns = map_columns(layout, |rows| Column::new(layout, reduced, rows));
        Self { layout, reduced, columns, unsettled: (-most..=most).map(unsettled).collect() }
    }

    /// Leaves set in `null` the columns in which a core has no move of a side to a set bit of `reached`. A settled
    /// pair has none, which is right: it is not null when cold, and no spicy move leads to one.
    fn rule_out(&self, mover: Side, rows: &[EqualRows], reached: &[Level], null: &mut [u64]) {
        let bits_of = |rows: &[EqualRows]| {
            let class = EqualRows::sides_of(rows);
            reached[class.weight() as usize].of(self.layout.rank_of(self.reduced, rows, class))
        };
        let short = self.reduced.short;
        // A move that leaves nothing or a long row stays in the core, and serves all the columns at once.
        let mut without_a_row = SmallVec::<[&[u64]; 12]>::new();
        for row in rows.iter().map(|it| it.row).filter(|row| row.side() == mover) {
            let rest = plus(rows, opposite(row));
            without_a_row.push(bits_of(&rest));
            let cut = (short + 1..row.length()).map(|left| bits_of(&plus(&rest, Row::new(mover, left))));
            for bits in cut.chain(without_a_row.last().copied()) {
                null.iter_mut().zip(bits).for_each(|(null, reached)| *null &= !reached);
            }
        }
        let own = bits_of(rows);
        let short = short as usize;
        let wins = |column: &Column| {
            let leaves_short_row = |bits: &[u64], column: &Column, longest: usize| {
                column.plus[..longest].iter().any(|plus| is_set(bits, plus[mover as usize]))
            };
            let wins_in_column = |at: usize| {
                let rest = column.plus[at][mover.other() as usize];
                is_set(own, rest) || leaves_short_row(own, &self.columns[rest as usize], at)
            };
            without_a_row.iter().any(|bits| leaves_short_row(bits, column, short))
                || (0..short).any(|at| column.sides[at] == Some(mover) && wins_in_column(at))
        };
        for (columns, word) in self.columns.chunks(64).zip(null) {
            for_each_one([*word], |at| *word ^= u64::from(wins(&columns[at])) << at);
        }
    }

    /// The bits of a weight that follow from `reached`: hot ones from cold ones, or cold ones from hot ones.
    fn derive(&self, weight: u32, heat: Heat, reached: &[Level], interrupt: &Interrupt) -> Result<Level> {
        let mut level = Level::zeros(self.layout, weight);
        let columns = self.layout.columns_of(weight) as usize;
        level.words.par_chunks_mut(level.stride).enumerate().try_for_each(|(core, null)| {
            let rows = self.layout.rows_of_core(weight, core as u64);
            if heat == Heat::Hot {
                let balance = EqualRows::sides_of(&rows).balance() + self.layout.max_total as i32;
                null.view_bits_mut()[..columns]
                    .copy_from_bitslice(&self.unsettled[balance as usize][..columns]);
            } else {
                // A cold position has the moves of the hot one, and the spicy moves too.
                null.copy_from_slice(reached[weight as usize].of(core as u64));
            }
            if null.iter().any(|&word| word != 0) {
                self.rule_out(
                    if heat == Heat::Hot { Side::Bland } else { Side::Spicy },
                    &rows,
                    reached,
                    null,
                );
            }
            interrupt.check()
        })?;
        Ok(level)
    }

    fn count(&self, weight: u32, levels: [&Level; 2], counts: &mut Counts) {
        for group in self.layout.groups(weight, self.layout.cores(weight)) {
            for (level, one) in levels.into_iter().zip([[1, 0], [0, 1]]) {
                for core in group.cores.clone() {
                    let count = |column: usize| counts.add(group.class.plus(self.columns[column].class), one);
                    for_each_one(level.of(core).iter().copied(), count);
                }
            }
        }
    }
}

/// The memory that the check takes.
pub(super) fn bytes(layout: &Layout) -> u64 {
    let columns = layout.columns.count();
    if columns >= NO_COLUMN.into() {
        return u64::MAX;
    }
    let level = |weight| layout.cores(weight).end.saturating_mul(8 * layout.columns_of(weight).div_ceil(64));
    let levels = || (0..=layout.last_weight()).map(level);
    let of_columns = columns * (size_of::<Column>() as u64 + u64::from(layout.max_total) / 4 + 1);
    levels().chain(levels()).chain(levels().max()).fold(of_columns, u64::saturating_add)
}

impl Table {
    /// Checks the bits up to the layout's total, and counts the null ones. `done` is told of each pair twice.
    pub(super) fn rederive_reduced(
        &self,
        layout: &Layout,
        interrupt: &Interrupt,
        done: Done,
    ) -> Result<Counts> {
        let moves = Moves::new(layout);
        let mut counts = Counts::new(layout.max_total);
        let mut cold = Vec::new();
        let mut hot = Vec::new();
        for weight in 0..=layout.last_weight() {
            let pairs = layout.cores(weight).end * layout.columns_of(weight);
            let at = weight as usize;
            cold.push(self.decode(layout, weight, Heat::Cold, interrupt)?);
            hot.push(moves.derive(weight, Heat::Hot, &cold, interrupt)?);
            done(pairs);
            self.compare(
                layout,
                weight,
                Heat::Cold,
                [&cold[at], &moves.derive(weight, Heat::Cold, &hot, interrupt)?],
            )?;
            if !self.is_compact() {
                self.compare(
                    layout,
                    weight,
                    Heat::Hot,
                    [&hot[at], &self.decode(layout, weight, Heat::Hot, interrupt)?],
                )?;
            }
            moves.count(weight, [&cold[at], &hot[at]], &mut counts);
            done(pairs);
        }
        Ok(counts)
    }

    fn decode(&self, layout: &Layout, weight: u32, heat: Heat, interrupt: &Interrupt) -> Result<Level> {
        let mut level = Level::zeros(layout, weight);
        let stride = level.stride;
        let strips = level.words.par_chunks_mut(ROW_BITS * stride).zip(Strip::all(layout, weight));
        strips.try_for_each(|(words, strip)| {
            self.visit_strip(layout, &strip, heat, interrupt, |column, row| {
                for_each_one(*row, |lane| words[lane * stride + column / 64] |= 1 << (column % 64));
            })
        })?;
        Ok(level)
    }

    /// Fails with the first position in which two levels differ.
    fn compare(&self, layout: &Layout, weight: u32, heat: Heat, [one, other]: [&Level; 2]) -> Result<()> {
        let Some(at) = one.words.iter().zip(&other.words).position(|(one, other)| one != other) else {
            return Ok(());
        };
        let column = 64 * (at % one.stride) + (one.words[at] ^ other.words[at]).trailing_zeros() as usize;
        let [bland, spicy] =
            layout.rows_of(Pair { weight, core: (at / one.stride) as u64, column: column as u64 });
        Err(self.against_rules(Position::new(bland, spicy, heat)))
    }
}
