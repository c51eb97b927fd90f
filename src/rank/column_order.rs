//! The numbers of the columns: by weight, then by class, then by rank in the class.
//!
//! The classes of an even weight go by rising spicy sticks, and those of an odd weight by falling ones. So the
//! columns that are settled beside a core lie together across two weights, and whole tiles can be skipped.

use std::ops::Range;
use std::sync::OnceLock;

use super::group::{ColumnRun, length_of, overlap, running_sums};
use super::side::Sides;

pub(crate) struct ColumnOrder {
    /// The first column of each class in order, and the end of the last. Saturates.
    starts: Vec<u64>,
    /// The classes that have columns. Only what goes through many columns needs it.
    runs: OnceLock<Vec<ColumnRun>>,
    /// By a core's balance, then by weight: how many lighter columns are not settled beside it.
    unsettled_lighter: Vec<OnceLock<Vec<u64>>>,
    weights: u32,
}

fn classes(weights: u32) -> impl Iterator<Item = Sides> {
    let turned = |class: Sides| Sides { bland: class.spicy, spicy: class.bland };
    (0..weights).flat_map(Sides::of_weight).map(move |it| if it.weight() % 2 == 0 { it } else { turned(it) })
}

impl ColumnOrder {
    pub(super) fn new(max_weight: u32, count: impl Fn(Sides) -> u64) -> Self {
        let weights = max_weight + 1;
        Self {
            starts: running_sums(classes(weights).map(count)),
            runs: OnceLock::new(),
            unsettled_lighter: vec![OnceLock::new(); 2 * weights as usize + 1],
            weights,
        }
    }

    /// How many columns are lighter than a weight.
    #[inline]
    pub fn below(&self, weight: u32) -> u64 {
        self.starts[Sides::count_below(weight.min(self.weights))]
    }

    pub fn count(&self) -> u64 {
        self.below(self.weights)
    }

    #[inline]
    pub fn first_of(&self, class: Sides) -> u64 {
        let nth = if class.weight().is_multiple_of(2) { class.spicy } else { class.bland };
        self.starts[Sides::count_below(class.weight()) + nth as usize]
    }

    pub fn weight_of(&self, column: u64) -> u32 {
        let place = self.starts.partition_point(|&start| start <= column) - 1;
        ((8 * place + 1).isqrt() as u32 - 1) / 2
    }

    /// The columns of a weight that are not settled beside a core of some balance.
    #[inline]
    pub fn unsettled(&self, weight: u32, balance: i32) -> Range<u64> {
        let classes = ((weight as i32 + balance).div_euclid(2) + 1).clamp(0, weight as i32 + 1) as usize;
        let first = Sides::count_below(weight);
        let end = Sides::count_below(weight + 1);
        match weight % 2 {
            0 => self.starts[first]..self.starts[first + classes],
            _ => self.starts[end - classes]..self.starts[end],
        }
    }

    /// Those of some columns that are not settled beside a core of some balance, weight by weight.
    pub fn unsettled_among(&self, columns: Range<u64>, balance: i32) -> impl Iterator<Item = Range<u64>> {
        let weights = self.weight_of(columns.start)..self.weights;
        let weights = weights.take_while(move |&weight| self.below(weight) < columns.end);
        weights
            .map(move |weight| overlap(&self.unsettled(weight, balance), &columns))
            .filter(|columns| !columns.is_empty())
    }

    pub fn count_unsettled(&self, columns: Range<u64>, balance: i32) -> u64 {
        let before =
            |column| self.unsettled_before(column, self.weight_of(column).min(self.weights - 1), balance);
        before(columns.end) - if columns.start > 0 { before(columns.start) } else { 0 }
    }

    /// How many columns before one, whose weight is given, are not settled beside a core of some balance.
    #[inline]
    pub fn unsettled_before(&self, column: u64, weight: u32, balance: i32) -> u64 {
        let reach = self.weights as i32;
        let lighter =
            self.unsettled_lighter[(balance.clamp(-reach, reach) + reach) as usize].get_or_init(|| {
                running_sums((0..self.weights).map(|weight| length_of(&self.unsettled(weight, balance))))
            });
        let in_weight = overlap(&self.unsettled(weight, balance), &(0..column));
        lighter[weight as usize].saturating_add(length_of(&in_weight))
    }

    /// Some columns, class by class.
    pub fn runs(&self, columns: Range<u64>) -> impl Iterator<Item = ColumnRun> {
        let runs = self.runs.get_or_init(|| {
            let run =
                |(class, ends): (_, &[u64])| ColumnRun { class, first: ends[0], columns: ends[0]..ends[1] };
            let runs = classes(self.weights).zip(self.starts.windows(2)).map(run);
            let mut runs: Vec<_> = runs.filter(|run| !run.columns.is_empty()).collect();
            runs.shrink_to_fit();
            runs
        });
        let runs = runs[runs.partition_point(|run| run.columns.end <= columns.start)..].iter();
        runs.map(move |run| ColumnRun { columns: overlap(&run.columns, &columns), ..*run })
            .take_while(|run| !run.columns.is_empty())
    }

    /// The most memory that it takes.
    pub(super) fn bytes(&self) -> u64 {
        let classes = self.starts.windows(2).filter(|ends| ends[0] < ends[1]).count();
        (size_of_val(&self.starts[..])
            + classes * size_of::<ColumnRun>()
            + self.unsettled_lighter.len() * (self.weights as usize + 8) * size_of::<u64>()) as u64
    }
}
