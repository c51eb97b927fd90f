//! The plan of a run: which tables are computed and committed in turn, and how each fits the budget.

use super::promise::Promise;
use super::request::Request;
use super::survey::Stock;
use crate::engine::{Cut, Resources, Schedule, letter_bytes};
use crate::error::{Error, Result, size};
use crate::interrupt::Interrupt;
use crate::rank::{Layout, MAX_TOTAL, Space, too_large};
use crate::remedy::Remedy;

/// Keeps sums of pairs, of their bits and of their costs within 64 bits.
const MAX_PAIRS: u64 = 1 << 56;
/// No top layer is whole until a run ends. So one that takes minutes first commits a table this many times smaller.
const LONG_PAIRS: u64 = 1 << 39;
const PILOT_SHARE: u64 = 16;
/// Fewer pairs than this take less time than waking a thread for them.
const PAIRS_A_THREAD: u64 = 1 << 14;

/// The program and its small buffers, and those of each thread.
const PROCESS_BYTES: u64 = 10 << 20;
const THREAD_BYTES: u64 = 1 << 20;
/// Over shared memory or TCP. Other networks take more.
const MPI_BYTES: u64 = 10 << 20;
/// For the counts of one split of a total, and their text.
const SIDES_BYTES: u64 = 56;
/// Each thread has counts of its own.
const THREAD_SIDES_BYTES: u64 = 32;
/// A rank holds its own counts, those that it is sent, and their sum.
const MOST_TALLIES: usize = 3;
/// This share of the budget is for what grows with the lines and the table: lists of pages, chunks and records.
const LEDGER_SHARE: u64 = 64;

/// The layout, and how many pairs it has.
pub(super) fn layout_within_limits(space: Space, max_total: u32) -> Result<(Layout, u64)> {
    let is_within = |(_, pairs): &(Layout, u64)| *pairs <= MAX_PAIRS;
    let with_pairs = |total| {
        let layout = Layout::new(space, total)?;
        let pairs = layout.pairs(total);
        Ok((layout, pairs))
    };
    match with_pairs(max_total) {
        Ok(found) if is_within(&found) => Ok(found),
        Err(error) if max_total > MAX_TOTAL => Err(error),
        _ => {
            let totals = Vec::from_iter(0..max_total);
            let fitting = totals.partition_point(|&total| with_pairs(total).is_ok_and(|it| is_within(&it)));
            Err(too_large(max_total, fitting as u32 - 1))
        }
    }
}

/// The highest total below that of a layout whose table has at most this many pairs.
pub(super) fn last_total_within(layout: &Layout, pairs: u64) -> u32 {
    Vec::from_iter(0..=layout.max_total).partition_point(|&total| layout.pairs(total) <= pairs).max(1) as u32
        - 1
}

/// One run of the engine, which ends in a commit.
pub(super) struct Stage {
    pub max_total: u32,
    /// Those that are computed.
    pub pairs: u64,
    pub schedule: Schedule,
    /// Whether it starts from the checkpoint.
    pub resumes: bool,
    /// The budget that is set aside for all but the engine, and that for the engine's maps.
    pub reserved_bytes: u64,
    pub mapped_bytes: u64,
}

impl Stage {
    pub fn new(request: Request, solved: Option<Cut>, interrupt: &Interrupt) -> Result<Self> {
        let Request { space, max_total, ranks, threads, memory, .. } = request;
        let (layout, pairs) = layout_within_limits(space, max_total)?;
        let threads = (pairs / PAIRS_A_THREAD).clamp(1, threads as u64) as usize;
        let sides = (0..=max_total)
            .map(|total| u64::from(total.min(space.most_spicy_sticks().saturating_mul(2)) / 2 + 1));
        let sides: u64 = sides.sum();
        let least = PROCESS_BYTES
            + layout.bytes()
            + sides * SIDES_BYTES * ranks.min(MOST_TALLIES) as u64
            + threads as u64 * (THREAD_BYTES + sides * THREAD_SIDES_BYTES + letter_bytes(ranks))
            + if ranks > 1 { MPI_BYTES } else { 0 };
        let Some(spare) = memory.checked_sub(least) else {
            let problem = format!("{} of memory is too little for this table", size(memory));
            let least_bytes = least.next_multiple_of(1 << 20);
            return Err(Error::input(problem).mended_by(Remedy::MoreMemory { least_bytes }));
        };
        let budget = spare - spare / LEDGER_SHARE;
        let resumes = solved.is_some();
        let solved = solved.unwrap_or_else(|| Cut::nothing(&layout));
        let schedule =
            Schedule::new(&layout, solved, Resources { ranks, threads, memory_bytes: budget }, interrupt)?;
        let reserved_bytes = least + spare.min(schedule.memory_bytes) / LEDGER_SHARE;
        let mapped_bytes = budget.saturating_sub(schedule.heap_bytes);
        Ok(Self { max_total, pairs, resumes, reserved_bytes, mapped_bytes, schedule })
    }

    /// What the engine's maps need beyond the budget, and so get from files.
    pub fn excess_bytes(&self) -> u64 {
        (self.schedule.memory_bytes - self.schedule.heap_bytes).saturating_sub(self.mapped_bytes)
    }

    pub fn memory_bytes(&self) -> u64 {
        self.reserved_bytes + self.schedule.memory_bytes - self.excess_bytes()
    }
}

pub(super) struct Plan {
    /// None if the table lacks nothing.
    pub stages: Vec<Stage>,
    pub space: Space,
    pub max_total: u32,
}

impl Plan {
    pub fn new(request: Request, stock: &Stock, interrupt: &Interrupt) -> Result<Self> {
        let max_total = request.max_total.max(stock.least_total);
        let (layout, _) = layout_within_limits(request.space, max_total)?;
        let last = match &stock.promise {
            Some(Promise::Census(census)) if census.max_total() == max_total => {
                stock.coverage.missing_layers(&layout, &Cut::everything(&layout)).map(|(_, highest)| highest)
            }
            _ => Some(max_total),
        };
        let Some(last) = last else {
            return Ok(Self { stages: Vec::new(), space: request.space, max_total });
        };
        let stage = |max_total: u32| {
            let checkpoint = stock.resumption.as_ref().map(|resumption| &resumption.checkpoint);
            let solved =
                checkpoint.filter(|it| it.tally.max_total() == max_total).map(|it| it.solved.clone());
            Stage::new(Request { max_total, ..request }, solved, interrupt)
        };
        let main = stage(last)?;
        let is_new = |&total: &u32| stock.promise.as_ref().is_none_or(|promise| total > promise.max_total());
        let is_long = main.pairs > LONG_PAIRS && !main.resumes;
        let pilot = is_long.then(|| last_total_within(&layout, main.pairs / PILOT_SHARE)).filter(is_new);
        let stages = pilot.map(stage).into_iter().chain([Ok(main)]).collect::<Result<_>>()?;
        Ok(Self { stages, space: request.space, max_total })
    }
}
