//! The outcome, Grundy value, remoteness and wins of every position of a scan, straight from the rules.
//!
//! The oracle's solvers cover what lies below one position, and would start afresh for nearly every position
//! of a scan. Here each is solved once. A **state** is the rows and a **bar**: what may not be played next.

use itertools::Itertools;

use super::expression::Measure;
use super::scan::{Scan, ScanEvent};
use crate::error::{Error, Result};
use crate::game::{Heat, Mex};
use crate::rank::{Partitions, Side};

const MOST_BYTES: f64 = (1u64 << 30) as f64;
/// Counted generously: about half a minute.
const MOST_MOVES: f64 = 3e10;

/// It comes first, because spicy moves from the other bars lead to it.
const SPICE_BARRED: usize = 0;
const NO_BAR: usize = 1;
/// Where no row may be played twice running, this bars one longest bland row, the next bar one row of the
/// next length, and so on.
const ROW_BARRED: usize = 2;

/// The states with one bland total: by bland multiset, then bar, then spicy multiset of any total that fits.
#[derive(Clone, Copy)]
struct Slab {
    start: usize,
    bars: usize,
    width: usize,
}

/// A move on one side.
struct Reduction {
    /// The multiset that it leaves.
    total: u32,
    rank: usize,
    /// The bar that forbids it. There is none if another row of the same length can be played instead.
    barred_by: Option<usize>,
    /// The bar that it sets if it is bland.
    bar: usize,
}

/// The moves from states that differ in their spicy multiset alone, which is their **column**.
struct Options<'a> {
    /// For each bland move, the first of the states that it leads to, in the same columns.
    bland: Vec<usize>,
    /// Unless the spice is barred: its moves, and the first of the states that they lead to.
    spicy: Option<(&'a SpicyMoves, usize)>,
}

/// The columns that each column has a move to.
struct SpicyMoves {
    columns: Vec<u32>,
    /// Where each column's moves start, and the last one's end.
    starts: Vec<u32>,
}

impl Options<'_> {
    fn spicy(&self, column: usize) -> impl Iterator<Item = usize> {
        let (columns, first) = self.spicy.map_or((&[][..], 0), |(SpicyMoves { columns, starts }, first)| {
            (&columns[starts[column] as usize..starts[column + 1] as usize], first)
        });
        columns.iter().map(move |&column| first + column as usize)
    }

    fn all(&self, column: usize) -> impl Iterator<Item = usize> {
        self.bland.iter().map(move |first| first + column).chain(self.spicy(column))
    }

    /// Fills in whether each state has a move to a null one or, in misère play, no move at all.
    fn outcomes(&self, known: &[u16], values: &mut [u16], misere: bool) {
        for &first in &self.bland {
            values.iter_mut().zip(&known[first..]).for_each(|(value, &next)| *value |= u16::from(next == 0));
        }
        for (column, value) in values.iter_mut().enumerate().filter(|(_, value)| **value == 0) {
            let is_stuck = || self.bland.is_empty() && self.spicy(column).next().is_none();
            *value = u16::from(self.spicy(column).any(|next| known[next] == 0) || (misere && is_stuck()));
        }
    }

    /// Fills in the least value that each state has no move to.
    fn grundy_values(&self, known: &[u16], values: &mut [u16]) {
        let mut mex = Mex::default();
        for (column, value) in values.iter_mut().enumerate() {
            self.all(column).for_each(|next| mex.see(known[next].into()));
            *value = mex.finish() as u16;
        }
    }

    /// Fills in the moves that are left: after the quickest win if there is one, else after the slowest loss.
    fn remotenesses(&self, outcomes: &[u16], known: &[u16], values: &mut [u16]) {
        for (column, value) in values.iter_mut().enumerate() {
            let mut quickest = u16::MAX;
            let mut slowest = 0;
            self.all(column).for_each(|next| {
                quickest = quickest.min(if outcomes[next] == 0 { known[next] + 1 } else { u16::MAX });
                slowest = slowest.max(known[next] + 1);
            });
            *value = if quickest < u16::MAX { quickest } else { slowest };
        }
    }

    /// Fills in the number of moves to a null state. No two moves here have the same result.
    fn wins(&self, outcomes: &[u16], values: &mut [u16]) {
        for (column, value) in values.iter_mut().enumerate() {
            *value = self.all(column).filter(|&next| outcomes[next] == 0).count() as u16;
        }
    }
}

pub(super) struct SpaceValues {
    cores: [Partitions; 2],
    /// How many spicy multisets have a smaller total.
    spicy_starts: Vec<usize>,
    slabs: Vec<Slab>,
    /// 0 for a null state. For another, its Grundy value if those are wanted, and else 1.
    values: Vec<u16>,
    /// For each state, if the scan reads them.
    remotenesses: Option<Vec<u16>>,
    wins: Option<Vec<u16>>,
}

