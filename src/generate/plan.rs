//! Cutting the missing layers into stages that fit the memory budget.

use std::ops::RangeInclusive;

use indicatif::HumanBytes;

use super::footprint::{Footprint, Model, Sums};
use super::options::Resources;
use super::team::Owners;
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::rank::{BlockId, Index};
use crate::table::Shelf;

/// Layers become readable when their stage ends, and a stage first rebuilds its chains from all earlier
/// layers. Past this growth of the table in a stage, the rebuilding no longer shows.
const GROWTH: u64 = 100;
/// Less work than this is not worth a stage of its own.
const LEAST_PAIRS: u64 = 1 << 22;
const MAX_BLOCKS: usize = 50_000_000;
const MAX_PAIRS: u64 = 1 << 56;

/// The blocks of one layer with one bland total. Steps are computed in the order of this type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    pub bland: u32,
    pub layer: u32,
}

impl Step {
    pub fn of(block: BlockId) -> Self {
        Self { bland: block.bland, layer: block.layer() }
    }

    pub fn weight(self) -> u32 {
        self.layer - self.bland
    }

    pub fn stored(self, index: &Index) -> impl Iterator<Item = BlockId> {
        let blocks = (index.bland.count(self.bland) > 0).then(|| index.step(self.bland, self.layer));
        blocks.into_iter().flatten().filter(|&block| index.is_stored(block))
    }
}

/// Layers that are computed together.
pub(super) struct Stage {
    pub first: u32,
    pub last: u32,
    /// From the first step that lacks a block to the last.
    missing: RangeInclusive<Step>,
    /// How many bundles may be in flight.
    pub lanes: usize,
    pub footprint: Footprint,
}

impl Stage {
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        let of_bland = |bland| (self.first.max(bland)..=self.last).map(move |layer| Step { bland, layer });
        (0..=self.last).flat_map(of_bland).filter(|step| self.missing.contains(step))
    }

    pub fn pairs(&self, index: &Index) -> u64 {
        self.steps().flat_map(|step| step.stored(index)).map(|block| index.pairs(block)).sum()
    }
}

/// How large the stored blocks are, up to each layer.
pub(super) struct Sizes {
    pub pairs: Vec<u64>,
    pub blocks: Vec<usize>,
}

impl Sizes {
    /// Refuses a table past the limits, at the first layer that is.
    pub fn new(index: &Index, max_total: u32) -> Result<Self> {
        let mut sizes = Self { pairs: Vec::new(), blocks: Vec::new() };
        let (mut pairs, mut blocks) = (0u64, 0);
        for layer in 0..=max_total {
            for block in index.stored(layer) {
                (pairs, blocks) = (pairs.saturating_add(index.pairs(block)), blocks + 1);
                let cores = index.bland.count(block.bland).max(index.spicy.count(block.spicy));
                if pairs > MAX_PAIRS || blocks > MAX_BLOCKS || u32::try_from(cores).is_err() {
                    let limit = format!(
                        "total {max_total} is too large: a table of this space stops at {}",
                        layer - 1
                    );
                    return Err(Error::input(limit)
                        .advise("bounds such as --bland-rows 3 --spicy-rows 2 reach further"));
                }
            }
            sizes.pairs.push(pairs);
            sizes.blocks.push(blocks);
        }
        Ok(sizes)
    }

    /// Of the whole table.
    pub fn pairs(&self) -> u64 {
        self.pairs[self.pairs.len() - 1]
    }
}

pub(super) struct Plan {
    pub stages: Vec<Stage>,
    pub owners: Owners,
    pub sizes: Sizes,
}

/// What a layer lacks.
struct Gap {
    missing: RangeInclusive<Step>,
    is_begun: bool,
}

fn gap(index: &Index, shelf: &Shelf, layer: u32) -> Option<Gap> {
    let (held, missing): (Vec<_>, Vec<_>) = index.stored(layer).partition(|&block| shelf.holds(block));
    Some(Gap {
        missing: Step::of(*missing.first()?)..=Step::of(*missing.last()?),
        is_begun: !held.is_empty(),
    })
}

