//! Ranks that are threads of one process, for tests without MPI.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::letter::{Letter, Mailbox, Post, Watch};
use super::ranks::{Seat, Team};
use crate::error::{Error, ErrorKind, Result};

const THREADS: usize = 4;

/// By rank and thread.
struct Channels {
    seat: Seat,
    senders: Vec<Sender<Letter>>,
    receivers: Vec<Mutex<Receiver<Letter>>>,
}

impl Post for Channels {
    fn mailbox(&self, thread: usize) -> Box<dyn Mailbox + '_> {
        Box::new((self, thread))
    }
}

impl Mailbox for (&Channels, usize) {
    fn send(&mut self, outbox: &mut [Letter]) {
        for rank in self.0.seat.others() {
            let _ = self.0.senders[rank * THREADS + self.1].send(std::mem::take(&mut outbox[rank]));
        }
    }

    fn flush(&mut self, _: Watch) -> Result<()> {
        Ok(())
    }

    fn receive(&mut self, inbox: &mut [Letter], watch: Watch) -> Result<()> {
        for rank in self.0.seat.others() {
            let receiver = self.0.receivers[rank * THREADS + self.1].lock().unwrap();
            inbox[rank] = loop {
                match receiver.recv_timeout(std::time::Duration::from_millis(20)) {
                    Ok(letter) => break letter,
                    Err(std::sync::mpsc::RecvTimeoutError::Timeout) => watch()?,
                    Err(_) => return Err(Error::new(ErrorKind::Interrupted, "a rank has left")),
                }
            };
        }
        Ok(())
    }
}

/// Runs `work` on each rank of a new team.
pub(crate) fn on_ranks<T: Send>(ranks: usize, work: impl Fn(Team) -> T + Sync) -> Vec<T> {
    let seats = (0..ranks).map(|rank| Seat { rank, ranks });
    let mut posts =
        seats.map(|seat| Channels { seat, senders: Vec::new(), receivers: Vec::new() }).collect_vec();
    for (from, to, _) in itertools::iproduct!(0..ranks, 0..ranks, 0..THREADS) {
        let (sender, receiver) = channel();
        posts[from].senders.push(sender);
        posts[to].receivers.push(Mutex::new(receiver));
    }
    std::thread::scope(|scope| {
        let spawn = |post: Channels| scope.spawn(|| work(Team::new(post.seat, Arc::new(post))));
        posts.into_iter().map(spawn).collect_vec().into_iter().map(|rank| rank.join().unwrap()).collect()
    })
}