impl SpaceValues {
    /// The moves that solving a scan's space takes, if it is well within reach.
    pub fn moves_if_small(scan: &Scan) -> Result<Option<u64>> {
        let cost = SpaceCost::of(scan, &[], &scan.multisets()?, scan.max_total);
        Ok((cost.is_in_reach() && cost.bytes <= MOST_BYTES / 2.0).then_some(cost.moves as u64))
    }

    pub fn new(scan: &Scan, measures: &[Measure]) -> Result<Self> {
        let wants_grundy = measures.contains(&Measure::Grundy);
        if wants_grundy && scan.space.misere {
            return Err(Error::input("misère play has no Grundy values"));
        }
        let cores = scan.multisets()?;
        let is_in_reach = |&total: &u32| SpaceCost::of(scan, measures, &cores, total).is_in_reach();
        if !is_in_reach(&scan.max_total) {
            let reach = (0..scan.max_total).rfind(is_in_reach).unwrap_or(0);
            let problem = "Grundy values, remoteness, wins, limited takes and no repeat need the solver";
            return Err(Error::out_of_reach(format!("{problem}, which reaches total {reach} in this space"))
                .advise("lower the total, or bound the number or the length of the rows"));
        }
        let mut spicy_starts = vec![0];
        for total in 0..=scan.max_total {
            spicy_starts.push(spicy_starts[total as usize] + cores[1].count(total) as usize);
        }
        let mut slabs = Vec::new();
        let mut states = 0;
        for total in 0..=scan.max_total {
            let bars = bars(scan, total);
            let width = spicy_starts[(scan.max_total - total) as usize + 1];
            slabs.push(Slab { start: states, bars, width });
            states += cores[0].count(total) as usize * bars * width;
        }
        let [remotenesses, wins] = [Measure::Remoteness, Measure::Wins]
            .map(|measure| measures.contains(&measure).then(|| vec![0; states]));
        let mut solved = Self { cores, spicy_starts, slabs, values: vec![0; states], remotenesses, wins };
        solved.fill(scan, wants_grundy)?;
        Ok(solved)
    }

    /// The rank of a multiset among those of its total. Its rows come longest first.
    pub fn rank(&self, side: Side, total: u32, rows: &[u32]) -> usize {
        self.cores[side as usize].rank(total, rows.iter().copied()) as usize
    }

    /// A number for each state, if it was found. Where Grundy values are not wanted, 1 stands for any but 0.
    pub fn measured(&self, measure: Measure) -> Option<&[u16]> {
        match measure {
            Measure::Grundy => Some(&self.values),
            Measure::Remoteness => self.remotenesses.as_deref(),
            Measure::Wins => self.wins.as_deref(),
        }
    }

    /// The state of the position with these totals and ranks, bland first.
    pub fn state(&self, totals: [u32; 2], ranks: [usize; 2], heat: Heat) -> usize {
        let bar = if heat == Heat::Hot { SPICE_BARRED } else { NO_BAR };
        self.first_state(totals[0], ranks[0], bar) + self.spicy_starts[totals[1] as usize] + ranks[1]
    }

    /// The state with these bland rows and this bar that has no spicy row.
    fn first_state(&self, total: u32, rank: usize, bar: usize) -> usize {
        let Slab { start, bars, width } = self.slabs[total as usize];
        start + (rank * bars + bar) * width
    }

    fn multisets(&self, side: Side, max_total: u32) -> impl Iterator<Item = (u32, usize)> + use<> {
        let counts = (0..=max_total)
            .map(|total| (total, self.cores[side as usize].count(total) as usize))
            .collect_vec();
        counts.into_iter().flat_map(|(total, count)| (0..count).map(move |rank| (total, rank)))
    }

    fn reductions(&self, scan: &Scan, side: Side, total: u32, rows: &[u32]) -> Vec<Reduction> {
        let mut reductions = Vec::new();
        let mut after = Vec::new();
        let mut end = 0;
        for (bar, (copies, &row)) in (ROW_BARRED..).zip(rows.iter().dedup_with_count()) {
            end += copies;
            let mut reduce = |taken: u32| {
                let left = row - taken;
                after.clear();
                after.extend(rows[..end - 1].iter().chain(&rows[end..]));
                let longer = after.partition_point(|&other| other > left);
                let mut next_bar = NO_BAR;
                if left > 0 {
                    after.insert(longer, left);
                    if scan.no_repeat {
                        next_bar = ROW_BARRED + after[..longer].iter().dedup().count();
                    }
                }
                let total = total - taken;
                let barred_by = (copies == 1).then_some(bar);
                reductions.push(Reduction {
                    total,
                    rank: self.rank(side, total, &after),
                    barred_by,
                    bar: next_bar,
                });
            };
            match &scan.takes {
                None => (1..=row).for_each(reduce),
                Some(takes) => {
                    takes
                        .iter()
                        .take_while(|&&taken| taken <= row.into())
                        .for_each(|&taken| reduce(taken as u32));
                }
            }
        }
        reductions
    }

