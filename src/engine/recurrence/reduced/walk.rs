//! Finding the edges of a strip without ranking its cores: a walk over heads, each with a run of tails.

use std::ops::Range;

use super::super::edges::{Edge, Edges};
use super::tails::{ClassTails, Tails, canceller, copy_without};
use crate::rank::{EqualRows, Key, Layout, Reduced, Row, Side, Sides, length_of, overlap};

pub(super) fn list_edges(
    layout: &Layout,
    reduced: &Reduced,
    tails: &Tails,
    weight: u32,
    cores: Range<u64>,
    edges: &mut Edges,
) {
    let has_readers = weight + reduced.cores.shortest <= layout.max_total;
    let mut walk = Walk {
        layout,
        reduced,
        tails,
        edges,
        strip: cores.clone(),
        class: Sides::default(),
        head: Vec::new(),
        shorter_head: Vec::new(),
        firsts: Vec::new(),
        offsets: vec![Edge::new(0, 0, 0); layout.end_of_tops().0 as usize],
        plane_offsets: vec![(0, 0); layout.end_of_tops().0 as usize],
    };
    for group in layout.groups(weight, cores.clone()) {
        walk.class = group.class;
        match weight {
            0 => walk.edges.keys.push(Key::ONE),
            _ => walk.repeat(group.top, group.class, group.first, Key::ONE),
        }
        for side in Side::BOTH.into_iter().filter(|_| has_readers) {
            let first =
                Edge::new(layout.lighter_cores(weight), group.class.of(side), cores.start.wrapping_neg());
            walk.edges.own[side as usize].extend(group.cores.clone().map(|core| first.plus(core, core)));
        }
    }
}

struct Walk<'a> {
    layout: &'a Layout,
    reduced: &'a Reduced,
    tails: &'a Tails<'a>,
    edges: &'a mut Edges,
    strip: Range<u64>,
    /// That of the whole cores that are being walked.
    class: Sides,
    head: Vec<EqualRows>,
    /// Room for the head without a row or two.
    shorter_head: Vec<EqualRows>,
    /// For each length of the head, then by a shorter row: the number of the first core that begins with the head so
    /// far, in the class that lacks that row.
    firsts: Vec<u64>,
    /// By row: the edge that a tail's ranks are added to when it loses that row.
    offsets: Vec<Edge>,
    /// By row: the row that it last cancelled, and what the plane's rank is added to.
    plane_offsets: Vec<(u16, u64)>,
}

/// The cores of the strip that have the present head.
struct TailRun<'a> {
    tails: &'a ClassTails,
    /// Of the tails.
    class: Sides,
    ranks: Range<u64>,
    /// The lane that rank 0 would have. It wraps.
    lane: u64,
}

fn without(class: Sides, row: Row) -> Sides {
    class.less(row.side(), row.length())
}

