//! The lemmas and reductions of the proof of NP-hardness, against a solver that knows only the rules.

use std::collections::BTreeSet;

use bitvec::prelude::{BitVec, bitvec};
use fastrand::Rng;
use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;
use spicy_nim::{Heat, Outcome, Position, Source};

use crate::naive::{Game, Naive, partitions, sides};
use crate::oracle;

/// The rules for all shortenings of some bland rows at once, which reaches further than `Naive`.
struct Shortenings {
    /// In the order of their bits. The last row changes fastest.
    all: Vec<Vec<u64>>,
    strides: Vec<usize>,
    /// For some spicy rows, sorted: the shortenings that are null when cold, and when hot.
    null: FxHashMap<Vec<u64>, [BitVec; 2]>,
}

impl Shortenings {
    fn of(bland: &[u64]) -> Self {
        let stride = |at: usize| bland[at + 1..].iter().map(|&row| row as usize + 1).product();
        let all = bland.iter().map(|&row| 0..=row).multi_cartesian_product().collect();
        Self { all, strides: (0..bland.len()).map(stride).collect(), null: FxHashMap::default() }
    }

    fn solve(&mut self, spicy: &[u64]) -> &[BitVec; 2] {
        let spicy = spicy.iter().copied().filter(|&row| row > 0).sorted().collect_vec();
        if !self.null.contains_key(&spicy) {
            let mut spicy_wins = bitvec![0; self.all.len()];
            for (at, left) in (0..spicy.len()).flat_map(|at| (0..spicy[at]).map(move |left| (at, left))) {
                let [_, hot] = self.solve(&[&spicy[..at], &[left], &spicy[at + 1..]].concat());
                spicy_wins
                    .as_raw_mut_slice()
                    .iter_mut()
                    .zip(hot.as_raw_slice())
                    .for_each(|(wins, hot)| *wins |= hot);
            }
            let (mut cold, mut hot) = (bitvec![0; self.all.len()], bitvec![0; self.all.len()]);
            // For each shortening, a bit for each row that can be kept or cut to give a cold null position.
            let mut reaches = vec![0u8; self.all.len()];
            for (index, rows) in self.all.iter().enumerate() {
                for at in (0..rows.len()).filter(|&at| rows[at] > 0) {
                    reaches[index] |= reaches[index - self.strides[at]] & 1 << at;
                }
                if reaches[index] == 0 {
                    hot.set(index, true);
                    if !spicy_wins[index] {
                        cold.set(index, true);
                        reaches[index] = u8::MAX;
                    }
                }
            }
            self.null.insert(spicy.clone(), [cold, hot]);
        }
        &self.null[&spicy]
    }

    fn null(&mut self, spicy: &[u64], heat: Heat) -> Vec<Vec<u64>> {
        let null = self.solve(spicy)[usize::from(heat == Heat::Hot)].clone();
        null.iter_ones().map(|index| self.all[index].clone()).collect()
    }

    fn is_plain(&mut self, spicy: &[u64]) -> bool {
        self.null(spicy, Heat::Cold).iter().all(|bland| is_packed(bland, spicy))
    }
}

fn is_packed(bland: &[u64], spicy: &[u64]) -> bool {
    let Some((&piece, rest)) = spicy.split_last() else { return bland.iter().all(|&row| row == 0) };
    let without = |at: usize| [&bland[..at], &[bland[at] - piece], &bland[at + 1..]].concat();
    (0..bland.len()).any(|at| bland[at] >= piece && is_packed(&without(at), rest))
}

fn gadget(w: u64) -> (u64, u64) {
    (9 * w, 12 * w - 1)
}

#[test]
fn the_last_row_wins_when_no_bland_move_makes_the_xor_0() {
    let (mut naive, mut cases) = (Naive::new(false, &[]), 0);
    for (bland, s, r) in iproduct!((0..=12).flat_map(partitions), 0..9, 1..6) {
        let xor = bland.iter().fold(s, |xor, row| xor ^ row);
        if bland.iter().all(|&row| (0..row).all(|left| xor ^ row ^ left != 0)) {
            assert!(!naive.is_null(&Game::simple(&bland, &[s, r], false)), "{bland:?} {s} {r}");
            cases += 1;
        }
    }
    assert!(cases > 1000);
}

#[test]
fn two_moves_in_a_spicy_row_share_no_answer() {
    let mut naive = Naive::new(false, &[]);
    for (bland, spicy) in sides(11) {
        let with = |row| Game::simple(&bland, &[&spicy[..], &[row]].concat(), false);
        assert!((0..=11).filter(|&row| naive.is_null(&with(row))).count() <= 1, "{bland:?} {spicy:?}");
    }
}

