//! Where the kernel gets its memory, and puts the lines that do not fit there.

use bytemuck::{Pod, Zeroable};

use crate::bits::Map;
use crate::error::Result;

pub(crate) const PAGE_BYTES: usize = 4096;

/// The lines of one band for some consecutive cores. A disk can read and write it in place.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4096))]
pub(crate) struct Page(pub [u64; PAGE_BYTES / 8]);

impl Page {
    pub const ZEROS: Self = Self([0; _]);
}

/// A page that is put away has a **slot**: a number below 2³⁰.
pub(crate) trait Backing: Sync {
    /// Zeros.
    fn map(&self, bytes: usize) -> Result<Map>;
    /// Puts pages away, and gives their slots.
    fn store(&self, pages: &[Page]) -> Result<Vec<u32>>;
    /// Brings back the pages of consecutive slots, which are then given up.
    fn recall(&self, first_slot: u32, pages: &mut [Page]) -> Result<()>;
    /// Gives up the slot of a page that is not needed again.
    fn forget(&self, slot: u32);
}
