//! What the reader of every format gives: the stored bits around one pair of cores.

use std::sync::Arc;

/// A rectangle of a decoded frame. It starts at the pair's spicy core, and at the word of its bland core.
pub(super) struct Patch {
    pub frame: Arc<[u64]>,
    pub first: usize,
    /// From one spicy core's words to the next one's.
    pub stride: usize,
    pub words: usize,
    /// This may go past the end of the block.
    pub rows: usize,
}

impl Patch {
    pub fn row(&self, nth: usize) -> &[u64] {
        &self.frame[self.first + nth * self.stride..][..self.words]
    }
}

/// The memory for the decoded frames of one table.
pub(super) const FRAME_CACHE_BYTES: u64 = 48 << 20;
