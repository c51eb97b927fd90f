//! What a run will need, without making it.

use std::path::Path;

use itertools::{Itertools, iproduct};

use super::options::GenerateOptions;
use super::plan::{Plan, Sizes};
use super::run::generate;
use super::survey::agreed_space;
use crate::error::Result;
use crate::game::Heat;
use crate::rank::{Index, Space};
use crate::table::{Form, Shape, Shelf, temporary_dir};

/// The size of the table that is made to see how well a space compresses: a fraction of a second.
pub(super) const PILOT_PAIRS: u64 = 1 << 28;
const PILOT_BLOCKS: usize = 1 << 16;
/// What a block takes however small it is: its entry, and its frames' headers.
const BYTES_PER_BLOCK: u64 = 90;
/// The gain in compression falls by a factor e each time the table grows by e to this power.
const FADE: f64 = 4.0;

/// Whether a new table is within the limits and the memory budget.
pub(crate) fn fits(options: &GenerateOptions) -> bool {
    let index = Index::new(options.space.unwrap_or_default(), options.max_total);
    index.and_then(|index| fresh_plan(&index, options, 1)).is_ok()
}

fn fresh_plan(index: &Index, options: &GenerateOptions, ranks: usize) -> Result<Plan> {
    let nothing = Shelf::new(Path::new(""), Form::Full, Vec::new());
    Plan::new(index, options.max_total, &nothing, options.resources()?, ranks, &options.interrupt)
}

/// The answer of a dry run.
pub(crate) struct Forecast {
    pub disk_bytes: u64,
    pub free_bytes: Option<u64>,
    /// Of the neediest rank.
    pub memory_bytes: u64,
    pub pairs: u64,
    pub busiest_rank_pairs: u64,
    pub traffic_bytes: u64,
}

pub(crate) fn forecast(dir: &Path, options: &GenerateOptions, ranks: usize) -> Result<Forecast> {
    let index = Index::new(agreed_space(dir, options)?, options.max_total)?;
    let plan = fresh_plan(&index, options, ranks)?;
    let mut traffic_bytes = 0;
    for stage in &plan.stages {
        for (block, heat) in
            iproduct!(stage.steps().flat_map(|step| step.stored(&index)), [Heat::Cold, Heat::Hot])
        {
            let readers =
                block.readers(heat, &index, stage.last).map(|reader| plan.owners.of(reader.singles));
            let copies = readers.dedup().filter(|&rank| rank != plan.owners.of(block.singles)).count();
            traffic_bytes += (copies * Shape::of(&index, block).words() * 8) as u64;
        }
    }
    Ok(Forecast {
        disk_bytes: disk_bytes(index.space, &plan.sizes, options)?,
        free_bytes: free_bytes(dir),
        memory_bytes: plan.memory() as u64,
        pairs: plan.sizes.pairs(),
        busiest_rank_pairs: plan.owners.loads.iter().copied().max().unwrap_or(0),
        traffic_bytes,
    })
}

/// The room on the disk where `dir` is, or would be.
pub(super) fn free_bytes(dir: &Path) -> Option<u64> {
    dir.ancestors().chain([Path::new(".")]).find_map(|dir| fs4::available_space(dir).ok())
}

/// About the size of the whole table. Spaces compress very differently, so this measures a small table.
pub(super) fn disk_bytes(space: Space, sizes: &Sizes, options: &GenerateOptions) -> Result<u64> {
    let dir = temporary_dir()?;
    let last = sizes.pairs.len() - 1;
    let pilot = (0..=last)
        .rfind(|&layer| sizes.pairs[layer] <= PILOT_PAIRS && sizes.blocks[layer] <= PILOT_BLOCKS)
        .unwrap_or(0);
    let overhead = |layer: usize| sizes.blocks[layer] as u64 * BYTES_PER_BLOCK;
    let measure = |layer: usize| {
        let options =
            GenerateOptions { max_total: layer as u32, ..options.clone() }.space(space).listener(drop);
        generate(&dir, &options).map(|table| table.bytes())
    };
    let small = (0..=pilot).rfind(|&layer| sizes.pairs[layer] <= sizes.pairs[pilot] / 4).unwrap_or(0);
    let (small_bytes, pilot_bytes) = (measure(small)?, measure(pilot)?);
    if pilot == last {
        return Ok(pilot_bytes);
    }
    // Larger blocks compress better. The gain between the two sizes is taken to go on, but to fade.
    let per_pair = |layer: usize, bytes: u64| {
        bytes.saturating_sub(overhead(layer)).max(1) as f64 / sizes.pairs[layer] as f64
    };
    let growth = |from: usize, to: usize| (sizes.pairs[to] as f64 / sizes.pairs[from] as f64).ln();
    let gain =
        (per_pair(pilot, pilot_bytes) / per_pair(small, small_bytes)).min(1.0).ln() / growth(small, pilot);
    let faded = FADE * (1.0 - (-growth(pilot, last) / FADE).exp());
    Ok(overhead(last) + (per_pair(pilot, pilot_bytes) * (gain * faded).exp() * sizes.pairs() as f64) as u64)
}