impl Plan {
    /// Plans what `shelf` lacks, from the last layer down: the costliest stage gets the most layers.
    pub fn new(
        index: &Index,
        max_total: u32,
        shelf: &Shelf,
        mut resources: Resources,
        ranks: usize,
        interrupt: &Interrupt,
    ) -> Result<Self> {
        let (sizes, budget) = (Sizes::new(index, max_total)?, resources.memory);
        let owners = Owners::new(index, max_total, ranks);
        let gaps = (0..=max_total).map(|layer| interrupt.check().map(|()| gap(index, shelf, layer)));
        let gaps: Vec<_> = gaps.collect::<Result<_>>()?;
        let sums = [&index.bland, &index.spicy].map(|cores| Sums::new(cores, max_total));
        let (mut stages, mut end) = (Vec::new(), gaps.len());
        while let Some(last) = gaps[..end].iter().rposition(Option::is_some) {
            interrupt.check()?;
            // Begun layers go on where they stopped, so they do not share a stage with fresh ones.
            let is_begun = |layer: usize| gaps[layer].as_ref().map(|gap| gap.is_begun);
            let belongs = |&layer: &usize| {
                let is_empty = layer > 0 && sizes.blocks[layer] == sizes.blocks[layer - 1];
                let is_recent =
                    sizes.pairs[layer] > sizes.pairs[last] / GROWTH || sizes.pairs[last] < LEAST_PAIRS;
                (is_empty || is_begun(layer) == is_begun(last)) && is_recent
            };
            let lowest = (0..last).rev().take_while(belongs).last().unwrap_or(last);
            let model = Model::new(index, &sums, last as u32, &owners, resources, sizes.blocks[last]);
            // The last layer is not always the largest, so a refusal waits until all have been seen.
            resources.memory = resources.memory.max(model.footprint(last as u32, 1).bytes);
            let (first, lanes) = fit(&model, lowest as u32..=last as u32, resources);
            let missing = || gaps[first as usize..=last].iter().flatten().map(|gap| &gap.missing);
            let bounds =
                missing().map(|steps| *steps.start()).min().zip(missing().map(|steps| *steps.end()).max());
            let (start, stop) = bounds.expect("the last layer has a gap");
            stages.push(Stage {
                first,
                last: last as u32,
                missing: start..=stop,
                lanes,
                footprint: model.footprint(first, lanes),
            });
            end = first as usize;
        }
        if resources.memory > budget {
            let problem =
                format!("{} of memory is too little for the largest block", HumanBytes(budget as u64));
            let least = resources.memory.div_ceil(1 << 20);
            return Err(
                Error::input(problem).advise(format_args!("the least that would do is --memory {least}M"))
            );
        }
        stages.reverse();
        Ok(Self { stages, owners, sizes })
    }

    /// Equal for two ranks only if they will take the same steps.
    pub fn outline(&self) -> String {
        let stages = self.stages.iter().map(|stage| (stage.first, stage.last, &stage.missing));
        format!("{:?} {:?}", Vec::from_iter(stages), self.owners.loads)
    }

    pub fn memory(&self) -> usize {
        self.stages.iter().map(|stage| stage.footprint.bytes).max().unwrap_or(0)
    }
}

/// The first layer and the lanes of the fastest stage that fits.
fn fit(model: &Model, layers: RangeInclusive<u32>, Resources { threads, memory }: Resources) -> (u32, usize) {
    let last = *layers.end();
    let fits = |first, lanes| model.footprint(first, lanes).bytes <= memory;
    let firsts: Vec<_> = layers.collect();
    if fits(firsts[0], threads) {
        return (firsts[0], threads);
    }
    if let Some(&first) = firsts.get(firsts.partition_point(|&first| !fits(first, threads))) {
        return (first, threads);
    }
    let mut fewer_lanes = std::iter::successors(Some(threads), |&lanes| (lanes > 1).then_some(lanes / 2));
    (last, fewer_lanes.find(|&lanes| fits(last, lanes)).unwrap_or(1))
}
