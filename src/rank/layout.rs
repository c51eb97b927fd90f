//! A **layout** makes each position of a space the pair of a **core** and a **column**, and numbers both.
//!
//! Their **weight** is their sticks, and their **balance** the bland sticks less the spicy ones. A pair is
//! **settled** if its balance is negative: a theorem decides it, so it is neither computed nor stored. A core's
//! **rank** is its place among those of its weight. No rank and no column's number depends on the table's total.

use std::ops::Range;

use itertools::Either;

use super::column_order::ColumnOrder;
use super::group::{Group, length_of, overlap, running_sums};
use super::partitions::{MAX_TOTAL, Partitions};
use super::reduced::Reduced;
use super::row::{EqualRows, Row};
use super::side::{Side, Sides};
use super::space::Space;
use crate::error::{Error, Result};
use crate::remedy::Remedy;

/// The number of a core fits this many bits, so that one word holds it with its place in a strip.
pub(crate) const CORE_BITS: u32 = 44;

pub(crate) enum Scheme {
    /// Normal play with no bound on the number of rows. Only reduced positions are computed.
    Reduced(Reduced),
    /// Any other space. The core is the bland rows, and the column is the spicy ones. By side.
    Sided([Partitions; 2]),
}

pub(crate) struct Layout {
    pub space: Space,
    pub max_total: u32,
    pub scheme: Scheme,
    pub columns: ColumnOrder,
    /// By weight: the rank of the first core with each top row, and the end of the last.
    top_starts: Vec<Vec<u64>>,
    /// By weight: how many cores are lighter.
    lighter: Vec<u64>,
}

/// Where a position has its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pair {
    pub weight: u32,
    pub core: u64,
    pub column: u64,
}

impl Layout {
    pub fn new(space: Space, max_total: u32) -> Result<Self> {
        if max_total > MAX_TOTAL {
            return Err(Error::input(format!("total {max_total} is too large: tables stop at {MAX_TOTAL}")));
        }
        let scheme = match space.reduced_lengths() {
            Some(longest) => Scheme::Reduced(Reduced::new(longest, max_total)),
            None => {
                let bland = Partitions::new(space.bland, 1, max_total)?;
                // Heavier columns are settled beside every core.
                let spicy = Partitions::new(space.spicy, 1, bland.last_total().min(max_total / 2))?;
                Scheme::Sided([bland, spicy])
            }
        };
        let (top_starts, columns) = match &scheme {
            Scheme::Reduced(reduced) => (
                reduced.count_by_top().into_iter().map(running_sums).collect(),
                ColumnOrder::new(max_total, |class| reduced.column_count(class)),
            ),
            Scheme::Sided([bland, spicy]) => (
                Vec::from_iter((0..=bland.last_total()).map(|weight| bland.top_starts(weight))),
                ColumnOrder::new(bland.last_total().min(max_total / 2), |it| {
                    if it.bland == 0 { spicy.count(it.spicy) } else { 0 }
                }),
            ),
        };
        let lighter = running_sums(top_starts.iter().map(|starts: &Vec<u64>| starts[starts.len() - 1]));
        if lighter[lighter.len() - 1] >> CORE_BITS > 0 {
            let last = lighter.partition_point(|&cores| cores >> CORE_BITS == 0) - 2;
            return Err(too_large(max_total, last as u32));
        }
        Ok(Self { space, max_total, scheme, columns, top_starts, lighter })
    }

    pub fn reduced(&self) -> Option<&Reduced> {
        match &self.scheme {
            Scheme::Reduced(reduced) => Some(reduced),
            Scheme::Sided(_) => None,
        }
    }

    /// The most memory that it takes.
    pub fn bytes(&self) -> u64 {
        let counts = match &self.scheme {
            Scheme::Reduced(reduced) => reduced.bytes(),
            // A table that is opened after the run has such counts too, and the allocator may hold on to these.
            Scheme::Sided(sides) => sides.iter().map(|side| 2 * side.bytes() as u64).sum(),
        };
        counts + self.columns.bytes() + (self.top_starts.len() * size_of_val(&self.top_starts[0][..])) as u64
    }

    /// No core is heavier.
    pub fn last_weight(&self) -> u32 {
        self.top_starts.len() as u32 - 1
    }

    /// Every top row is below this.
    pub fn end_of_tops(&self) -> Row {
        Row(self.top_starts[0].len() as u32 - 1)
    }

    /// How many cores of a weight have a top row below this one. They are its first.
    #[inline]
    pub fn cores_below(&self, weight: u32, top: Row) -> u64 {
        self.top_starts[weight as usize][top.0 as usize]
    }

