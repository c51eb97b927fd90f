//! Runs of cores, and of columns, that have the same bland and spicy sticks.

use std::ops::Range;

use super::row::Row;
use super::side::Sides;

/// Consecutive cores of one weight that have the same top row and class.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub top: Row,
    pub class: Sides,
    /// The rank of the first core of the whole group.
    pub first: u64,
    /// The ranks that were asked about.
    pub cores: Range<u64>,
}

/// Consecutive columns of one class.
#[derive(Clone, Debug)]
pub(crate) struct ColumnRun {
    pub class: Sides,
    /// The number of the first column of the whole class.
    pub first: u64,
    /// The numbers that were asked about.
    pub columns: Range<u64>,
}

impl ColumnRun {
    /// The ranks of its columns in their class.
    pub fn ranks(&self) -> Range<u64> {
        self.columns.start - self.first..self.columns.end - self.first
    }
}

pub(crate) fn overlap(range: &Range<u64>, other: &Range<u64>) -> Range<u64> {
    let start = range.start.max(other.start);
    start..range.end.min(other.end).max(start)
}

pub(crate) fn length_of(range: &Range<u64>) -> u64 {
    range.end - range.start
}

/// Zero, and then the sum so far after each count. Saturates.
pub(super) fn running_sums(counts: impl IntoIterator<Item = u64>) -> Vec<u64> {
    let counts = counts.into_iter();
    let mut sums = Vec::with_capacity(counts.size_hint().0 + 1);
    sums.push(0u64);
    counts.for_each(|count| sums.push(sums[sums.len() - 1].saturating_add(count)));
    sums
}