    /// Every move leads to a state that is stored earlier.
    fn fill(&mut self, scan: &Scan, wants_grundy: bool) -> Result<()> {
        let mut spicy_moves = SpicyMoves { columns: Vec::new(), starts: vec![0] };
        for (total, rank) in self.multisets(Side::Spicy, scan.max_total) {
            scan.interrupt.check()?;
            let moves = self.reductions(scan, Side::Spicy, total, &self.cores[1].unrank(total, rank as u64));
            let columns = moves.iter().map(|to| (self.spicy_starts[to.total as usize] + to.rank) as u32);
            spicy_moves.columns.extend(columns);
            spicy_moves.starts.push(spicy_moves.columns.len() as u32);
        }
        for (total, rank) in self.multisets(Side::Bland, scan.max_total) {
            let rows = self.cores[0].unrank(total, rank as u64);
            let moves = self.reductions(scan, Side::Bland, total, &rows);
            let hot = self.first_state(total, rank, SPICE_BARRED);
            if rank == 0 {
                (scan.listener)(ScanEvent::Solved { done: hot as u64, total: self.values.len() as u64 });
            }
            for bar in 0..ROW_BARRED + if scan.no_repeat { rows.iter().dedup().count() } else { 0 } {
                scan.interrupt.check()?;
                let allowed = moves.iter().filter(|to| to.barred_by != Some(bar));
                let bland = allowed.map(|to| self.first_state(to.total, to.rank, to.bar)).collect();
                let options = Options { bland, spicy: (bar != SPICE_BARRED).then_some((&spicy_moves, hot)) };
                let first = self.first_state(total, rank, bar);
                let width = self.slabs[total as usize].width;
                let (known, values) = self.values.split_at_mut(first);
                if wants_grundy {
                    options.grundy_values(known, &mut values[..width]);
                } else {
                    options.outcomes(known, &mut values[..width], scan.space.misere);
                }
                if let Some(remotenesses) = &mut self.remotenesses {
                    let (known, values) = remotenesses.split_at_mut(first);
                    options.remotenesses(&self.values, known, &mut values[..width]);
                }
                if let Some(wins) = &mut self.wins {
                    options.wins(&self.values, &mut wins[first..][..width]);
                }
            }
        }
        Ok(())
    }
}

/// The most rows that a multiset of this total can have, and the most that differ in length.
fn most_rows(scan: &Scan, side: Side, total: u32) -> (u32, u32) {
    let bounds = side.bounds(scan.space);
    let rows = bounds.rows.map_or(total, |rows| rows.min(total));
    (rows, (((8 * total + 1).isqrt() - 1) / 2).min(rows).min(bounds.longest.unwrap_or(total)))
}

fn bars(scan: &Scan, bland_total: u32) -> usize {
    ROW_BARRED + if scan.no_repeat { most_rows(scan, Side::Bland, bland_total).1 as usize } else { 0 }
}

/// Floats cannot overflow.
struct SpaceCost {
    bytes: f64,
    moves: f64,
}

impl SpaceCost {
    fn is_in_reach(&self) -> bool {
        self.bytes <= MOST_BYTES && self.moves <= MOST_MOVES
    }

    /// Of the scan's space up to this total.
    fn of(scan: &Scan, measures: &[Measure], cores: &[Partitions; 2], max_total: u32) -> Self {
        let count = |side: Side, total| cores[side as usize].count(total) as f64;
        let moves = |side: Side, total: u32| {
            let longest = side.bounds(scan.space).longest.map_or(total, |longest| longest.min(total));
            let amounts = scan.takes.as_ref().map_or(longest, |takes| longest.min(takes.len() as u32));
            f64::from(total.min(most_rows(scan, side, total).1 * amounts))
        };
        // A move is listed once for each multiset, which takes a pass over its rows.
        let listing = |side, total| {
            count(side, total) * (1.0 + moves(side, total)) * f64::from(20 + most_rows(scan, side, total).0)
        };
        let numbers = 1.0 + measures.iter().filter(|&&measure| measure != Measure::Grundy).count() as f64;
        let mut width = 0.0;
        let mut bytes = 0.0;
        let mut work = 0.0;
        for (spicy, bland) in (0..=max_total).zip((0..=max_total).rev()) {
            width += count(Side::Spicy, spicy);
            let states = count(Side::Bland, bland) * bars(scan, bland) as f64 * width * numbers;
            bytes += 2.0 * states + 4.0 * count(Side::Spicy, spicy) * (1.0 + moves(Side::Spicy, spicy));
            work += states * (moves(Side::Bland, bland) + moves(Side::Spicy, spicy))
                + listing(Side::Bland, bland)
                + listing(Side::Spicy, spicy);
        }
        Self { bytes, moves: work }
    }
}
