//! What a run will need, without making it.

use std::path::Path;

use itertools::Itertools;

use super::in_memory::table_in_memory;
use super::options::GenerateOptions;
use super::plan::{Plan, Stage, last_total_within};
use super::request::{Request, stored_kind};
use super::survey::Stock;
use crate::engine::{Sharing, cost_of};
use crate::error::{Error, Result};
use crate::rank::Layout;
use crate::table::{Directory, Form};
use crate::team::Team;

/// A plan deals every step to every rank, so its time grows with them.
const MOST_RANKS: usize = 4096;
/// The pairs of the table that is made to see how well a space compresses: a fraction of a second.
const TRIAL_PAIRS: u64 = 1 << 28;
/// A run with more pairs than this on each thread is likely to take minutes, and so to make checkpoints.
const CHECKPOINTED_PAIRS: u64 = 1 << 38;

/// What a run would need and do. Sizes are estimates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forecast {
    /// Of the finished table.
    pub table_bytes: u64,
    /// The most disk that the run needs beyond that.
    pub temporary_bytes: u64,
    /// The room on the table's disk now, if the system tells.
    pub free_bytes: Option<u64>,
    /// Of one rank.
    pub memory_bytes: u64,
    /// The pairs of a core and a column to compute.
    pub pairs: u64,
    /// How many passes that takes.
    pub passes: usize,
    /// The most pairs that one rank computes.
    pub busiest_pairs: u64,
    /// The pairs of each step's busiest rank, added up.
    pub critical_pairs: u64,
    /// What all ranks send one another.
    pub traffic_bytes: u64,
}

/// Plans the making of a whole table in `dir` by this many MPI ranks, or by 1 for a plain run. It writes nothing.
pub fn forecast(dir: impl AsRef<Path>, options: &GenerateOptions, ranks: usize) -> Result<Forecast> {
    let dir = dir.as_ref();
    if !(1..=MOST_RANKS).contains(&ranks) {
        return Err(Error::input(format!("a plan is for 1 to {MOST_RANKS} ranks, not {ranks}")));
    }
    let here = Request::for_table(options, stored_kind(&Directory::new(dir))?, dir)?;
    // The machines of a cluster may have more cores than this one.
    let threads = options.threads.filter(|_| ranks > 1).unwrap_or(here.threads);
    let request = Request { ranks, threads, ..here };
    let plan = Plan::new(request, &Stock::default(), &options.interrupt)?;
    let layout = Layout::new(request.space, request.max_total)?;
    let schedule = &plan.stages.last().expect("a new table lacks something").schedule;
    let Sharing { busiest_pairs, critical_pairs, traffic_bytes } = Sharing::of(&layout, schedule);
    let table_bytes = table_bytes(&layout, request.form, options)?;
    Ok(Forecast {
        table_bytes,
        temporary_bytes: temporary_bytes(&plan, table_bytes, options)?,
        free_bytes: free_bytes(dir),
        memory_bytes: plan.stages.iter().map(|stage| stage.memory_bytes()).max().unwrap_or(0),
        pairs: layout.pairs(request.max_total),
        passes: schedule.cuts.len() - 1,
        busiest_pairs,
        critical_pairs,
        traffic_bytes,
    })
}

/// The room on the disk where `dir` is, or would be.
pub(super) fn free_bytes(dir: &Path) -> Option<u64> {
    dir.ancestors().chain([Path::new(".")]).find_map(|dir| fs4::available_space(dir).ok())
}

/// By pass, the lines that do not fit in memory, or else two checkpoints: the last one stays until the next is safe.
/// Only a checkpoint gives room back.
fn working_bytes(stage: &Stage, options: &GenerateOptions) -> impl Iterator<Item = u64> {
    let schedule = &stage.schedule;
    let ranks = schedule.ranks as u64;
    let is_long = stage.pairs / (ranks * schedule.threads as u64) > CHECKPOINTED_PAIRS;
    let saves = is_long || options.checkpoint_every.is_some();
    let lines =
        schedule.saved_bytes.iter().map(move |saved| if saves { 2 * saved } else { schedule.away_bytes });
    lines.map(move |lines| ranks * (stage.excess_bytes() + lines))
}

/// The most that the files which are no part of the table take.
pub(super) fn most_working_bytes(plan: &Plan, options: &GenerateOptions) -> u64 {
    plan.stages.last().and_then(|stage| working_bytes(stage, options).max()).unwrap_or(0)
}

/// The most disk that a run needs beyond its finished table, of which `unwritten` bytes are yet to come. The lines
/// are most in mid-run, when they can use the room of the table's rest.
pub(super) fn temporary_bytes(plan: &Plan, unwritten: u64, options: &GenerateOptions) -> Result<u64> {
    let Some(stage) = plan.stages.last() else { return Ok(0) };
    let layout = Layout::new(plan.space, stage.max_total)?;
    let costs = stage.schedule.cuts.iter().map(|cut| cost_of(&layout, cut) as f64).collect_vec();
    let end = costs[costs.len() - 1];
    let rest = costs[1..].iter().map(|cost| (unwritten as f64 * (end - cost) / (end - costs[0])) as u64);
    Ok(working_bytes(stage, options)
        .zip(rest)
        .map(|(working, rest)| working.saturating_sub(rest))
        .max()
        .unwrap_or(0))
}

/// About the size of a whole table. Spaces compress very differently, so this measures two small ones.
pub(super) fn table_bytes(layout: &Layout, form: Form, options: &GenerateOptions) -> Result<u64> {
    let trial = last_total_within(layout, TRIAL_PAIRS);
    let measure = |max_total: u32| {
        let options = GenerateOptions {
            max_total,
            compact: form == Form::Compact,
            memory: Some(u64::MAX),
            threads: None,
            team: Team::alone(),
            ..options.clone()
        };
        Ok(table_in_memory(&options.space(layout.space).listener(drop))?.bytes() as f64)
    };
    let pairs = |total: u32| layout.pairs(total) as f64;
    let trial_bytes: f64 = measure(trial)?;
    if trial == layout.max_total {
        return Ok(trial_bytes as u64);
    }
    // Larger blocks compress better. The gain between the two sizes is taken to go on.
    let small = last_total_within(layout, layout.pairs(trial) / 4);
    let growth = |from: u32, to: u32| (pairs(to) / pairs(from)).ln();
    let gain = (trial_bytes / pairs(trial) / (measure(small)? / pairs(small))).min(1.0).ln()
        / growth(small, trial).max(1.0);
    Ok(
        (trial_bytes / pairs(trial)
            * (gain * growth(trial, layout.max_total)).exp()
            * pairs(layout.max_total)) as u64,
    )
}
