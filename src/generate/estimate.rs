//! What a run will need, without making it.

use std::path::Path;

use indicatif::HumanBytes;

use super::in_memory::table_in_memory;
use super::options::GenerateOptions;
use super::plan::Plan;
use super::recorder::cost_of;
use super::request::{Request, stored_kind};
use super::survey::Stock;
use crate::error::{Error, ErrorKind, Result};
use crate::kernel::Cut;
use crate::rank::Index;
use crate::table::{Directory, Form};

/// The cost of the table that is made to see how well a space compresses: a fraction of a second.
const TRIAL_COST: u64 = 1 << 28;
/// The gain in compression falls by a factor e each time the table grows by e to this power.
const FADE: f64 = 6.0;
/// A run that costs more than this on each thread is likely to make checkpoints.
const CHECKPOINTED_COST: u64 = 1 << 38;

/// The answer of a dry run.
pub(crate) struct Forecast {
    pub table_bytes: u64,
    /// On disk during the run, and gone after it.
    pub temporary_bytes: u64,
    pub free_bytes: Option<u64>,
    pub memory_bytes: u64,
    pub pairs: u64,
    pub passes: usize,
}

pub(crate) fn forecast(dir: &Path, options: &GenerateOptions) -> Result<Forecast> {
    let request = Request::for_table(options, stored_kind(&Directory::new(dir))?, dir)?;
    let (plan, index) = (
        Plan::new(request, &Stock::default(), &options.interrupt)?,
        Index::new(request.space, request.max_total)?,
    );
    Ok(Forecast {
        table_bytes: table_bytes(&index, request.form, options)?,
        temporary_bytes: temporary_bytes(&index, &plan, options),
        free_bytes: free_bytes(dir),
        memory_bytes: plan.stages.iter().map(|stage| stage.memory_bytes()).max().unwrap_or(0),
        pairs: index.stored_pairs(request.max_total),
        passes: plan.stages.last().map_or(0, |stage| stage.schedule.cuts.len() - 1),
    })
}

/// The room on the disk where `dir` is, or would be.
fn free_bytes(dir: &Path) -> Option<u64> {
    dir.ancestors().chain([Path::new(".")]).find_map(|dir| fs4::available_space(dir).ok())
}

/// The lines that do not fit in memory, or else two checkpoints: the last one stays until the next is safe.
fn temporary_bytes(index: &Index, plan: &Plan, options: &GenerateOptions) -> u64 {
    let Some(stage) = plan.stages.last() else { return 0 };
    let is_long =
        cost_of(index, &Cut::everything(&index.bland)) / stage.schedule.threads as u64 > CHECKPOINTED_COST;
    let saves = is_long || options.checkpoint_every.is_some();
    stage.excess_bytes() + if saves { 2 * stage.schedule.line_bytes } else { stage.schedule.away_bytes }
}

/// Refuses a run that the disk clearly cannot hold: the estimate would have to be half too high.
pub(super) fn check_room(
    dir: &Path,
    request: Request,
    stock: &Stock,
    plan: &Plan,
    options: &GenerateOptions,
) -> Result<()> {
    let Some(free) = free_bytes(dir).filter(|_| !plan.stages.is_empty()) else { return Ok(()) };
    let index = Index::new(request.space, plan.max_total)?;
    let lines = std::fs::metadata(dir.join(crate::table::LINES)).map_or(0, |file| file.len());
    let used = lines + stock.parts.iter().map(|part| part.bytes).sum::<u64>();
    let temporary = temporary_bytes(&index, plan, options);
    if index.stored_pairs(plan.max_total) / 4 + temporary <= used + free {
        return Ok(());
    }
    let needed = table_bytes(&index, request.form, options)? + temporary;
    if needed / 3 * 2 > used + free {
        let problem = format!(
            "the run needs about {} more, and the disk has {} free",
            HumanBytes(needed - used),
            HumanBytes(free)
        );
        return Err(Error::new(ErrorKind::Io, problem)
            .advise("make room, or choose another --table or a lower --max-total")
            .at(dir));
    }
    Ok(())
}

/// About the size of a whole table. Spaces compress very differently, so this measures two small ones.
fn table_bytes(index: &Index, form: Form, options: &GenerateOptions) -> Result<u64> {
    let totals: Vec<u32> = (0..=index.max_total).collect();
    let cost = |total: u32| {
        Index::new(index.space, total)
            .map_or(u64::MAX, |index| cost_of(&index, &Cut::everything(&index.bland)))
    };
    let trial = totals.partition_point(|&total| cost(total) <= TRIAL_COST).saturating_sub(1) as u32;
    let measure = |max_total: u32| {
        let options = GenerateOptions {
            max_total,
            compact: form == Form::Compact,
            memory: Some(u64::MAX),
            ..options.clone()
        };
        Ok(table_in_memory(&options.space(index.space).listener(drop))?.bytes() as f64)
    };
    let pairs = |total: u32| index.stored_pairs(total) as f64;
    let trial_bytes: f64 = measure(trial)?;
    if trial == index.max_total {
        return Ok(trial_bytes as u64);
    }
    // Larger blocks compress better. The gain between the two sizes is taken to go on, but to fade.
    let small = totals.partition_point(|&total| pairs(total) <= pairs(trial) / 4.0).saturating_sub(1) as u32;
    let growth = |from: u32, to: u32| (pairs(to) / pairs(from)).ln();
    let gain = (trial_bytes / pairs(trial) / (measure(small)? / pairs(small))).min(1.0).ln()
        / growth(small, trial).max(1.0);
    let faded = FADE * (1.0 - (-growth(trial, index.max_total) / FADE).exp());
    Ok((trial_bytes / pairs(trial) * (gain * faded).exp() * pairs(index.max_total)) as u64)
}
