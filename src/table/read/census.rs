//! Counts of positions and of null ones, with those that cancel or are settled.

use super::table::Table;
use crate::error::{Error, Result};
use crate::rank::{Bounds, Sides, Space};
use crate::table::format::{Counts, FORMAT};
use crate::table::old;

/// The positions with one total. Each pair of bland and spicy rows is one cold and one hot position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The sticks in each position.
    pub total: u32,
    /// The pairs of bland and spicy rows.
    pub positions: u128,
    /// How many are null when cold.
    pub cold_null: u128,
    /// How many are null when hot.
    pub hot_null: u128,
}

/// The positions with one number of bland sticks and one of spicy sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SidesCensus {
    /// The bland sticks in each position.
    pub bland: u32,
    /// The spicy sticks in each position.
    pub spicy: u32,
    /// The pairs of bland and spicy rows.
    pub positions: u128,
    /// How many are null when cold.
    pub cold_null: u128,
    /// How many are null when hot.
    pub hot_null: u128,
}

/// By total, the multisets within the bounds: the coefficients of a Gaussian binomial. They fit 128
/// bits up to the largest total, so wrapping on the way is harmless.
fn multisets(bounds: Bounds, max_total: u32) -> Vec<u128> {
    let [rows, longest] =
        [bounds.rows, bounds.longest].map(|bound| bound.unwrap_or(max_total).min(max_total) as usize);
    let mut counts = vec![0u128; max_total as usize + 1];
    counts[0] = 1;
    for row in 1..=rows {
        for total in (longest + row..counts.len()).rev() {
            counts[total] = counts[total].wrapping_sub(counts[total - longest - row]);
        }
        for total in row..counts.len() {
            counts[total] = counts[total].wrapping_add(counts[total - row]);
        }
    }
    counts
}

impl Table {
    /// How many positions the table covers, hot and cold counted apart. Saturates.
    #[cfg(any(feature = "cli", target_family = "wasm"))]
    pub(crate) fn positions(&self) -> u128 {
        let space = self.space();
        let max_total = self.max_total();
        let [bland, spicy] = [space.bland, space.spicy].map(|bounds| multisets(bounds, max_total));
        let with_total = |(total, &bland): (usize, &u128)| {
            bland.saturating_mul(2 * spicy[..spicy.len() - total].iter().sum::<u128>())
        };
        bland.iter().enumerate().map(with_total).fold(0, u128::saturating_add)
    }

    /// The census of each total, from 0 up.
    pub fn census(&self) -> Result<Vec<Census>> {
        let empty = |total| Census { total, positions: 0, cold_null: 0, hot_null: 0 };
        let mut totals: Vec<_> = (0..=self.max_total()).map(empty).collect();
        for sides in self.census_by_sides()? {
            let total = &mut totals[(sides.bland + sides.spicy) as usize];
            total.positions = total.positions.checked_add(sides.positions).ok_or_else(too_many)?;
            total.cold_null += sides.cold_null;
            total.hot_null += sides.hot_null;
        }
        Ok(totals)
    }

    /// The census of each split of each total, by rising total and then rising spicy sticks.
    pub fn census_by_sides(&self) -> Result<Vec<SidesCensus>> {
        self.consult(|edition| {
            census_by_sides(
                self.space(),
                edition.manifest.format,
                &edition.counts()?.truncated(self.max_total()),
            )
        })
    }
}

/// The census that follows from the counts of a table in some format.
pub(crate) fn census_by_sides(space: Space, format: u32, counts: &Counts) -> Result<Vec<SidesCensus>> {
    let max_total = counts.max_total();
    let all_sides = || (0..=max_total).flat_map(Sides::of_weight);
    let mut nulls: Vec<_> = all_sides().map(|sides| counts.get(sides).map(u128::from)).collect();
    // Each pair that was counted also stands for itself with any of these rows added to both sides.
    let longest_cancelling = match format {
        FORMAT => space.longest_cancelling(),
        _ => u32::from(old::folds(space)),
    };
    for length in 1..=longest_cancelling.min(max_total / 2) {
        for sides in all_sides().filter(|sides| sides.bland.min(sides.spicy) >= length) {
            let [cold, hot] =
                nulls[Sides { bland: sides.bland - length, spicy: sides.spicy - length }.place()];
            nulls[sides.place()][0] += cold;
            nulls[sides.place()][1] += hot;
        }
    }
    let [bland_sets, spicy_sets] = [space.bland, space.spicy].map(|bounds| multisets(bounds, max_total));
    let census = |(Sides { bland, spicy }, counted): (Sides, [u128; 2])| {
        let spicy_sets = spicy_sets[spicy as usize];
        let positions = bland_sets[bland as usize].checked_mul(spicy_sets).ok_or_else(too_many)?;
        // As `Space::settled_outcome` has it.
        let [cold_null, hot_null] = match (spicy > bland, space.misere, bland) {
            (false, ..) => counted,
            (true, false, _) => [0, positions],
            (true, true, 0) => [positions, 0],
            (true, true, _) => [0, positions - spicy_sets * u128::from(space.bland.admit(&[bland.into()]))],
        };
        Ok(SidesCensus { bland, spicy, positions, cold_null, hot_null })
    };
    all_sides().zip(nulls).map(census).collect()
}

fn too_many() -> Error {
    Error::out_of_reach("the positions of this table are too many to count in 128 bits")
}
