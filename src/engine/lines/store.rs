//! All the lines of a rank, between steps: those in memory, and the chunks of those that are put away.
//!
//! Before a step, the chunks that it reads are brought in. After it, the lines that the pass is done with are
//! forgotten if they are dead. Otherwise they stay while there is room, and else are put away.

use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::access::Access;
use super::bands::{Band, Bands};
use super::chunk::{Chunk, ChunkWriter, Label, pages_in};
use super::cut::{Cut, Pass};
use super::lifetime::Lifetime;
use super::pages::Pages;
use super::pool::{FreeList, Page};
use super::squeeze::merge;
use crate::bits::Isa;
use crate::engine::backing::Backing;
use crate::engine::recurrence::Sheet;
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::rank::{Layout, Row, Side};

/// Two chunks may have the same page, so one of these locks is held while a page is merged.
const MERGE_LOCKS: usize = 256;

/// How a rank's memory for lines is used.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Room {
    /// About the most that its pages come to.
    pub expected_bytes: u64,
    /// Carried lines stay in memory only while all pages come to no more than this.
    pub keep_bytes: u64,
    pub chunk_bytes: usize,
}

pub(in crate::engine) struct Store<'a> {
    layout: &'a Layout,
    backing: &'a dyn Backing,
    interrupt: &'a Interrupt,
    isa: Isa,
    room: Room,
    pub pages: Pages<'a>,
    /// By the index of the sheet, and the weight.
    away: FxHashMap<(usize, u32), Vec<Chunk>>,
    /// Likewise, where the top rows end that the present step has brought in.
    fetched: FxHashMap<(usize, u32), Row>,
}

/// Lines of one sheet and weight that a pass is done with.
struct Leaving<'a> {
    lifetime: Lifetime<'a>,
    weight: u32,
    tops: Range<Row>,
    /// Their numbers among the bands.
    bands: Range<usize>,
}

fn key(label: &Label) -> (usize, u32) {
    (label.sheet.index(), label.weight)
}

#[allow(unsafe_code)]
impl<'a> Store<'a> {
    pub fn new(
        layout: &'a Layout,
        bands: Bands,
        room: Room,
        backing: &'a dyn Backing,
        isa: Isa,
        interrupt: &'a Interrupt,
    ) -> Result<Self> {
        let pages = Pages::new(bands, backing, room.expected_bytes)?;
        Ok(Self {
            layout,
            backing,
            interrupt,
            isa,
            room,
            pages,
            away: FxHashMap::default(),
            fetched: FxHashMap::default(),
        })
    }

    pub fn add_chunks(&mut self, chunks: impl IntoIterator<Item = Chunk>) {
        chunks.into_iter().for_each(|chunk| self.away.entry(key(&chunk.label)).or_default().push(chunk));
    }

    fn touched(&self, pass: Pass, step: u32) -> Vec<Label> {
        let mut labels = Vec::new();
        for lifetime in Lifetime::all(self.layout).filter(|_| step <= self.layout.last_weight()) {
            for weight in lifetime.weights_in_use(step) {
                let tops = lifetime.touched(pass, weight, step);
                labels.extend((!tops.is_empty()).then_some(Label { sheet: lifetime.sheet, weight, tops }));
            }
        }
        labels
    }

    /// Brings in the chunks that a step reads, and has those of the next step read beside the computing.
    pub fn fetch(&mut self, pass: Pass, step: u32, threads: &mut [&mut Access]) -> Result<()> {
        if self.away.is_empty() {
            return Ok(());
        }
        let meets = |chunk: &Chunk, label: &Label| {
            chunk.label.tops.start < label.tops.end && label.tops.start < chunk.label.tops.end
        };
        let mut needed = Vec::new();
        for label in self.touched(pass, step) {
            if let Some(chunks) = self.away.get_mut(&key(&label)) {
                needed.extend(chunks.extract_if(.., |chunk| meets(chunk, &label)));
            }
        }
        for chunk in &needed {
            let end = self.fetched.entry(key(&chunk.label)).or_default();
            *end = chunk.label.tops.end.max(*end);
        }
        self.merge_chunks(needed, threads)?;
        for label in self.touched(pass, step + 1) {
            let chunks = self.away.get(&key(&label)).into_iter().flatten();
            chunks.filter(|chunk| meets(chunk, &label)).for_each(|chunk| self.backing.expect(&chunk.stored));
        }
        Ok(())
    }

