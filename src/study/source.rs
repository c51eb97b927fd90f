//! Where a scan finds its outcomes in a table, whose space may be wider than the scan's.
//!
//! | The table | How it is read | Memory, at any total |
//! |---|---|---|
//! | Has the reduced layout | By slices, in `gather` | 256 MiB of shelves, 64 MiB of cores, and about 24 MiB a thread |
//! | Has blocks | By planes, here | The planes of one wave, and 256 MiB of small ones |
//! | Lacks the heat, or little of it is wanted | By plain lookups | 64 batches of positions a thread |

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::gather::{SlicedTable, SplitRows};
use super::scan::Scan;
use crate::error::{Error, Result};
use crate::game::{Heat, Outcome, Position};
use crate::rank::{Side, Space};
use crate::table::{BlockId, Plane, Shape, Table};

/// A block with fewer words than this takes longer to find and decode than to scan.
const SMALL_BLOCK: u64 = 256;
/// The memory for small blocks.
const KEPT_BYTES: usize = 256 << 20;

/// Whether a table has every position of a space up to a total.
pub(crate) fn holds(table: &Table, space: Space, max_total: u32) -> bool {
    table.space().covers(&space) && table.max_total() >= max_total
}

/// What finds the outcomes of a chunk's lanes in the scan's table. Each is empty unless that table needs it.
#[derive(Default)]
pub(super) struct Keys {
    /// For the reduced layout.
    pub split: SplitRows,
    /// Of each bland multiset. In misère play they decide the settled positions.
    pub row_counts: Vec<u16>,
}

impl Keys {
    pub fn new<'a>(
        scan: &Scan,
        sliced: Option<&SlicedTable>,
        side: Side,
        multisets: impl Iterator<Item = &'a [u32]> + Clone,
    ) -> Self {
        let mut keys = Self::default();
        if let Some(table) = sliced {
            keys.split = SplitRows::new(table, side, multisets);
        } else if scan.space.misere && side == Side::Bland {
            keys.row_counts = multisets.map(|rows| rows.len() as u16).collect();
        }
        keys
    }

    pub fn bytes(&self) -> usize {
        self.split.bytes() + size_of_val(&self.row_counts[..])
    }
}

/// The ranks of some multisets of one total in a table's blocks, or none if no stored block has that total.
pub(super) fn ranks<'a>(
    scan: &Scan,
    side: Side,
    total: u32,
    multisets: impl Iterator<Item = &'a [u32]>,
) -> Vec<usize> {
    let is_stored = side == Side::Bland || 2 * total <= scan.max_total;
    let Some(index) = scan.table().index().filter(|_| is_stored) else { return Vec::new() };
    let folds = index.folds;
    let cores = [&index.bland, &index.spicy][side as usize];
    let rank = |rows: &[u32]| {
        let core = if folds { &rows[..rows.partition_point(|&row| row > 1)] } else { rows };
        cores.rank(total - (rows.len() - core.len()) as u32, core.iter().copied()) as usize
    };
    multisets.map(rank).collect()
}

/// Whether each position is null, by plain lookups.
pub(super) fn look_up(table: &Table, positions: &[Position]) -> Result<Vec<u8>> {
    let is_null = |outcome: Result<Option<Outcome>>| {
        Ok(u8::from(outcome?.expect("the table holds the scan's space") == Outcome::Null))
    };
    table.outcomes_on_this_thread(positions).into_iter().map(is_null).collect()
}

/// A stored block, which the first patch to need it decodes for the others.
pub(super) struct SharedBlock {
    id: BlockId,
    plane: OnceLock<Result<Plane>>,
}

impl SharedBlock {
    /// Appends whether each position is null, among those of some long ranks with one short rank.
    pub fn gather(
        &self,
        (table, heat): (&Table, Heat),
        long_side: Side,
        (long, short): (&[usize], usize),
        lanes: &mut Vec<i64>,
    ) -> Result<()> {
        let plane = self.plane.get_or_init(|| table.plane(self.id, heat));
        let plane = plane.as_ref().map_err(Error::clone)?;
        match long_side {
            Side::Bland => {
                lanes.extend(long.iter().map(|&bland| i64::from(plane.is_null(bland as u64, short as u64))))
            }
            Side::Spicy => {
                lanes.extend(long.iter().map(|&spicy| i64::from(plane.is_null(short as u64, spicy as u64))))
            }
        }
        Ok(())
    }
}

/// The blocks that patches to come may read again.
#[derive(Default)]
pub(super) struct Blocks {
    /// Where single sticks are folded, a block recurs at every second total.
    small: FxHashMap<BlockId, Arc<SharedBlock>>,
    small_bytes: usize,
    /// The others that this long group reads, and that the last one read. Neighbours mostly read the same.
    current: FxHashMap<BlockId, Arc<SharedBlock>>,
    previous: FxHashMap<BlockId, Arc<SharedBlock>>,
}

impl Blocks {
    pub fn start_group(&mut self) {
        std::mem::swap(&mut self.current, &mut self.previous);
        self.current.clear();
    }

    /// The one block that holds the positions with these totals and numbers of single sticks, bland first.
    pub fn get(&mut self, table: &Table, totals: [u32; 2], singles: [u32; 2]) -> Arc<SharedBlock> {
        let index = table.index().expect("the table has planes");
        let folds = index.folds;
        let [bland, spicy] = if folds { singles } else { [0, 0] };
        let id = BlockId {
            bland: totals[0] - bland,
            spicy: totals[1] - spicy,
            singles: bland as i32 - spicy as i32,
        };
        if let Some(block) = self.small.get(&id).or_else(|| self.current.get(&id)) {
            return Arc::clone(block);
        }
        let block =
            self.previous.remove(&id).unwrap_or_else(|| Arc::new(SharedBlock { id, plane: OnceLock::new() }));
        let words = Shape::of(index, id).words();
        if folds && words < SMALL_BLOCK && self.small_bytes < KEPT_BYTES {
            self.small_bytes += 2 * size_of::<SharedBlock>() + words as usize * size_of::<u64>();
            self.small.insert(id, Arc::clone(&block));
        } else {
            self.current.insert(id, Arc::clone(&block));
        }
        block
    }
}
