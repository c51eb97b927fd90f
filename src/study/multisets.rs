//! The multisets of rows of one side, cut into pieces that can be unpacked independently.
//!
//! The order depends on the bounds alone, so a scan gives the same output from any table.

use crate::rank::Bounds;

/// The most multisets in a piece: enough to share the evaluator's overhead, few enough to stay in cache.
pub(super) const LANES: usize = 1024;
/// Fewer lanes than this do not pay for a batch of their own.
pub(super) const WIDE: usize = 128;

/// Walks the cores of one total, longest row first, in falling lexicographic order.
#[derive(Clone)]
struct CoreCursor {
    rows: Vec<u32>,
    most_rows: usize,
}

impl CoreCursor {
    fn first(total: u32, longest: u32, most_rows: usize) -> Option<Self> {
        let mut walk = Self { rows: Vec::new(), most_rows };
        walk.fits(total, longest, 0).then(|| {
            walk.fill(total, longest);
            walk
        })
    }

    /// Whether rows of 2 to `longest` sticks can hold `sticks`, after `used` rows.
    fn fits(&self, sticks: u32, longest: u32, used: usize) -> bool {
        let room = (self.most_rows - used) as u64;
        let odd_one_out = sticks == 1 || (longest == 2 && sticks % 2 == 1);
        sticks == 0 || (longest >= 2 && !odd_one_out && u64::from(sticks) <= room * u64::from(longest))
    }

    /// The longest next row, up to `longest`, that leaves a remainder that fits.
    fn next_row(&self, sticks: u32, longest: u32) -> Option<u32> {
        // Only a remainder of one stick, or an odd one for twos, gets better with a shorter row.
        let used = self.rows.len() + 1;
        let leaves_room = |row| row >= 2 && used <= self.most_rows && self.fits(sticks - row, row, used);
        let row = longest.min(sticks);
        if leaves_room(row) { Some(row) } else { row.checked_sub(1).filter(|&row| leaves_room(row)) }
    }

    fn fill(&mut self, mut sticks: u32, mut longest: u32) {
        while sticks > 0 {
            longest = self.next_row(sticks, longest).expect("the sticks fit");
            self.rows.push(longest);
            sticks -= longest;
        }
    }

    fn advance(&mut self) -> bool {
        let mut sticks = 0;
        while let Some(last) = self.rows.pop() {
            sticks += last;
            if let Some(row) = self.next_row(sticks, last - 1) {
                self.rows.push(row);
                self.fill(sticks - row, row);
                return true;
            }
        }
        false
    }
}

/// Consecutive multisets of one total, all with the same number of single sticks. Two groups, one of each
/// side, lie in one block of any table that has blocks.
pub(super) struct SinglesGroup {
    pub singles: u32,
    pub len: usize,
    first: CoreCursor,
}

/// One wide group, or consecutive narrow ones.
pub(super) struct Piece {
    pub total: u32,
    pub len: usize,
    pub groups: Vec<SinglesGroup>,
}

impl Piece {
    /// All the multisets of a total.
    pub fn cut(bounds: Bounds, total: u32) -> Vec<Self> {
        let most_rows = bounds.rows.unwrap_or(total);
        let longest = bounds.longest.unwrap_or(total);
        let most_singles = if longest == 0 { 0 } else { total.min(most_rows) };
        let mut pieces = Vec::<Self>::new();
        for singles in 0..=most_singles {
            let Some(mut walk) = CoreCursor::first(total - singles, longest, (most_rows - singles) as usize)
            else {
                continue;
            };
            let mut more = true;
            while more {
                let mut group = SinglesGroup { singles, len: 0, first: walk.clone() };
                while more && group.len < LANES {
                    group.len += 1;
                    more = walk.advance();
                }
                match pieces.last_mut() {
                    Some(last)
                        if last.groups[0].len.max(group.len) < WIDE && last.len + group.len <= LANES =>
                    {
                        last.len += group.len;
                        last.groups.push(group);
                    }
                    _ => pieces.push(Self { total, len: group.len, groups: vec![group] }),
                }
            }
        }
        pieces
    }

    /// About how many rows its multisets have in all.
    pub fn rows(&self) -> usize {
        self.groups
            .iter()
            .map(|group| group.len * (2 * group.first.rows.len() + group.singles as usize))
            .sum()
    }

    pub fn unpack(&self) -> Unpacked {
        let mut multisets =
            Unpacked { rows: Vec::with_capacity(self.rows()), starts: Vec::with_capacity(self.len + 1) };
        multisets.starts.push(0);
        for group in &self.groups {
            let mut walk = group.first.clone();
            for _ in 0..group.len {
                multisets.rows.extend(&walk.rows);
                multisets.rows.extend(std::iter::repeat_n(1, group.singles as usize));
                multisets.starts.push(multisets.rows.len());
                walk.advance();
            }
        }
        multisets
    }
}

/// The multisets of a piece, each with its longest row first.
pub(super) struct Unpacked {
    rows: Vec<u32>,
    starts: Vec<usize>,
}

impl Unpacked {
    pub fn get(&self, offset: u16) -> &[u32] {
        &self.rows[self.starts[usize::from(offset)]..self.starts[usize::from(offset) + 1]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.starts.windows(2).map(|range| &self.rows[range[0]..range[1]])
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;

    #[test]
    fn pieces_hold_each_multiset_within_the_bounds_once() {
        let limits = [Some(0), Some(1), Some(2), Some(3), Some(4), Some(7), None];
        for (rows, longest) in iproduct!(limits, limits) {
            let bounds = Bounds { rows, longest };
            let counts = crate::rank::Partitions::new(bounds, 1, 33).unwrap();
            for total in 0..=33 {
                let pieces = Piece::cut(bounds, total).iter().map(Piece::unpack).collect_vec();
                let all = pieces.iter().flat_map(Unpacked::iter).collect_vec();
                assert_eq!(all.len() as u64, counts.count(total), "{bounds:?}, total {total}");
                assert!(all.iter().all_unique());
                for multiset in all {
                    assert_eq!(multiset.iter().sum::<u32>(), total);
                    assert!(multiset.is_sorted_by(|a, b| a >= b));
                    assert!(multiset.len() as u32 <= rows.unwrap_or(total));
                    assert!(multiset.iter().all(|row| (1..=longest.unwrap_or(total)).contains(row)));
                }
            }
        }
    }
}