#[test]
fn a_plain_position_stays_plain_with_one_more_spicy_row() {
    let mut cases = 0;
    for bland in (1..=12).flat_map(partitions).filter(|bland| bland.len() <= 4) {
        let mut solver = Shortenings::of(&bland);
        for spicy in (0..bland.iter().sum()).flat_map(partitions) {
            if solver.is_plain(&spicy) {
                assert!(
                    (1..=6).all(|row| solver.is_plain(&[&spicy[..], &[row]].concat())),
                    "{bland:?} {spicy:?}"
                );
                cases += 1;
            }
        }
    }
    assert!(cases > 100 && !Shortenings::of(&[1, 2]).is_plain(&[3]), "{cases}");
}

#[test]
fn the_null_position_of_two_pairs_is_isolated() {
    for w in [1, 2, 4, 8] {
        let (x, y) = gadget(w);
        assert_eq!(Shortenings::of(&[x + w - 1, y + w - 1]).null(&[x, y], Heat::Cold), [[x, y]]);
    }
}

#[test]
fn every_small_subset_sum_is_the_outcome_of_its_position_cold_and_hot() {
    for w in [2, 4] {
        let (x, y) = gadget(w);
        let mut solver = Shortenings::of(&[x + w - 1, y + w - 1]);
        for rows in (0..2 * w - 1).flat_map(partitions) {
            let sums: BTreeSet<u64> = rows.iter().powerset().map(|subset| subset.into_iter().sum()).collect();
            let (spicy, total) = ([&rows[..], &[x, y]].concat(), rows.iter().sum());
            let [cold, hot] = [Heat::Cold, Heat::Hot].map(|heat| solver.null(&spicy, heat));
            for (i, j) in iproduct!(0..w, 0..w) {
                let bland = vec![x + i, y + j];
                assert_eq!(cold.contains(&bland), i + j == total && sums.contains(&i), "{rows:?} {i} {j}");
                let has_answer = i + j > total && (sums.contains(&i) || sums.contains(&j));
                assert_eq!(hot.contains(&bland), !has_answer, "{rows:?} {i} {j}");
            }
        }
    }
}

/// T = 1, P = 2 and Q = 3. Larger gadgets are compared with the sweep, in the library's own tests.
#[test]
fn the_smallest_gadgets_for_bin_packing_are_plain_and_pack_their_bins() {
    let (x, y) = gadget(4);
    let mut solver = Shortenings::of(&[x + 3, y + 3, 1, 1]);
    let gadget = [x, y, 2, 3, 3];
    assert!([&[][..], &[1]].iter().all(|rows| solver.is_plain(&[&gadget, *rows].concat())));
    let mut solver = Shortenings::of(&[x + 3, y + 3, 1]);
    assert!(solver.is_plain(&[x, y, 2, 3]));
    assert!(solver.null(&[x, y, 2, 3, 1], Heat::Cold).contains(&vec![x + 2, y + 3, 1]));
}

#[test]
fn the_oracle_solves_subset_sum_with_rows_of_any_length() {
    let (mut rng, oracle, (x, y)) = (Rng::with_seed(8), oracle(false, &[]), gadget(1 << 50));
    for round in 0..100 {
        let rows = (0..rng.usize(2..11)).map(|_| rng.u64(1..[20, 1 << 40][round % 2])).collect_vec();
        let sums: BTreeSet<u64> = rows.iter().powerset().map(|subset| subset.into_iter().sum()).collect();
        let total: u64 = rows.iter().sum();
        let i = (rng.choice(&sums).unwrap() + rng.u64(0..2)).min(total);
        for (extra, heat) in iproduct!(0..2, [Heat::Cold, Heat::Hot]) {
            let j = total - i + extra;
            let position = Position::new([x + i, y + j], [&rows[..], &[x, y]].concat(), heat);
            let null = match heat {
                Heat::Cold => extra == 0 && sums.contains(&i),
                Heat::Hot => extra == 0 || !(sums.contains(&i) || sums.contains(&j)),
            };
            let answer = oracle.answer(&position).unwrap();
            assert_eq!(
                (answer.outcome == Outcome::Null, answer.source),
                (null, Source::Theorem),
                "{position}"
            );
        }
    }
}

#[test]
fn the_oracle_solves_3_partition() {
    let (mut rng, oracle, mut packable) = (Rng::with_seed(9), oracle(false, &[]), 0);
    let (t, k) = (100, 3);
    let (p, long, (x, y)) = (t + 1, 2 * t + 1, gadget(1024));
    for _ in 0..200 {
        let mut rows = (0..8).map(|_| rng.u64(29..38)).collect_vec();
        rows.push(k * t - rows.iter().sum::<u64>());
        let bland = [t, t, t, x + p + (k - 1) * long, y + k * long + 1];
        let position =
            Position::new(bland, [&rows[..], &[x, y, p, k * long + 1, long, long]].concat(), Heat::Cold);
        let packed = is_packed(&[t; 3], &rows);
        assert_eq!(oracle.outcome(&position).unwrap() == Outcome::Null, packed, "{position}");
        packable += usize::from(packed);
    }
    assert!((10..190).contains(&packable), "{packable}");
}
