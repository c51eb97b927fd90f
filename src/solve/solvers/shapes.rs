//! What moves can leave of some rows, ranked densely.
//!
//! A **shape** is the rows longest first, padded with empty ones. Moves reach exactly the shapes that are
//! nowhere longer than the start, so equal rows cost no more than they must. A **line** is a shape less one
//! row; a move stays on a line, and shortens the missing row.

use crate::error::{Error, Result};
use crate::solve::solvers::memory;

/// More sticks than this would take the count table itself past 128 MiB.
const MOST_STICKS: u64 = 1 << 24;

pub struct Shapes {
    /// The longest shape.
    bound: Vec<u64>,
    /// `below[i][v]`: the ways to choose rows `i..` with row `i` shorter than `v`. Saturates.
    below: Vec<Vec<u64>>,
    /// The ways to choose all rows but the last, and all but the first and the last. Saturate.
    line_counts: [u64; 2],
}

/// One row length of a shape, and the line that is left without it.
#[derive(Clone, Copy)]
pub struct LinePlace {
    pub line: usize,
    /// Rises from 0 by one with each shape on the line.
    pub length: usize,
    /// No later shape is on this line.
    pub last: bool,
}

fn counts_below(bound: &[u64]) -> Result<Vec<Vec<u64>>> {
    let mut below: Vec<Vec<u64>> = Vec::with_capacity(bound.len());
    for &longest in bound.iter().rev() {
        let tails = |row: usize| below.last().map_or(1, |next| next[(row + 1).min(next.len() - 1)]);
        let mut counts = memory::zeroed::<u64>(longest as usize + 2)?;
        for row in 0..=longest as usize {
            counts[row + 1] = counts[row].saturating_add(tails(row));
        }
        below.push(counts);
    }
    below.reverse();
    Ok(below)
}

/// The ways to choose rows `first..`.
fn count_from(below: &[Vec<u64>], first: usize) -> u64 {
    below.get(first).map_or(1, |counts| counts[counts.len() - 1])
}

impl Shapes {
    /// The shapes within `bound`, longest row first and none empty. Fails if its rows are too long to index.
    pub fn new(bound: &[u64]) -> Result<Self> {
        if bound.iter().fold(0, |sum: u64, &row| sum.saturating_add(row)) > MOST_STICKS {
            return Err(Error::out_of_reach("the rows are too long or too many for the solver"));
        }
        let lines = counts_below(&bound[..bound.len().saturating_sub(1)])?;
        let line_counts = [0, 1].map(|first| count_from(&lines, first));
        drop(lines);
        Ok(Self { bound: bound.to_vec(), below: counts_below(bound)?, line_counts })
    }

    /// No more than the number of shapes within `bound`, found without indexing them: of the ways to cut its
    /// first k rows, at most k! give the same shape.
    pub fn at_least(bound: &[u64]) -> u64 {
        let counts = (1..).zip(bound).scan(1u64, |count, (rows, &row)| {
            *count = count.saturating_mul(row.saturating_add(1)) / rows;
            Some(*count)
        });
        counts.max().unwrap_or(1)
    }

    pub fn count(&self) -> u64 {
        count_from(&self.below, 0)
    }

    fn lines(&self) -> Result<Self> {
        Self::new(&self.bound[..self.bound.len().saturating_sub(1)])
    }

    pub fn line_count(&self) -> u64 {
        self.line_counts[0]
    }

    /// A bound on the lines that a walk has started and not finished, and at most twice too high. Those that fit
    /// below the longest row may wait for it to grow. Any other has the longest row of the shape that is visited.
    pub fn most_open_lines(&self) -> u64 {
        count_from(&self.below, 1).saturating_add(self.line_counts[1]).min(self.line_count())
    }

    /// The memory of the index.
    pub fn bytes(&self) -> u64 {
        self.below.iter().map(|counts| size_of_val(&counts[..]) as u64).sum()
    }

    /// A bound on the places of one shape.
    pub fn most_places(&self) -> u64 {
        let distinct = (1..).zip(&self.bound).map(|(rows, &row)| rows + row).min().unwrap_or(0);
        distinct.min(self.bound.len() as u64)
    }

