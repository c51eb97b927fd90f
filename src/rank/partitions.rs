//! Dense ranks over the sorted multisets of one side.
//!
//! The multisets of one total are in lexicographic order, longest row first. A rank is then a sum of
//! entries of one count table, an entry a row.

use std::cmp::Reverse;

use super::row::Row;
use super::space::Bounds;
use crate::error::{Error, Result};
use crate::remedy::Remedy;

/// The largest total of any table.
pub(crate) const MAX_TOTAL: u32 = 1000;
/// The most entries of a count table. Spaces that need more are far too large to tabulate.
const MAX_ENTRIES: usize = 1 << 25;

/// The cores of one side, for every total up to a limit.
pub(crate) struct Partitions {
    /// The least and the most sticks in a row.
    pub shortest: usize,
    pub longest: usize,
    /// How many rows a core may have. Without a bound it is 0, and so is `row_cost`.
    pub(super) room: usize,
    pub(super) row_cost: usize,
    max_total: usize,
    /// By room, then total, then the cap on a row's length. Saturates.
    counts: Vec<u64>,
    /// By total, the cores of all lower totals, and their lines. Saturates.
    before: Vec<[u64; 2]>,
}

impl Partitions {
    pub fn new(bounds: Bounds, shortest: u32, max_total: u32) -> Result<Self> {
        let shortest = shortest as usize;
        let rows = bounds.rows.filter(|&rows| rows < max_total);
        let longest = bounds.longest.map_or(max_total, |longest| longest.min(max_total)) as usize;
        let room = rows.unwrap_or(0) as usize;
        let max_total = max_total as usize;
        let entries = (room + 1) * (max_total + 1) * (longest + 1);
        if entries > MAX_ENTRIES {
            let problem = format!("{room} rows of {max_total} sticks are too many to tabulate");
            return Err(Error::input(problem).mended_by(Remedy::NarrowerSpace));
        }
        let row_cost = usize::from(rows.is_some());
        let counts = Vec::with_capacity(entries);
        let mut cores = Self { shortest, longest, room, row_cost, max_total, counts, before: vec![[0; 2]] };
        for room in 0..=room {
            for total in 0..=max_total {
                let mut count = u64::from(total == 0);
                for cap in 0..=longest {
                    if (shortest..=total).contains(&cap) && room >= row_cost {
                        count = count.saturating_add(cores.within(total - cap, cap, room - row_cost));
                    }
                    cores.counts.push(count);
                }
            }
        }
        for total in 0..=max_total as u32 {
            let [count, lines] = cores.before[total as usize];
            let sums = [count.saturating_add(cores.count(total)), lines.saturating_add(cores.lines(total))];
            cores.before.push(sums);
        }
        Ok(cores)
    }

    /// The cores of `total` with no row longer than `cap`, and at most `room` rows.
    #[inline]
    pub(super) fn within(&self, total: usize, cap: usize, room: usize) -> u64 {
        self.counts[(room * (self.max_total + 1) + total) * (self.longest + 1) + cap]
    }

    /// The memory that the count table takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.counts[..])
    }

    pub fn count(&self, total: u32) -> u64 {
        self.within(total as usize, self.longest, self.room)
    }

    /// The cores of `total` that have room for one more row: each has a line.
    pub fn lines(&self, total: u32) -> u64 {
        self.room.checked_sub(self.row_cost).map_or(0, |room| self.within(total as usize, self.longest, room))
    }

    /// The cores of all totals below `total`.
    #[inline]
    pub fn count_before(&self, total: u32) -> u64 {
        self.before[total as usize][0]
    }

    /// The lines of all totals below `total`.
    #[inline]
    pub fn lines_before(&self, total: u32) -> u64 {
        self.before[total as usize][1]
    }

    /// Whether some cores have no room for another row.
    pub fn limits_rows(&self) -> bool {
        self.row_cost > 0
    }

    /// No core has a higher total.
    pub fn last_total(&self) -> u32 {
        let most = if self.limits_rows() { self.room * self.longest } else { self.max_total };
        if self.longest < self.shortest { 0 } else { most.min(self.max_total) as u32 }
    }

    /// The rank of the first core of `total` with each top row, taken as bland, and the end of the last.
    pub(super) fn top_starts(&self, total: u32) -> Vec<u64> {
        let below = |top: usize| self.within(total as usize, (top - 1) / 2, self.room);
        std::iter::once(0).chain((1..=2 * self.longest + 2).map(below)).collect()
    }

    /// How many lines of `total` have a top row below this one, taken as bland.
    pub fn lines_below(&self, total: u32, top: Row) -> u64 {
        match (self.room.checked_sub(self.row_cost), top.0.checked_sub(1)) {
            (Some(room), Some(last)) => self.within(total as usize, last as usize / 2, room),
            _ => 0,
        }
    }

    /// The rank of a core among those of its total. Its rows come longest first.
    pub fn rank(&self, total: u32, rows: impl IntoIterator<Item = u32>) -> u64 {
        let mut left = total as usize;
        let mut room = self.room;
        let mut rank = 0;
        for row in rows {
            rank += self.within(left, row as usize - 1, room);
            left -= row as usize;
            room -= self.row_cost;
        }
        rank
    }

    /// The rows of a core, longest first. `rank` is below `count(total)`.
    pub fn unrank(&self, total: u32, mut rank: u64) -> Vec<u32> {
        let mut left = total as usize;
        let mut room = self.room;
        let mut row = self.longest;
        let mut rows = Vec::new();
        while left > 0 {
            while self.within(left, row - 1, room) > rank {
                row -= 1;
            }
            rank -= self.within(left, row - 1, room);
            rows.push(row as u32);
            left -= row;
            room -= self.row_cost;
        }
        rows
    }
}

