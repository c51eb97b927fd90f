//! The families in which a position is null only if it is packed. They are what makes the game NP-hard.

use crate::game::theorems::Theorem;

/// The theorem by which these rows, and all that bland moves can leave of them, are null only when packed.
/// They come in the order of a position.
pub(crate) fn only_if_packed(bland: &[u64], spicy: &[u64]) -> Option<Theorem> {
    let [small @ .., first, second] = bland else { return None };
    let has = |row: u128| spicy.binary_search_by(|&other| row.cmp(&other.into())).is_ok();
    (0..u64::BITS).map(|power| 1u128 << power).find_map(|w| {
        let x = 9 * w;
        let y = 12 * w - 1;
        let excess = u128::from(*first).saturating_sub(x).max(u128::from(*second).saturating_sub(y));
        if excess >= w || !has(x) || !has(y) {
            return None;
        }
        let Some(&longest_small) = small.last() else { return Some(Theorem::SubsetSum) };
        // The shortest rows that will do as P and Q leave the most for the others.
        let t = u128::from(longest_small);
        let rows = || spicy.iter().rev().map(|&row| u128::from(row));
        let p = rows().find(|&row| row > t)?;
        let q = rows().find(|&row| row > p && row >= excess).filter(|&q| q < w)?;
        let long = |&row: &u128| row > 2 * t;
        let others = rows().filter(long).count() - [x, y, p, q].into_iter().filter(long).count();
        (others + 1 >= small.len()).then_some(Theorem::BinPacking)
    })
}