    pub fn cores(&self, weight: u32) -> Range<u64> {
        0..self.cores_below(weight, self.end_of_tops())
    }

    /// How many cores are lighter. A core's **number** is that and its rank.
    #[inline]
    pub fn lighter_cores(&self, weight: u32) -> u64 {
        self.lighter[weight as usize]
    }

    /// The number of the first line of a weight whose top row is not below this one. Lines are numbered as their
    /// cores are, but a core with no room for another row has none.
    #[inline]
    pub fn first_line(&self, weight: u32, top: Row) -> u64 {
        match &self.scheme {
            Scheme::Reduced(_) => self.lighter_cores(weight) + self.cores_below(weight, top),
            Scheme::Sided([bland, _]) => bland.lines_before(weight) + bland.lines_below(weight, top),
        }
    }

    /// How many columns go with the cores of a weight, up to a total. Those that are left out are settled.
    pub fn columns_to(&self, weight: u32, total: u32) -> u64 {
        let room = (total + 1).saturating_sub(weight);
        self.columns.below(if self.reduced().is_some() { room } else { room.min(weight + 1) })
    }

    pub fn columns_of(&self, weight: u32) -> u64 {
        self.columns_to(weight, self.max_total)
    }

    /// Some cores of a weight, group by group.
    pub fn groups(&self, weight: u32, cores: Range<u64>) -> impl Iterator<Item = Group> {
        let starts = &self.top_starts[weight as usize];
        let Range { start, end } = cores;
        let tops = starts.partition_point(|&first| first <= start) - 1..starts.len() - 1;
        let tops =
            tops.take_while(move |&top| starts[top] < end).filter(|&top| starts[top] < starts[top + 1]);
        let groups = tops.flat_map(move |top| {
            let ranks = starts[top]..starts[top + 1];
            let top = Row(top as u32);
            match self.reduced() {
                Some(reduced) => Either::Left(reduced.groups(weight, top, ranks)),
                None => {
                    let class = Sides { bland: weight, spicy: 0 };
                    Either::Right(std::iter::once(Group { top, class, first: ranks.start, cores: ranks }))
                }
            }
        });
        groups
            .skip_while(move |group| group.cores.end <= start)
            .map(move |group| Group { cores: overlap(&group.cores, &cores), ..group })
            .take_while(|group| !group.cores.is_empty())
    }

    /// The highest balance of some cores, which are not none.
    pub fn best_balance(&self, weight: u32, cores: Range<u64>) -> i32 {
        self.groups(weight, cores).map(|group| group.class.balance()).max().expect("there are cores")
    }

    /// The cores of a weight and top row whose balance is at least this.
    pub fn cores_from_balance(&self, weight: u32, top: Row, balance: i32) -> Range<u64> {
        let first = self.cores_below(weight, top);
        let count = self.cores_below(weight, Row(top.0 + 1)) - first;
        let ranks = match (u32::try_from(weight as i32 - balance), self.reduced()) {
            (Err(_), _) => 0..0,
            (Ok(spare), Some(reduced)) if weight > 0 && count > 0 => {
                reduced.with_spicy_to(weight, top, count, spare / 2)
            }
            _ => 0..count,
        };
        first + ranks.start..first + ranks.end
    }

    /// In the reduced layout, the rank of the first core of a class that begins with these rows.
    #[inline(always)]
    pub fn rank_of(&self, reduced: &Reduced, rows: &[EqualRows], class: Sides) -> u64 {
        let Some((&top, others)) = rows.split_first() else { return 0 };
        self.cores_below(class.weight(), top.row) + reduced.rank_within_top(top, others, class)
    }

    /// In the reduced layout, the number of a column.
    #[inline(always)]
    pub fn column_of(&self, reduced: &Reduced, rows: &[EqualRows], class: Sides) -> u64 {
        self.columns.first_of(class) + reduced.columns.rank(rows, class)
    }

    /// In the reduced layout, where some rows of the space are. They have at most the layout's total.
    pub fn pair_of(&self, reduced: &Reduced, rows: &[EqualRows]) -> Pair {
        let (core, column) = rows.split_at(rows.partition_point(|it| it.row.length() > reduced.short));
        let class = EqualRows::sides_of(core);
        Pair {
            weight: class.weight(),
            core: self.rank_of(reduced, core, class),
            column: self.column_of(reduced, column, EqualRows::sides_of(column)),
        }
    }

    /// In the reduced layout, the rows of the core that has a rank.
    pub fn rows_of_core(&self, weight: u32, core: u64) -> Vec<EqualRows> {
        let reduced = self.reduced().expect("the layout is the reduced one");
        let mut rows = Vec::new();
        if weight > 0 {
            let group = self.groups(weight, core..core + 1).next().expect("the core exists");
            reduced.cores.unrank_from_top(group.top, group.class, core - group.first, &mut rows);
        }
        rows
    }

