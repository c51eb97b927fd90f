//! How the work of a schedule falls to the ranks, worked out without doing it.

use itertools::Itertools;

use super::deal::Dealer;
use super::schedule::Schedule;
use crate::bits::ROW_BITS;
use crate::engine::lines::{Bands, Lifetime, Pass};
use crate::engine::recurrence::Sheet;
use crate::rank::{Layout, Sides, length_of};
use crate::team::Seat;

pub(crate) struct Sharing {
    /// The most pairs that any rank computes.
    pub busiest_pairs: u64,
    /// The pairs of each step's busiest rank, added up. A step begins when the one before is over.
    pub critical_pairs: u64,
    /// About the bytes that all ranks send.
    pub traffic_bytes: u64,
}

impl Sharing {
    pub fn of(layout: &Layout, schedule: &Schedule) -> Self {
        let ranks = schedule.ranks;
        let bands = Bands::new(layout, Seat { rank: 0, ranks });
        let weights = 0..=layout.last_weight();
        let columns_by_spicy = |weight| {
            let columns =
                |class: Sides| layout.columns.count_unsettled(0..layout.columns_of(weight), class.balance());
            Sides::of_weight(weight).map(columns).collect_vec()
        };
        let columns = weights.clone().map(columns_by_spicy).collect_vec();
        let traffic_by_spicy =
            weights.clone().map(|weight| traffic_a_core(layout, &bands, weight)).collect_vec();
        let mut dealer = Dealer::new(ranks);
        let mut pairs = vec![0; ranks];
        let mut critical_pairs = 0;
        let mut traffic = 0.0;
        for ((from, to), weight) in itertools::iproduct!(schedule.cuts.iter().tuple_windows(), weights) {
            let shares = dealer.deal(layout, weight, Pass { from, to }.step(layout, weight));
            let mut busiest = 0;
            for (pairs, share) in pairs.iter_mut().zip(shares).filter(|(_, share)| !share.is_empty()) {
                let before = *pairs;
                let traffic_by_spicy = &traffic_by_spicy[weight as usize];
                let mut strip = OpenStrip::default();
                for group in layout.groups(weight, share) {
                    *pairs += length_of(&group.cores) * columns[weight as usize][group.class.spicy as usize];
                    traffic +=
                        strip.add(length_of(&group.cores), traffic_by_spicy[group.class.spicy as usize]);
                }
                traffic += strip.close();
                busiest = busiest.max(*pairs - before);
            }
            critical_pairs += busiest;
        }
        // A rank sends nothing to itself.
        let traffic_bytes = (traffic * (ranks - 1) as f64 / ranks as f64) as u64;
        Self { busiest_pairs: pairs.into_iter().max().unwrap_or(0), critical_pairs, traffic_bytes }
    }
}

/// Cores that travel together, and so all have the tiles of the one that has most.
#[derive(Default)]
struct OpenStrip {
    cores: u64,
    bytes_a_core: f64,
}

impl OpenStrip {
    /// Gives the traffic of the strips that these cores fill.
    fn add(&mut self, cores: u64, bytes_a_core: f64) -> f64 {
        self.cores += if bytes_a_core > 0.0 { cores } else { 0 };
        self.bytes_a_core = self.bytes_a_core.max(bytes_a_core);
        if self.cores < ROW_BITS as u64 {
            return 0.0;
        }
        let whole = (self.cores - self.cores % ROW_BITS as u64) as f64;
        let traffic = ROW_BITS as f64 * self.bytes_a_core + (whole - ROW_BITS as f64) * bytes_a_core;
        *self = Self { cores: self.cores % ROW_BITS as u64, bytes_a_core };
        traffic
    }

    fn close(self) -> f64 {
        self.cores.next_multiple_of(64) as f64 * self.bytes_a_core
    }
}

/// By its spicy sticks, the bytes that travel for one core of a weight.
fn traffic_a_core(layout: &Layout, bands: &Bands, weight: u32) -> Vec<f64> {
    let lifetimes = Lifetime::all(layout).collect_vec();
    let mut by_spicy = vec![0.0; weight as usize + 1];
    for band in bands.reaching(weight) {
        let flows = |lifetime: &Lifetime| {
            let starts = usize::from(lifetime.first_reader(weight) <= band.last_weight);
            let is_read = matches!(lifetime.sheet, Sheet::Lines(_));
            starts + usize::from(is_read) * (1 + usize::from(weight < band.last_weight))
        };
        let bytes =
            lifetimes.iter().map(flows).sum::<usize>() * band.pieces as usize * band.words * size_of::<u64>();
        // A core has the band unless it is settled beside every column there.
        if let Ok(spare) = usize::try_from(weight as i32 + band.balance) {
            by_spicy[(spare / 2).min(weight as usize)] += bytes as f64;
        }
    }
    for spicy in (0..weight as usize).rev() {
        by_spicy[spicy] += by_spicy[spicy + 1];
    }
    by_spicy
}
