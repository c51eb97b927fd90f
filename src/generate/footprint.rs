//! The most memory that a stage needs, worked out from the sizes of its blocks.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::bland::line_totals;
use super::bundle::Bundle;
use super::options::Resources;
use super::spicy::last_spicy;
use super::team::Owners;
use crate::bits::{Arena, words_for};
use crate::rank::{BlockId, Cores, Index, Runs, STRIP};
use crate::table::Shape;

/// The program, its buffers, and the parts that it has open.
const PROCESS_BYTES: usize = 10 << 20;
const THREAD_BYTES: usize = 1 << 20;
const BYTES_PER_BLOCK: usize = 56;
/// The run's, which the allocator may hold on to, and that of the table opened after it.
const INDEXES: usize = 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Footprint {
    /// Chains and planes, with room for the gaps between them.
    pub arena: usize,
    /// All that is resident at the peak.
    pub bytes: usize,
}

/// Sums over the totals below each total.
pub(super) struct Sums {
    lines: Vec<usize>,
    run_bytes: Vec<usize>,
}

impl Sums {
    pub fn new(cores: &Cores, last: u32) -> Self {
        let sums = |size: &dyn Fn(u32) -> usize| {
            let mut sums = vec![0];
            (0..=last).for_each(|total| sums.push(sums[total as usize] + size(total)));
            sums
        };
        // A total with more cores than that is settled throughout, so it is never summed.
        let is_used = |total| u32::try_from(cores.count(total)).is_ok();
        Self {
            lines: sums(&|total| if is_used(total) { cores.lines(total) } else { 0 }),
            run_bytes: sums(&|total| if is_used(total) { Runs::bytes(cores, total) } else { 0 }),
        }
    }

    fn lines(&self, totals: std::ops::Range<u32>) -> usize {
        self.lines[totals.end as usize].saturating_sub(self.lines[totals.start as usize])
    }
}

/// The stages that end at one layer.
pub(super) struct Model<'a> {
    index: &'a Index,
    last: u32,
    /// By rank, then weight.
    bundles: Vec<Vec<Vec<Bundle>>>,
    bland: &'a Sums,
    spicy: &'a Sums,
    fixed_bytes: usize,
    threads: usize,
}

impl<'a> Model<'a> {
    pub fn new(
        index: &'a Index,
        [bland, spicy]: &'a [Sums; 2],
        last: u32,
        owners: &Owners,
        resources: Resources,
        blocks: usize,
    ) -> Self {
        Self {
            index,
            last,
            bundles: (0..owners.loads.len()).map(|rank| Bundle::all(index, last, owners, rank)).collect(),
            bland,
            spicy,
            fixed_bytes: PROCESS_BYTES
                + resources.threads * THREAD_BYTES
                + blocks * BYTES_PER_BLOCK
                + INDEXES * (index.bland.bytes() + index.spicy.bytes()),
            threads: resources.threads,
        }
    }

    /// The needs of the neediest rank, with `lanes` bundles in flight.
    pub fn footprint(&self, first: u32, lanes: usize) -> Footprint {
        let mut most = Footprint::default();
        for bundles in &self.bundles {
            let (mut strip_words, mut spicy, mut resident) = (0, 0, 0);
            for bland in 0..=self.last {
                let words = self.live_words(bundles, bland, first, lanes);
                let column_words = words_for(STRIP.min(self.index.bland.count(bland)));
                for bundle in &bundles[(self.last - bland) as usize] {
                    strip_words = strip_words.max(bundle.width * column_words);
                    spicy = bundle.stored(self.index, bland).map(|block| block.spicy).fold(spicy, u32::max);
                }
                let scratch = self.threads * 2 * strip_words * 8;
                let runs =
                    self.bland.run_bytes[bland as usize + 1] + self.spicy.run_bytes[spicy as usize + 1];
                let arena = words * 8 / 10 * 11;
                resident = arena.max(resident);
                most.arena = most.arena.max(arena);
                most.bytes = most.bytes.max(resident + self.fixed_bytes + scratch + runs);
                resident = resident.min(arena * Arena::SLACK);
            }
        }
        most
    }

    /// The words of chains and planes that are alive at once while the sweep is at a bland total.
    fn live_words(&self, bundles: &[Vec<Bundle>], bland: u32, first: u32, lanes: usize) -> usize {
        let (index, is_tiled) = (self.index, first < self.last);
        // A block's two planes and its compressed form; where single sticks fold, also three that it reads.
        let planes_in_flight = if index.space.folds() { 6 } else { 3 };
        let mut spicy_chains = FxHashMap::default();
        let (mut kept, mut most_in_flight) = (0, 0);
        for layer in first.max(bland)..=self.last {
            let weight = layer - bland;
            let mut in_flight = Vec::new();
            for bundle in &bundles[weight as usize] {
                let (mut planes, mut chains) = (0, 0);
                for block in bundle.stored(index, bland) {
                    planes += Shape::of(index, block).words();
                    if spicy_chains.insert(block.singles, ()).is_none() {
                        chains += self.spicy_chain_words(block);
                    }
                }
                if planes > 0 {
                    let totals = line_totals(&index.bland, bland, self.last - weight);
                    chains +=
                        self.bland.lines(totals.start..totals.end.min(bland + 1)) * bundle.line_bytes() / 8;
                }
                in_flight.push(planes_in_flight * planes + if is_tiled { 0 } else { chains });
                kept += if is_tiled { chains + self.kept_planes(layer) * planes } else { 0 };
            }
            in_flight.sort_unstable_by_key(|&words| Reverse(words));
            most_in_flight = most_in_flight.max(in_flight.iter().take(lanes).sum());
        }
        kept + most_in_flight
    }

    /// How many planes like those of a block in `layer` await their readers: cold ones wait for two bland
    /// totals and hot ones for a step or three. In a team, a rank's neighbours send as many again.
    fn kept_planes(&self, layer: u32) -> usize {
        let planes = match self.last - layer {
            _ if !self.index.space.folds() => 0,
            0 => 0,
            1 | 2 => 3,
            _ => 2,
        };
        planes * self.bundles.len().min(2)
    }

    fn spicy_chain_words(&self, block: BlockId) -> usize {
        let totals = line_totals(&self.index.spicy, block.spicy, last_spicy(self.index, block, self.last));
        Shape { spicy: self.spicy.lines(totals).max(1), ..Shape::of(self.index, block) }.words()
    }
}
