//! The period that a finite sequence appears to settle into.

/// A period counts only if it is seen this often, over half of the sequence and at least `SHORTEST_TAIL` terms.
const REPEATS: usize = 3;
const SHORTEST_TAIL: usize = 8;

/// A period that is observed on the terms at hand. It proves nothing about later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ObservedPeriod {
    /// How many terms come before it.
    pub preperiod: usize,
    /// How many terms repeat.
    pub length: usize,
}

impl ObservedPeriod {
    /// The shortest period of the longest tail that repeats three times. The tail must have half of the terms,
    /// and at least 8.
    pub fn observe<T: PartialEq>(terms: &[T]) -> Option<Self> {
        // Knuth, Morris and Pratt's borders, read from the end, give the period of every tail at once.
        let from_end = |index: usize| &terms[terms.len() - 1 - index];
        let mut borders = vec![0; terms.len() + 1];
        for tail in 2..=terms.len() {
            let mut border = borders[tail - 1];
            while border > 0 && from_end(tail - 1) != from_end(border) {
                border = borders[border];
            }
            borders[tail] = border + usize::from(from_end(tail - 1) == from_end(border));
        }
        (terms.len().div_ceil(2).max(SHORTEST_TAIL)..=terms.len()).rev().find_map(|tail| {
            let length = tail - borders[tail];
            (REPEATS * length <= tail).then_some(Self { preperiod: terms.len() - tail, length })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_period_is_the_one_found_by_trying_every_start_and_length() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut found = 0;
        for _ in 0..2000 {
            let cycle: Vec<u8> = (0..random.usize(1..8)).map(|_| random.u8(0..3)).collect();
            let mut terms: Vec<u8> = (0..random.usize(0..12)).map(|_| random.u8(0..3)).collect();
            terms.extend(cycle.iter().cycle().take(random.usize(0..30)));
            let expected = (0..=terms.len() / 2).find_map(|preperiod| {
                let tail = &terms[preperiod..];
                let length =
                    (1..=tail.len() / 3).find(|&length| tail[length..] == tail[..tail.len() - length])?;
                (tail.len() >= 8).then_some(ObservedPeriod { preperiod, length })
            });
            assert_eq!(ObservedPeriod::observe(&terms), expected, "{terms:?}");
            found += usize::from(expected.is_some());
        }
        assert!((500..1500).contains(&found));
    }
}
