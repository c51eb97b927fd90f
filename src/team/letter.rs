//! What one rank sends another, and the means of sending it.

use bytemuck::{Pod, Zeroable};

use crate::error::Result;

/// A cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub [u64; 8]);

/// Some blocks. Its room is kept when it is emptied, and is not cleared.
#[derive(Clone, Default)]
pub(crate) struct Letter {
    room: Vec<Block>,
    len: usize,
}

impl Letter {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds blocks that hold anything.
    pub fn grow(&mut self, blocks: usize) -> &mut [Block] {
        self.len += blocks;
        if self.len > self.room.len() {
            self.room.reserve_exact(self.len - self.room.len() + self.len / 8);
            self.room.resize(self.len, Block::zeroed());
        }
        &mut self.room[self.len - blocks..self.len]
    }

    pub fn blocks(&self) -> &[Block] {
        &self.room[..self.len]
    }

    pub fn first_mut(&mut self) -> &mut Block {
        &mut self.room[0]
    }
}

pub(super) trait Post: Send + Sync {
    /// Sends each other rank its letter, and waits for one from each. An error of `watch` ends the wait.
    fn exchange(
        &self,
        lane: usize,
        outbox: &mut [Letter],
        inbox: &mut [Letter],
        watch: &dyn Fn() -> Result<()>,
    ) -> Result<()>;
}
