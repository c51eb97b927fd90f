//! What the reader of every format fills: the stored bits around one pair of cores.

/// A rectangle that starts at a pair's spicy core, and at the word of its bland core.
pub(super) struct Window<'a> {
    pub out: &'a mut [u64],
    /// From one spicy core's words to the next one's.
    pub stride: usize,
    /// The most that is wanted. A reader lowers these to what one frame holds.
    pub words: usize,
    pub rows: usize,
}

/// The memory for the decoded frames of one table.
pub(super) const FRAME_CACHE_BYTES: u64 = 48 << 20;
