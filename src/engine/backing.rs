//! What the engine needs of its surroundings: memory, and a place for the lines that do not fit there.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::bits::Map;
use crate::error::Result;

/// Where some bytes were put away.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stored {
    /// Its blocks of the file, in order.
    pub blocks: Vec<Range<u64>>,
    pub bytes: usize,
    pub checksum: u64,
}

pub(crate) trait Backing: Sync {
    /// Zeros.
    fn map(&self, bytes: u64) -> Result<Map>;
    fn store(&self, bytes: &[u8]) -> Result<Stored>;
    /// Says that these bytes will soon be recalled.
    fn expect(&self, stored: &Stored);
    /// Replaces `bytes` by what was stored, whose room is then given up.
    fn recall(&self, stored: &Stored, bytes: &mut Vec<u8>) -> Result<()>;
}
