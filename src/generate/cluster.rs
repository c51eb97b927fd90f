//! A team of MPI ranks.

use mpi::Threading;
use mpi::datatype::PartitionMut;
use mpi::environment::Universe;
use mpi::request::WaitGuard;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};

use super::team::Team;
use crate::error::{Error, ErrorKind, Result};

/// MPI counts are 32-bit, so larger planes go in pieces.
const MESSAGE_WORDS: usize = 1 << 27;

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

    /// Every rank must call this, or none.
    pub fn ranks_on_this_machine(&self) -> u64 {
        self.0.world().split_shared(0).size() as u64
    }

    pub fn abort(&self, status: i32) -> ! {
        self.0.world().abort(status)
    }
}

impl Team for Cluster {
    fn rank(&self) -> usize {
        SimpleCommunicator::world().rank() as usize
    }

    fn size(&self) -> usize {
        SimpleCommunicator::world().size() as usize
    }

    fn gather(&self, own: Vec<u8>) -> Vec<Vec<u8>> {
        let (world, mut sizes) = (SimpleCommunicator::world(), vec![0i32; self.size()]);
        world.all_gather_into(&(own.len() as i32), &mut sizes[..]);
        let starts: Vec<i32> = (0..sizes.len()).map(|rank| sizes[..rank].iter().sum()).collect();
        let mut all = vec![0u8; sizes.iter().sum::<i32>() as usize];
        world.all_gather_varcount_into(
            &own[..],
            &mut PartitionMut::new(&mut all[..], &sizes[..], &starts[..]),
        );
        starts
            .iter()
            .zip(&sizes)
            .map(|(&start, &size)| all[start as usize..][..size as usize].to_vec())
            .collect()
    }

    fn exchange(&self, outgoing: &[(usize, &[u64])], incoming: Vec<(usize, &mut [u64])>) {
        let world = SimpleCommunicator::world();
        // Nothing waits until all is posted, and MPI keeps the order of messages between two ranks.
        mpi::request::scope(|scope| {
            let mut pending = Vec::new();
            for (rank, words) in incoming {
                let from = world.process_at_rank(rank as i32);
                pending.extend(
                    words
                        .chunks_mut(MESSAGE_WORDS)
                        .map(|piece| WaitGuard::from(from.immediate_receive_into(scope, piece))),
                );
            }
            for &(rank, words) in outgoing {
                let to = world.process_at_rank(rank as i32);
                pending.extend(
                    words.chunks(MESSAGE_WORDS).map(|piece| WaitGuard::from(to.immediate_send(scope, piece))),
                );
            }
        });
    }
}