impl Walk<'_> {
    /// Visits the cores that go on with a row, once or more, from `rest`. The first of them has the rank `first`.
    fn repeat(&mut self, row: Row, mut rest: Sides, mut first: u64, mut key: Key) {
        let row_key = Key::of_row(row);
        for count in 1..=rest.of(row.side()) / row.length() {
            rest = without(rest, row);
            key = key * row_key;
            let cores = first..first + self.reduced.cores.shorter_than(row.length(), rest);
            if !overlap(&cores, &self.strip).is_empty() {
                self.extend_head(EqualRows { row, count }, rest);
                self.go_on(rest, cores.clone(), key);
                self.head.pop();
            }
            first = cores.end;
            if first >= self.strip.end {
                break;
            }
        }
    }

    /// `rest` is what is left after the new rows.
    fn extend_head(&mut self, rows: EqualRows, rest: Sides) {
        let tops = self.offsets.len();
        let depth = self.head.len();
        self.head.push(rows);
        self.firsts.resize(self.firsts.len().max((depth + 1) * tops), 0);
        let counts = self.reduced.cores.of_length(rows.row.length());
        let before = rest.plus(EqualRows::sides_of(&[rows]));
        for side in Side::BOTH {
            for length in self.reduced.cores.shortest..rows.row.length().min(rest.of(side) + 1) {
                let at = depth * tops + Row::new(side, length).0 as usize;
                self.firsts[at] = match depth {
                    0 => self.first_with(&[rows], before.less(side, length)),
                    _ => {
                        self.firsts[at - tops]
                            + counts.before(
                                rows.row.side(),
                                before.less(side, length),
                                rest.less(side, length),
                            )
                    }
                };
            }
        }
    }

    /// Visits the `cores` that have the head, and then shorter rows with the sticks of `rest`.
    fn go_on(&mut self, rest: Sides, cores: Range<u64>, key: Key) {
        if rest.weight() <= self.tails.weight {
            let own = overlap(&cores, &self.strip);
            let run = TailRun {
                tails: self.tails.of(rest),
                class: rest,
                ranks: own.start - cores.start..own.end - cores.start,
                lane: cores.start.wrapping_sub(self.strip.start),
            };
            return self.add_edges(&run, key);
        }
        let mut first = cores.start;
        for row in (2 * self.reduced.cores.shortest..).map(Row) {
            let end = first + self.reduced.cores.with_top(row, rest);
            if end > first.max(self.strip.start) {
                self.repeat(row, rest, first, key);
            }
            first = end;
            if first >= cores.end.min(self.strip.end) {
                break;
            }
        }
    }

    fn add_edges(&mut self, run: &TailRun, key: Key) {
        let keys = &run.tails.keys[run.ranks.start as usize..run.ranks.end as usize];
        self.edges.keys.extend(keys.iter().map(|&tail| key * tail));
        self.add_head_edges(run);
        self.add_tail_edges(run);
        self.add_crossing_takes(run);
    }

    /// The number of the first core of a class that begins with the head, less a row at each of two places. A tail's
    /// rank is added to that. If no head is left, the tail is the whole core, and there is no such number.
    #[inline(always)]
    fn first_without(&mut self, places: [usize; 2], class: Sides) -> Option<u64> {
        copy_without(&self.head, places, &mut self.shorter_head);
        (!self.shorter_head.is_empty()).then(|| self.first_with(&self.shorter_head, class))
    }

    #[inline(always)]
    fn first_with(&self, head: &[EqualRows], class: Sides) -> u64 {
        self.layout.lighter_cores(class.weight()) + self.layout.rank_of(self.reduced, head, class)
    }

    /// The rows of the head, which every core of the run has.
    fn add_head_edges(&mut self, run: &TailRun) {
        let numbers = &run.tails.numbers[run.ranks.start as usize..run.ranks.end as usize];
        for at in 0..self.head.len() {
            let row = self.head[at].row;
            let class = without(self.class, row);
            let first = self.first_without([at; 2], class);
            let edge = Edge::new(first.unwrap_or(0), class.of(row.side()), run.lane);
            let reads = &mut self.edges.reads[row.side() as usize];
            self.offsets[row.0 as usize] = edge;
            match first {
                Some(_) => reads.extend(run.ranks.clone().map(|rank| edge.plus(rank, rank))),
                None => reads
                    .extend(run.ranks.clone().zip(numbers).map(|(rank, &line)| edge.plus(line.into(), rank))),
            }
            let Some(above) = canceller(&self.head, at, row) else { continue };
            let taker = self.head[above].row;
            let edge = self.offsets[taker.0 as usize];
            let first = self.first_without([above, at], without(class, taker));
            let take = |(rank, &number): (u64, &u32)| {
                (edge.plus(rank, rank), first.map_or(number.into(), |first| first + rank))
            };
            self.edges.takes[taker.side() as usize].extend(run.ranks.clone().zip(numbers).map(take));
        }
    }

    fn add_tail_edges(&mut self, run: &TailRun) {
        let below = self.head[self.head.len() - 1].row.length();
        for side in Side::BOTH {
            for length in self.reduced.cores.shortest..below.min(run.class.of(side) + 1) {
                let row = Row::new(side, length);
                let first = self.firsts[(self.head.len() - 1) * self.offsets.len() + row.0 as usize];
                self.offsets[row.0 as usize] = Edge::new(first, self.class.of(side) - length, run.lane);
                self.plane_offsets[row.0 as usize] = (0, 0);
            }
            let reads = run.tails.reads[side as usize].of(&run.ranks).iter();
            let offsets = &self.offsets[..];
            self.edges.reads[side as usize].extend(
                reads.map(|read| offsets[usize::from(read.row)].plus(read.without.into(), read.rank.into())),
            );
            for take in run.tails.takes[side as usize].of(&run.ranks) {
                let row = usize::from(take.row);
                if self.plane_offsets[row].0 != take.cancelled {
                    let class =
                        without(without(self.class, Row(take.row.into())), Row(take.cancelled.into()));
                    self.plane_offsets[row] = (take.cancelled, self.first_with(&self.head, class));
                }
                // A take needs no lane.
                let edge = self.offsets[row].plus(take.line.into(), run.lane.wrapping_neg());
                self.edges.takes[side as usize]
                    .push((edge, self.plane_offsets[row].1 + u64::from(take.plane)));
            }
        }
    }

    /// The rows of the head that cancel a row of the tail, whose top is then one shorter than the head's end.
    fn add_crossing_takes(&mut self, run: &TailRun) {
        let length = self.head[self.head.len() - 1].row.length() - 1;
        if length < self.reduced.cores.shortest {
            return;
        }
        let ranks = overlap(&run.ranks, &(self.reduced.cores.shorter_than(length, run.class)..u64::MAX));
        for side in Side::BOTH.into_iter().filter(|_| length_of(&ranks) > 0) {
            let Some(above) = canceller(&self.head, self.head.len(), Row::new(side, length)) else {
                continue;
            };
            let taker = self.head[above].row;
            let edge = self.offsets[taker.0 as usize];
            let mut known = (0, None);
            for &(read, number) in run.tails.leading[side as usize].of(&ranks) {
                if known.0 != read.row {
                    let class = without(without(self.class, taker), Row(read.row.into()));
                    known = (read.row, self.first_without([above; 2], class));
                }
                let rank = u64::from(read.rank);
                let (line, plane) = match known.1 {
                    Some(first) => (rank, first + u64::from(read.without)),
                    None => (run.tails.numbers[rank as usize].into(), number.into()),
                };
                self.edges.takes[taker.side() as usize].push((edge.plus(line, rank), plane));
            }
        }
    }
}
