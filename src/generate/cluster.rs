//! A team of MPI ranks.

use mpi::Threading;
use mpi::environment::Universe;
use mpi::traits::{Communicator, CommunicatorCollectives};

use crate::error::{Error, ErrorKind, Result};

/// This process's place in the MPI job. Dropping it leaves the job, together with the other ranks.
pub(crate) struct Cluster(Universe);

impl Cluster {
    pub fn join() -> Result<Self> {
        match mpi::initialize_with_threading(Threading::Serialized) {
            Some((universe, threading)) if threading >= Threading::Serialized => Ok(Self(universe)),
            _ => Err(Error::new(
                ErrorKind::Io,
                "this MPI does not offer MPI_THREAD_SERIALIZED; use one built with threads",
            )),
        }
    }

    pub fn rank(&self) -> usize {
        self.0.world().rank() as usize
    }

    pub fn size(&self) -> usize {
        self.0.world().size() as usize
    }

    /// Waits for every rank to call this. MPI's own wait would keep a core busy.
    pub fn await_all(&self) {
        let mut barrier = self.0.world().immediate_barrier();
        while let Err(pending) = barrier.test() {
            barrier = pending;
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }

    pub fn abort(&self, status: i32) -> ! {
        self.0.world().abort(status)
    }
}
