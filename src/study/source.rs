//! Where a scan finds its outcomes in a table, whose space may be wider than the scan's.

use std::sync::OnceLock;

use super::Side;
use super::expression::Column;
use super::multisets::Piece;
use super::scan::Scan;
use crate::error::{Error, Result};
use crate::game::{Heat, Outcome, Position};
use crate::rank::{BlockId, Space};
use crate::table::{Plane, Table};

/// Whether a table has every position of a space up to a total.
pub(crate) fn holds(table: &Table, space: Space, max_total: u32) -> bool {
    table.space().covers(&space) && table.max_total() >= max_total
}

/// The single sticks of a piece that are no part of the table's cores.
fn folded(table: &Table, piece: &Piece) -> u32 {
    if table.space().folds() { piece.singles } else { 0 }
}

/// The one block that holds all the pairs of a bland and a spicy piece.
pub(super) fn block_id(table: &Table, [bland, spicy]: [&Piece; 2]) -> BlockId {
    let (bland_singles, spicy_singles) = (folded(table, bland), folded(table, spicy));
    BlockId {
        bland: bland.total - bland_singles,
        spicy: spicy.total - spicy_singles,
        singles: bland_singles as i32 - spicy_singles as i32,
    }
}

/// The ranks of some multisets of a piece, or none if the piece occurs in settled blocks only.
pub(super) fn ranks<'a>(
    scan: &Scan,
    side: Side,
    piece: &Piece,
    multisets: impl Iterator<Item = &'a [u32]>,
) -> Vec<usize> {
    if side == Side::Spicy && !scan.space.misere && 2 * piece.total > scan.max_total {
        return Vec::new();
    }
    let (index, folded) = (scan.table().index(), folded(scan.table(), piece));
    let cores = [&index.bland, &index.spicy][side as usize];
    let rank =
        |rows: &[u32]| cores.rank(piece.total - folded, rows[..rows.len() - folded as usize].iter().copied());
    multisets.map(rank).collect()
}

/// The outcomes of one block, at one heat.
pub(super) enum Outcomes {
    Settled {
        null: bool,
    },
    Stored(Plane),
    /// A compact table has no whole plane, and is asked for each position.
    Scattered,
}

impl Outcomes {
    /// Which positions are null, among those of each long rank with one of the short ranks.
    pub fn gather(&self, long_side: Side, long: &[usize], short: &[usize], fixed: usize) -> Option<Column> {
        let Plane { shape, words } = match self {
            Self::Settled { null } => return Some(Column::Same(i64::from(*null))),
            Self::Scattered => return None,
            Self::Stored(plane) => plane,
        };
        let (fixed, null) = (short[fixed], |bit: usize| (words[bit / 64] >> (bit % 64) & 1) as i64);
        Some(Column::new(match long_side {
            Side::Bland => long.iter().map(|&bland| null(shape.bit(bland, fixed))).collect(),
            Side::Spicy => long.iter().map(|&spicy| null(shape.bit(fixed, spicy))).collect(),
        }))
    }
}

/// Which positions are null, a column for each `width` of them.
pub(super) fn look_up(table: &Table, positions: &[Position], width: usize) -> Result<Vec<Column>> {
    let is_null = |outcome: Result<Option<Outcome>>| {
        Ok(i64::from(outcome?.expect("the table holds the scan's space") == Outcome::Null))
    };
    let null = table.outcomes(positions).into_iter().map(is_null).collect::<Result<Vec<_>>>()?;
    Ok(null.chunks(width).map(|lanes| Column::new(lanes.to_vec())).collect())
}

/// A block that the first tile to need it decodes for the others.
pub(super) struct SharedBlock {
    id: BlockId,
    outcomes: OnceLock<Result<Outcomes>>,
}

impl SharedBlock {
    pub fn new(id: BlockId) -> Self {
        Self { id, outcomes: OnceLock::new() }
    }

    pub fn load(&self, table: &Table, heat: Heat) -> Result<&Outcomes> {
        let decode = || match table.index().is_settled(self.id) {
            true => Ok(Outcomes::Settled { null: heat == Heat::Hot }),
            false if table.is_compact() => Ok(Outcomes::Scattered),
            false => table.plane(self.id, heat).map(Outcomes::Stored),
        };
        self.outcomes.get_or_init(decode).as_ref().map_err(Error::clone)
    }
}
