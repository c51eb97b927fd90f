//! What ranks do together. A process that works alone is a team of one.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::letter::{CacheLine, Letter, Mailbox, Post};
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;

/// Which rank of how many.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Seat {
    pub rank: usize,
    pub ranks: usize,
}

impl Seat {
    pub const ALONE: Self = Self { rank: 0, ranks: 1 };

    /// The leader does what only one rank may.
    pub fn leads(self) -> bool {
        self.rank == 0
    }

    pub fn others(self) -> impl Iterator<Item = usize> + Clone {
        (1..self.ranks).map(move |step| (self.rank + step) % self.ranks)
    }
}

#[derive(Clone)]
pub(crate) struct Team {
    pub seat: Seat,
    post: Option<Arc<dyn Post>>,
}

impl Team {
    pub fn alone() -> Self {
        Self { seat: Seat::ALONE, post: None }
    }

    #[cfg(any(test, feature = "mpi"))]
    pub(super) fn new(seat: Seat, post: Arc<dyn Post>) -> Self {
        Self { seat, post: Some(post) }
    }

    /// There must be other ranks.
    pub fn mailbox(&self, thread: usize) -> Box<dyn Mailbox + '_> {
        self.post.as_ref().expect("there are other ranks").mailbox(thread)
    }

    /// Waits for every rank to give a value, and gives them all, by rank.
    pub fn share<T: Serialize + DeserializeOwned>(&self, value: T, interrupt: &Interrupt) -> Result<Vec<T>> {
        if self.seat.ranks == 1 {
            return Ok(vec![value]);
        }
        let inbox = self.exchange(vec![letter_of(&value); self.seat.ranks], interrupt)?;
        let read =
            |(rank, letter)| if rank == self.seat.rank { Ok(None) } else { value_of(letter).map(Some) };
        let mut values: Vec<_> = inbox.iter().enumerate().map(read).try_collect()?;
        values[self.seat.rank] = Some(value);
        Ok(values.into_iter().flatten().collect())
    }

    /// Gives the leader the values of all ranks, merged, and each other rank some of them. They meet in pairs, so
    /// that no rank holds more than two.
    pub fn merge<T: Serialize + DeserializeOwned>(
        &self,
        mut value: T,
        merge: impl Fn(T, T) -> T,
        interrupt: &Interrupt,
    ) -> Result<T> {
        let Seat { rank, ranks } = self.seat;
        for gap in (0..).map(|round| 1 << round).take_while(|&gap| gap < ranks) {
            let mut outbox = vec![Letter::default(); ranks];
            if rank % (2 * gap) == gap {
                outbox[rank - gap] = letter_of(&value);
            }
            let inbox = self.exchange(outbox, interrupt)?;
            if let Some(letter) = inbox.get(rank + gap).filter(|_| rank % (2 * gap) == 0) {
                value = merge(value, value_of(letter)?);
            }
        }
        Ok(value)
    }

    /// Sends each other rank its letter, and gives theirs.
    fn exchange(&self, mut outbox: Vec<Letter>, interrupt: &Interrupt) -> Result<Vec<Letter>> {
        let mut mailbox = self.mailbox(0);
        let watch = &|| interrupt.check();
        let mut inbox = vec![Letter::default(); self.seat.ranks];
        mailbox.send(&mut outbox);
        mailbox.receive(&mut inbox, watch).and_then(|()| mailbox.flush(watch))?;
        Ok(inbox)
    }

    /// Has the leader do something while the others wait, and gives them all its result.
    pub fn lead<T: Serialize + DeserializeOwned>(
        &self,
        interrupt: &Interrupt,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        // In a list, since JSON cannot tell some empty values from none.
        let result = Vec::from_iter(self.seat.leads().then(work).transpose()?);
        Ok(self.share(result, interrupt)?.swap_remove(0).pop().expect("the leader gave a result"))
    }

    /// Fails unless every rank gives the same value.
    pub fn agree(&self, value: &impl Serialize, interrupt: &Interrupt, advice: &str) -> Result<()> {
        let hash = xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(value).expect("it is plain data"));
        if self.share(hash, interrupt)?.iter().any(|&other| other != hash) {
            return Err(disagreement().advise(advice));
        }
        Ok(())
    }
}

fn letter_of(value: &impl Serialize) -> Letter {
    let text = serde_json::to_vec(value).expect("it is plain data");
    let mut letter = Letter::default();
    let bytes: &mut [u8] = cast_slice_mut(letter.grow(text.len().div_ceil(size_of::<CacheLine>())));
    bytes.fill(b' ');
    bytes[..text.len()].copy_from_slice(&text);
    letter
}

fn value_of<T: DeserializeOwned>(letter: &Letter) -> Result<T> {
    serde_json::from_slice(cast_slice(letter.blocks()))
        .map_err(|_| disagreement().advise("run the same spicy-nim on every machine"))
}

fn disagreement() -> Error {
    Error::new(ErrorKind::Io, "the ranks do not agree on the work")
}