    /// The rank of some rows within the bound, longest first. Every move lowers it.
    pub fn rank<'a>(&self, rows: impl IntoIterator<Item = &'a u64>) -> usize {
        self.below.iter().zip(rows).map(|(below, &row)| below[row as usize] as usize).sum()
    }

    /// Visits every shape by rising rank, with one place for each distinct length, longest first.
    pub fn walk(&self, mut visit: impl FnMut(&[u64], &[LinePlace]) -> Result<()>) -> Result<()> {
        let lines = self.lines()?;
        let mut rows = vec![0; self.bound.len()];
        let mut places = Vec::new();
        loop {
            places.clear();
            let mut line = lines.rank(rows.iter().skip(1));
            for (i, &row) in rows.iter().enumerate() {
                if i > 0 {
                    if row == rows[i - 1] {
                        continue;
                    }
                    let below = &lines.below[i - 1];
                    line += (below[rows[i - 1] as usize] - below[row as usize]) as usize;
                }
                places.push(LinePlace { line, length: row as usize, last: row == self.bound[i] });
            }
            visit(&rows, &places)?;
            let can_grow = |&i: &usize| rows[i] < self.bound[i] && (i == 0 || rows[i] < rows[i - 1]);
            let Some(i) = (0..rows.len()).rev().find(can_grow) else { return Ok(()) };
            rows[i] += 1;
            rows[i + 1..].fill(0);
        }
    }
}

/// Numbers the lines in use during a walk, reusing the numbers of finished ones, so that few need memory.
pub struct LineSlots {
    /// The slot of each line that is in use.
    of_line: Vec<u32>,
    /// The slots of finished lines.
    free: Vec<u32>,
    count: u32,
}

impl LineSlots {
    pub fn new(shapes: &Shapes) -> Result<Self> {
        let free = memory::with_capacity(shapes.most_open_lines() as usize)?;
        Ok(Self { of_line: memory::zeroed(shapes.line_count() as usize)?, free, count: 0 })
    }

    /// The most that were in use at once.
    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// Appends the slots of a shape's rows to `continued`, and gives that of the line it starts, if any.
    pub fn assign(&mut self, places: &[LinePlace], continued: &mut Vec<u32>) -> Option<u32> {
        let started = places.last().filter(|place| place.length == 0).map(|place| {
            let slot = self.free.pop().unwrap_or(self.count);
            self.count = self.count.max(slot + 1);
            self.of_line[place.line] = slot;
            slot
        });
        for place in places.iter().filter(|place| place.length > 0) {
            continued.push(self.of_line[place.line]);
            if place.last {
                self.free.push(self.of_line[place.line]);
            }
        }
        started
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_are_counted_and_no_more_are_open_than_foreseen() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let mut bound: Vec<u64> = (0..random.usize(0..7)).map(|_| random.u64(1..9)).collect();
            bound.sort_unstable_by(|a, b| b.cmp(a));
            let shapes = Shapes::new(&bound).unwrap();
            assert_eq!(shapes.line_count(), shapes.lines().unwrap().count(), "{bound:?}");
            let mut slots = LineSlots::new(&shapes).unwrap();
            let assign = |_: &[u64], places: &[LinePlace]| {
                slots.assign(places, &mut Vec::new());
                Ok(())
            };
            shapes.walk(assign).unwrap();
            assert!(slots.count() as u64 <= shapes.most_open_lines(), "{bound:?}");
        }
    }

    #[test]
    fn the_quick_count_is_never_too_high() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let mut bound: Vec<u64> = (0..random.usize(0..9)).map(|_| random.u64(0..40)).collect();
            bound.sort_unstable_by(|a, b| b.cmp(a));
            assert!(Shapes::at_least(&bound) <= Shapes::new(&bound).unwrap().count(), "{bound:?}");
        }
        assert!(Shapes::at_least(&[1_000_000, 1_000_000, 1]) > 500_000_000_000);
    }
}
