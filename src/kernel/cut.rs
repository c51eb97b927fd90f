//! Cuts: the sets of bland cores that can be solved before all others.
//!
//! Every move makes a core lexicographically smaller, and its total too. So a cut takes the first cores of
//! each total, and a lower total goes at least as far in that order as a higher one.

use serde::{Deserialize, Serialize};

use crate::rank::Cores;

/// By bland total, how many cores are solved: all, or a multiple of 64.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cut(pub Vec<u64>);

impl Cut {
    pub fn nothing(cores: &Cores) -> Self {
        Self(vec![0; cores.last_total() as usize + 1])
    }

    pub fn everything(cores: &Cores) -> Self {
        Self((0..=cores.last_total()).map(|total| cores.count(total)).collect())
    }

    /// This cut, with the cores before `bound` added, rounded up to a multiple for each total.
    pub(super) fn extended(&self, cores: &Cores, mut bound: Vec<u32>, roundings: &[u64]) -> Self {
        let mut cut = self.clone();
        for (total, solved) in cut.0.iter_mut().enumerate().rev() {
            let missing = cores.count_below(total as u32, &bound).saturating_sub(*solved);
            if missing > 0 {
                *solved = cores.count(total as u32).min(*solved + missing.next_multiple_of(roundings[total]));
                bound = bound.max(cores.unrank(total as u32, *solved - 1));
            }
        }
        cut
    }

    /// By total and row length, how many solved cores have such a row. That many lines have been read.
    pub(super) fn reads(&self, cores: &Cores) -> Vec<Vec<u64>> {
        (0..).zip(&self.0).map(|(total, &solved)| cores.rows_before(total, solved)).collect()
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::rank::Bounds;

    #[test]
    fn no_move_leaves_a_cut() {
        let mut random = fastrand::Rng::with_seed(7);
        for (rows, longest) in [(None, None), (Some(4), None), (None, Some(6)), (Some(5), Some(9))] {
            let cores = Cores::new(Bounds { rows, longest }, rows.is_none(), 28).unwrap();
            let (mut cut, roundings) =
                (Cut::nothing(&cores), (0..=28).map(|_| random.u64(1..9)).collect_vec());
            for rank in (0..6).map(|_| random.u64(..cores.count(28))).sorted() {
                cut = cut.extended(&cores, cores.unrank(28, rank), &roundings);
                assert!(cut.0[28] >= rank);
                let solved =
                    (0..=28).flat_map(|total| (0..cut.0[total as usize]).map(move |rank| (total, rank)));
                for rows in solved.map(|(total, rank)| cores.unrank(total, rank)) {
                    for (at, left) in (0..rows.len()).flat_map(|at| (0..rows[at]).map(move |left| (at, left)))
                    {
                        let mut after = rows.clone();
                        after[at] = left;
                        let after =
                            after.into_iter().filter(|&row| row as usize >= cores.shortest).sorted().rev();
                        let total = after.clone().sum();
                        assert!(cores.rank(total, after) < cut.0[total as usize], "{rows:?}");
                    }
                }
            }
        }
    }
}
