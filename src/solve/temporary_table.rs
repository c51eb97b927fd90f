//! What a table in memory costs, and making one. Whoever asks whether a table is worth making asks here.

use crate::engine::{Cut, cost_of};
use crate::error::Result;
use crate::generate::{GenerateOptions, table_in_memory};
use crate::interrupt::Interrupt;
use crate::machine::machine_budget;
use crate::rank::{Layout, Space};
use crate::solve::solvers::solutions::MEMORY;
use crate::table::Table;

// These were fitted to the times of `generate`, in the engine's unit: the time of one pair in a wide strip.
const PAIRS_A_STEP: u64 = 3;
/// A column takes as long with one core as with this many. With one bland row, a strip has only one.
const NARROWEST_STRIP: u64 = 96;
/// However few bits a block of the sided layout has. It is mostly for reading it back.
const BLOCK: u64 = 15_000;

/// The steps, each about a nanosecond, that it takes to make a table and read it. `None` if that is over `most_steps`.
pub(crate) fn steps_to_make(space: Space, max_total: u32, most_steps: u64) -> Option<u64> {
    let layout = Layout::new(space, max_total).ok()?;
    let overhead = |weight: u32| {
        let spicy_totals = weight.min(max_total - weight).min(space.most_spicy_sticks()) + 1;
        let blocks = if layout.reduced().is_some() { 0 } else { u64::from(spicy_totals) };
        layout.columns_of(weight).saturating_mul(NARROWEST_STRIP).saturating_add(blocks * BLOCK)
    };
    let weights = (0..=layout.last_weight()).filter(|&weight| !layout.cores(weight).is_empty());
    let cost = weights.map(overhead).fold(cost_of(&layout, &Cut::everything(&layout)), u64::saturating_add);
    Some(cost / PAIRS_A_STEP).filter(|&steps| steps <= most_steps)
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
