//! The plan of a run: which tables are computed and committed in turn, and how each fits the budget.

use super::request::Request;
use super::survey::Stock;
use crate::error::{Error, Result, size};
use crate::interrupt::Interrupt;
use crate::kernel::{Cut, Schedule, letter_bytes};
use crate::rank::{Index, Space};
use crate::remedy::Remedy;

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
/// The run's, which the allocator may hold on to, and that of the table opened after it.
const INDEXES: u64 = 2;
/// For the counts of one split of a total, and their text.
const SIDES_BYTES: u64 = 56;
/// A rank holds its own counts, those that it is sent, and their sum.
const MOST_TALLIES: usize = 3;
/// This share of the budget is for what grows with the lines and the table: lists of pages, slots and records.
const LEDGER_SHARE: u64 = 64;

pub(super) fn index_within_limits(space: Space, max_total: u32) -> Result<Index> {
    let index = Index::new(space, max_total)?;
    if index.stored_pairs(max_total) > MAX_PAIRS {
        let last =
            (0..max_total).take_while(|&total| index.stored_pairs(total) <= MAX_PAIRS).last().unwrap_or(0);
        let limit = format!("total {max_total} is too large: a table of this space stops at {last}");
        return Err(Error::input(limit).mended_by(Remedy::NarrowerSpace));
    }
    Ok(index)
}

/// One run of the kernel, which ends in a commit.
pub(super) struct Stage {
    pub max_total: u32,
    pub schedule: Schedule,
    /// Whether it starts from the checkpoint.
    pub resumes: bool,
    /// The budget that is set aside for all but the kernel, and that for the kernel's maps.
    pub reserved_bytes: u64,
    pub mapped_bytes: u64,
}

impl Stage {
    pub fn new(request: Request, solved: Option<Cut>, interrupt: &Interrupt) -> Result<Self> {
        let Request { space, max_total, ranks, threads, memory, .. } = request;
        let index = index_within_limits(space, max_total)?;
        let threads = (index.stored_pairs(max_total) / PAIRS_A_THREAD).clamp(1, threads as u64) as usize;
        let has_pairs = |(bland, layer): &(u32, u32)| {
            index.bland.count(*bland) > 0 && index.width(*bland, layer - bland) > 0
        };
        let sides = (0..=max_total)
            .flat_map(|layer| (0..=layer).map(move |bland| (bland, layer)))
            .filter(has_pairs)
            .count();
        let indexes = INDEXES * (index.bland.bytes() + index.spicy.bytes()) as u64;
        let library = if ranks > 1 { MPI_BYTES } else { 0 };
        let least = PROCESS_BYTES
            + threads as u64 * THREAD_BYTES
            + indexes
            + (sides * ranks.min(MOST_TALLIES)) as u64 * SIDES_BYTES
            + threads as u64 * letter_bytes(ranks)
            + library;
        let Some(spare) = memory.checked_sub(least) else {
            let problem = format!("{} of memory is too little for this table", size(memory));
            let least_bytes = least.next_multiple_of(1 << 20);
            return Err(Error::input(problem).mended_by(Remedy::MoreMemory { least_bytes }));
        };
        let (resumes, budget) = (solved.is_some(), spare - spare / LEDGER_SHARE);
        let schedule = Schedule::new(
            &index,
            solved.unwrap_or_else(|| Cut::nothing(&index.bland)),
            (ranks, threads),
            budget,
            interrupt,
        )?;
        let reserved_bytes = least + spare.min(schedule.memory_bytes) / LEDGER_SHARE;
        Ok(Self { max_total, resumes, reserved_bytes, mapped_bytes: budget - schedule.heap_bytes, schedule })
    }

    /// What the kernel's maps need beyond the budget, and so get from files.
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
    pub max_total: u32,
}

impl Plan {
    pub fn new(request: Request, stock: &Stock, interrupt: &Interrupt) -> Result<Self> {
        let max_total = request.max_total.max(stock.least_total);
        let index = Index::new(request.space, max_total)?;
        let last = match &stock.census {
            Some(census) if census.layers.max_total() == max_total => stock
                .coverage
                .missing_layers(&index, max_total, &Cut::everything(&index.bland).0)
                .map(|(_, highest)| highest),
            _ => Some(max_total),
        };
        let Some(last) = last else { return Ok(Self { stages: Vec::new(), max_total }) };
        let stage = |max_total: u32| {
            let checkpoint = stock.resumption.as_ref().map(|resumption| &resumption.checkpoint);
            let solved =
                checkpoint.filter(|it| it.tally.max_total() == max_total).map(|it| it.solved.clone());
            Stage::new(Request { max_total, ..request }, solved, interrupt)
        };
        let (main, pairs) = (stage(last)?, index.stored_pairs(last));
        let is_new = |&total: &u32| stock.promised.as_ref().is_none_or(|(promised, _)| total > *promised);
        let pilot = (0..last).rev().take_while(|_| pairs > LONG_PAIRS && !main.resumes);
        let pilot = pilot.take_while(is_new).find(|&total| index.stored_pairs(total) <= pairs / PILOT_SHARE);
        Ok(Self { stages: pilot.map(stage).into_iter().chain([Ok(main)]).collect::<Result<_>>()?, max_total })
    }
}