    fn merge_chunks(&mut self, chunks: Vec<Chunk>, threads: &mut [&mut Access]) -> Result<()> {
        let wanted = chunks.len();
        let chunks = Mutex::new(chunks.into_iter());
        let locks = [const { Mutex::new(()) }; MERGE_LOCKS];
        threads.par_iter_mut().take(wanted).with_max_len(1).try_for_each(|access| {
            let mut bytes = Vec::new();
            for chunk in std::iter::from_fn(|| chunks.lock().unwrap().next()) {
                self.interrupt.check()?;
                self.backing.recall(&chunk.stored, &mut bytes)?;
                for squeezed in pages_in(&mut bytes) {
                    let pages =
                        self.pages.of(&self.pages.bands.all[squeezed.band as usize], chunk.label.sheet);
                    let page = pages.find_or_make(squeezed.page, &mut access.free)?;
                    let _alone = locks[page.addr() / size_of::<Page>() % MERGE_LOCKS].lock().unwrap();
                    // SAFETY: the store is borrowed exclusively, and these threads hold the page's lock.
                    merge(self.isa, squeezed.bytes, unsafe { &mut *page });
                }
            }
            Ok(())
        })
    }

    fn leaving(&self, pass: Pass, step: u32) -> Vec<Leaving<'a>> {
        let reaching = |weight| self.pages.bands.reaching(weight).len();
        let mut leaving = Vec::new();
        for lifetime in Lifetime::all(self.layout) {
            for weight in lifetime.weights_in_use(step) {
                let held = lifetime.held_during(pass, weight, step);
                let with_lines = reaching(lifetime.first_reader(weight).max(step));
                let going_on = reaching(step + 1).min(with_lines);
                let fetched =
                    self.fetched.get(&(lifetime.sheet.index(), weight)).copied().unwrap_or_default();
                for (tops, bands) in [
                    (lifetime.held_after(pass, weight, step)..held, 0..going_on),
                    // These bands end with this step.
                    (Row::NONE..held, going_on..with_lines),
                    // These lines only came in with others.
                    (held..fetched, 0..reaching(lifetime.first_reader(weight))),
                ] {
                    if !bands.is_empty() && !lifetime.lines(weight, tops.clone()).is_empty() {
                        leaving.push(Leaving { lifetime: lifetime.clone(), weight, tops, bands });
                    }
                }
            }
        }
        leaving
    }

    /// Forgets, keeps or puts away the lines that the pass is done with after a step.
    pub fn release(&mut self, pass: Pass, step: u32, threads: &mut [&mut Access]) -> Result<()> {
        let leaving = self.leaving(pass, step);
        self.fetched.clear();
        let is_crowded = self.pages.pool.used_bytes() > self.room.keep_bytes;
        let stride = threads.len();
        let release_share = |(share, access): (usize, &mut &mut Access)| {
            let mut writer = self.writer();
            for leaving in &leaving {
                self.interrupt.check()?;
                let bands = self.pages.bands.all[leaving.bands.clone()].iter();
                let bands = bands.filter(|band| band.own_piece.is_some() && share_of(band, stride) == share);
                let writer = is_crowded.then_some(&mut writer);
                // SAFETY: the store is borrowed exclusively, and each band is in one thread's share.
                unsafe { self.release_lines(pass, leaving, bands, writer, &mut access.free)? };
            }
            Ok(writer.closed)
        };
        let chunks: Result<Vec<_>> =
            threads.par_iter_mut().with_max_len(1).enumerate().map(release_share).collect();
        self.add_chunks(chunks?.into_iter().flatten());
        Ok(())
    }

    /// With a writer, the lines that are alive are put away.
    ///
    /// # Safety
    ///
    /// Nothing else may be touching the pages of these bands.
    unsafe fn release_lines<'b>(
        &self,
        pass: Pass,
        leaving: &Leaving,
        bands: impl Iterator<Item = &'b Band>,
        mut writer: Option<&mut ChunkWriter>,
        free: &mut FreeList,
    ) -> Result<()> {
        let &Leaving { ref lifetime, weight, ref tops, .. } = leaving;
        let label = Label { sheet: lifetime.sheet, weight, tops: tops.clone() };
        for band in bands {
            let pages = self.pages.of(band, label.sheet);
            let dead = |cut| lifetime.dead(cut, weight, band.last_weight).clamp(tops.start, tops.end);
            let carried = dead(pass.to)..tops.end;
            let dying = lifetime.lines(weight, dead(pass.from)..carried.start);
            for lines in std::iter::once(dying).chain(self.too_spicy(pass.to, leaving, band, carried.clone()))
            {
                // SAFETY: the caller vouches for the band.
                unsafe { pages.forget(lines, free) };
            }
            if let Some(writer) = &mut writer {
                let lines = lifetime.lines(weight, carried);
                // SAFETY: likewise.
                unsafe {
                    pages.visit(lines.clone(), |number, page| writer.add(&label, band, number, page))?;
                    pages.forget(lines, free);
                }
            }
        }
        writer.map_or(Ok(()), |writer| writer.close(&label))
    }

    /// Among some carried lines, the spicy ones whose readers to come are all settled in a band.
    fn too_spicy(
        &self,
        cut: &Cut,
        leaving: &Leaving,
        band: &Band,
        tops: Range<Row>,
    ) -> impl Iterator<Item = Range<u64>> {
        let &Leaving { ref lifetime, weight, .. } = leaving;
        let layout = self.layout;
        let mut readers = lifetime.readers(weight, band.last_weight);
        let is_spicy = lifetime.sheet == Sheet::Lines(Side::Spicy) && !tops.is_empty();
        let next =
            is_spicy.then(|| readers.find(|&reader| lifetime.read(cut, weight, reader) < tops.end)).flatten();
        let least_balance = next.map(|reader| (reader - weight) as i32 - band.balance);
        least_balance.into_iter().flat_map(move |balance| {
            let first = layout.lighter_cores(weight);
            (tops.start.0..tops.end.0.min(2 * weight + 2)).flat_map(move |top| {
                let read = layout.cores_from_balance(weight, Row(top), balance);
                let start = layout.first_line(weight, Row(top));
                [start..first + read.start, first + read.end..layout.first_line(weight, Row(top + 1))]
            })
        })
    }

    fn writer(&self) -> ChunkWriter<'a> {
        ChunkWriter::new(self.isa, self.backing, self.room.chunk_bytes)
    }

    /// Puts away a copy of the lines in memory, and gives the chunks of all lines.
    pub fn save(&mut self, solved: &Cut) -> Result<Vec<Chunk>> {
        let weights = 0..=self.layout.last_weight();
        let sheets = itertools::iproduct!(Lifetime::all(self.layout), weights).collect::<Vec<_>>();
        let save_lines = |writer: &mut ChunkWriter, (lifetime, weight): (Lifetime, u32)| {
            let top = solved.top(weight);
            let label = Label { sheet: lifetime.sheet, weight, tops: Row::NONE..top };
            let bands = self.pages.bands.reaching(lifetime.first_reader(weight));
            for band in bands.iter().filter(|band| band.own_piece.is_some()) {
                self.interrupt.check()?;
                let lines = lifetime.lines(weight, lifetime.dead(solved, weight, band.last_weight)..top);
                let add = |number, page: &_| writer.add(&label, band, number, page);
                // SAFETY: the store is borrowed exclusively, and these threads only read.
                unsafe { self.pages.of(band, label.sheet).visit(lines, add)? };
            }
            writer.close(&label).map(|()| std::mem::take(&mut writer.closed))
        };
        let copies: Result<Vec<_>> = sheets.into_par_iter().map_init(|| self.writer(), save_lines).collect();
        Ok(copies?.into_iter().flatten().chain(self.away.values().flatten().cloned()).collect())
    }

    /// The memory that the pages take.
    #[cfg(test)]
    pub fn used_bytes(&self) -> u64 {
        self.pages.pool.used_bytes()
    }
}

/// Which of some threads has a band. A rank's own bands are evenly spaced, so their numbers are mixed first.
fn share_of(band: &Band, threads: usize) -> usize {
    ((u64::from(band.number.wrapping_mul(0x9e37_79b9)) * threads as u64) >> 32) as usize
}
