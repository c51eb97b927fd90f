//! The moves within each column, listed once as rows of a strip's scratch.

use std::ops::Range;

use bytemuck::Pod;
use rayon::prelude::*;

use crate::bits::Map;
use crate::engine::backing::Backing;
use crate::error::{Error, Result};
use crate::rank::{
    ColumnRun, EqualRows, Key, Layout, LengthCounts, MOST_SHORT, Reduced, Row, Side, Sides, length_of,
};

const SHORT: usize = MOST_SHORT as usize;

/// For each length k, a slot for each length that it can be cut to.
type Moves = [u32; SHORT * (SHORT + 1) / 2];
/// By side, the column with one more row of each length.
type Seeds = [[u32; SHORT]; 2];
/// By length, from 1 on: the bland rows less the spicy ones.
type Counts = [i32; SHORT];

#[inline(always)]
pub(super) fn slots(length: usize) -> Range<usize> {
    length * (length - 1) / 2..length * (length + 1) / 2
}

/// Where the scratch has the bits of a column that a side's rows read. Row 0 is all zeros.
#[inline(always)]
pub(super) fn scratch_row(column: u64, side: Side) -> usize {
    2 * (column as usize + 1) + side as usize
}

#[inline(always)]
pub(super) fn side_of(scratch_row: u32) -> Side {
    Side::BOTH[scratch_row as usize % 2]
}

pub(super) struct ColumnLists {
    moves: Map,
    keys: Map,
    /// Only for the columns that some line has.
    seeds: Map,
    /// By class: the place of its first column in the lists, if it is listed.
    places: Vec<Option<usize>>,
}

/// The others, a third of all, are settled beside every core, even with one more bland row.
fn listed_runs(layout: &Layout, reduced: &Reduced, end: u64) -> impl Iterator<Item = ColumnRun> {
    layout.columns.runs(0..end).filter(|run| 2 * run.class.spicy <= layout.max_total + 2 * reduced.short)
}

/// How many columns are listed, and how many of those have seeds.
fn lengths(layout: &Layout, reduced: &Reduced) -> [u64; 2] {
    let ends = [layout.columns.count(), layout.columns_of(reduced.short + 1)];
    ends.map(|end| listed_runs(layout, reduced, end).map(|run| length_of(&run.columns)).sum())
}

impl ColumnLists {
    pub fn bytes(layout: &Layout, reduced: &Reduced) -> u64 {
        let [listed, seeded] = lengths(layout, reduced);
        listed * (size_of::<Moves>() + size_of::<Key>()) as u64 + seeded * size_of::<Seeds>() as u64
    }

    pub fn new(layout: &Layout, reduced: &Reduced, backing: &dyn Backing) -> Result<Self> {
        if u32::try_from(scratch_row(layout.columns.count(), Side::Spicy)).is_err() {
            return Err(Error::out_of_reach("the columns of this table are too many for one process"));
        }
        let [listed, seeded] = lengths(layout, reduced);
        let mut lists = Self {
            moves: backing.map(listed * size_of::<Moves>() as u64)?,
            keys: backing.map(listed * size_of::<Key>() as u64)?,
            seeds: backing.map(seeded * size_of::<Seeds>() as u64)?,
            places: vec![None; Sides::count_below(layout.max_total + 1)],
        };
        let mut moves = lists.moves.as_mut_slice::<Moves>();
        let mut keys = lists.keys.as_mut_slice::<Key>();
        let mut seeds = lists.seeds.as_mut_slice::<Seeds>();
        let mut classes = Vec::new();
        for run in listed_runs(layout, reduced, layout.columns.count()) {
            let len = length_of(&run.columns) as usize;
            lists.places[run.class.place()] = Some(listed as usize - moves.len());
            classes.push((
                run.class,
                moves.split_off_mut(..len).expect("every column was counted"),
                keys.split_off_mut(..len).expect("every column was counted"),
                seeds.split_off_mut(..len).unwrap_or_default(),
            ));
        }
        let lister = Lister::new(layout, reduced);
        classes
            .into_par_iter()
            .for_each(|(class, moves, keys, seeds)| lister.list_class(class, moves, keys, seeds));
        Ok(lists)
    }