    /// The rows of a pair, longest first on each side.
    pub fn rows_of(&self, pair: Pair) -> [Vec<u64>; 2] {
        let run = self.columns.runs(pair.column..pair.column + 1).next().expect("the column exists");
        match &self.scheme {
            Scheme::Sided([bland, spicy]) => {
                [bland.unrank(pair.weight, pair.core), spicy.unrank(run.class.spicy, run.ranks().start)]
                    .map(|rows| rows.into_iter().map(u64::from).collect())
            }
            Scheme::Reduced(reduced) => {
                let mut rows = self.rows_of_core(pair.weight, pair.core);
                reduced.columns.unrank(run.class, run.ranks().start, &mut rows);
                Side::BOTH.map(|side| EqualRows::lengths(&rows, side).collect())
            }
        }
    }

    /// How many of some cores each class has, if it has any.
    pub fn classes(&self, weight: u32, cores: Range<u64>) -> impl Iterator<Item = (Sides, u64)> + use<> {
        let mut by_spicy = vec![0u64; if self.reduced().is_some() { weight as usize + 1 } else { 1 }];
        self.groups(weight, cores).for_each(|it| by_spicy[it.class.spicy as usize] += length_of(&it.cores));
        Sides::of_weight(weight).zip(by_spicy).filter(|&(_, cores)| cores > 0)
    }

    /// How many pairs of some cores are not settled, up to a total. Saturates.
    pub fn pairs_to(&self, weight: u32, cores: Range<u64>, total: u32) -> u64 {
        let columns =
            |class: Sides| self.columns.count_unsettled(0..self.columns_to(weight, total), class.balance());
        let pairs = self.classes(weight, cores).map(|(class, cores)| cores.saturating_mul(columns(class)));
        pairs.fold(0, u64::saturating_add)
    }

    /// How many pairs are computed for a table of a total. Saturates.
    pub fn pairs(&self, total: u32) -> u64 {
        let weights = 0..=self.last_weight().min(total);
        weights.map(|weight| self.pairs_to(weight, self.cores(weight), total)).fold(0, u64::saturating_add)
    }
}

pub(crate) fn too_large(max_total: u32, last: u32) -> Error {
    Error::input(format!("total {max_total} is too large: a table of this space stops at {last}"))
        .mended_by(Remedy::NarrowerSpace)
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::super::partitions::tests::listed;
    use super::super::reduced::reduce;
    use super::*;

    #[test]
    fn every_reduced_position_has_a_pair_of_its_own_that_no_total_changes() {
        let all = Space::default();
        for space in [all, all.longest_bland(5).longest_spicy(3), all.longest_bland(1), all.spicy_rows(0)] {
            let layout = Layout::new(space, 22).unwrap();
            let larger = Layout::new(space, 29).unwrap();
            let mut unsettled = Vec::new();
            for class in (0..=22).flat_map(Sides::of_weight) {
                let sides = Side::BOTH.map(|side| listed(side.bounds(space), false, class.of(side)));
                for (bland, spicy) in iproduct!(&sides[0], &sides[1]) {
                    if bland.iter().any(|row| spicy.contains(row)) {
                        continue;
                    }
                    let sides = [bland, spicy].map(|rows| rows.iter().map(|&row| row.into()).collect_vec());
                    let mut rows = Vec::new();
                    reduce(&sides[0].iter().copied().rev().collect_vec(), &sides[1], &mut rows).unwrap();
                    let pair = layout.pair_of(layout.reduced().unwrap(), &rows);
                    assert_eq!(pair, larger.pair_of(larger.reduced().unwrap(), &rows));
                    assert_eq!(layout.rows_of(pair), sides, "{space}");
                    assert!(pair.column < layout.columns_of(pair.weight));
                    unsettled.extend((class.balance() >= 0).then_some((pair.weight, pair.core, pair.column)));
                }
            }
            assert_eq!(unsettled.iter().unique().count() as u64, layout.pairs(22), "{space}");
        }
    }

    #[test]
    fn the_cores_from_a_balance_on_are_those_of_its_groups() {
        let layout = Layout::new(Space::default(), 40).unwrap();
        for (weight, top, balance) in iproduct!([0, 7, 23, 40], (0..82).map(Row), -42..43) {
            let groups = layout.groups(weight, layout.cores(weight));
            let groups = groups.filter(|group| group.top == top && group.class.balance() >= balance);
            assert!(groups.flat_map(|group| group.cores).eq(layout.cores_from_balance(weight, top, balance)));
        }
    }
}
