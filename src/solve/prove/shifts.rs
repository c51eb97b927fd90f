//! The recurrence for the shift F(A,S) − |S|, when the bland rows A are fixed.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// Stands for the shifts that some spicy rows have beside every part of A. Equal labels mean equal shifts.
pub(super) type Label = u32;

/// A spicy move: the amount taken, and the label of the rows left.
pub(super) type SpicyMove = (u8, Label);

type ByPart<T> = SmallVec<[T; 16]>;

pub(super) struct Shifts {
    /// All that moves can leave of A, each shortest row first, by total and then as lists. A itself is last.
    parts: Vec<Vec<u64>>,
    /// For each part, the parts one move away.
    options: Vec<Vec<usize>>,
    sticks: u8,
    /// For each label, the shift beside each part.
    labels: IndexSet<ByPart<i8>, FxBuildHasher>,
    /// For each label and part, the shifts that are null when hot. Bit 0 is the shift −|A|.
    hot_null: Vec<ByPart<u64>>,
}

fn tidy(rows: impl IntoIterator<Item = u64>) -> Vec<u64> {
    rows.into_iter().filter(|&row| row > 0).sorted().collect()
}

/// Whether moves can leave `part` of `whole`, both shortest first.
pub(super) fn is_part<'a>(
    part: impl DoubleEndedIterator<Item = &'a u64>,
    whole: impl DoubleEndedIterator<Item = &'a u64>,
) -> bool {
    let mut whole = whole.rev();
    part.rev().all(|row| whole.next().is_some_and(|other| row <= other))
}

impl Shifts {
    /// Keeps all shifts, even wrongly guessed ones, within a word.
    pub const MOST_STICKS: u8 = 12;

    pub fn new(bland: &[u64]) -> Self {
        let parts = bland.iter().map(|&row| 0..=row).multi_cartesian_product().map(tidy).unique();
        let parts = parts.sorted_by_key(|part| (part.iter().sum::<u64>(), part.clone())).collect_vec();
        let options = parts.iter().map(|part| {
            let cuts = (0..part.len()).flat_map(|at| (0..part[at]).map(move |left| (at, left)));
            let results = cuts.map(|(at, left)| tidy([&part[..at], &[left], &part[at + 1..]].concat()));
            results.filter_map(|result| parts.iter().position(|other| *other == result)).unique().collect()
        });
        let sticks = bland.iter().sum::<u64>() as u8;
        Self { options: options.collect(), parts, sticks, labels: IndexSet::default(), hot_null: Vec::new() }
    }

    /// A, shortest row first.
    pub fn rows(&self) -> &[u64] {
        &self.parts[self.parts.len() - 1]
    }

    pub fn parts(&self) -> &[Vec<u64>] {
        &self.parts
    }

    /// The shift beside each part.
    pub fn of_label(&self, label: Label) -> &[i8] {
        &self.labels[label as usize]
    }

    /// The label of these shifts, if there is one for each part, and it is within |A| of 0.
    pub fn label_of(&mut self, shifts: &[i8]) -> Option<Label> {
        let fits = shifts.len() == self.parts.len()
            && shifts.iter().all(|shift| shift.unsigned_abs() <= self.sticks);
        fits.then(|| self.intern(shifts.into()))
    }

    fn intern(&mut self, shifts: ByPart<i8>) -> Label {
        let (label, is_new) = self.labels.insert_full(shifts);
        if is_new {
            let shifts = &self.labels[label];
            let hot_null = |(part, shift): (usize, i8)| {
                ((2u64 << (shift + self.sticks as i8)) - 1) & !self.taken(part, shifts)
            };
            self.hot_null.push(shifts.iter().copied().enumerate().map(hot_null).collect());
        }
        label as Label
    }

    /// The shifts one bland move away from a part.
    fn taken(&self, part: usize, shifts: &[i8]) -> u64 {
        self.options[part].iter().fold(0, |taken, &option| taken | 1 << (shifts[option] + self.sticks as i8))
    }

    /// |A|. Shifts lie between −|A| and |A|.
    pub fn sticks(&self) -> u8 {
        self.sticks
    }

    /// A longer spicy move cannot join two shifts, so it never matters.
    pub fn longest_take(&self) -> u8 {
        2 * self.sticks
    }

    /// The shift beside these bland rows, in any order, if moves can leave them of A.
    pub fn shift(&self, label: Label, bland: &[u64]) -> Option<i8> {
        let rows = tidy(bland.iter().copied());
        Some(self.labels[label as usize][self.parts.iter().position(|part| *part == rows)?])
    }

    /// The label of S, from its moves. Any `spicy_sticks` from |A| up gives the same.
    pub fn step(&mut self, spicy_sticks: u64, moves: impl IntoIterator<Item = SpicyMove>) -> Label {
        let mut beaten = ByPart::from_elem(0u64, self.parts.len());
        for (taken, label) in moves {
            let hot_null = &self.hot_null[label as usize];
            beaten.iter_mut().zip(hot_null).for_each(|(beaten, lengths)| *beaten |= lengths >> taken);
        }
        let mut shifts = ByPart::<i8>::new();
        let zero = self.sticks as i8;
        for (at, (part, beaten)) in self.parts.iter().zip(beaten).enumerate() {
            let lowest = zero - spicy_sticks.min(part.iter().sum()) as i8;
            let bit = lowest + ((self.taken(at, &shifts) | beaten) >> lowest).trailing_ones() as i8;
            shifts.push(bit - zero);
        }
        self.intern(shifts)
    }
}
