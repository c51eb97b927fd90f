//! What to generate, with which resources, and who hears of the progress.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::bits::Isa;
use crate::engine::{Backing, Means};
use crate::error::Error;
use crate::interrupt::Interrupt;
use crate::rank::Space;
use crate::team::Team;

/// What a run tells its [listener](GenerateOptions::listener). Progress may come out of order.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// Checksums of what is stored are tested.
    #[non_exhaustive]
    Checked {
        /// In bytes.
        done: u64,
        /// What `done` will reach.
        total: u64,
    },
    /// Bits are computed.
    #[non_exhaustive]
    Computed {
        /// In pairs of cores, weighted by their cost.
        done: u64,
        /// What `done` will reach.
        total: u64,
        /// The part of `done` that earlier runs did.
        resumed: u64,
        /// Of the table that is being made. A long run makes a smaller one first.
        max_total: u32,
    },
    /// A file has failed its check. What it held is computed again.
    Discarded(Error),
    /// A whole part of another table is left where it is.
    Stray(PathBuf),
    /// A run on another machine may still be writing the table. It takes this long to be sure that it is not.
    Waiting(Duration),
    /// Several ranks have made a table.
    #[non_exhaustive]
    Shared {
        /// The most pairs of cores that one computed.
        busiest: u64,
        /// Those that all computed.
        pairs: u64,
        /// The bytes that they sent.
        traffic: u64,
    },
}

/// The settings of [`generate`](crate::generate).
#[derive(Clone)]
pub struct GenerateOptions {
    pub(super) max_total: u32,
    pub(super) space: Option<Space>,
    pub(super) compact: bool,
    pub(super) restart: bool,
    pub(super) threads: Option<usize>,
    pub(super) memory: Option<u64>,
    pub(super) checkpoint_every: Option<Duration>,
    pub(super) isa: Isa,
    pub(super) team: Team,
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
            restart: false,
            threads: None,
            memory: None,
            checkpoint_every: None,
            isa: Isa::best(),
            team: Team::alone(),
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

    /// Allows the run to discard the checkpoint of a run to another total. Without this, that is an error.
    #[must_use]
    pub fn restart(self) -> Self {
        Self { restart: true, ..self }
    }

    /// The most threads that compute, from 1 to 1024. There is never more than one for each core, the default.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The most memory to use. By default it is 70% of what the machine, its cgroup, Slurm and `ulimit` allow.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Stops the run once this is raised. The next one goes on from the last checkpoint.
    #[must_use]
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    pub(super) fn means<'a>(&'a self, backing: &'a dyn Backing) -> Means<'a> {
        Means { backing, isa: self.isa, team: &self.team, interrupt: &self.interrupt }
    }

    /// Makes a checkpoint this often. By default a stop costs at most two minutes, or a tenth of the run.
    #[must_use]
    pub fn checkpoint_every(self, interval: Duration) -> Self {
        Self { checkpoint_every: Some(interval), ..self }
    }

    /// The leader's total, space and form count for all.
    #[cfg(any(test, feature = "cli"))]
    pub(crate) fn team(self, team: Team) -> Self {
        Self { team, ..self }
    }

    /// Tells `listener` how the run goes, from any of its threads.
    #[must_use]
    pub fn listener(self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }
}
