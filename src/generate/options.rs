//! What to generate, with which resources, and who hears of the progress.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::rank::Space;

const MAX_THREADS: usize = 1024;
/// For a system that does not tell how much memory it has.
const BLIND_BUDGET: u64 = 2 << 30;

pub(crate) enum Event {
    /// Bytes of existing parts whose checksums are tested.
    Checked { done: u64, total: u64 },
    /// A file that failed its check. What it held is computed again.
    Discarded(Error),
    /// A whole part of another table, which is left where it is.
    Stray(PathBuf),
    /// Some ranks own no block.
    Idle { idle: usize, ranks: usize },
    /// The file system has no locks, so nothing keeps a second run out.
    Unlocked,
    /// Work is counted in pairs of cores.
    Computed { done: u64, total: u64, layers: RangeInclusive<u32> },
}

/// The settings of [`generate`](crate::generate).
#[derive(Clone)]
pub struct GenerateOptions {
    pub(super) max_total: u32,
    pub(super) space: Option<Space>,
    pub(super) threads: Option<usize>,
    pub(super) memory: Option<u64>,
    pub(super) interrupt: Interrupt,
    pub(super) listener: Arc<dyn Fn(Event) + Send + Sync>,
}

impl GenerateOptions {
    /// Asks for every position with at most `max_total` sticks. The limit is 1000.
    pub fn new(max_total: u32) -> Self {
        Self {
            max_total,
            space: None,
            threads: None,
            memory: None,
            interrupt: Interrupt::new(),
            listener: Arc::new(drop),
        }
    }

    /// The space to fill. By default it is an existing table's own, or else all of spicy nim.
    #[must_use]
    pub fn space(self, space: Space) -> Self {
        Self { space: Some(space), ..self }
    }

    /// How many threads compute, from 1 to 1024. By default there is one for each core.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The most memory to use. By default it is 70% of what the machine or its cgroup allows.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Stops the run, with its work saved, once this is raised.
    #[must_use]
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    pub(crate) fn listener(self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    pub(super) fn resources(&self) -> Result<Resources> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        let threads = self.threads.unwrap_or_else(cores);
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::input(format!("{threads} threads cannot run: ask for 1 to {MAX_THREADS}")));
        }
        Ok(Resources { threads, memory: self.memory.unwrap_or_else(machine_budget) as usize })
    }
}

/// What one process may use.
#[derive(Clone, Copy)]
pub(super) struct Resources {
    pub threads: usize,
    pub memory: usize,
}

/// A safe share of the memory that the machine, or this process's cgroup, allows.
pub(crate) fn machine_budget() -> u64 {
    let Ok(mut system) = System::new() else { return BLIND_BUDGET };
    system.refresh_memory();
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            false,
            ProcessRefreshKind::nothing(),
        );
        system.process(pid)?.cgroup_limits()
    });
    cgroup.map_or(u64::MAX, |limits| limits.total_memory).min(system.total_memory()) / 10 * 7
}
