//! The cores and the columns of the reduced layout.
//!
//! A reduced position is split at a length K. Its longer rows, of both sides, are its core, and the others its
//! column. Cores go by weight, then by their top row, then by class, then lexicographically.

use std::ops::Range;
use std::sync::OnceLock;

use super::group::Group;
use super::reduced_sets::ReducedSets;
use super::row::{EqualRows, Row};
use super::side::{Side, Sides};

/// The most that K is. At 4 a column has at most 10 moves, and a core meets a few thousand columns on average.
pub(crate) const MOST_SHORT: u32 = 4;

pub(crate) struct Reduced {
    /// K: rows of up to this many sticks are in the column.
    pub short: u32,
    pub cores: ReducedSets,
    pub columns: ReducedSets,
    max_total: u32,
    /// By top row, then by the class of the other rows: the cores of that weight and top in the classes before.
    class_starts: Vec<OnceLock<Vec<u64>>>,
}

/// The classes of one weight in the order of the cores with a top row. Turning round for a spicy one keeps
/// neighbours close in balance.
fn classes(weight: u32, top: Row) -> impl Iterator<Item = Sides> {
    let spicy = move |nth| if top.side() == Side::Bland { nth } else { weight - nth };
    (0..=weight).map(spicy).map(move |spicy| Sides { bland: weight - spicy, spicy })
}

/// K, given the longest row of each side. With short rows only, half the longest leaves many cores and many columns.
pub(crate) fn short_length(longest: [u32; 2]) -> u32 {
    MOST_SHORT.min(longest[0].max(longest[1]) / 2)
}

impl Reduced {
    /// `longest` is by side, and does not depend on the total.
    pub(super) fn new(longest: [u32; 2], max_total: u32) -> Self {
        let short = short_length(longest);
        let cores = ReducedSets::new(short + 1, longest.map(|it| it.min(max_total)), max_total);
        Self {
            short,
            columns: ReducedSets::new(1, longest.map(|it| it.min(short)), max_total + short + 1),
            class_starts: vec![OnceLock::new(); 2 * cores.top_length() as usize + 2],
            cores,
            max_total,
        }
    }

    /// By weight, then by top row: how many cores there are. It saturates, and needs none of the larger counts.
    pub(super) fn count_by_top(&self) -> Vec<Vec<u64>> {
        let weights = self.max_total as usize + 1;
        let mut by_top = vec![vec![0; self.class_starts.len()]; weights];
        let mut sets = vec![0u64; weights];
        by_top[0][0] = 1;
        sets[0] = 1;
        for length in self.cores.shortest..=self.cores.top_length() {
            let shorter = sets.clone();
            for top in Side::BOTH.map(|side| Row::new(side, length)) {
                for weight in (length as usize..weights).filter(|_| self.cores.allows(top)) {
                    let rest = weight - length as usize;
                    let count = shorter[rest].saturating_add(by_top[rest][top.0 as usize]);
                    by_top[weight][top.0 as usize] = count;
                    sets[weight] = sets[weight].saturating_add(count);
                }
            }
        }
        by_top
    }

    pub fn allows(&self, row: Row) -> bool {
        self.cores.allows(row) || self.columns.allows(row)
    }

    pub fn column_count(&self, class: Sides) -> u64 {
        self.columns.shorter_than(self.short + 1, class)
    }

    /// How many cores of this weight and top row come before those of a class.
    #[inline(always)]
    pub(super) fn class_start(&self, top: Row, class: Sides) -> u64 {
        let starts = self.class_starts[top.0 as usize].get_or_init(|| self.list_class_starts(top));
        starts[class.less(top.side(), top.length()).place()]
    }

    #[cold]
    fn list_class_starts(&self, top: Row) -> Vec<u64> {
        let weights = self.max_total - top.length() + 1;
        let [bland, spicy] = top.side().pair(top.length(), 0);
        let mut starts = vec![0; Sides::count_below(weights)];
        for weight in 0..weights {
            let mut start = 0;
            for rest in classes(weight, top) {
                starts[rest.place()] = start;
                start += self.cores.with_top(top, rest.plus(Sides { bland, spicy }));
            }
        }
        starts
    }

    /// Among the cores of one weight and top row, the rank of the first of a class that begins with these rows.
    #[inline(always)]
    pub(super) fn rank_within_top(&self, top: EqualRows, others: &[EqualRows], class: Sides) -> u64 {
        self.class_start(top.row, class)
            + self.cores.with_fewer(top, class)
            + self.cores.rank(others, class.less(top.row.side(), top.sticks()))
    }

    /// The groups of a weight and top row, whose cores have these ranks.
    pub(super) fn groups(&self, weight: u32, top: Row, ranks: Range<u64>) -> impl Iterator<Item = Group> {
        let mut next = ranks.start;
        let group = move |class| {
            let count = if weight == 0 { 1 } else { self.cores.with_top(top, class) };
            next += count;
            Group { top, class, first: next - count, cores: next - count..next }
        };
        classes(weight, top).map(group).filter(|group| !group.cores.is_empty())
    }

    /// The first ranks of some top row's cores that have at most so many spicy sticks, and the end of them. They
    /// count from that top's first core, of which there are `count`.
    pub(super) fn with_spicy_to(&self, weight: u32, top: Row, count: u64, spicy: u32) -> Range<u64> {
        let start = |spicy| self.class_start(top, Sides { bland: weight - spicy, spicy });
        match top.side() {
            Side::Bland if spicy + top.length() >= weight => 0..count,
            Side::Bland => 0..start(spicy + 1),
            Side::Spicy if spicy < top.length() => 0..0,
            Side::Spicy => start(spicy.min(weight))..count,
        }
    }

    /// The most memory that the counts take.
    pub(super) fn bytes(&self) -> u64 {
        // Each three counts of the cores come with two starts of classes.
        self.cores.bytes(self.cores.top_length()) * 5 / 3 + self.columns.bytes(self.short + 1)
    }
}

/// What is left of two sides when the lengths that both have cancel. Bland rows rise and spicy ones fall, as a
/// position has them. Gives `None` if that is far more than any table holds.
pub(crate) fn reduce(bland: &[u64], spicy: &[u64], rows: &mut impl Extend<EqualRows>) -> Option<()> {
    let mut bland = bland.chunk_by(u64::eq).rev().peekable();
    let mut spicy = spicy.chunk_by(u64::eq).peekable();
    while let Some(length) = bland.peek().map(|rows| rows[0]).max(spicy.peek().map(|rows| rows[0])) {
        let bland_count = bland.next_if(|rows| rows[0] == length).map_or(0, <[u64]>::len);
        let spicy_count = spicy.next_if(|rows| rows[0] == length).map_or(0, <[u64]>::len);
        if bland_count != spicy_count {
            let side = if bland_count > spicy_count { Side::Bland } else { Side::Spicy };
            let count = u16::try_from(bland_count.abs_diff(spicy_count)).ok()?;
            let length = u16::try_from(length).ok().filter(|&length| length.checked_mul(count).is_some())?;
            rows.extend([EqualRows { row: Row::new(side, length.into()), count: count.into() }]);
        }
    }
    Some(())
}
