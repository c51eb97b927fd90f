//! Spicy nim straight from the rules: no theorem, no ranks, every move made.

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The rows of one side, shortest first.
pub type Rows = Vec<u64>;

/// For each pair of sides, whether it is null when cold and when hot.
pub type Solution = FxHashMap<(Rows, Rows), (bool, bool)>;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub rows: u32,
    pub longest: u32,
}

pub const UNLIMITED: Limits = Limits { rows: u32::MAX, longest: u32::MAX };

fn sides(sticks: u32, Limits { rows, longest }: Limits) -> Vec<Rows> {
    if sticks == 0 || rows == 0 {
        return if sticks == 0 { vec![vec![]] } else { vec![] };
    }
    let ending_in = |last: u32| {
        let shorter = sides(sticks - last, Limits { rows: rows - 1, longest: last });
        shorter.into_iter().map(move |rest| [rest, vec![last.into()]].concat())
    };
    (1..=longest.min(sticks)).flat_map(ending_in).collect()
}

fn moves(rows: &Rows) -> Vec<Rows> {
    let cut = |at: usize, left: u64| {
        let mut after = rows.clone();
        after[at] = left;
        after.into_iter().filter(|&row| row > 0).sorted().collect()
    };
    (0..rows.len()).flat_map(|at| (0..rows[at]).map(move |left| cut(at, left))).collect()
}

pub fn solve(max_total: u32, bland: Limits, spicy: Limits, misere: bool) -> Solution {
    let mut null = Solution::default();
    for (total, sticks) in (0..=max_total).flat_map(|total| (0..=total).map(move |sticks| (total, sticks))) {
        for (bland, spicy) in sides(sticks, bland).into_iter().cartesian_product(sides(total - sticks, spicy))
        {
            let bland_wins = moves(&bland).into_iter().any(|after| null[&(after, spicy.clone())].0);
            let spicy_wins = moves(&spicy).into_iter().any(|after| null[&(bland.clone(), after)].1);
            let cold = !(bland_wins || spicy_wins || misere && total == 0);
            let hot = !(bland_wins || misere && bland.is_empty());
            null.insert((bland, spicy), (cold, hot));
        }
    }
    null
}