    /// Nothing, if the run is not listed.
    fn of<'a, T: Pod>(&self, list: &'a Map, run: &ColumnRun) -> &'a [T] {
        let first = self.places[run.class.place()];
        first.map_or(&[], |first| {
            &list.as_slice()[first..][run.ranks().start as usize..run.ranks().end as usize]
        })
    }

    pub fn moves(&self, run: &ColumnRun) -> &[Moves] {
        self.of(&self.moves, run)
    }

    pub fn keys(&self, run: &ColumnRun) -> &[Key] {
        self.of(&self.keys, run)
    }

    pub fn seeds(&self, run: &ColumnRun) -> &[Seeds] {
        self.of(&self.seeds, run)
    }
}

struct Lister<'a> {
    layout: &'a Layout,
    reduced: &'a Reduced,
    /// From length 2 to K.
    counts: Vec<LengthCounts<'a>>,
    /// By row, then by count.
    keys: Vec<Vec<Key>>,
}

/// The counts with some more rows of a side, which may be fewer.
#[inline(always)]
fn with_rows(counts: Counts, side: Side, length: usize, more: i32) -> Counts {
    let change = if side == Side::Bland { more } else { -more };
    std::array::from_fn(|at| counts[at] + if at + 1 == length { change } else { 0 })
}

impl<'a> Lister<'a> {
    fn new(layout: &'a Layout, reduced: &'a Reduced) -> Self {
        let powers = |row| {
            let powers = std::iter::successors(Some(Key::ONE), |&key| Some(key * Key::of_row(Row(row))));
            powers.take(layout.max_total as usize + 1).collect()
        };
        let counts = (2..=reduced.short).map(|length| reduced.columns.of_length(length)).collect();
        Self { layout, reduced, counts, keys: (0..2 * MOST_SHORT + 2).map(powers).collect() }
    }

    fn list_class(&self, class: Sides, moves: &mut [Moves], keys: &mut [Key], seeds: &mut [Seeds]) {
        let mut rank = 0;
        self.reduced.columns.for_each(class, self.reduced.short + 1, &mut Vec::new(), &mut |rows| {
            let counts = rows.iter().fold([0; SHORT], |counts, it| {
                with_rows(counts, it.row.side(), it.row.length() as usize, it.count as i32)
            });
            keys[rank] = rows.iter().map(|it| self.keys[it.row.0 as usize][it.count as usize]).product();
            for &EqualRows { row, .. } in rows {
                let without = with_rows(counts, row.side(), row.length() as usize, -1);
                for (left, slot) in moves[rank][slots(row.length() as usize)].iter_mut().enumerate() {
                    *slot = self.row_of(with_rows(without, row.side(), left, 1), row.side());
                }
            }
            let has_seeds = !seeds.is_empty();
            for side in Side::BOTH.into_iter().filter(|_| has_seeds) {
                for length in 1..=self.reduced.columns.longest[side as usize] as usize {
                    seeds[rank][side as usize][length - 1] =
                        self.row_of(with_rows(counts, side, length, 1), side);
                }
            }
            rank += 1;
        });
    }

    #[inline(always)]
    fn row_of(&self, counts: Counts, reader: Side) -> u32 {
        let mut class = Sides::default();
        let mut rank = 0;
        for (length, count) in (1..).zip(counts) {
            let rest = class;
            class.bland += length * count.max(0).unsigned_abs();
            class.spicy += length * count.min(0).unsigned_abs();
            // The class and the longer rows leave no choice of single sticks.
            if let Some(counts) = self.counts.get((length as usize).wrapping_sub(2)) {
                rank += counts.before(Side::BOTH[usize::from(count < 0)], class, rest);
            }
        }
        scratch_row(self.layout.columns.first_of(class) + rank, reader) as u32
    }
}
