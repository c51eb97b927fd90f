//! The bland lines: all that outlives a task. They are kept by band, in pages that come and go.
//!
//! A page is absent until a task touches it. When the pass is done with it, it is freed if its lines are dead.
//! Otherwise it rests in memory while the allowance for that lasts, and else is put away until it is fetched.
//!
//! Threads share pages without locks. Tasks of one step have different lines; the pipeline lets a task into a
//! band only after the earlier steps have left it; and it releases only pages that no step under way touches.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU32};

use rayon::prelude::*;

use super::backing::{Backing, PAGE_BYTES, Page};
use super::bands::{Band, page_shift};
use super::pool::{PAGE_NUMBER_BITS, Pool};
use crate::bits::Map;
use crate::error::Result;
use crate::interrupt::Interrupt;

// An entry of the page table: a state, and for most states the number of a page or a slot.
const ABSENT: u32 = 0;
/// Another thread is bringing the page in.
const ARRIVING: u32 = 1;
const WORKING: u32 = 1 << PAGE_NUMBER_BITS;
const RESTING: u32 = 2 << PAGE_NUMBER_BITS;
const AWAY: u32 = 3 << PAGE_NUMBER_BITS;
const NUMBER: u32 = WORKING - 1;

/// The most pages that are moved to or from the backing at once.
const PAGES_A_MOVE: usize = 128;
/// This many are sorted by slot, to find those that one read can bring.
const PAGES_A_FETCH: usize = 64 * PAGES_A_MOVE;

/// Hears of some pages, each with its slot.
pub(super) type Saved<'a> = &'a (dyn Fn(&[(u64, u32)]) -> Result<()> + Sync);

pub(super) struct Lines<'a> {
    backing: &'a dyn Backing,
    table: Map,
    pool: Pool<'a>,
    /// How many more pages may rest in memory.
    allowance: AtomicI64,
    has_put_away: AtomicBool,
}

/// What a thread holds back, to spare the shared counters.
#[derive(Default)]
pub(super) struct Stash {
    free: Vec<u32>,
    allowance: i64,
    moving: Vec<Page>,
}

#[allow(unsafe_code)]
impl<'a> Lines<'a> {
    pub fn table_bytes(pages: u64) -> u64 {
        pages * size_of::<AtomicU32>() as u64
    }

    pub fn new(
        backing: &'a dyn Backing,
        pages: u64,
        expected_bytes: u64,
        resting_bytes: u64,
    ) -> Result<Self> {
        Ok(Self {
            backing,
            table: backing.map(Self::table_bytes(pages) as usize)?,
            pool: Pool::new(backing, expected_bytes),
            allowance: AtomicI64::new((resting_bytes / PAGE_BYTES as u64) as i64),
            has_put_away: false.into(),
        })
    }

    /// Lines of a band of `W` words that lie in one page. Its step must have fetched it.
    ///
    /// # Safety
    ///
    /// They must be the lines of a task whose turn it is in the band, and which holds no other slice.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "taking turns makes the access exclusive")]
    pub unsafe fn get<const W: usize>(
        &self,
        band: Band,
        lines: Range<u64>,
        stash: &mut Stash,
    ) -> Result<&mut [[u64; W]]> {
        let shift = page_shift(W.ilog2() as usize);
        let (page, first, len) = (lines.start >> shift, lines.start % (1 << shift), lines.end - lines.start);
        assert!(page < band.pages && first + len <= 1 << shift);
        let listed = &self.table.as_atomics()[band.number_of(page) as usize];
        let mut entry = listed.load(Acquire);
        if entry & !NUMBER != WORKING {
            entry = self.wake(listed, stash)?;
        }
        let page = self.pool.address(entry & NUMBER).cast::<[u64; W]>();
        // SAFETY: the lines are within the page, which stays until the step is over. The caller vouches for the rest.
        Ok(unsafe { std::slice::from_raw_parts_mut(page.add(first as usize), len as usize) })
    }

