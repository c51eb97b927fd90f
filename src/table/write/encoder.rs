//! Turning the engine's bits into records.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice};
use itertools::izip;

use crate::bits::{BitRow, BitWriter, Isa, Tile, Words};
use crate::engine::{Cells, Task};
use crate::error::Result;
use crate::rank::{Layout, length_of, overlap};
use crate::table::format::{Entry, Form, FrameInfo, FrameWriter, checksum};

/// The words in a frame of the reduced layout. A lookup decodes a whole one. A quarter of this costs 7% in size.
const FRAME_WORDS: u64 = 1 << 14;
/// The pairs in a frame of the sided layout, where a lookup also works out every mask.
const FRAME_PAIRS: u64 = 1 << 18;
/// For that it walks through every strip of the frame, unless no pair there cancels.
const MOST_STRIPS_A_FRAME: u64 = 32;
/// Levels of zstd. In a table of few pairs the second saves a tenth of the size, for some milliseconds.
const QUICK: i32 = -3;
const THOROUGH: i32 = 6;
const SMALL_PAIRS: u64 = 1 << 24;
/// A strip goes on in a new record past either of these, which bound a thread's memory and a list of frames.
const RECORD_BYTES: usize = 192 << 10;
const RECORD_FRAMES: usize = 1024;

/// A record that is ready to be written. Its entry has no offset yet.
pub(crate) struct Record<'a> {
    pub(super) entry: Entry,
    pub(super) bytes: &'a [u8],
}

/// The open frame of the cold bits, or of the **warm** ones: those where hot and cold differ.
struct Stream {
    frame: FrameWriter,
    /// In the sided layout, the bits that are packed under their masks first.
    packed: BitWriter,
}

pub(crate) struct RecordEncoder<'a> {
    layout: &'a Layout,
    isa: Isa,
    /// The cold bits, and in a full table the warm ones.
    streams: Vec<Stream>,
    /// Room for the warm bits of some cells.
    warm: Box<Tile>,
    /// Of the open record.
    entry: Entry,
    cells: u64,
    bytes: Vec<u8>,
    frames: Vec<FrameInfo>,
    /// The columns and the cells that are left for it, and for those after it.
    columns: Range<u64>,
    cells_left: u64,
}

impl<'a> RecordEncoder<'a> {
    /// `pairs` are those of the whole table.
    pub fn new(layout: &'a Layout, pairs: u64, form: Form, isa: Isa) -> Self {
        let level = if pairs < SMALL_PAIRS { THOROUGH } else { QUICK };
        let stream = |_| Stream { frame: FrameWriter::new(level), packed: BitWriter::default() };
        Self {
            layout,
            isa,
            streams: (0..form.streams()).map(stream).collect(),
            warm: Tile::boxed(),
            entry: Entry::zeroed(),
            cells: 0,
            bytes: Vec::new(),
            frames: Vec::new(),
            columns: 0..0,
            cells_left: 0,
        }
    }

    /// Gets ready to store these columns of a task.
    pub fn begin(&mut self, task: &Task, columns: Range<u64>) {
        let cores = length_of(&task.cores);
        let strip = task.strip.min(cores.next_multiple_of(64));
        let stored = self.layout.columns.count_unsettled(columns.clone(), task.balance);
        let frame_cells = match self.layout.reduced() {
            Some(_) => FRAME_WORDS / (strip / 64),
            None if self.layout.space.misere => FRAME_PAIRS / strip,
            None => (FRAME_PAIRS / strip).min(MOST_STRIPS_A_FRAME * stored),
        };
        self.entry = Entry {
            first_core: task.cores.start,
            weight: task.weight,
            cores: cores as u32,
            strip_cores: strip as u16,
            frame_cells: frame_cells as u16,
            ..Entry::zeroed()
        };
        self.columns = columns;
        self.cells_left = stored * cores.div_ceil(strip);
    }

