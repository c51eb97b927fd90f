//! Whether the spicy rows can be grouped so that the groups' sums are the bland rows.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::solve::effort::Effort;

/// The totals must be equal, and the pieces longest first. A search keeps less than a byte for each step.
pub(super) fn is_packed(rooms: &[u64], pieces: &[u64], effort: &mut Effort) -> Result<bool> {
    match rooms.iter().copied().filter(|&room| room > 0).sorted().collect_vec() {
        rooms if rooms.len() <= 1 => Ok(true),
        rooms if rooms.len() == 2 => is_subset_sum(rooms[0], pieces, effort),
        rooms => fill(rooms, pieces, effort),
    }
}

/// Horowitz and Sahni's method: list the sums of each half of the pieces, and match the lists.
fn is_subset_sum(target: u64, pieces: &[u64], effort: &mut Effort) -> Result<bool> {
    let mut halves = [vec![0u64], vec![0]];
    for (number, &piece) in (1usize..).zip(pieces) {
        let sums = halves.iter_mut().min_by_key(|sums| sums.len()).expect("there are two");
        effort.spend(50 + 24 * sums.len())?;
        let with_piece = sums.iter().map_while(|sum| sum.checked_add(piece).filter(|&sum| sum <= target));
        *sums = sums.iter().copied().merge(with_piece).dedup().collect();
        // Among many pieces, a few are often enough.
        if number.is_multiple_of(8) || number == pieces.len() {
            let lacking = halves[1].iter().rev().map(|sum| target - sum);
            if halves[0].iter().copied().merge_join_by(lacking, u64::cmp).any(|pair| pair.is_both()) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Puts each piece in turn in the tightest room that is left to try. The rooms are kept shortest first.
fn fill(rooms: Vec<u64>, pieces: &[u64], effort: &mut Effort) -> Result<bool> {
    let shortest = pieces.last().copied().unwrap_or(0);
    let (mut path, mut dead_ends) = (vec![(rooms, 0)], FxHashSet::default());
    while let Some(placed) = path.len().checked_sub(1) {
        let Some(&piece) = pieces.get(placed) else { return Ok(true) };
        let (rooms, tried) = &mut path[placed];
        effort.spend(100 + 16 * rooms.len())?;
        let fits = |room: u64| room.checked_sub(piece).is_some_and(|left| left == 0 || left >= shortest);
        // A room that the piece fills exactly is as good as any other.
        let Some(at) = rooms.iter().position(|&room| *tried != piece && room > *tried && fits(room)) else {
            dead_ends.extend(path.pop().map(|(rooms, _)| rooms));
            continue;
        };
        *tried = rooms[at];
        let mut left = rooms.clone();
        left[at] -= piece;
        left.retain(|&room| room > 0);
        left.sort_unstable();
        // The room that is left in all says how many pieces are placed.
        if !dead_ends.contains(&left) {
            path.push((left, 0));
        }
    }
    Ok(false)
}
