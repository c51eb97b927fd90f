//! Dealing the strips of each step to the ranks.

use std::ops::Range;

use itertools::Itertools;

/// The cores in a strip, when `cores` are shared by `lanes` threads in all. Too few strips would leave some idle.
pub(super) fn shared_width(widest: u64, cores: u64, lanes: u64) -> u64 {
    cores.div_ceil(lanes).next_power_of_two().clamp(64, widest)
}

/// Every rank has one, and they all deal alike.
pub(super) struct Dealer {
    threads: u64,
    /// By rank, the pairs of cores dealt so far.
    pub pairs: Vec<u64>,
}

impl Dealer {
    pub fn new(ranks: usize, threads: usize) -> Self {
        Self { threads: threads as u64, pairs: vec![0; ranks] }
    }

    /// The cores in a strip, and each rank's cores. Odd strips go to the ranks that have had least.
    pub fn deal(&mut self, cores: Range<u64>, widest: u64, columns: u64) -> (u64, Vec<Range<u64>>) {
        let ranks = self.pairs.len() as u64;
        let width = shared_width(widest, cores.end - cores.start, ranks * self.threads);
        let strips = (cores.end - cores.start).div_ceil(width);
        let mut counts = vec![strips / ranks; ranks as usize];
        let idlest = (0..ranks as usize)
            .k_smallest_by_key((strips % ranks) as usize, |&rank| (self.pairs[rank], rank));
        idlest.for_each(|rank| counts[rank] += 1);
        let mut next = cores.start;
        let hand = |(count, pairs): (u64, &mut u64)| {
            let hand = next..cores.end.min(next + count * width);
            (next, *pairs) = (hand.end, *pairs + (hand.end - hand.start) * columns);
            hand
        };
        (width, counts.into_iter().zip(&mut self.pairs).map(hand).collect())
    }
}
