//! What moves can leave of some rows, ranked densely.
//!
//! A **shape** is the rows longest first, padded with empty ones. Moves reach exactly the shapes that are
//! nowhere longer than the start, so equal rows cost no more than they must. A **line** is a shape less one
//! row; a move stays on a line, and shortens the missing row.

use crate::error::Result;

/// More sticks than this would make the count table itself too large.
const MOST_STICKS: u64 = 1 << 24;

pub(super) struct Shapes {
    bound: Vec<u64>,
    /// `below[i][v]`: the ways to choose rows `i..` with row `i` shorter than `v`. Saturates.
    below: Vec<Vec<u64>>,
}

/// One row length of a shape, and the line that is left without it.
#[derive(Clone, Copy)]
pub(super) struct LinePlace {
    pub line: usize,
    /// Rises from 0 by one with each shape on the line.
    pub length: usize,
    /// No later shape is on this line.
    pub last: bool,
}

impl Shapes {
    /// The shapes within `bound`, longest row first; `None` if its rows are too long to index.
    pub fn new(bound: &[u64]) -> Option<Self> {
        bound.iter().try_fold(0u64, |sum, &row| sum.checked_add(row)).filter(|&sum| sum <= MOST_STICKS)?;
        let mut below: Vec<Vec<u64>> = Vec::with_capacity(bound.len());
        for &longest in bound.iter().rev() {
            let tails = |row: usize| below.last().map_or(1, |next| next[(row + 1).min(next.len() - 1)]);
            let mut counts = vec![0u64; longest as usize + 2];
            for row in 0..=longest as usize {
                counts[row + 1] = counts[row].saturating_add(tails(row));
            }
            below.push(counts);
        }
        below.reverse();
        Some(Self { bound: bound.to_vec(), below })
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
        self.below.first().map_or(1, |counts| counts[counts.len() - 1])
    }

    pub fn lines(&self) -> Self {
        Self::new(&self.bound[..self.bound.len().saturating_sub(1)]).expect("fewer sticks than these")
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
        let lines = self.lines();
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
pub(super) struct LineSlots {
    of_line: Vec<u32>,
    free: Vec<u32>,
    count: u32,
}

impl LineSlots {
    pub fn new(shapes: &Shapes) -> Self {
        Self { of_line: vec![0; shapes.lines().count() as usize], free: Vec::new(), count: 0 }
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
