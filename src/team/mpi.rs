//! Ranks that are the processes of an MPI job.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bytemuck::{cast_slice, cast_slice_mut};
use mpi::Threading;
use mpi::environment::Universe;
use mpi::request::{Request, StaticScope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Equivalence, Source};

use super::letter::{Letter, Post};
use super::ranks::{Seat, Team};
use crate::error::{Error, ErrorKind, Result};
use crate::remedy::Remedy;

/// A wait that is longer than this sleeps, to leave the core to others.
const BUSY_WAIT: Duration = Duration::from_millis(5);

/// This process's place in the job. Dropping it leaves the job, together with the other ranks.
pub(crate) struct MpiJob(Universe);

impl MpiJob {
    pub fn join() -> Result<Self> {
        match mpi::initialize_with_threading(Threading::Serialized) {
            Some((universe, threading)) if threading >= Threading::Serialized => Ok(Self(universe)),
            _ => Err(Error::new(
                ErrorKind::Io,
                "this MPI does not offer MPI_THREAD_SERIALIZED; use one built with threads",
            )),
        }
    }

    /// A rank that keeps the others waiting for longer than `patience` is taken for lost.
    pub fn team(&self, patience: Duration) -> Team {
        let seat = Seat { rank: self.0.world().rank() as usize, ranks: self.0.world().size() as usize };
        Team::new(seat, Arc::new(Messages { seat, patience, library: Mutex::new(()) }))
    }

    pub fn abort(&self, status: i32) -> ! {
        self.0.world().abort(status)
    }
}

struct Messages {
    seat: Seat,
    patience: Duration,
    /// Held during each call of MPI. None of them waits, so one lane never holds up another.
    library: Mutex<()>,
}

type Transfer = Option<Request<'static, [u64]>>;

/// What is under way between this rank and another.
struct Link {
    rank: usize,
    sending: Transfer,
    is_announced: bool,
    receiving: Transfer,
}

impl Link {
    /// Moves both transfers on, and tells whether they are done.
    ///
    /// # Safety
    ///
    /// The letter must be left alone until then.
    #[allow(unsafe_code)]
    unsafe fn advance(&mut self, tag: i32, letter: &mut Letter) -> bool {
        let world = SimpleCommunicator::world();
        if !self.is_announced
            && let Some((message, status)) =
                world.process_at_rank(self.rank as i32).immediate_matched_probe_with_tag(tag)
        {
            letter.clear();
            let words: *mut [u64] =
                cast_slice_mut(letter.grow(status.count(u64::equivalent_datatype()) as usize / 8));
            // SAFETY: the caller vouches for the letter.
            self.receiving =
                Some(message.immediate_matched_receive_into(StaticScope, unsafe { &mut *words }));
            self.is_announced = true;
        }
        for transfer in [&mut self.sending, &mut self.receiving] {
            *transfer = transfer.take().and_then(|request| request.test().err());
        }
        self.is_announced && self.sending.is_none() && self.receiving.is_none()
    }
}

impl Post for Messages {
    #[allow(unsafe_code)]
    fn exchange(
        &self,
        lane: usize,
        outbox: &mut [Letter],
        inbox: &mut [Letter],
        watch: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        let (world, tag, began) = (SimpleCommunicator::world(), lane as i32, Instant::now());
        let send = |rank: usize| {
            let (words, _alone): (*const [u64], _) =
                (cast_slice(outbox[rank].blocks()), self.library.lock().unwrap());
            // SAFETY: this function returns only once the transfer is done, or the letter is leaked.
            let words = unsafe { &*words };
            let sending =
                Some(world.process_at_rank(rank as i32).immediate_send_with_tag(StaticScope, words, tag));
            Link { rank, sending, is_announced: false, receiving: None }
        };
        let mut links: Vec<_> = self.seat.others().map(send).collect();
        loop {
            let alone = self.library.lock().unwrap();
            // SAFETY: as for sending.
            links.retain_mut(|link| !unsafe { link.advance(tag, &mut inbox[link.rank]) });
            drop(alone);
            let Some(late) = links.first() else { return Ok(()) };
            let waited = began.elapsed();
            let silent = || {
                let problem = format!("rank {} has not answered for {} seconds", late.rank, waited.as_secs());
                Error::new(ErrorKind::Io, problem).mended_by(Remedy::WaitLonger)
            };
            if let Err(error) =
                watch().and_then(|()| if waited > self.patience { Err(silent()) } else { Ok(()) })
            {
                // Another rank may still read these letters, and would store what it made of freed memory.
                outbox.iter_mut().chain(inbox).for_each(|letter| std::mem::forget(std::mem::take(letter)));
                std::mem::forget(links);
                return Err(error);
            } else if waited < BUSY_WAIT {
                std::thread::yield_now();
            } else {
                std::thread::sleep((waited / 32).min(BUSY_WAIT));
            }
        }
    }
}
