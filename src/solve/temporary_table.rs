//! What a table in memory costs, and making one. Whoever asks whether a table is worth making asks here.

use crate::error::Result;
use crate::generate::{GenerateOptions, table_in_memory};
use crate::interrupt::Interrupt;
use crate::machine::machine_budget;
use crate::rank::{Index, Space};
use crate::solve::solvers::solutions::MEMORY;
use crate::table::Table;

// These were fitted to the times of `generate`, in the time that one pair of cores takes.
const PAIRS_A_STEP: u64 = 4;
const BLAND_CORE: u64 = 100;
/// Mostly for reading it back.
const BLOCK: u64 = 10_000;

/// The steps, each about a nanosecond, that it takes to make a table and read it. `None` if that is over `most_steps`.
///
/// Pairs alone would mislead: with one bland row a strip holds one core, and with short rows there are millions of
/// tiny blocks.
pub(crate) fn steps_to_make(space: Space, max_total: u32, most_steps: u64) -> Option<u64> {
    let index = Index::new(space, max_total).ok()?;
    let most = most_steps.saturating_mul(PAIRS_A_STEP);
    let pairs = (0..=max_total).try_fold(0u64, |cost, bland| {
        let cores = index.bland.count(bland).checked_next_multiple_of(128)?;
        let columns = if cores > 0 { index.columns_to(bland, max_total) } else { 0 };
        let cost = cost.checked_add(cores.checked_mul(columns.saturating_add(BLAND_CORE))?)?;
        let blocks = (cost <= most).then(|| index.segments(bland, 0..columns).count() as u64)?;
        cost.checked_add(BLOCK * blocks).filter(|&cost| cost <= most)
    })?;
    Some(pairs / PAIRS_A_STEP)
}

/// Makes the oracle's table, within the memory of a solver.
pub(super) fn make(space: Space, max_total: u32, interrupt: &Interrupt) -> Result<Table> {
    let options = (GenerateOptions::new(max_total).space(space))
        .memory(MEMORY.min(machine_budget()))
        .interrupt(interrupt.clone());
    // Waiting on a thread of a pool would let it take up another question, and so the oracle's lock, again.
    std::thread::scope(|scope| {
        let maker = std::thread::Builder::new().spawn_scoped(scope, || table_in_memory(&options));
        let made = maker.map_err(|_| crate::solve::solvers::memory::refused())?.join();
        made.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
