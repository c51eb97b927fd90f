//! Records whose cells have only the bits of the pairs that do not cancel. The masks that they were packed under are
//! worked out again from the cores.

use std::sync::Arc;

use bitvec::prelude::*;
use bytemuck::cast_slice;

use super::columns::Segment;
use super::index::{BlockId, Index, Place};
use super::masks::Masks;
use super::plane::Plane;
use super::restore::StoredBlocks;
use crate::bits::{BitReader, BitRow, Isa, count_ones, words_for};
use crate::error::Result;
use crate::game::Heat;
use crate::rank::{Pair, length_of};
use crate::table::format::{Cache, Entry, FRAME_CACHE_BYTES, Frame, Part, Parts};

/// The cold or the hot bits of the cells of one frame.
struct Cells {
    stream: Vec<u64>,
    /// Where each cell's bits start.
    starts: Vec<u32>,
}

pub(in crate::table) struct PackedBlocks {
    parts: Arc<Parts>,
    index: Arc<Index>,
    masks: Masks,
    isa: Isa,
    /// By part, offset of the record, place in it, and heat.
    frames: Cache<(u64, u32, u64, Heat), Cells>,
}

impl PackedBlocks {
    pub fn new(parts: Arc<Parts>, index: Arc<Index>) -> Self {
        let bytes = |cells: &Cells| size_of_val(&cells.stream[..]) + size_of_val(&cells.starts[..]);
        Self {
            parts,
            index,
            masks: Masks::new(),
            isa: Isa::best(),
            frames: Cache::new(FRAME_CACHE_BYTES, 16, bytes),
        }
    }

    fn cells(&self, part: &Part, entry: &Entry, nth: u64, heat: Heat) -> Result<Arc<Cells>> {
        self.frames.get_or_try((part.summary.number, entry.offset, nth, heat), || {
            let (starts, bits) = self.cell_starts(entry, nth);
            let mut stream = vec![0; words_for(bits as usize)];
            let source = &*self.parts.source;
            let form = self.parts.kind.form;
            let list = entry.frame_list(source, part, form, entry.columns.into())?;
            list.visit(source, part, form.frames_of(nth as usize, heat), |bytes| {
                let frame = Frame::decode(self.isa, bytes, stream.len())?;
                self.isa.run(
                    #[inline(always)]
                    || frame.xor_into(self.isa, 0, &mut stream),
                );
                Some(())
            })?;
            Ok(Arc::new(Cells { stream, starts }))
        })
    }

    /// Where the bits of each cell of a frame start, and where the last ones end.
    fn cell_starts(&self, entry: &Entry, frame: u64) -> (Vec<u32>, u32) {
        let columns = u64::from(entry.columns);
        let cells = entry.cells_of_frame(frame, columns);
        let mut starts = Vec::with_capacity(length_of(&cells) as usize);
        let mut bits = 0;
        let mut cell = cells.start;
        while cell < cells.end {
            let column = entry.first_column + cell % columns;
            let len = (cells.end - cell).min(entry.column_range().end - column);
            self.isa.run(
                #[inline(always)]
                || {
                    self.masks.for_each(
                        &self.index,
                        entry.strip(cell / columns),
                        self.index.segments(entry.weight, column..column + len),
                        #[inline(always)]
                        |mask| {
                            starts.push(bits);
                            bits += count_ones(&mask) as u32;
                        },
                    );
                },
            );
            cell += len;
        }
        (starts, bits)
    }

    /// Shows `visit` the cells of the stored strip that has a place: its first core, a spicy core, and its bits. They
    /// begin at the place's column, and go on for at most `most` of the block. Gives where the strip and the spicy
    /// cores end.
    #[inline(always)]
    fn visit_cells(
        &self,
        place: Place,
        heat: Heat,
        most: u64,
        mut visit: impl FnMut(u64, u64, &[u64]),
    ) -> Result<(u64, u64)> {
        let Place { block, bland: core, spicy } = place;
        let column = self.index.first_column(block) + spicy;
        let (part, entry) =
            self.parts.record_of(Pair { weight: block.bland, core, column }, block.layer())?;
        let strip = entry.strip(entry.strips_before(core));
        let cell = entry.strips_before(core) * u64::from(entry.columns) + column - entry.first_column;
        let cells = self.cells(part, &entry, cell / u64::from(entry.frame_cells), heat)?;
        let starts = &cells.starts[(cell % u64::from(entry.frame_cells)) as usize..];
        let len = most.min(starts.len() as u64).min(entry.column_range().end - column);
        let words = words_for(length_of(&strip) as usize);
        let mut bits = BitReader::new(&cells.stream, starts[0] as usize);
        let mut next = spicy;
        self.isa.run(
            #[inline(always)]
            || {
                self.masks.for_each(
                    &self.index,
                    strip.clone(),
                    [Segment { block, spicy, column, len }],
                    #[inline(always)]
                    |mask| {
                        let mut row = BitRow::default();
                        for (word, &mask) in row[..words].iter_mut().zip(&mask) {
                            *word = bits.next_under(self.isa, mask);
                        }
                        visit(strip.start, next, &row[..words]);
                        next += 1;
                    },
                );
            },
        );
        Ok((strip.end, spicy + len))
    }
}

impl StoredBlocks for PackedBlocks {
    fn has_whole_planes(&self) -> bool {
        self.index.space.misere
    }

    fn bit(&self, place: Place, heat: Heat) -> Result<bool> {
        let mut is_null = false;
        self.visit_cells(place, heat, 1, |first, _, row| {
            is_null = cast_slice::<_, u8>(row).view_bits::<Lsb0>()[(place.bland - first) as usize];
        })?;
        Ok(is_null)
    }

    fn plane(&self, block: BlockId, heat: Heat) -> Result<Plane> {
        let mut plane = Plane::empty(&self.index, block);
        let shape = plane.shape;
        let mut bland = 0;
        while bland < shape.bland {
            // Later runs may have cut other strips for further columns. Setting a bit twice does no harm.
            let mut least_end = shape.bland;
            let mut spicy = 0;
            while spicy < shape.spicy {
                let set = |first, spicy, row: &[u64]| plane.set_row(first, spicy, row);
                let ends = self.visit_cells(Place { block, bland, spicy }, heat, shape.spicy - spicy, set)?;
                least_end = least_end.min(ends.0);
                spicy = ends.1;
            }
            bland = least_end;
        }
        Ok(plane)
    }
}
