//! What one rank sends another, and the means of sending it.

use bytemuck::{Pod, Zeroable};

use crate::error::Result;

/// A cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct CacheLine(pub [u64; 8]);

/// Some blocks. Its room is kept when it is emptied, and is not cleared.
#[derive(Clone, Default)]
pub(crate) struct Letter {
    room: Vec<CacheLine>,
    len: usize,
}

impl Letter {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds blocks that hold anything.
    pub fn grow(&mut self, blocks: usize) -> &mut [CacheLine] {
        self.len += blocks;
        if self.len > self.room.len() {
            self.room.reserve_exact(self.len - self.room.len() + self.len / 8);
            self.room.resize(self.len, CacheLine::zeroed());
        }
        &mut self.room[self.len - blocks..self.len]
    }

    pub fn blocks(&self) -> &[CacheLine] {
        &self.room[..self.len]
    }

    pub fn blocks_mut(&mut self) -> &mut [CacheLine] {
        &mut self.room[..self.len]
    }
}

/// Ends a wait if it fails.
pub(crate) type Watch<'a> = &'a dyn Fn() -> Result<()>;

/// One thread's way to the other ranks. A box has a letter for each rank, and this rank's own is left alone.
pub(crate) trait Mailbox {
    /// Takes the letters without waiting, and leaves others in their place.
    fn send(&mut self, outbox: &mut [Letter]);
    /// Waits for the next letter from each rank.
    fn receive(&mut self, inbox: &mut [Letter], watch: Watch) -> Result<()>;
    /// Waits until all that was sent has left.
    fn flush(&mut self, watch: Watch) -> Result<()>;
}

pub(super) trait Post: Send + Sync {
    fn mailbox(&self, thread: usize) -> Box<dyn Mailbox + '_>;
}