/// Dense ranks for the multisets of rows with one total: the partitions of that number.
///
/// The order is lexicographic with the longest row first, so rank 0 is all single sticks.
///
/// ```
/// let fives = spicy_nim::Multisets::new(5)?;
/// assert_eq!(fives.count(), 7);
/// assert_eq!(fives.rank(&[2, 3]), Some(4));
/// assert_eq!(fives.unrank(4), Some(vec![3, 2]));
/// # Ok::<(), spicy_nim::Error>(())
/// ```
pub struct Multisets {
    cores: Partitions,
    total: u32,
}

impl Multisets {
    /// The multisets of `total` sticks. Past 416 sticks their number overflows 64 bits, which is an error.
    pub fn new(total: u32) -> Result<Self> {
        let cores = Partitions::new(Bounds::default(), 1, total.min(MAX_TOTAL))?;
        if total > MAX_TOTAL || cores.count(total) == u64::MAX {
            return Err(Error::input(format!(
                "the multisets of {total} sticks are too many to rank in 64 bits"
            )));
        }
        Ok(Self { cores, total })
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.cores.count(self.total)
    }

    /// The rank of these rows, given in any order, or `None` if they have another total.
    pub fn rank(&self, rows: &[u64]) -> Option<u64> {
        let total = rows.iter().try_fold(0u64, |sum, &row| sum.checked_add(row))?;
        (total == u64::from(self.total)).then(|| {
            let mut rows: Vec<u32> = rows.iter().filter(|&&row| row > 0).map(|&row| row as u32).collect();
            rows.sort_by_key(|&row| Reverse(row));
            self.cores.rank(self.total, rows)
        })
    }

    /// The rows with this rank, longest first, or `None` past the last rank.
    pub fn unrank(&self, rank: u64) -> Option<Vec<u64>> {
        (rank < self.count())
            .then(|| self.cores.unrank(self.total, rank).into_iter().map(u64::from).collect())
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Every core of `total`, sorted, found without a count table.
    pub fn listed(bounds: Bounds, folded: bool, total: u32) -> Vec<Vec<u32>> {
        let mut open = vec![vec![]];
        let mut cores = vec![];
        while let Some(rows) = open.pop() {
            let left = total - rows.iter().sum::<u32>();
            let cap = rows.last().copied().unwrap_or(bounds.longest.unwrap_or(total)).min(left);
            if rows.len() < bounds.rows.unwrap_or(total) as usize {
                open.extend((1 + u32::from(folded)..=cap).map(|row| [&rows[..], &[row]].concat()));
            }
            if left == 0 {
                cores.push(rows);
            }
        }
        cores.sort();
        cores
    }

    pub fn random_side(random: &mut fastrand::Rng) -> (Bounds, bool) {
        let rows = random.bool().then(|| random.u32(0..12));
        let longest = random.bool().then(|| random.u32(0..14));
        (Bounds { rows, longest }, rows.is_none() && random.bool())
    }

    #[test]
    fn ranks_are_dense_and_in_lexicographic_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (bounds, folded) = random_side(&mut random);
            let total = random.u32(0..24);
            let cores = Partitions::new(bounds, 1 + u32::from(folded), total + random.u32(0..3)).unwrap();
            let listed = listed(bounds, folded, total);
            assert_eq!(cores.count(total), listed.len() as u64, "{bounds:?} {total}");
            for (rank, rows) in (0..).zip(&listed) {
                assert_eq!(cores.rank(total, rows.iter().copied()), rank);
                assert_eq!(&cores.unrank(total, rank), rows);
            }
        }
    }

    #[test]
    fn multisets_refuse_what_they_cannot_rank() {
        let largest = Multisets::new(416).unwrap();
        assert_eq!(largest.rank(&[416]), Some(largest.count() - 1));
        assert_eq!(largest.rank(&[u64::MAX, 417]), None);
        assert_eq!(largest.unrank(largest.count()), None);
        assert!(Multisets::new(417).is_err() && Multisets::new(u32::MAX).is_err());
    }
}
