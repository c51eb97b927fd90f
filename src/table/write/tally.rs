//! What is added up over the bits that are computed. These are sums over positions, so they do not depend on how the
//! work was cut up.

use serde::{Deserialize, Serialize};

use crate::rank::{Key, Row, Side, Sides, Space};
use crate::table::format::{CensusFile, Counts, Form};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(in crate::table) nulls: Counts,
    /// By total, the sum of the keys of the pairs that are null when cold.
    pub(in crate::table) keys: Vec<Key>,
}

impl Tally {
    pub fn new(max_total: u32) -> Self {
        Self { nulls: Counts::new(max_total), keys: vec![Key::default(); max_total as usize + 1] }
    }

    pub fn max_total(&self) -> u32 {
        self.nulls.max_total()
    }

    /// Adds the tally of other cores.
    pub fn add(&mut self, other: &Self) {
        for (total, nulls) in (0..).zip(&other.nulls.0) {
            Sides::of_weight(total).zip(nulls).for_each(|(sides, &nulls)| self.nulls.add(sides, nulls));
            self.keys[total as usize] += other.keys[total as usize];
        }
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.add(&other);
        self
    }

    /// The census of a table whose every pair this has counted.
    pub fn census(self, space: Space, form: Form) -> CensusFile {
        let mut keys = self.keys;
        add_cancelling(&mut keys, space.longest_cancelling());
        if space.misere {
            add_spice_alone(&mut keys, space);
        }
        CensusFile {
            space,
            form,
            nulls: self.nulls,
            fingerprints: keys.into_iter().map(Key::value).collect(),
        }
    }
}

/// Adds to the sums of each total the positions with more rows on both sides, of each length up to `longest`.
pub(in crate::table) fn add_cancelling(keys: &mut [Key], longest: u32) {
    for length in 1..=longest.min(keys.len() as u32 / 2) {
        let both: Key = Side::BOTH.into_iter().map(|side| Key::of_row(Row::new(side, length))).product();
        for total in 2 * length as usize..keys.len() {
            keys[total] += keys[total - 2 * length as usize] * both;
        }
    }
}

/// Adds the settled positions that are null when cold in misère play: those with spicy rows, and no bland one.
pub(in crate::table) fn add_spice_alone(keys: &mut [Key], space: Space) {
    let max_total = keys.len() - 1;
    let most_rows = space.spicy.rows.map(|rows| rows as usize).filter(|&rows| rows < max_total);
    let longest = space.spicy.longest.map_or(max_total, |longest| max_total.min(longest as usize));
    // By the number of rows if that is bounded, then by total.
    let mut sums = vec![vec![Key::default(); keys.len()]; most_rows.unwrap_or(0) + 1];
    sums[0][0] = Key::ONE;
    let row_cost = usize::from(most_rows.is_some());
    for (length, rows) in itertools::iproduct!(1..=longest, row_cost..sums.len()) {
        let key = Key::of_row(Row::new(Side::Spicy, length as u32));
        for total in length..=max_total {
            sums[rows][total] = sums[rows][total] + sums[rows - row_cost][total - length] * key;
        }
    }
    (1..=max_total).for_each(|total| keys[total] += sums.iter().map(|sums| sums[total]).sum());
}
