//! Refusing a run whose files would not fit, by the estimates that a dry run shows.

use std::path::Path;

use super::estimate::{free_bytes, most_working_bytes, table_bytes, temporary_bytes};
use super::options::GenerateOptions;
use super::plan::{Plan, Stage, layout_within_limits};
use super::request::Request;
use super::survey::Stock;
use crate::error::{Error, ErrorKind, Result, size};
use crate::machine::{is_in_memory, shared_budget};
use crate::remedy::Remedy;
use crate::table::Directory;

/// No table takes more than two bits a pair, and this much for its lists and counts.
const MOST_OVERHEAD: u64 = 64 << 20;

/// Without a plan, only the table counts.
pub(super) fn check_room(
    dir: &Path,
    request: Request,
    stock: &Stock,
    plan: Option<&Plan>,
    options: &GenerateOptions,
) -> Result<()> {
    if plan.is_some_and(|plan| plan.stages.is_empty()) {
        return Ok(());
    }
    let (layout, pairs) =
        layout_within_limits(request.space, plan.map_or(request.max_total, |plan| plan.max_total))?;
    let working = plan.map_or(0, |plan| most_working_bytes(plan, options));
    let stored = stock.parts.iter().map(|part| part.bytes).sum::<u64>();
    // Estimating a table takes a moment, so it is done only where room is short.
    let needed_beyond = |room: u64| -> Result<Option<u64>> {
        if pairs / 4 + MOST_OVERHEAD + working <= room {
            return Ok(None);
        }
        let table = table_bytes(&layout, request.form, options)?;
        let temporary =
            plan.map_or(Ok(0), |plan| temporary_bytes(plan, table.saturating_sub(stored), options))?;
        Ok(Some(table + temporary).filter(|&needed| needed > room))
    };

    let length = |name: &String| std::fs::metadata(dir.join(name)).map_or(0, |file| file.len());
    let lines: u64 = Directory::new(dir).lines_names()?.iter().map(length).sum();
    let used = lines + stored;
    if let Some(free) = free_bytes(dir)
        && let Some(needed) = needed_beyond(used.saturating_add(free))?
    {
        let problem =
            format!("the run needs about {} more, and the disk has {} free", size(needed - used), size(free));
        return Err(Error::new(ErrorKind::Io, problem).mended_by(Remedy::MoreDisk).at(dir));
    }

    let Some(plan) = plan.filter(|_| is_in_memory(dir)) else { return Ok(()) };
    let ranks = request.ranks as u64;
    let held = ranks * plan.stages.iter().map(Stage::memory_bytes).max().unwrap_or(0);
    let budget = request.memory.saturating_mul(ranks);
    let refusal = |needed: u64, allowed: u64| {
        let problem = format!(
            "files here are kept in memory, so the run needs about {} of it, and {} is allowed",
            size(needed),
            size(allowed)
        );
        Err(Error::input(problem).advise("name a directory on a disk, or allow more memory").at(dir))
    };
    if working > 0 && held + working > budget {
        return refusal(held + working, budget);
    }
    // The table is no working data, but the machine must hold it too.
    let allowed = budget.max(shared_budget());
    needed_beyond(allowed.saturating_sub(held))?.map_or(Ok(()), |files| refusal(held + files, allowed))
}
