//! The long rows of a chunk's multisets, each of which is **half** of a core. Many multisets share each half, so
//! the work on a pair of halves serves many positions.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::rank::{EqualRows, Partitions, Row, Side, Sides};

/// The same half of each lane's multiset.
#[derive(Default)]
pub(super) struct Halves {
    /// For each lane, which of the distinct halves it has.
    pub of_lane: Vec<u16>,
    /// The rows of all the distinct halves, and where those of each end.
    rows: Vec<EqualRows>,
    ends: Vec<u32>,
    /// The sticks of each, and its number.
    sticks: Vec<u32>,
    numbers: Vec<u64>,
}

/// Some rows of one side, longest first.
#[derive(Clone, Copy)]
pub(super) struct Half<'a> {
    rows: &'a [EqualRows],
    sticks: u32,
    /// Among all the halves of its side, the lightest first.
    pub number: u64,
}

impl Halves {
    /// `order` counts the halves of the side.
    pub fn new<'a>(side: Side, order: &Partitions, halves: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut all = Self::default();
        let mut known = FxHashMap::default();
        for half in halves {
            let nth = *known.entry(half).or_insert_with(|| {
                let equal =
                    |rows: &[u32]| EqualRows { row: Row::new(side, rows[0]), count: rows.len() as u32 };
                all.rows.extend(half.chunk_by(u32::eq).map(equal));
                all.ends.push(all.rows.len() as u32);
                let sticks = half.iter().sum();
                all.sticks.push(sticks);
                all.numbers.push(order.count_before(sticks) + order.rank(sticks, half.iter().copied()));
                all.ends.len() as u16 - 1
            });
            all.of_lane.push(nth);
        }
        all
    }

    /// How many are distinct.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, nth: u16) -> Half<'_> {
        let nth = usize::from(nth);
        let start = nth.checked_sub(1).map_or(0, |before| self.ends[before]);
        Half {
            rows: &self.rows[start as usize..self.ends[nth] as usize],
            sticks: self.sticks[nth],
            number: self.numbers[nth],
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.of_lane[..])
            + size_of_val(&self.rows[..])
            + 2 * size_of_val(&self.ends[..])
            + size_of_val(&self.numbers[..])
    }
}

/// Gives `rows` what is left of a bland and a spicy half when equal rows cancel, and gives the class of that.
#[inline(always)]
pub(super) fn cancel([bland, spicy]: [Half; 2], rows: &mut Vec<EqualRows>) -> Sides {
    rows.clear();
    let mut cancelled = 0;
    let mut blands = bland.rows;
    let mut spicies = spicy.rows;
    while let ([bland, later_blands @ ..], [spicy, later_spicies @ ..]) = (blands, spicies) {
        match bland.row.length().cmp(&spicy.row.length()) {
            Ordering::Greater => {
                rows.push(*bland);
                blands = later_blands;
            }
            Ordering::Less => {
                rows.push(*spicy);
                spicies = later_spicies;
            }
            Ordering::Equal => {
                let row = if bland.count > spicy.count { bland.row } else { spicy.row };
                if bland.count != spicy.count {
                    rows.push(EqualRows { row, count: bland.count.abs_diff(spicy.count) });
                }
                cancelled += row.length() * bland.count.min(spicy.count);
                blands = later_blands;
                spicies = later_spicies;
            }
        }
    }
    // These are too few to be worth a call to copy them.
    for &rest in if blands.is_empty() { spicies } else { blands } {
        rows.push(rest);
    }
    Sides { bland: bland.sticks - cancelled, spicy: spicy.sticks - cancelled }
}
