//! Decoding frames. The masks that the bits were packed under are worked out again from the cores.

use std::sync::Arc;

use super::entry::Entry;
use super::squeeze::unsqueeze;
use crate::bits::{BitReader, Isa, Row, count_ones, words_for};
use crate::error::Result;
use crate::game::Heat;
use crate::rank::Index;
use crate::table::cache::Cache;
use crate::table::part::{Form, Part};
use crate::table::patch::{FRAME_CACHE_BYTES, Patch};
use crate::table::row_sets::RowSetCache;
use crate::table::source::Source;

pub(in crate::table) struct Reader {
    form: Form,
    /// By part, offset of the record, frame and heat: the words of each cell, with zeros where pairs cancel.
    frames: Cache<(u64, u32, u64, Heat), [u64]>,
}

impl Reader {
    pub fn new(form: Form) -> Self {
        Self { form, frames: Cache::new(FRAME_CACHE_BYTES, 16, size_of_val) }
    }

    pub fn patch(
        &self,
        (source, index, row_sets): (&dyn Source, &Index, &RowSetCache),
        (part, entry): (&Part, Entry),
        (core, column, heat): (u64, u64, Heat),
    ) -> Result<Patch> {
        let (strip, frame_cells) = (u64::from(entry.strip), u64::from(entry.frame_cells));
        let cell = (core - entry.first_core) / strip * u64::from(entry.columns) + column - entry.first_column;
        let (nth, stride) = (cell / frame_cells, words_for(entry.strip.into()));
        let frame = self.frames.get_or_make((part.summary.number, entry.offset, nth, heat), || {
            let isa = Isa::best();
            let masks = masks(index, row_sets, isa, &entry, nth);
            let bits = isa.run(
                #[inline(always)]
                || count_ones(masks.as_flattened()),
            );
            let (mut stream, first) =
                (vec![0; bits.div_ceil(64) as usize], nth as usize * self.form.planes());
            let frames = first..first + 1 + usize::from(heat == Heat::Hot);
            let list = entry.frame_list(source, part, self.form)?;
            list.visit(source, part, frames, |frame| unsqueeze(isa, frame, &mut stream))?;
            Ok(spread(isa, &stream, &masks, stride))
        })?;
        let (cores, row) = (entry.strip_of(cell), (cell % frame_cells) as usize);
        let word = ((core - cores.start) / 64) as usize;
        let rows = (frame.len() / stride - row).min((entry.column_range().end - column) as usize);
        let words = words_for((cores.end - cores.start) as usize) - word;
        Ok(Patch { frame, first: row * stride + word, stride, words, rows })
    }
}

/// The reduced pairs of each cell of a frame.
fn masks(index: &Index, row_sets: &RowSetCache, isa: Isa, entry: &Entry, frame: u64) -> Vec<Row> {
    let first = frame * u64::from(entry.frame_cells);
    let end = entry.cells().min(first + u64::from(entry.frame_cells));
    let (mut masks, mut cell) = (vec![Row::default(); (end - first) as usize], first);
    while cell < end {
        let column = entry.first_column + cell % u64::from(entry.columns);
        let len = (end - cell).min(entry.column_range().end - column);
        let segments = index.segments(entry.bland, column..column + len);
        row_sets.reduced(index, isa, entry.strip_of(cell), segments, &mut masks[(cell - first) as usize..]);
        cell += len;
    }
    masks
}

fn spread(isa: Isa, stream: &[u64], masks: &[Row], stride: usize) -> Arc<[u64]> {
    let mut frame: Arc<[u64]> = std::iter::repeat_n(0, masks.len() * stride).collect();
    let (cells, mut bits) =
        (Arc::get_mut(&mut frame).expect("it is not shared yet"), BitReader::new(stream, 0));
    isa.run(
        #[inline(always)]
        || {
            for (cell, masks) in
                cells.chunks_exact_mut(stride).zip(masks).filter(|(_, masks)| **masks != [0; 8])
            {
                cell.iter_mut().zip(masks).for_each(|(word, &mask)| *word = bits.next_under(isa, mask));
            }
        },
    );
    frame
}
