//! A strip under way. Lines are rows over columns, and columns are solved as rows over cores, so each tile is
//! transposed on its way in and on its way out.

use std::ops::Range;

use bytemuck::cast_slice_mut;

use super::edges::{Edges, Lines};
use super::task::{Sink, TILE, Task};
use crate::bits::{BitRow, Isa, Map, Prefetcher, Tile};
use crate::error::Result;
use crate::rank::{ColumnRun, RowLists, Side, length_of};

/// What one thread works in.
pub(in crate::engine) struct Workspace {
    pub(super) isa: Isa,
    pub(super) edges: Edges,
    /// By side: where a move in the core wins. Solving turns them into the cold and the hot bits.
    pub(super) tiles: Box<[Tile; 2]>,
    /// The rows that later columns of the strip read.
    pub(super) scratch: Map,
    /// For the lines of the next tile.
    pub(super) ahead: Prefetcher,
    /// In the sided layout: the pairs of a run that do not cancel, and the rows of columns that are not listed.
    pub(super) kept: Box<Tile>,
    pub(super) spare_lists: RowLists,
}

impl Workspace {
    pub fn new(isa: Isa, scratch: Map) -> Self {
        Self {
            isa,
            edges: Edges::default(),
            tiles: bytemuck::zeroed_box(),
            scratch,
            ahead: Prefetcher::default(),
            kept: Tile::boxed(),
            spare_lists: RowLists::default(),
        }
    }
}

#[inline(always)]
pub(super) fn rows_of<const N: usize>(scratch: &mut Map) -> &mut [[u64; N]] {
    cast_slice_mut::<BitRow, u64>(scratch.as_mut_slice()).as_chunks_mut().0
}

/// Where a tile has some of its columns.
pub(super) fn tile_rows(run: &ColumnRun) -> Range<usize> {
    let first = (run.columns.start % TILE) as usize;
    first..first + length_of(&run.columns) as usize
}

/// The words of a line in the bands that have some columns, which begin a tile. Only the first tile has narrow bands.
pub(in crate::engine) fn band_words(columns: &Range<u64>) -> usize {
    if columns.start == 0 { (columns.end.div_ceil(64) as usize).next_power_of_two() } else { 8 }
}

pub(super) struct Strip<'a> {
    pub task: &'a Task,
    pub cores: Range<u64>,
    /// How many words have a bit for each core.
    pub words: usize,
    pub space: &'a mut Workspace,
    pub lines: &'a mut dyn Lines,
    pub sink: &'a mut dyn Sink,
}

impl Strip<'_> {
    pub fn begin(&mut self) {
        self.lines.begin_strip(self.cores.clone(), &self.space.edges);
        self.sink.begin_strip(self.cores.clone(), &self.space.edges.keys);
    }

    /// Gives each side's tile a row for each column of the task's nth tile, set where a move in the core wins.
    pub fn gather(&mut self, nth: usize, sides: &[Side]) -> Result<()> {
        let Workspace { isa, edges, tiles, ahead, .. } = self.space;
        let columns = self.task.tiles[nth].clone();
        let len = length_of(&columns) as usize;
        for &side in sides {
            let rows = if edges.reads[side as usize].is_empty() { len } else { 64 * self.words };
            tiles[side as usize].0[..rows].fill(BitRow::default());
        }
        self.lines.gather(columns, self.task.tiles.get(nth + 1).cloned(), tiles, ahead)?;
        for &side in sides.iter().filter(|&&side| !edges.reads[side as usize].is_empty()) {
            tiles[side as usize].transpose(*isa, self.words, len.div_ceil(64), ahead);
        }
        Ok(())
    }

    /// Turns a side's rows for these columns into a row for each core, with zeros for the rest of their bands.
    pub fn turn_to_cores(&mut self, side: Side, columns: &Range<u64>) {
        let Workspace { isa, tiles, ahead, .. } = self.space;
        let words = band_words(columns);
        tiles[side as usize].0[length_of(columns) as usize..64 * words].fill(BitRow::default());
        tiles[side as usize].transpose(*isa, words, self.words, ahead);
    }
}
