//! A thread's piece of work, and who hears of its bits.

use std::ops::Range;

use itertools::Itertools;

use crate::bits::{BitRow, ROW_BITS};
use crate::error::Result;
use crate::rank::{ColumnRun, Key, Layout};

/// The columns in a tile.
pub(in crate::engine) const TILE: u64 = ROW_BITS as u64;

/// Consecutive cores of one weight, which one thread solves against all their columns.
#[derive(Clone)]
pub(crate) struct Task {
    pub weight: u32,
    pub cores: Range<u64>,
    /// The cores in a strip: a multiple of 64, up to 512. The last strip may have fewer.
    pub strip: u64,
    /// The highest balance of its cores. Columns that are settled even beside that are skipped.
    pub balance: i32,
    /// The columns of each tile that has any others.
    pub(in crate::engine) tiles: Vec<Range<u64>>,
}

impl Task {
    pub fn new(layout: &Layout, weight: u32, cores: Range<u64>, strip: u64) -> Self {
        let balance = layout.best_balance(weight, cores.clone());
        let end = layout.columns_of(weight);
        let unsettled = layout.columns.unsettled_among(0..end, balance);
        let tiles = unsettled.flat_map(|columns| columns.start / TILE..columns.end.div_ceil(TILE)).dedup();
        let tiles = tiles.map(|tile| tile * TILE..end.min((tile + 1) * TILE)).collect();
        Self { weight, cores, strip, balance, tiles }
    }

    pub fn strips(&self) -> impl Iterator<Item = Range<u64>> + use<> {
        let Self { cores: Range { start, end }, strip, .. } = *self;
        (start..end).step_by(strip as usize).map(move |first| first..end.min(first + strip))
    }
}

/// A strip's bits in some columns of one class: a row for each column, and a bit for each core. A set bit is a
/// null position, and the bits of settled pairs are zero.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    pub run: &'a ColumnRun,
    /// How many words of each row count: 1, 2, 4 or 8. Their padding is zero.
    pub words: usize,
    pub cold: &'a [BitRow],
    pub hot: &'a [BitRow],
    /// In the sided layout, the pairs that do not cancel. Only those are stored.
    pub kept: Option<&'a [BitRow]>,
    /// Of each column.
    pub keys: &'a [Key],
}

/// Hears of a task strip by strip, and of each strip's unsettled columns in order. Each thread has one.
pub(crate) trait Sink: Send {
    fn begin_task(&mut self, task: &Task);
    /// `keys` has that of each core.
    fn begin_strip(&mut self, cores: Range<u64>, keys: &[Key]);
    fn put(&mut self, cells: Cells) -> Result<()>;
    fn end_task(&mut self) -> Result<()>;
}
