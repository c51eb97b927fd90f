//! Which cores have a row of each length, found without ranking any core.
//!
//! Adding a row of one length keeps cores in order. So the nth core that has such a row is the nth line of the
//! total that is left. Every core with room for another row is said to have a row of length 0: its own line.

use std::ops::Range;

use super::fingerprint::Key;
use super::partitions::Partitions;
use super::row::Row;
use super::side::Side;

impl Partitions {
    /// By row length, how many cores of `total` before `rank` have such a row. `rank` may be their count.
    pub fn rows_before(&self, total: u32, rank: u64) -> Vec<u64> {
        let mut before = vec![0; self.longest.min(total as usize) + 1];
        let lengths = |longest: usize| std::iter::once(0).chain(self.shortest..=longest);
        if rank == self.count(total) {
            lengths(before.len() - 1).for_each(|length| before[length] = self.lines(total - length as u32));
            return before;
        }
        let mut left = total as usize;
        let mut room = self.room;
        let mut shared = Vec::new();
        for row in self.unrank(total, rank).into_iter().map(|row| row as usize) {
            // These are the cores that share the rows so far, and go on with a shorter one.
            let less_room = room - self.row_cost;
            lengths(row - 1)
                .for_each(|length| before[length] += self.within(left - length, row - 1, less_room));
            shared.iter().for_each(|&length: &usize| before[length] += self.within(left, row - 1, room));
            if shared.last() != Some(&row) {
                shared.push(row);
            }
            (left, room) = (left - row, less_room);
        }
        before
    }

    /// Tells `visit` a row length and some cores that have it, counted from the first of `ranks`. It hears
    /// of each core once for each distinct length, and of the cores of one length in order.
    #[inline(always)]
    pub fn walk(&self, total: u32, ranks: Range<u64>, visit: impl FnMut(usize, Range<usize>)) {
        self.walk_with_keys(total, ranks, None, visit);
    }

    /// Appends the key of each of some cores, whose rows are of a side.
    pub fn keys(&self, side: Side, total: u32, ranks: Range<u64>, keys: &mut Vec<Key>) {
        if !ranks.is_empty() {
            self.walk_with_keys(total, ranks, Some((&RowKeys::new(self, side, total), keys)), |_, _| ());
        }
    }

    /// As `walk`, and it appends the key of each core to a list, given those of the rows.
    #[inline(always)]
    pub fn walk_with_keys(
        &self,
        total: u32,
        ranks: Range<u64>,
        mut keys: Option<(&RowKeys, &mut Vec<Key>)>,
        mut visit: impl FnMut(usize, Range<usize>),
    ) {
        if !self.limits_rows() || (total == 0 && self.room > 0) {
            visit(0, 0..(ranks.end - ranks.start) as usize);
        }
        match total {
            0 => keys.iter_mut().for_each(|(_, keys)| keys.push(Key::ONE)),
            _ => Walk { cores: self, ranks, keys, visit }.descend(
                total as usize,
                self.longest + 1,
                self.room,
                0,
                Key::ONE,
            ),
        }
    }
}

/// The keys of one side's rows.
pub(crate) struct RowKeys {
    by_length: Vec<Key>,
    /// By their number, those of the shortest rows.
    shortest: Vec<Key>,
}

impl RowKeys {
    pub fn new(cores: &Partitions, side: Side, max_total: u32) -> Self {
        let key = |length| Key::of_row(Row::new(side, length));
        let shortest =
            std::iter::successors(Some(Key::ONE), |&product| Some(product * key(cores.shortest as u32)));
        Self {
            by_length: (0..=max_total).map(key).collect(),
            shortest: shortest.take(max_total as usize + 1).collect(),
        }
    }
}

struct Walk<'a, F> {
    cores: &'a Partitions,
    ranks: Range<u64>,
    keys: Option<(&'a RowKeys, &'a mut Vec<Key>)>,
    visit: F,
}

impl<F: FnMut(usize, Range<usize>)> Walk<'_, F> {
    /// Visits the ways to lay `left` more sticks after a row of length `last`. The first has rank `rank`, and `key` is
    /// that of the rows so far.
    fn descend(&mut self, left: usize, last: usize, room: usize, mut rank: u64, key: Key) {
        let cores = self.cores;
        let Range { start, end } = self.ranks;
        let least = if cores.limits_rows() { left.div_ceil(room) } else { cores.shortest };
        let less_room = room - cores.row_cost;
        for row in least..left.min(last).min(cores.longest) + 1 {
            let sharing = rank..rank + cores.within(left - row, row, less_room);
            rank = sharing.end;
            if sharing.start >= end {
                break;
            }
            if sharing.end <= sharing.start.max(start) {
                continue;
            }
            let shown = (sharing.start.max(start) - start) as usize..(sharing.end.min(end) - start) as usize;
            if row < last {
                (self.visit)(row, shown.clone());
            }
            if row < left && row > cores.shortest {
                let key = self.keys.as_ref().map_or(key, |(rows, _)| key * rows.by_length[row]);
                self.descend(left - row, row, less_room, sharing.start, key);
                continue;
            }
            if let Some((rows, keys)) = &mut self.keys {
                keys.push(key * if row == left { rows.by_length[row] } else { rows.shortest[left / row] });
            }
            if cores.limits_rows() && left / row < room {
                (self.visit)(0, shown);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::partitions::tests::{listed, random_side};
    use super::*;

    #[test]
    fn a_walk_pairs_every_core_with_the_line_of_each_row_that_it_can_lose() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..120 {
            let (bounds, folded) = random_side(&mut random);
            let total = random.u32(0..30);
            let has_room = |rows: &Vec<u32>| bounds.rows.is_none_or(|most| rows.len() < most as usize);
            let lines: Vec<Vec<_>> = (0..=total)
                .map(|n| listed(bounds, folded, n).into_iter().filter(has_room).collect())
                .collect();
            let mut expected = BTreeSet::new();
            for (rank, rows) in (0..).zip(listed(bounds, folded, total)) {
                for lost in 0..=rows.len() {
                    let mut rest = rows.clone();
                    let row = if lost < rows.len() { rest.remove(lost) as usize } else { 0 };
                    let line = lines[total as usize - row].binary_search(&rest);
                    expected.extend(line.map(|line| (rank, row, line as u64)));
                }
            }
            let cores = Partitions::new(bounds, 1 + u32::from(folded), 30).unwrap();
            let mut found = Vec::new();
            let mut first = 0;
            while first < cores.count(total) {
                let end = cores.count(total).min(first + random.u64(1..600));
                let mut next = cores.rows_before(total, first);
                cores.walk(total, first..end, |row, run| {
                    for core in run {
                        found.push((first + core as u64, row, next[row]));
                        next[row] += 1;
                    }
                });
                assert_eq!(next, cores.rows_before(total, end));
                first = end;
            }
            found.sort();
            assert_eq!(found, Vec::from_iter(expected), "{bounds:?} {folded} {total}");
        }
    }
}
