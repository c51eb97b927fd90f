//! The **place** of a column: its number among the columns of its balance, by weight.
//!
//! A column is the bland short rows less the spicy ones, length by length. So each side's rows have a **code**, and the
//! difference of two codes finds the place in a table. The tables take up to a hundred bytes for each column.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use itertools::Itertools;

use crate::rank::{EqualRows, Reduced, Row, Side, Sides};

/// The short rows of one side. It is negative if they are spicy, so that a column's is the sum of two.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShortRows {
    pub singles: i32,
    /// Of the other rows.
    pub code: i32,
}

pub(crate) struct Places {
    max_total: u32,
    /// By class: the place of its first column.
    firsts: Vec<u32>,
    /// By length, from K down to 1: the bland rows less the spicy ones that a position which is not settled can have.
    counts: Vec<RangeInclusive<i32>>,
    /// By the count of single sticks, from the least on, and then by code. Each is made when it is first needed.
    tables: Vec<OnceLock<Vec<u32>>>,
}

impl Places {
    pub(super) fn new(reduced: &Reduced, max_total: u32) -> Self {
        let mut firsts: Vec<u32> = Vec::with_capacity(Sides::count_below(max_total + 1));
        for Sides { bland, spicy } in (0..=max_total).flat_map(Sides::of_weight) {
            let before = (bland > 0 && spicy > 0).then(|| Sides { bland: bland - 1, spicy: spicy - 1 });
            firsts.push(before.map_or(0, |class| firsts[class.place()] + reduced.column_count(class) as u32));
        }
        let most = |side, length, sticks: u32| {
            i32::from(reduced.columns.allows(Row::new(side, length))) * (sticks / length) as i32
        };
        let counts =
            |length| -most(Side::Spicy, length, max_total / 2)..=most(Side::Bland, length, max_total);
        let counts = (1..=reduced.short.max(1)).rev().map(counts).collect_vec();
        let tables = vec![OnceLock::new(); counts[counts.len() - 1].clone().count()];
        Self { max_total, firsts, counts, tables }
    }

    pub(super) fn first_of(&self, class: Sides) -> usize {
        self.firsts[class.place()] as usize
    }

    /// Those of the rows above single sticks.
    fn longer_counts(&self) -> &[RangeInclusive<i32>] {
        &self.counts[..self.counts.len() - 1]
    }

    fn code_of(&self, count_of: impl Fn(usize) -> i32) -> i32 {
        let digits = self.longer_counts().iter().enumerate();
        digits.fold(0, |code, (nth, counts)| code * (counts.end() - counts.start() + 1) + count_of(nth))
    }

    /// These are at most K long.
    pub fn short_rows(&self, side: Side, rows: &[u32]) -> ShortRows {
        let count = |length: usize| rows.iter().filter(|&&row| row as usize == length).count() as i32;
        let sign = if side == Side::Bland { 1 } else { -1 };
        ShortRows {
            singles: sign * count(1),
            code: sign * self.code_of(|nth| count(self.counts.len() - nth)),
        }
    }

    /// The places of the columns with a count of single sticks, and where among them that of code 0 is.
    #[inline]
    pub fn with_singles(&self, reduced: &Reduced, singles: i32) -> (&[u32], i32) {
        let table = &self.tables[(singles - self.counts[self.counts.len() - 1].start()) as usize];
        (table.get_or_init(|| self.list(reduced, singles)), -self.code_of(|nth| *self.counts[nth].start()))
    }

    #[cold]
    fn list(&self, reduced: &Reduced, singles: i32) -> Vec<u32> {
        let mut places = Vec::new();
        self.list_from(reduced, singles, &mut Vec::new(), &mut places);
        places
    }

    /// Appends those of the columns that begin with these rows, one for each length, where a count may be 0.
    fn list_from(&self, reduced: &Reduced, singles: i32, rows: &mut Vec<EqualRows>, places: &mut Vec<u32>) {
        let equal_rows = |length: usize, count: i32| EqualRows {
            row: Row::new(Side::BOTH[usize::from(count < 0)], length as u32),
            count: count.unsigned_abs(),
        };
        let class = EqualRows::sides_of(rows).plus(EqualRows::sides_of(&[equal_rows(1, singles)]));
        let later = &self.longer_counts()[rows.len()..];
        if class.weight() > self.max_total {
            let skipped: usize = later.iter().map(|counts| counts.clone().count()).product();
            return places.resize(places.len() + skipped, 0);
        }
        let Some(counts) = later.first() else {
            // The class and the longer rows leave no choice of single sticks.
            return places.push(self.firsts[class.place()] + reduced.columns.rank(rows, class) as u32);
        };
        for count in counts.clone() {
            rows.push(equal_rows(self.counts.len() - rows.len(), count));
            self.list_from(reduced, singles, rows, places);
            rows.pop();
        }
    }
}
