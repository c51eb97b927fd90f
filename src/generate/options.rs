//! What to generate, with which resources, and who hears of the progress.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::bits::Isa;
use crate::error::Error;
use crate::interrupt::Interrupt;
use crate::rank::Space;

/// For a system that does not tell how much memory it has.
const BLIND_BUDGET: u64 = 2 << 30;

pub(crate) enum Event {
    /// Bytes of existing parts whose checksums are tested.
    Checked { done: u64, total: u64 },
    /// Pairs of cores whose new bits are compared with the digest of format 1 that the table had.
    Compared { done: u64, total: u64 },
    /// A file that failed its check. What it held is computed again.
    Discarded(Error),
    /// A whole part of another table, which is left where it is.
    Stray(PathBuf),
    /// The file system has no locks, so nothing keeps a second run out.
    Unlocked,
    /// Of the table to `max_total`, in pairs of cores weighted by their cost. Earlier runs did `resumed` of them.
    Computed { done: u64, total: u64, resumed: u64, max_total: u32 },
}

/// The settings of [`generate`](crate::generate).
#[derive(Clone)]
pub struct GenerateOptions {
    pub(super) max_total: u32,
    pub(super) space: Option<Space>,
    pub(super) compact: bool,
    pub(super) threads: Option<usize>,
    pub(super) memory: Option<u64>,
    pub(super) checkpoint_every: Option<Duration>,
    pub(super) isa: Isa,
    pub(super) interrupt: Interrupt,
    pub(super) listener: Arc<dyn Fn(Event) + Send + Sync>,
}

impl GenerateOptions {
    /// Asks for every position with at most `max_total` sticks. The limit is 1000.
    pub fn new(max_total: u32) -> Self {
        Self {
            max_total,
            space: None,
            compact: false,
            threads: None,
            memory: None,
            checkpoint_every: None,
            isa: Isa::best(),
            interrupt: Interrupt::new(),
            listener: Arc::new(drop),
        }
    }

    /// The space to fill. By default it is an existing table's own, or else all of spicy nim.
    #[must_use]
    pub fn space(self, space: Space) -> Self {
        Self { space: Some(space), ..self }
    }

    /// Stores only the outcomes of cold positions, in a third of the room. Hot ones are then slower to look up.
    /// A table keeps the form that it was made in, so this is an error for an existing full one.
    #[must_use]
    pub fn compact(self) -> Self {
        Self { compact: true, ..self }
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

    /// Stops the run once this is raised. The next one goes on from the last checkpoint.
    #[must_use]
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    pub(crate) fn checkpoint_every(self, interval: Duration) -> Self {
        Self { checkpoint_every: Some(interval), ..self }
    }

    pub(crate) fn listener(self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }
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