    /// Where lines that lie in one page are at the moment, if they are in memory.
    pub fn addresses(&self, band: Band, lines: Range<u64>) -> Option<Range<usize>> {
        let (shift, bytes) = (page_shift(band.class()), 8 * band.words);
        let entry = self.table.as_atomics()[band.number_of(lines.start >> shift) as usize].load(Acquire);
        let page = matches!(entry & !NUMBER, WORKING | RESTING).then(|| self.pool.address(entry & NUMBER))?;
        let start = page.addr() + (lines.start % (1 << shift)) as usize * bytes;
        Some(start..start + (lines.end - lines.start) as usize * bytes)
    }

    /// Makes an absent or resting page a working one.
    #[inline(never)]
    fn wake(&self, entry: &AtomicU32, stash: &mut Stash) -> Result<u32> {
        loop {
            let seen = entry.load(Acquire);
            assert!(seen & !NUMBER != AWAY, "the step has fetched its pages");
            if seen & !NUMBER == WORKING {
                return Ok(seen);
            } else if seen == ARRIVING || entry.compare_exchange(seen, ARRIVING, Acquire, Relaxed).is_err() {
                std::thread::yield_now();
            } else if seen == ABSENT {
                // After a failure the run is over, but no thread may be left waiting.
                self.fill(entry, &Page::ZEROS, &mut stash.free)
                    .inspect_err(|_| entry.store(ABSENT, Relaxed))?;
            } else {
                stash.allowance += 1;
                entry.store(WORKING | seen & NUMBER, Release);
            }
        }
    }

    #[inline(always)]
    fn fill(&self, entry: &AtomicU32, content: &Page, free: &mut Vec<u32>) -> Result<()> {
        let number = self.pool.take(free)?;
        // SAFETY: nothing else refers to a page that was just taken.
        unsafe { (*self.pool.address(number)).0.copy_from_slice(&content.0) };
        entry.store(WORKING | number, Release);
        Ok(())
    }

    pub fn has_put_away(&self) -> bool {
        self.has_put_away.load(Relaxed)
    }

    /// Brings in those of the pages that are put away. No other thread may be fetching or releasing them.
    pub fn fetch(&self, pages: impl Iterator<Item = u64>, stash: &mut Stash) -> Result<()> {
        let entries = pages.map(|page| &self.table.as_atomics()[page as usize]);
        let mut away =
            entries.map(|entry| (entry.load(Acquire), entry)).filter(|(seen, _)| seen & !NUMBER == AWAY);
        let mut batch = Vec::new();
        loop {
            batch.clear();
            batch.extend(away.by_ref().take(PAGES_A_FETCH));
            batch.sort_unstable_by_key(|&(seen, _)| seen);
            let runs = batch.chunk_by(|low, high| low.0 + 1 == high.0);
            for run in runs.flat_map(|run| run.chunks(PAGES_A_MOVE)) {
                stash.moving.resize(stash.moving.len().max(run.len()), Page::ZEROS);
                self.backing.recall(run[0].0 & NUMBER, &mut stash.moving[..run.len()])?;
                for ((_, entry), page) in run.iter().zip(&stash.moving) {
                    self.fill(entry, page, &mut stash.free)?;
                }
            }
            if batch.len() < PAGES_A_FETCH {
                return Ok(());
            }
        }
    }

