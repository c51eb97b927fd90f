//! Ranks that are the processes of an MPI job.

use std::collections::VecDeque;
use std::mem::{ManuallyDrop, take};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bytemuck::cast_slice_mut;
use mpi::Threading;
use mpi::environment::Universe;
use mpi::request::{Request, StaticScope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Equivalence, Source};

use super::letter::{Letter, Mailbox, Post, Watch};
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
        // MPICH's launcher drops what a rank has printed if it hears of the abort first.
        std::thread::sleep(Duration::from_millis(500));
        self.0.world().abort(status)
    }
}

struct Messages {
    seat: Seat,
    patience: Duration,
    /// Held during each call of MPI. None of them waits, so one thread never holds up another.
    library: Mutex<()>,
}

impl Post for Messages {
    fn mailbox(&self, thread: usize) -> Box<dyn Mailbox + '_> {
        let sending = (0..self.seat.ranks).map(|_| VecDeque::new()).collect();
        Box::new(Tagged { messages: self, tag: thread as i32, sending })
    }
}

impl Messages {
    /// Calls `advance` for each other rank until it says that it is done with it.
    fn wait(&self, watch: Watch, mut advance: impl FnMut(usize) -> bool) -> Result<()> {
        let (mut ranks, began): (Vec<_>, _) = (self.seat.others().collect(), Instant::now());
        loop {
            let alone = self.library.lock().unwrap();
            ranks.retain(|&rank| !advance(rank));
            drop(alone);
            let (Some(late), waited) = (ranks.first(), began.elapsed()) else { return Ok(()) };
            watch()?;
            if waited > self.patience {
                let problem = format!("rank {late} has not answered for {} seconds", waited.as_secs());
                return Err(Error::new(ErrorKind::Io, problem).mended_by(Remedy::WaitLonger));
            } else if waited < BUSY_WAIT {
                std::thread::yield_now();
            } else {
                std::thread::sleep((waited / 32).min(BUSY_WAIT));
            }
        }
    }
}

/// A letter that MPI is reading or writing. One that is given up is leaked: another rank may still read it, and
/// would store what it made of freed memory.
struct Transfer(ManuallyDrop<(Request<'static, [u64]>, Letter)>);

impl Transfer {
    #[allow(unsafe_code)]
    fn start(mut letter: Letter, start: impl FnOnce(&'static mut [u64]) -> Request<'static, [u64]>) -> Self {
        let words: *mut [u64] = cast_slice_mut(letter.blocks_mut());
        // SAFETY: the blocks are on the heap, and nothing else reaches or frees them until the request is done.
        Self(ManuallyDrop::new((start(unsafe { &mut *words }), letter)))
    }

    /// Gives the letter back if the transfer is done.
    fn finish(self) -> Result<Letter, Self> {
        let (request, letter) = ManuallyDrop::into_inner(self.0);
        match request.test() {
            Ok(_) => Ok(letter),
            Err(request) => Err(Self(ManuallyDrop::new((request, letter)))),
        }
    }
}

/// The messages of one thread.
struct Tagged<'a> {
    messages: &'a Messages,
    tag: i32,
    /// By rank, the oldest first.
    sending: Vec<VecDeque<Transfer>>,
}

fn oldest_if_sent(sending: &mut VecDeque<Transfer>) -> Option<Letter> {
    sending.pop_front()?.finish().map_err(|transfer| sending.push_front(transfer)).ok()
}

impl Mailbox for Tagged<'_> {
    fn send(&mut self, outbox: &mut [Letter]) {
        let _alone = self.messages.library.lock().unwrap();
        let world = SimpleCommunicator::world();
        for rank in self.messages.seat.others() {
            let spare = oldest_if_sent(&mut self.sending[rank]).unwrap_or_default();
            let letter = std::mem::replace(&mut outbox[rank], spare);
            let to = world.process_at_rank(rank as i32);
            let transfer =
                Transfer::start(letter, |words| to.immediate_send_with_tag(StaticScope, &*words, self.tag));
            self.sending[rank].push_back(transfer);
        }
    }

    fn receive(&mut self, inbox: &mut [Letter], watch: Watch) -> Result<()> {
        let (world, mut receiving): (_, Vec<_>) =
            (SimpleCommunicator::world(), inbox.iter().map(|_| None).collect());
        self.messages.wait(watch, |rank| {
            let start = || {
                let from = world.process_at_rank(rank as i32);
                let (message, status) = from.immediate_matched_probe_with_tag(self.tag)?;
                let mut letter = take(&mut inbox[rank]);
                letter.clear();
                letter.grow(status.count(u64::equivalent_datatype()) as usize / 8);
                Some(Transfer::start(letter, |words| {
                    message.immediate_matched_receive_into(StaticScope, words)
                }))
            };
            let Some(transfer) = receiving[rank].take().or_else(start) else { return false };
            transfer
                .finish()
                .map(|letter| inbox[rank] = letter)
                .map_err(|transfer| receiving[rank] = Some(transfer))
                .is_ok()
        })
    }

    fn flush(&mut self, watch: Watch) -> Result<()> {
        self.messages.wait(watch, |rank| {
            while oldest_if_sent(&mut self.sending[rank]).is_some() {}
            self.sending[rank].is_empty()
        })
    }
}
