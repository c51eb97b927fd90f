//! The recurrence for the shift F(A,S) − |S| when the bland rows A are fixed.

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Row lengths, shortest first, none empty.
pub type Rows = Vec<u8>;

/// For one S, the shift of each set of rows in [`Recurrence::parts`].
pub type Shifts = Vec<i8>;

pub fn sorted(rows: impl IntoIterator<Item = u8>) -> Rows {
    rows.into_iter().filter(|&row| row > 0).sorted().collect()
}

fn sticks(rows: &[u8]) -> i32 {
    rows.iter().map(|&row| i32::from(row)).sum()
}

/// Each way to take at most `most` sticks from one row: the amount, and the rows left.
fn moves(rows: &[u8], most: u8) -> Vec<(u8, Rows)> {
    let distinct = (0..rows.len()).filter(|&at| at == 0 || rows[at - 1] != rows[at]);
    let takes = distinct.flat_map(|at| (1..=rows[at].min(most)).map(move |take| (at, take)));
    takes
        .map(|(at, take)| {
            let mut left = rows.to_vec();
            left[at] -= take;
            (take, sorted(left))
        })
        .collect()
}

pub struct Recurrence {
    /// All that moves can leave of A, by rising total; A itself is last.
    parts: Vec<Rows>,
    /// For each part, the parts one move away.
    options: Vec<Vec<usize>>,
    known: FxHashMap<Rows, Shifts>,
}

impl Recurrence {
    pub fn new(bland: &[u8]) -> Self {
        let parts = bland.iter().map(|&row| 0..=row).multi_cartesian_product().map(sorted);
        let parts: Vec<Rows> = parts.unique().sorted_by_key(|part| sticks(part)).collect();
        let options = parts.iter().map(|part| {
            let left = moves(part, u8::MAX).into_iter().map(|(_, left)| left).collect_vec();
            parts.iter().positions(|other| left.contains(other)).collect()
        });
        Self { options: options.collect(), parts, known: FxHashMap::default() }
    }

    /// |A|. Shifts lie between −|A| and |A|.
    pub fn bland_sticks(&self) -> u8 {
        self.parts.last().map_or(0, |rows| rows.iter().sum())
    }

    /// A longer spicy move cannot join two shifts, so it never matters.
    pub fn longest_take(&self) -> u8 {
        2 * self.bland_sticks()
    }

    /// The shifts of S, from those one spicy move away. Any `spicy_sticks` from |A| up gives the same.
    pub fn step(&self, spicy_sticks: i32, after_taking: &[(u8, &Shifts)]) -> Shifts {
        let mut shifts = Shifts::new();
        for (part, (rows, options)) in self.parts.iter().zip(&self.options).enumerate() {
            let bland_move_wins = |of: &Shifts, shift| options.iter().any(|&to| i32::from(of[to]) == shift);
            let hot_null = |of: &Shifts, shift| shift <= i32::from(of[part]) && !bland_move_wins(of, shift);
            let mut shift = -sticks(rows).min(spicy_sticks);
            while bland_move_wins(&shifts, shift)
                || after_taking.iter().any(|&(take, of)| hot_null(of, shift + i32::from(take)))
            {
                shift += 1;
            }
            shifts.push(shift as i8);
        }
        shifts
    }

    /// The true shifts of S, by recursion on its moves.
    pub fn shifts(&mut self, spicy: &[u8]) -> Shifts {
        if let Some(shifts) = self.known.get(spicy) {
            return shifts.clone();
        }
        let moves = moves(spicy, self.longest_take());
        let after = moves.iter().map(|(take, left)| (*take, self.shifts(left))).collect_vec();
        let shifts = self.step(sticks(spicy), &after.iter().map(|(take, of)| (*take, of)).collect_vec());
        self.known.insert(spicy.to_vec(), shifts.clone());
        shifts
    }
}
