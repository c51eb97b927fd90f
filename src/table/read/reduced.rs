//! The records of the reduced layout. A cell is whole words, and a record leaves out the columns that are settled
//! beside all its cores.

use std::ops::Range;
use std::sync::Arc;

use bitvec::prelude::*;

use crate::bits::{BitRow, Isa, for_each_one, or_at, set_bits};
use crate::error::Result;
use crate::game::Heat;
use crate::interrupt::Interrupt;
use crate::rank::{Group, Layout, Pair, Sides, length_of, overlap};
use crate::table::format::{Cache, Entry, FRAME_CACHE_BYTES, Frame, FrameList, Part, Parts};

/// What follows from a record's entry.
struct Record {
    /// The highest of its cores.
    balance: i32,
    /// How many columns it stores, and how many it would before its first.
    columns: u64,
    skipped: u64,
    frames: FrameList,
}

/// Where some consecutive columns of one weight begin, in the strip that has a core.
struct Found {
    strip: Range<u64>,
    cell: u64,
    /// The end of the record's columns.
    end: u64,
}

/// The frames of some cells whose XOR is the bits of one heat: the cold one, and for hot bits the warm one.
type Frames = Vec<Frame>;

pub(in crate::table) struct ReducedRecords {
    parts: Arc<Parts>,
    pub layout: Layout,
    isa: Isa,
    /// By part and offset; frames also by their place in the record, and by heat.
    records: Cache<(u64, u32), Record>,
    frames: Cache<(u64, u32, u64, Heat), Frames>,
}

/// Reads bits, and remembers the last record and frame. Neighbours mostly need the same.
pub(in crate::table) struct Cursor<'a> {
    records: &'a ReducedRecords,
    record: Option<(&'a Part, Entry, Arc<Record>)>,
    /// With their cells.
    frames: Option<(Range<u64>, Heat, Arc<Frames>)>,
}

impl ReducedRecords {
    pub fn new(parts: Arc<Parts>, layout: Layout) -> Self {
        Self {
            parts,
            layout,
            isa: Isa::best(),
            records: Cache::new(FRAME_CACHE_BYTES / 4, 4, |record: &Record| record.frames.bytes()),
            frames: Cache::new(FRAME_CACHE_BYTES, 16, |frames: &Frames| {
                frames.iter().map(Frame::bytes).sum()
            }),
        }
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { records: self, record: None, frames: None }
    }

    fn read_record(&self, part: &Part, entry: &Entry) -> Result<Record> {
        let balance = self.layout.best_balance(entry.weight, entry.core_range());
        let columns = self.layout.columns.count_unsettled(entry.column_range(), balance);
        let frames = entry.frame_list(&*self.parts.source, part, self.parts.kind.form, columns)?;
        let skipped = self.layout.columns.count_unsettled(0..entry.first_column, balance);
        Ok(Record { balance, columns, skipped, frames })
    }

    /// The list of frames of each record of a part.
    pub fn frame_list(&self, part: &Part, entry: &Entry, interrupt: &Interrupt) -> Result<FrameList> {
        interrupt.check().and_then(|()| self.read_record(part, entry)).map(|record| record.frames)
    }
}

impl<'a> Cursor<'a> {
    /// Moves to the record of a pair that is not settled.
    fn seek(&mut self, pair: Pair) -> Result<(&Entry, &Record)> {
        let ReducedRecords { parts, layout, records, .. } = self.records;
        if !self.record.as_ref().is_some_and(|(_, entry, _)| entry.holds(pair)) {
            let (part, entry) = parts.record_of(pair, pair.weight + layout.columns.weight_of(pair.column))?;
            let read = || self.records.read_record(part, &entry).map(Arc::new);
            self.record = Some((part, entry, records.get_or_try((part.summary.number, entry.offset), read)?));
            self.frames = None;
        }
        let (_, entry, record) = self.record.as_ref().expect("the record was found");
        Ok((entry, record))
    }

    /// The same, given the weight of its column.
    #[inline]
    fn find(&mut self, pair: Pair, column_weight: u32) -> Result<Found> {
        let order = &self.records.layout.columns;
        let (entry, record) = self.seek(pair)?;
        let strips = entry.strips_before(pair.core);
        let before = order.unsettled_before(pair.column, column_weight, record.balance) - record.skipped;
        Ok(Found {
            strip: entry.strip(strips),
            cell: strips * record.columns + before,
            end: entry.column_range().end,
        })
    }

    /// XORs some words of a cell of the present record into `words`, from the cell's word `first` on.
    #[inline(always)]
    fn read_cell(&mut self, cell: u64, heat: Heat, first: usize, words: &mut [u64]) -> Result<()> {
        let (part, entry, record) = self.record.as_ref().expect("a record was sought");
        if self.frames.as_ref().is_none_or(|(cells, known, _)| !cells.contains(&cell) || *known != heat) {
            let nth = cell / u64::from(entry.frame_cells);
            let frames = self.records.decode(part, entry, record, nth, heat)?;
            self.frames = Some((entry.cells_of_frame(nth, record.columns), heat, frames));
        }
        let (cells, _, frames) = self.frames.as_ref().expect("they were decoded");
        let first = (cell - cells.start) as usize * entry.cell_words() + first;
        for frame in frames.iter() {
            frame.xor_into(self.records.isa, first, words);
        }
        Ok(())
    }