    /// Frees, rests or puts away pages, each given with whether it is alive.
    ///
    /// # Safety
    ///
    /// No step under way may touch them.
    pub unsafe fn release(&self, pages: impl Iterator<Item = (u64, bool)>, stash: &mut Stash) -> Result<()> {
        let mut leaving = Vec::new();
        stash.moving.clear();
        for (page, is_alive) in pages {
            let entry = &self.table.as_atomics()[page as usize];
            let (state, number) = (entry.load(Acquire) & !NUMBER, entry.load(Acquire) & NUMBER);
            if state == ABSENT || (is_alive && state != WORKING) {
                continue;
            } else if is_alive && self.may_rest(stash) {
                entry.store(RESTING | number, Release);
                continue;
            }
            entry.store(ABSENT, Release);
            if is_alive {
                // SAFETY: by the caller's word, nothing writes to the page.
                stash.moving.push(unsafe { *self.pool.address(number) });
                leaving.push(entry);
            }
            stash.allowance += i64::from(state == RESTING);
            if state == AWAY {
                self.backing.forget(number)
            } else {
                self.pool.give(&mut stash.free, number)
            }
            if leaving.len() == PAGES_A_MOVE {
                self.put_away(&mut leaving, stash)?;
            }
        }
        self.put_away(&mut leaving, stash)
    }

    fn may_rest(&self, stash: &mut Stash) -> bool {
        if stash.allowance == 0 {
            let take = |left: i64| (left > 0).then(|| left - left.min(64));
            stash.allowance =
                self.allowance.fetch_update(Relaxed, Relaxed, take).map_or(0, |left| left.min(64));
        }
        let may = stash.allowance > 0;
        stash.allowance -= i64::from(may);
        may
    }

    /// Hands back the allowance of the resting pages that a thread has woken.
    pub fn settle(&self, stash: &mut Stash) {
        self.allowance.fetch_add(std::mem::take(&mut stash.allowance), Relaxed);
    }

    /// Takes back the free pages of a thread that ends.
    pub fn retire(&self, stash: Stash) {
        self.pool.give_all(stash.free);
    }

    fn put_away(&self, entries: &mut Vec<&AtomicU32>, stash: &mut Stash) -> Result<()> {
        if !entries.is_empty() {
            let slots = self.backing.store(&stash.moving)?;
            self.has_put_away.store(true, Relaxed);
            entries.drain(..).zip(slots).for_each(|(entry, slot)| entry.store(AWAY | slot, Release));
            stash.moving.clear();
        }
        Ok(())
    }

    /// Gives every page a slot, leaving it where it is, and tells `saved` the pages and slots, `batch` at a time.
    pub fn save(&mut self, batch: usize, interrupt: &Interrupt, saved: Saved) -> Result<()> {
        let entries = self.table.as_atomics();
        let share = entries.len().div_ceil(16 * rayon::current_num_threads()).max(4 * batch);
        entries.par_chunks(share).enumerate().try_for_each(|(nth, entries)| {
            let pages = ((nth * share) as u64..).zip(entries.iter().map(|entry| entry.load(Relaxed)));
            let (mut pages, mut copies) =
                (pages.filter(|&(_, entry)| entry != ABSENT).peekable(), Vec::new());
            while pages.peek().is_some() {
                interrupt.check()?;
                let mut slots: Vec<_> = pages.by_ref().take(batch).collect();
                let mut resident: Vec<_> =
                    slots.iter_mut().filter(|(_, entry)| entry & !NUMBER != AWAY).collect();
                for resident in resident.chunks_mut(PAGES_A_MOVE) {
                    copies.clear();
                    // SAFETY: the lines are borrowed exclusively, so no task is under way.
                    copies.extend(
                        resident.iter().map(|(_, entry)| unsafe { *self.pool.address(entry & NUMBER) }),
                    );
                    resident
                        .iter_mut()
                        .zip(self.backing.store(&copies)?)
                        .for_each(|(page, slot)| page.1 = slot);
                }
                slots.iter_mut().for_each(|(_, entry)| *entry &= NUMBER);
                saved(&slots)?;
            }
            Ok(())
        })
    }

    /// Notes that a page is in a slot, as `save` told.
    pub fn restore(&mut self, page: u64, slot: u32) {
        self.table.as_mut_slice()[page as usize] = AWAY | slot;
        self.has_put_away = true.into();
    }
}
