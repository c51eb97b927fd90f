//! Decoding frames. The masks that the bits were packed under are worked out again from the cores.

use std::sync::Arc;

use super::entry::Entry;
use super::squeeze::unsqueeze;
use crate::bits::{BitReader, Isa, count_ones, words_for};
use crate::error::Result;
use crate::game::Heat;
use crate::rank::{Index, Place, Segment};
use crate::table::cache::Cache;
use crate::table::files::Files;
use crate::table::masks::Masks;
use crate::table::part::{Form, Part};
use crate::table::window::{FRAME_CACHE_BYTES, Window};

/// The cold or the hot bits of the reduced pairs of some cells.
struct Frame {
    stream: Vec<u64>,
    /// Where each cell's bits start.
    starts: Vec<u32>,
}

pub(in crate::table) struct Reader {
    form: Form,
    isa: Isa,
    /// By part, offset of the record, place in it, and heat.
    frames: Cache<(u64, u32, u64, Heat), Frame>,
}

impl Reader {
    pub fn new(form: Form) -> Self {
        let bytes = |frame: &Frame| size_of_val(&frame.stream[..]) + size_of_val(&frame.starts[..]);
        Self { form, isa: Isa::best(), frames: Cache::new(FRAME_CACHE_BYTES, 16, bytes) }
    }

    /// Pairs that cancel read as zeros.
    pub fn fill(
        &self,
        (source, index, masks): (&dyn Files, &Index, &Masks),
        (part, entry): (&Part, Entry),
        (place, column, heat): (Place, u64, Heat),
        window: &mut Window,
    ) -> Result<()> {
        let (isa, frame_cells) = (self.isa, u64::from(entry.frame_cells));
        let strips_before = (place.bland - entry.first_core) / u64::from(entry.strip);
        let cell = strips_before * u64::from(entry.columns) + column - entry.first_column;
        let nth = cell / frame_cells;
        let frame = self.frames.get_or_try((part.summary.number, entry.offset, nth, heat), || {
            let (starts, bits) = cell_starts(index, masks, isa, &entry, nth);
            let (mut stream, first) = (vec![0; words_for(bits as usize)], nth as usize * self.form.planes());
            let frames = first..first + 1 + usize::from(heat == Heat::Hot);
            let list = entry.frame_list(source, part, self.form)?;
            list.visit(source, part, frames, |frame| unsqueeze(isa, frame, &mut stream))?;
            Ok(Arc::new(Frame { stream, starts }))
        })?;

        let (strip, starts) = (entry.strip_of(cell), &frame.starts[(cell % frame_cells) as usize..]);
        let first_word = ((place.bland - strip.start) / 64) as usize;
        window.rows = window.rows.min(starts.len()).min((entry.column_range().end - column) as usize);
        window.words = window.words.min(words_for((strip.end - strip.start) as usize) - first_word);
        let segment = Segment { block: place.block, spicy: place.spicy, column, len: window.rows as u64 };
        let mut rows = window.out.chunks_mut(window.stride).zip(starts);
        isa.run(
            #[inline(always)]
            || {
                masks.for_each(
                    index,
                    strip,
                    [segment],
                    #[inline(always)]
                    |mask| {
                        let (row, &start) = rows.next().expect("the window has a row for each column");
                        let mut bits = BitReader::new(
                            &frame.stream,
                            start as usize + count_ones(&mask[..first_word]) as usize,
                        );
                        for (word, &mask) in row[..window.words].iter_mut().zip(&mask[first_word..]) {
                            *word = bits.next_under(isa, mask);
                        }
                    },
                );
            },
        );
        Ok(())
    }
}

/// Where the bits of each cell of a frame start, and where the last ones end.
fn cell_starts(index: &Index, masks: &Masks, isa: Isa, entry: &Entry, frame: u64) -> (Vec<u32>, u32) {
    let mut cell = frame * u64::from(entry.frame_cells);
    let end = entry.cells().min(cell + u64::from(entry.frame_cells));
    let (mut starts, mut bits) = (Vec::with_capacity((end - cell) as usize), 0);
    while cell < end {
        let column = entry.first_column + cell % u64::from(entry.columns);
        let len = (end - cell).min(entry.column_range().end - column);
        isa.run(
            #[inline(always)]
            || {
                masks.for_each(
                    index,
                    entry.strip_of(cell),
                    index.segments(entry.bland, column..column + len),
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