    /// Whether a pair that is not settled is null.
    pub fn bit(&mut self, pair: Pair, heat: Heat) -> Result<bool> {
        let Found { strip, cell, .. } =
            self.find(pair, self.records.layout.columns.weight_of(pair.column))?;
        let lane = (pair.core - strip.start) as usize;
        let mut word = [0];
        self.read_cell(cell, heat, lane / 64, &mut word)?;
        Ok(word[0].to_le_bytes().view_bits::<Lsb0>()[lane % 64])
    }

    /// Shows `visit` each null pair of some groups of one class with the `count` columns of another: the core's rank,
    /// and the column's in its class. The groups are in order, and the pairs are not settled. One may be shown twice.
    #[inline(always)]
    pub fn for_each_null(
        &mut self,
        groups: &[Group],
        class: Sides,
        count: u64,
        heat: Heat,
        mut visit: impl FnMut(u64, usize),
    ) -> Result<()> {
        let first = self.records.layout.columns.first_of(class);
        let mut done = 0;
        while let Some(group) = groups.iter().find(|group| group.cores.end > done) {
            // These shrink to the cores that share a strip in every record on the way.
            let mut cores = group.cores.start.max(done)..u64::MAX;
            let mut column = first;
            while column < first + count {
                let pair = Pair { weight: group.class.weight(), core: cores.start, column };
                let Found { strip, cell, end } = self.find(pair, class.weight())?;
                cores.end = cores.end.min(strip.end);
                let mut mask = BitRow::default();
                let mut words = (cores.start - strip.start) as usize / 64..0;
                for own in
                    groups.iter().map(|group| overlap(&group.cores, &cores)).filter(|own| !own.is_empty())
                {
                    set_bits(&mut mask, (own.start - strip.start) as usize..(own.end - strip.start) as usize);
                    words.end = (own.end - strip.start).div_ceil(64) as usize;
                }
                let first_core = strip.start + 64 * words.start as u64;
                for cell in cell..cell + (end.min(first + count) - column) {
                    let mut row = BitRow::default();
                    self.read_cell(cell, heat, words.start, &mut row[..words.len()])?;
                    let nulls = row.iter().zip(&mask[words.clone()]).map(|(word, mask)| word & mask);
                    for_each_one(nulls, |lane| visit(first_core + lane as u64, (column - first) as usize));
                    column += 1;
                }
            }
            done = cores.end;
        }
        Ok(())
    }

    /// Gives `rows` a row for each of some columns, with a bit for each of up to 512 cores of a weight. Settled pairs
    /// are zeros, even when hot.
    pub fn cells(
        &mut self,
        weight: u32,
        cores: Range<u64>,
        columns: Range<u64>,
        heat: Heat,
        rows: &mut [BitRow],
    ) -> Result<()> {
        let layout = &self.records.layout;
        rows.fill(BitRow::default());
        let mut core = cores.start;
        while core < cores.end {
            // Cores whose records are the same in all these columns are read together. The first of a group has the
            // unsettled columns of all of it, but a later group may have others, in records that are still to be seen.
            let group = layout.groups(weight, core..cores.end).next().expect("the cores exist");
            let mut end = cores.end;
            let mut unread = columns.clone();
            let mut is_whole = true;
            while !unread.is_empty() {
                let Some(next) = layout.columns.unsettled_among(unread.clone(), group.class.balance()).next()
                else {
                    is_whole = false;
                    break;
                };
                let (&entry, &Record { balance, columns: stored, .. }) =
                    self.seek(Pair { weight, core, column: next.start })?;
                let strips = entry.strips_before(core);
                let strip = entry.strip(strips);
                let own = overlap(&entry.column_range(), &unread);
                let lanes = overlap(&strip, &cores);
                let words = (lanes.start - strip.start) as usize / 64
                    ..(lanes.end - strip.start).div_ceil(64) as usize;
                let first_lane = (strip.start + 64 * words.start as u64) as i64 - cores.start as i64;
                let mut cell =
                    strips * stored + layout.columns.count_unsettled(entry.first_column..own.start, balance);
                self.records.isa.run(
                    #[inline(always)]
                    || {
                        for column in layout.columns.unsettled_among(own.clone(), balance).flatten() {
                            let mut row = BitRow::default();
                            self.read_cell(cell, heat, words.start, &mut row[..words.len()])?;
                            or_at(
                                &mut rows[(column - columns.start) as usize],
                                first_lane,
                                &row[..words.len()],
                                length_of(&cores),
                            );
                            cell += 1;
                        }
                        Ok::<_, crate::Error>(())
                    },
                )?;
                is_whole &= own.start == unread.start;
                end = end.min(strip.end);
                unread.start = own.end;
            }
            core = if is_whole { end } else { end.min(group.cores.end) };
        }
        Ok(())
    }
}

impl ReducedRecords {
    fn decode(
        &self,
        part: &Part,
        entry: &Entry,
        record: &Record,
        nth: u64,
        heat: Heat,
    ) -> Result<Arc<Frames>> {
        self.frames.get_or_try((part.summary.number, entry.offset, nth, heat), || {
            let words = length_of(&entry.cells_of_frame(nth, record.columns)) as usize * entry.cell_words();
            let mut frames = Vec::new();
            let wanted = self.parts.kind.form.frames_of(nth as usize, heat);
            record.frames.visit(&*self.parts.source, part, wanted, |bytes| {
                Frame::decode(self.isa, bytes, words).map(|frame| frames.push(frame))
            })?;
            Ok(Arc::new(frames))
        })
    }
}
