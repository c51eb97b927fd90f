//! Turning what the kernel finds into records.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice};

use super::entry::Entry;
use super::squeeze::Squeezer;
use crate::bits::{BitRow, BitWriter, Isa, Words};
use crate::error::Result;
use crate::kernel::{StripBits, Task};
use crate::rank::Index;
use crate::table::frame_list::{FrameInfo, checksum};
use crate::table::part::Form;

/// The pairs in a frame. A lookup decodes a whole one.
const FRAME_PAIRS: u64 = 1 << 18;
/// To find its bit, a lookup also walks through every strip of the frame, unless no pair there cancels.
const MOST_STRIPS_A_FRAME: u64 = 32;
/// With few columns, one step hardly overlaps the next, so each must have tasks for several threads.
const MOST_STRIPS_A_TASK: u64 = 64;
/// A strip goes on in a new record past either of these, which bound a thread's memory and a list of frames.
const RECORD_BYTES: usize = 192 << 10;
const RECORD_FRAMES: usize = 1024;

/// A record that is ready to be written. Its entry has no offset yet.
pub(crate) struct Record<'a> {
    pub(in crate::table) entry: Entry,
    pub(in crate::table) bytes: &'a [u8],
}

pub(crate) struct RecordEncoder<'a> {
    index: &'a Index,
    form: Form,
    isa: Isa,
    squeezer: Squeezer,
    /// Of the open record, and the columns that are left for it and those after it.
    entry: Entry,
    columns: Range<u64>,
    cells: u64,
    bytes: Vec<u8>,
    frames: Vec<FrameInfo>,
    /// The cold bits of the open frame, and the **warm** ones: those where hot and cold differ.
    streams: [BitWriter; 2],
}

impl<'a> RecordEncoder<'a> {
    pub fn new(index: &'a Index, form: Form, isa: Isa) -> Self {
        let (columns, cells, bytes, frames, streams) = Default::default();
        Self {
            index,
            form,
            isa,
            squeezer: Squeezer::new(),
            entry: Entry::zeroed(),
            columns,
            cells,
            bytes,
            frames,
            streams,
        }
    }

    /// How many strips make a task worth its record, where each has this many columns.
    pub fn strips_a_task(columns: u64) -> u64 {
        (8192 / columns.max(1)).clamp(1, MOST_STRIPS_A_TASK)
    }

    /// Gets ready to store these columns of a task.
    pub fn begin(&mut self, task: &Task, columns: Range<u64>) {
        let (cores, width) = (task.cores.end - task.cores.start, columns.end - columns.start);
        let cancels =
            || self.index.segments(task.bland, columns.clone()).any(|segment| segment.block.spicy > 0);
        let most = if !self.index.space.misere && cancels() { MOST_STRIPS_A_FRAME * width } else { u64::MAX };
        let strip = task.strip.min(cores.next_multiple_of(64));
        self.entry = Entry {
            first_core: task.cores.start,
            bland: task.bland,
            cores: cores as u32,
            strip: strip as u16,
            frame_cells: (FRAME_PAIRS / strip).min(most) as u16,
            ..Entry::zeroed()
        };
        self.columns = columns;
    }

    /// Takes those of the next cells that are in its columns, and hands on the records that they finish.
    pub fn put(&mut self, solved: StripBits, write: &dyn Fn(Record) -> Result<()>) -> Result<()> {
        let StripBits { segment, .. } = solved;
        let (mut column, end) =
            (segment.column.max(self.columns.start), self.columns.end.min(segment.column + segment.len));
        while column < end {
            let frame_cells = u64::from(self.entry.frame_cells);
            let len = (end - column).min(frame_cells - self.cells % frame_cells);
            let first = (column - segment.column) as usize;
            let [cold, hot, reduced] =
                [solved.cold, solved.hot, solved.reduced].map(|rows| &rows[first..first + len as usize]);
            match solved.words {
                1 => self.pack::<1>(cold, hot, reduced),
                2 => self.pack::<2>(cold, hot, reduced),
                4 => self.pack::<4>(cold, hot, reduced),
                _ => self.pack::<8>(cold, hot, reduced),
            }
            (column, self.cells) = (column + len, self.cells + len);

            let is_one_strip = self.entry.cores <= self.entry.strip.into();
            let is_last = column == self.columns.end
                && solved.first_core + u64::from(self.entry.strip) >= self.entry.core_range().end;
            if is_last || self.cells.is_multiple_of(frame_cells) {
                self.close_frame();
                if is_last
                    || (is_one_strip
                        && (self.bytes.len() >= RECORD_BYTES || self.frames.len() >= RECORD_FRAMES))
                {
                    self.close_record(column, write)?;
                }
            }
        }
        Ok(())
    }

    fn pack<const N: usize>(&mut self, cold: &[BitRow], hot: &[BitRow], reduced: &[BitRow]) {
        let (isa, [cold_stream, warm_stream]) = (self.isa, &mut self.streams);
        isa.run(
            #[inline(always)]
            || {
                let masks = || reduced.iter().map(<[u64; N]>::of);
                cold_stream.extend(isa, cold.iter().map(Words::of).zip(masks()));
                if self.form == Form::Full {
                    let warm = cold
                        .iter()
                        .zip(hot)
                        .map(|(cold, hot)| std::array::from_fn(|word| cold[word] ^ hot[word]));
                    warm_stream.extend(isa, warm.zip(masks()));
                }
            },
        );
    }

    fn close_frame(&mut self) {
        for stream in &mut self.streams[..self.form.planes()] {
            let start = self.bytes.len();
            self.squeezer.squeeze(self.isa, stream.words(), &mut self.bytes);
            self.frames.push(FrameInfo::of(&self.bytes[start..]));
            stream.clear();
        }
    }

    fn close_record(&mut self, end: u64, write: &dyn Fn(Record) -> Result<()>) -> Result<()> {
        let (first_column, list) =
            (std::mem::replace(&mut self.columns.start, end), cast_slice(&self.frames));
        self.bytes.extend_from_slice(list);
        let entry = Entry {
            first_column,
            columns: (end - first_column) as u32,
            layers: [first_column, end - 1]
                .map(|column| self.index.layer_of_column(self.entry.bland, column) as u16),
            bytes: self.bytes.len() as u32,
            frames_checksum: checksum(list),
            ..self.entry
        };
        write(Record { entry, bytes: &self.bytes })?;
        self.bytes.clear();
        self.frames.clear();
        self.cells = 0;
        Ok(())
    }
}
