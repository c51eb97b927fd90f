//! Going through the columns of a bland total, a tile at a time.

use super::bands::{Bands, TILE};
use crate::rank::{Index, Segment, Segments};

/// The columns of a bland total that lie in one tile. The tile's other columns are settled, or too heavy.
#[derive(Default)]
pub(super) struct TileColumns {
    pub tile: u64,
    /// Each with its place in the tile. There are none once a walk is over.
    pub segments: Vec<(usize, Segment)>,
}

impl TileColumns {
    pub fn last_column(&self) -> usize {
        self.segments.last().map_or(0, |(at, segment)| at + segment.len as usize - 1)
    }

    pub fn last_weight(&self) -> Option<u32> {
        self.segments.last().map(|(_, segment)| segment.block.weight())
    }
}

pub(super) struct TileWalk<'a> {
    all_starts: &'a [u64],
    own_starts: &'a [u64],
    segments: Segments<'a>,
    rest: Option<Segment>,
}

impl<'a> TileWalk<'a> {
    /// Over the columns that a bland total has up to a layer.
    pub fn new(index: &'a Index, bands: &'a Bands, bland: u32, layer: u32) -> Self {
        let segments = index.segments(bland, 0..index.columns_to(bland, layer));
        Self { all_starts: &bands.starts, own_starts: index.column_starts(bland), segments, rest: None }
    }

    /// Each tile that is left, with its last column.
    pub fn ends(mut self) -> impl Iterator<Item = (u64, usize)> {
        let mut columns = TileColumns::default();
        std::iter::from_fn(move || {
            self.advance(&mut columns);
            (!columns.segments.is_empty()).then(|| (columns.tile, columns.last_column()))
        })
    }

    /// Replaces `columns` by those of the next tile.
    pub fn advance(&mut self, columns: &mut TileColumns) {
        columns.segments.clear();
        columns.tile = u64::MAX;
        while let Some(segment) = self.rest.take().or_else(|| self.segments.next()) {
            let weight = segment.block.weight() as usize;
            let column = self.all_starts[weight] + segment.column - self.own_starts[weight];
            if column / TILE > columns.tile {
                self.rest = Some(segment);
                return;
            }
            let (inside, rest) = segment.split(TILE - column % TILE);
            columns.segments.push(((column % TILE) as usize, inside));
            (columns.tile, self.rest) = (column / TILE, rest);
        }
    }
}
