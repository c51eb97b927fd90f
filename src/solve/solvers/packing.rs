//! Grouping the spicy rows so that their sums are the bland rows, or the bland rows so that their XORs are the spicy ones.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::solve::solvers::effort::Effort;
use crate::solve::solvers::memory;

/// The orders that a search by XOR tries. Where rows are plenty, the first succeeds.
const XOR_ATTEMPTS: usize = 64;

/// The totals must be equal, and the pieces longest first. A search keeps less than a byte for each step.
pub fn is_packed(rooms: &[u64], pieces: &[u64], effort: &mut Effort) -> Result<bool> {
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
        let mut merged = memory::with_capacity(2 * sums.len())?;
        merged.extend(sums.iter().copied().merge(with_piece).dedup());
        *sums = merged;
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
    // For each piece so far: the rooms before it, and the last that it was tried in.
    let mut path = vec![(rooms, 0)];
    let mut dead_ends = FxHashSet::default();
    while let Some(placed) = path.len().checked_sub(1) {
        let Some(&piece) = pieces.get(placed) else { return Ok(true) };
        let (rooms, tried) = &mut path[placed];
        effort.spend(100 + 16 * rooms.len())?;
        let fits = |room: u64| room.checked_sub(piece).is_some_and(|left| left == 0 || left >= shortest);
        // A room that the piece fills exactly is as good as any other.
        let Some(at) = rooms.iter().position(|&room| *tried != piece && room > *tried && fits(room)) else {
            dead_ends.try_reserve(1).map_err(|_| memory::refused())?;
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

/// Seeks disjoint sets of bland rows whose XORs are all the spicy rows but one, and gives the bland rows that are
/// left. It is greedy, so `None` proves nothing.
pub fn xor_leftovers(bland: &[u64], spicy: &[u64], effort: &mut Effort) -> Result<Option<Vec<u64>>> {
    if bland.len() + 1 < spicy.len() {
        return Ok(None);
    }
    let mut outside_span = 0;
    for &row in spicy {
        outside_span += usize::from(xor_subset(bland, row, effort)?.is_none());
        if outside_span > 1 {
            return Ok(None);
        }
    }
    let mut random = fastrand::Rng::with_seed(0);
    let mut spicy = spicy.to_vec();
    for _ in 0..XOR_ATTEMPTS {
        let mut left = bland.to_vec();
        let mut missed = 0;
        random.shuffle(&mut spicy);
        random.shuffle(&mut left);
        effort.spend(10 * (left.len() + spicy.len()))?;
        // The last spicy row needs no set, unless another went without.
        for (number, &row) in (1..).zip(&spicy) {
            if missed > 1 || (missed == 0 && number == spicy.len()) {
                break;
            }
            match xor_subset(&left, row, effort)? {
                Some(places) => places.into_iter().rev().for_each(|at| _ = left.swap_remove(at)),
                None => missed += 1,
            }
        }
        if missed <= 1 {
            return Ok(Some(left));
        }
    }
    Ok(None)
}

/// The places, rising, of some rows whose XOR is `target`. It is Gaussian elimination, which stops as soon as it can.
fn xor_subset(rows: &[u64], target: u64, effort: &mut Effort) -> Result<Option<Vec<usize>>> {
    // The rows that are independent of those before them. A bit of a mask stands for one of these.
    let mut independent = Vec::new();
    // Values with different top digits, each with the mask of the rows whose XOR it is.
    let mut basis: Vec<(u64, u64)> = Vec::new();
    let reduce = |(value, mask): (u64, u64), &(other, its_mask): &(u64, u64)| {
        if value ^ other < value { (value ^ other, mask ^ its_mask) } else { (value, mask) }
    };
    let mut wanted = (target, 0);
    for (at, &row) in rows.iter().enumerate() {
        effort.spend(10 + 2 * basis.len())?;
        let (value, mask) = basis.iter().fold((row, 0), reduce);
        if value == 0 {
            continue;
        }
        let added = (value, mask | 1 << independent.len());
        independent.push(at);
        basis.push(added);
        wanted = reduce(wanted, &added);
        if let (0, mask) = wanted {
            return Ok(Some(
                (0..).zip(independent).filter(|(bit, _)| mask >> bit & 1 == 1).map(|(_, at)| at).collect(),
            ));
        }
    }
    Ok(None)
}
