//! Counting and ranking **reduced sets**: multisets of rows in which no length is on both sides.
//!
//! The sets with the same bland and spicy sticks form a **class**. A class is in lexicographic order of the rows'
//! codes, the longest first, so a rank is a sum of counts: one term for each length that the set has.

use std::sync::OnceLock;

use super::row::{EqualRows, Row};
use super::side::{Side, Sides};

/// How many sets of a class have no row above some length.
#[derive(Clone, Copy)]
struct Counts {
    /// By side, those whose rows of that length, if there are any, are of that side.
    with: [u64; 2],
    all: u64,
}

impl Counts {
    /// Those with no row of that length either.
    #[inline(always)]
    fn shorter(self) -> u64 {
        self.with[0] + self.with[1] - self.all
    }
}

/// The counts for one length, by class.
#[derive(Clone, Copy)]
pub(crate) struct LengthCounts<'a>(&'a [Counts]);

impl LengthCounts<'_> {
    /// How many sets of a class come before those that begin with so many rows of this length and side as leave
    /// `rest`. No rows at all count as bland. Nothing here branches.
    #[inline(always)]
    pub fn before(self, side: Side, class: Sides, rest: Sides) -> u64 {
        let counts = &self.0[class.place()];
        [counts.with[0], counts.all][side as usize] - self.0[rest.place()].with[side as usize]
    }
}

pub(crate) struct ReducedSets {
    pub shortest: u32,
    /// By side.
    pub longest: [u32; 2],
    /// The counts for a length reach this weight less that length.
    reach: u32,
    /// By length, then by class. Each length is counted when it is first needed, so that a lookup stays quick.
    counts: Vec<OnceLock<Vec<Counts>>>,
}

impl ReducedSets {
    /// The caller has made sure that the counts fit 64 bits.
    pub(super) fn new(shortest: u32, longest: [u32; 2], reach: u32) -> Self {
        Self { shortest, longest, reach, counts: vec![OnceLock::new(); reach as usize + 2] }
    }

    /// The length of the longest row on either side, or one less than `shortest` if no row is allowed.
    pub fn top_length(&self) -> u32 {
        self.longest[0].max(self.longest[1]).max(self.shortest - 1)
    }

    #[inline]
    pub fn allows(&self, row: Row) -> bool {
        (self.shortest..=self.longest[row.side() as usize]).contains(&row.length())
    }

    /// The most memory that the counts take, up to a length.
    pub(super) fn bytes(&self, length: u32) -> u64 {
        let lengths = self.shortest..=length.min(self.reach);
        lengths.map(|length| (Sides::count_below(self.reach - length + 1) * size_of::<Counts>()) as u64).sum()
    }

    #[inline(always)]
    fn counts(&self, length: u32) -> &[Counts] {
        self.counts[length as usize].get_or_init(|| self.count_length(length))
    }

    #[inline(always)]
    pub fn of_length(&self, length: u32) -> LengthCounts<'_> {
        LengthCounts(self.counts(length))
    }

    #[cold]
    fn count_length(&self, length: u32) -> Vec<Counts> {
        let below = (length > self.shortest).then(|| self.counts(length - 1));
        let mut counts: Vec<Counts> = Vec::with_capacity(Sides::count_below(self.reach - length + 1));
        let [has_bland, has_spicy] = self.longest.map(|longest| length <= longest);
        for weight in 0..=self.reach - length {
            // The first class that has one such row less.
            let lighter = Sides::count_below(weight.saturating_sub(length));
            for spicy in 0..=weight {
                let shorter = below.map_or(u64::from(weight == 0), |below| below[counts.len()].all);
                let mut with = [shorter; 2];
                if has_bland && length + spicy <= weight {
                    with[0] += counts[lighter + spicy as usize].with[0];
                }
                if has_spicy && length <= spicy {
                    with[1] += counts[lighter + (spicy - length) as usize].with[1];
                }
                counts.push(Counts { with, all: with[0] + with[1] - shorter });
            }
        }
        counts
    }

    /// How many sets of a class have only rows below a length. They are its first.
    #[inline(always)]
    pub fn shorter_than(&self, length: u32, class: Sides) -> u64 {
        self.counts(length)[class.place()].shorter()
    }

    /// How many sets of a class have this top row.
    #[inline(always)]
    pub fn with_top(&self, top: Row, class: Sides) -> u64 {
        if !self.allows(top) || top.length() > class.of(top.side()) {
            return 0;
        }
        self.counts(top.length())[class.less(top.side(), top.length()).place()].with[top.side() as usize]
    }

    /// How many sets of a class have the top row of these, but fewer times.
    #[inline(always)]
    pub fn with_fewer(&self, rows: EqualRows, class: Sides) -> u64 {
        let side = rows.row.side();
        let counts = self.counts(rows.row.length());
        let leaving = |sticks| counts[class.less(side, sticks).place()].with[side as usize];
        leaving(rows.row.length()) - leaving(rows.sticks())
    }

    /// The rank in its class of the first set that begins with these rows.
    #[inline(always)]
    pub fn rank(&self, rows: &[EqualRows], mut class: Sides) -> u64 {
        let mut rank = 0;
        for &equal in rows {
            let rest = class.less(equal.row.side(), equal.sticks());
            rank += self.of_length(equal.row.length()).before(equal.row.side(), class, rest);
            class = rest;
        }
        rank
    }

    /// Shows `visit` each set of a class whose rows are below a length, in order, after the rows that are given.
    pub fn for_each(
        &self,
        class: Sides,
        below: u32,
        rows: &mut Vec<EqualRows>,
        visit: &mut impl FnMut(&[EqualRows]),
    ) {
        if class.weight() == 0 {
            return visit(rows);
        }
        for row in (2 * self.shortest..2 * below).map(Row).filter(|&row| self.allows(row)) {
            let most = class.of(row.side()) / row.length();
            // The shortest rows must take all that is left.
            let least = if row.length() == self.shortest { most.max(1) } else { 1 };
            for count in least..=most {
                let rest = class.less(row.side(), count * row.length());
                if self.shorter_than(row.length(), rest) > 0 {
                    rows.push(EqualRows { row, count });
                    self.for_each(rest, row.length(), rows, visit);
                    rows.pop();
                }
            }
        }
    }

    /// Appends the rows of the set that has a rank among those of a class with a top row.
    pub fn unrank_from_top(&self, top: Row, class: Sides, mut rank: u64, rows: &mut Vec<EqualRows>) {
        let mut rest = class;
        for count in 1.. {
            rest = rest.less(top.side(), top.length());
            let sets = self.shorter_than(top.length(), rest);
            if rank < sets {
                rows.push(EqualRows { row: top, count });
                return self.unrank(rest, rank, rows);
            }
            rank -= sets;
        }
    }

    /// Appends the rows of the set that has a rank in its class.
    pub fn unrank(&self, class: Sides, mut rank: u64, rows: &mut Vec<EqualRows>) {
        for top in (2 * self.shortest..=2 * class.weight() + 1).map(Row) {
            let sets = self.with_top(top, class);
            if rank < sets {
                return self.unrank_from_top(top, class, rank, rows);
            }
            rank -= sets;
        }
    }
}
