//! How the work of a schedule falls to the ranks, worked out without doing it.

use itertools::Itertools;

use super::bands::{Band, Bands};
use super::dealer::Dealer;
use super::lane::order_bytes;
use super::schedule::Schedule;
use crate::rank::Index;
use crate::team::Seat;

pub(crate) struct Sharing {
    /// The most pairs of cores that any rank computes.
    pub busiest_pairs: u64,
    /// The pairs of each step's busiest rank, added up. A step begins when the one before is over.
    pub critical_pairs: u64,
    /// About the bytes that all ranks send.
    pub traffic_bytes: u64,
}

impl Sharing {
    pub fn of(index: &Index, schedule: &Schedule) -> Self {
        let (ranks, mut dealer) = (schedule.ranks, Dealer::new(schedule.ranks, schedule.threads));
        let (bands, mut traffic, mut critical_pairs) = (Bands::new(index, Seat { rank: 0, ranks }), 0.0, 0);
        let groups = (0..=index.bland.last_total())
            .map(|bland| bands.of_total(index, bland).collect_vec())
            .collect_vec();
        for (from, to) in schedule.cuts.iter().tuple_windows() {
            for (bland, groups) in (0..).zip(&groups) {
                let (cores, columns) =
                    (from.0[bland as usize]..to.0[bland as usize], index.columns_to(bland, index.max_total));
                let count = cores.end - cores.start;
                let (width, hands) = dealer.deal(cores, schedule.widths[bland as usize], columns);
                critical_pairs += hands.iter().map(|hand| hand.end - hand.start).max().unwrap_or(0) * columns;
                // Only some cores start a line where their number of rows is bounded.
                let starting = index.bland.lines(bland) as f64 / index.bland.count(bland).max(1) as f64;
                let orders = |band: Band| {
                    let reads = |reader: u32| f64::from(u8::from(band.last_total >= reader));
                    let starts = reads(bland + 1 + u32::from(index.space.folds())) * starting;
                    band.pieces() as f64 * (1.0 + reads(bland + 1)) + starts * band.pieces().min(2) as f64
                };
                let bytes = |band: Band| {
                    let rest = if count % width > 0 { order_bytes(count % width, band.words) } else { 0 };
                    (count / width * order_bytes(width, band.words) + rest) as f64
                };
                traffic +=
                    groups.iter().map(|&(band, like)| like as f64 * orders(band) * bytes(band)).sum::<f64>();
            }
        }
        // A rank sends nothing to itself.
        let traffic_bytes = (traffic * (ranks - 1) as f64 / ranks as f64) as u64;
        Self { busiest_pairs: dealer.pairs.into_iter().max().unwrap_or(0), critical_pairs, traffic_bytes }
    }
}
