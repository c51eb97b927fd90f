//! Counts of positions and of null ones, folded and settled ones included.

use super::reader::Table;
use crate::error::{Error, Result};
use crate::rank::Bounds;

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
    pub(crate) fn positions(&self) -> u128 {
        let (space, max_total) = (self.space(), self.max_total());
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
        let (space, max_total) = (self.space(), self.max_total());
        let [bland_sets, spicy_sets] = [space.bland, space.spicy].map(|bounds| multisets(bounds, max_total));
        let at = |bland: u32, spicy: u32| ((bland + spicy) * (bland + spicy + 1) / 2 + spicy) as usize;
        let (tally, mut rows) =
            (self.consult(|edition| edition.tally(max_total))?, Vec::<SidesCensus>::new());
        for total in 0..=max_total {
            for (bland, spicy) in (0..=total).map(|spicy| (total - spicy, spicy)) {
                let positions = bland_sets[bland as usize]
                    .checked_mul(spicy_sets[spicy as usize])
                    .ok_or_else(too_many)?;
                let (cold_null, hot_null) = if !space.misere && spicy > bland {
                    (0, positions)
                } else if space.folds() && spicy > 0 {
                    // A single stick on each side cancels, so these repeat the positions without them.
                    let folded = rows[at(bland - 1, spicy - 1)];
                    (folded.cold_null, folded.hot_null)
                } else {
                    (0, 0)
                };
                let [cold, hot] = tally.nulls(bland, spicy).map(u128::from);
                rows.push(SidesCensus {
                    bland,
                    spicy,
                    positions,
                    cold_null: cold_null + cold,
                    hot_null: hot_null + hot,
                });
            }
        }
        Ok(rows)
    }
}

fn too_many() -> Error {
    Error::out_of_reach("the positions of this table are too many to count in 128 bits")
}
