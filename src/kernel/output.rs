//! What the kernel does with its results.

use std::ops::Range;

use crate::bits::BitRow;
use crate::error::Result;
use crate::rank::Segment;

/// Consecutive bland cores of one total, which one thread solves against all their columns.
#[derive(Clone)]
pub(crate) struct Task {
    pub bland: u32,
    /// They start at a multiple of 64.
    pub cores: Range<u64>,
    /// How many cores are solved at once: a multiple of 64, up to 512.
    pub strip: u64,
}

impl Task {
    pub fn strips(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let (end, strip) = (self.cores.end, self.strip);
        self.cores.clone().step_by(strip as usize).map(move |first| first..end.min(first + strip))
    }
}

/// A strip's bits in some columns: a row for each column, and a bit for each core. Set bits are null.
#[derive(Clone, Copy)]
pub(crate) struct StripBits<'a> {
    pub first_core: u64,
    /// How many words of each row count: 1, 2, 4 or 8. Their padding is zero.
    pub words: usize,
    pub segment: Segment,
    pub cold: &'a [BitRow],
    pub hot: &'a [BitRow],
    /// The pairs with no row length on both sides. In misère play, all pairs.
    pub reduced: &'a [BitRow],
}

pub(crate) trait Output: Sync {
    /// The first task to cut from these cores.
    fn first_task(&self, cores: Task) -> Task;
    /// Hears of cores that other ranks have solved.
    fn solved_elsewhere(&self, bland: u32, cores: Range<u64>);
    /// One for each thread.
    fn sink(&self) -> Box<dyn Sink + '_>;
}

/// Hears of a task strip by strip, and of each strip column by column.
pub(crate) trait Sink {
    fn begin(&mut self, task: &Task);
    fn put(&mut self, solved: StripBits) -> Result<()>;
    fn end(&mut self) -> Result<()>;
}