    /// Takes those of the next cells that are in its columns, and hands on the records that they finish.
    pub fn put(&mut self, cells: Cells, write: &dyn Fn(Record) -> Result<()>) -> Result<()> {
        let mut columns = overlap(&cells.run.columns, &self.columns);
        let frame_cells = u64::from(self.entry.frame_cells);
        while !columns.is_empty() {
            let len = length_of(&columns).min(frame_cells - self.cells % frame_cells);
            let first = (columns.start - cells.run.columns.start) as usize;
            self.append(cells, first..first + len as usize);
            columns.start += len;
            self.cells += len;
            self.cells_left -= len;
            if self.cells_left == 0 {
                self.close_frame();
                self.close_record(self.columns.end, write)?;
            } else if self.cells.is_multiple_of(frame_cells) {
                self.close_frame();
                let is_one_strip = self.entry.cores <= self.entry.strip_cores.into();
                if is_one_strip && (self.bytes.len() >= RECORD_BYTES || self.frames.len() >= RECORD_FRAMES) {
                    self.close_record(columns.start, write)?;
                }
            }
        }
        Ok(())
    }

    fn append(&mut self, cells: Cells, rows: Range<usize>) {
        let isa = self.isa;
        let cell_words = self.entry.cell_words();
        let cold = &cells.cold[rows.clone()];
        let hot = &cells.hot[rows.clone()];
        let kept = cells.kept.map(|kept| &kept[rows]);
        isa.run(
            #[inline(always)]
            || {
                self.streams[0].append(isa, cold, kept, cells.words, cell_words);
                if let Some(stream) = self.streams.get_mut(1) {
                    for (warm, cold, hot) in izip!(&mut self.warm.0, cold, hot) {
                        *warm = hot.xor(*cold);
                    }
                    stream.append(isa, &self.warm.0[..cold.len()], kept, cells.words, cell_words);
                }
            },
        );
    }

    fn close_frame(&mut self) {
        for Stream { frame, packed } in &mut self.streams {
            let start = self.bytes.len();
            let (rows, rest) = packed.words().as_chunks::<8>();
            let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
            self.isa.run(
                #[inline(always)]
                || {
                    frame.extend::<8>(self.isa, rows, 8);
                    frame.extend::<8>(self.isa, &[last], rest.len());
                },
            );
            packed.clear();
            frame.close(&mut self.bytes);
            self.frames.push(FrameInfo::of(&self.bytes[start..]));
        }
    }

    fn close_record(&mut self, end: u64, write: &dyn Fn(Record) -> Result<()>) -> Result<()> {
        let first_column = std::mem::replace(&mut self.columns.start, end);
        let layer = |column| (self.entry.weight + self.layout.columns.weight_of(column)) as u16;
        let entry = Entry {
            first_column,
            columns: u32::try_from(end - first_column).expect("the frames of a record are few"),
            layers: [first_column, end - 1].map(layer),
            ..self.entry
        };
        write(Record::ending(entry, &mut self.bytes, &self.frames))?;
        self.bytes.clear();
        self.frames.clear();
        self.cells = 0;
        Ok(())
    }
}

impl<'a> Record<'a> {
    /// Appends their list to the bytes of some frames.
    pub(super) fn ending(entry: Entry, bytes: &'a mut Vec<u8>, frames: &[FrameInfo]) -> Self {
        bytes.extend_from_slice(cast_slice(frames));
        Self {
            entry: Entry {
                bytes: bytes.len() as u32,
                frames_checksum: checksum(cast_slice(frames)),
                ..entry
            },
            bytes,
        }
    }
}

impl Stream {
    /// Only `valid` words of each row count.
    #[inline(always)]
    fn append(
        &mut self,
        isa: Isa,
        rows: &[BitRow],
        kept: Option<&[BitRow]>,
        valid: usize,
        cell_words: usize,
    ) {
        match valid {
            1 => self.append_words::<1>(isa, rows, kept, cell_words),
            2 => self.append_words::<2>(isa, rows, kept, cell_words),
            4 => self.append_words::<4>(isa, rows, kept, cell_words),
            _ => self.append_words::<8>(isa, rows, kept, cell_words),
        }
    }

    #[inline(always)]
    fn append_words<const N: usize>(
        &mut self,
        isa: Isa,
        rows: &[BitRow],
        kept: Option<&[BitRow]>,
        cell_words: usize,
    ) {
        match kept {
            None => self.frame.extend::<N>(isa, rows, cell_words),
            Some(kept) => {
                self.packed.extend(
                    isa,
                    rows.iter().zip(kept).map(|(row, kept)| (<[u64; N]>::of(row), Words::of(kept))),
                );
            }
        }
    }
}
