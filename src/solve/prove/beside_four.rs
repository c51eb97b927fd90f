//! The shift beside one bland row of at most 4, when no spicy row is longer than 8.
//!
//! It depends only on the **class** of the spicy rows: their counts, capped, and a difference of two counts,
//! clamped. The proof is the test below, which checks the recurrence for every S.

use itertools::iproduct;
use rustc_hash::FxHashMap;

use crate::solve::prove::shifts::{Label, Shifts};

/// The longest spicy row that the rule is proved for.
const LONGEST: usize = 8;
/// By length: more rows than this act as this many do.
const CAPS: Counts = [0, 4, 2, 2, 2, 2, 3, 3, 2];
/// The clamp on twice the number of 8s less that of 5s.
const CLAMP: i64 = 3;
/// Every class, even with its caps raised by 1 and its clamp by 3, has a member with no more 5s and 8s.
const MOST_FIVES: i64 = 13;
const MOST_EIGHTS: i64 = 9;

/// The number of spicy rows of each length.
type Counts = [i64; LONGEST + 1];

/// The capped counts, with the clamped difference in place of the count of empty rows.
type Class = [i8; LONGEST + 1];

fn class_within(counts: &Counts, raise: i64, clamp: i64) -> Class {
    let mut class = std::array::from_fn(|row| counts[row].min(CAPS[row] + raise) as i8);
    class[0] = (2 * counts[8] - counts[5]).clamp(-clamp, clamp) as i8;
    class
}

fn class_of(counts: &Counts) -> Class {
    class_within(counts, 0, CLAMP)
}

fn sticks(counts: &Counts) -> i64 {
    (0..).zip(counts).map(|(row, count)| row * count).sum()
}

fn with_any_fives_and_eights(counts: Counts) -> impl Iterator<Item = Counts> {
    iproduct!(0..=MOST_FIVES, 0..=MOST_EIGHTS).map(move |(fives, eights)| {
        let mut counts = counts;
        (counts[5], counts[8]) = (fives, eights);
        counts
    })
}

pub(crate) struct BesideFour {
    shifts: Shifts,
    known: FxHashMap<Class, Label>,
}

impl Default for BesideFour {
    fn default() -> Self {
        Self { shifts: Shifts::new(&[4]), known: FxHashMap::default() }
    }
}

impl BesideFour {
    /// The rows come in the order of a position.
    pub fn covers(bland: &[u64], spicy: &[u64]) -> bool {
        matches!(bland, [] | [..=4]) && spicy.first().is_none_or(|&row| row <= LONGEST as u64)
    }

    /// The shift of these spicy rows, as a function of the bland row beside them.
    pub fn shifts(&mut self, spicy: &[u64]) -> impl Fn(&[u64]) -> Option<i8> + use<'_> {
        let mut counts = Counts::default();
        spicy.iter().for_each(|&row| counts[row as usize] += 1);
        let label = self.label(&counts);
        let shifts = &self.shifts;
        move |bland| shifts.shift(label, bland)
    }

    /// The label of a class is that of its member with the fewest sticks, so the recursion ends.
    fn label(&mut self, counts: &Counts) -> Label {
        let class = class_of(counts);
        if let Some(&label) = self.known.get(&class) {
            return label;
        }
        let capped = std::array::from_fn(|row| counts[row].min(CAPS[row]));
        let members = with_any_fives_and_eights(capped).filter(|member| class_of(member) == class);
        let label = self.step(&members.min_by_key(sticks).expect("every class has a small member"));
        self.known.insert(class, label);
        label
    }

    fn step(&mut self, counts: &Counts) -> Label {
        let mut moves = Vec::with_capacity(LONGEST * LONGEST);
        for row in (1..=LONGEST).filter(|&row| counts[row] > 0) {
            for left in 0..row {
                let mut after = *counts;
                after[row] -= 1;
                after[left] += 1;
                moves.push(((row - left) as u8, self.label(&after)));
            }
        }
        self.shifts.step(sticks(counts) as u64, moves)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    /// A move changes a count by 1 and the difference by 3 at most. So the step is the same for all S that agree
    /// within caps and a clamp that are so much wider, and one of each will do.
    #[test]
    fn the_labels_of_classes_obey_the_recurrence_for_all_spicy_rows() {
        let wide = |counts: &Counts| class_within(counts, 1, CLAMP + 3);
        let long = with_any_fives_and_eights(Counts::default()).unique_by(wide).collect_vec();
        let mut rule = BesideFour::default();
        let others = [1, 2, 3, 4, 6, 7];
        for choice in others.iter().map(|&row| 0..=CAPS[row] + 1).multi_cartesian_product() {
            for mut counts in long.iter().copied() {
                others.iter().zip(&choice).for_each(|(&row, &count)| counts[row] = count);
                assert_eq!(rule.step(&counts), rule.label(&counts), "{counts:?}");
            }
        }
    }

    /// These counts have every class that 5s and 8s have, so no finite automaton gives the shift beside 4.
    #[test]
    fn beside_4_the_shift_compares_the_fives_with_twice_the_eights() {
        let mut rule = BesideFour::default();
        for (fives, eights) in iproduct!(1..=MOST_FIVES as usize, 2..=MOST_EIGHTS as usize) {
            let shift = rule.shifts(&[vec![8; eights], vec![5; fives]].concat())(&[4]);
            assert_eq!(
                shift,
                Some([4, 2, 1][(fives.cmp(&(2 * eights)) as i8 + 1) as usize]),
                "{fives} {eights}"
            );
        }
    }
}
