//! The lines in memory, by band and sheet.
//!
//! A page is made when it is first written, and a page that is absent counts as zeros. So settled regions cost no
//! memory, and a line is forgotten by making it zero.

use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use super::bands::{Band, Bands};
use super::pool::{FreeList, PAGE_WORDS, Page, Pool};
use crate::bits::Map;
use crate::engine::backing::Backing;
use crate::engine::recurrence::Sheet;
use crate::error::Result;
use crate::rank::overlap;

pub(in crate::engine) struct Pages<'a> {
    pub bands: Bands,
    /// At each band's places: the number of the page in the pool, or 0.
    table: Map,
    pub(super) pool: Pool<'a>,
}

/// The pages of one band and sheet.
#[derive(Clone, Copy)]
pub(super) struct SheetPages<'a> {
    pool: &'a Pool<'a>,
    /// At each of the sheet's places: the number of the page in the pool, or 0.
    entries: &'a [AtomicU32],
    band: &'a Band,
}

impl<'a> Pages<'a> {
    pub fn table_bytes(places: u64) -> u64 {
        places * size_of::<AtomicU32>() as u64
    }

    pub(super) fn new(bands: Bands, backing: &'a dyn Backing, expected_bytes: u64) -> Result<Self> {
        let table = backing.map(Self::table_bytes(bands.places))?;
        Ok(Self { bands, table, pool: Pool::new(backing, expected_bytes) })
    }

    pub(super) fn of(&'a self, band: &'a Band, sheet: Sheet) -> SheetPages<'a> {
        SheetPages { pool: &self.pool, entries: &self.table.as_atomics()[band.places(sheet)], band }
    }
}

#[allow(unsafe_code)]
impl SheetPages<'_> {
    #[inline(always)]
    pub fn find(self, page: u64) -> Option<*mut Page> {
        Some(self.pool.address(NonZeroU32::new(self.entries[page as usize].load(Acquire))?))
    }

    #[inline(always)]
    pub fn find_or_make(self, page: u64, free: &mut FreeList) -> Result<*mut Page> {
        match self.find(page) {
            Some(address) => Ok(address),
            None => self.make(page, free),
        }
    }

    /// Strips share pages, so another thread may be making the same one.
    #[inline(never)]
    fn make(self, page: u64, free: &mut FreeList) -> Result<*mut Page> {
        let made = self.pool.take(free)?;
        if self.entries[page as usize].compare_exchange(0, made.get(), AcqRel, Acquire).is_err() {
            self.pool.give(free, made);
        }
        Ok(self.find(page).expect("one of the threads has made it"))
    }

    /// Each page in memory that has any of some lines, with their words in it.
    fn holding(self, lines: Range<u64>) -> impl Iterator<Item = (u64, *mut Page, Range<usize>)> {
        let per_page = self.band.lines_a_page();
        let pages =
            if lines.is_empty() { 0..0 } else { lines.start / per_page..lines.end.div_ceil(per_page) };
        pages.filter_map(move |page| {
            let address = self.find(page)?;
            let own = overlap(&lines, &(page * per_page..(page + 1) * per_page));
            let word = |line: u64| (line - page * per_page) as usize * self.band.words;
            Some((page, address, word(own.start)..word(own.end)))
        })
    }

    /// Shows `visit` each page in which some lines are not all zeros, with its other lines as zeros.
    ///
    /// # Safety
    ///
    /// Nothing may be writing to these pages.
    pub unsafe fn visit(
        self,
        lines: Range<u64>,
        mut visit: impl FnMut(u64, &Page) -> Result<()>,
    ) -> Result<()> {
        for (number, address, words) in self.holding(lines) {
            // SAFETY: the page is in the table, and the caller vouches for the rest.
            let page = unsafe { &*address };
            if is_zero(&page[words.clone()]) {
                continue;
            } else if words.len() == PAGE_WORDS {
                visit(number, page)?;
            } else {
                let mut copy = [0; PAGE_WORDS];
                copy[words.clone()].copy_from_slice(&page[words]);
                visit(number, &copy)?;
            }
        }
        Ok(())
    }

    /// Makes some lines zeros, and frees each page that then has nothing else.
    ///
    /// # Safety
    ///
    /// Nothing else may be touching these pages.
    pub unsafe fn forget(self, lines: Range<u64>, free: &mut FreeList) {
        for (number, address, words) in self.holding(lines) {
            // SAFETY: the page is in the table, and the caller vouches for the rest.
            let page = unsafe { &mut *address };
            if is_zero(&page[words.end..]) && is_zero(&page[..words.start]) {
                let freed = NonZeroU32::new(self.entries[number as usize].swap(0, Relaxed));
                self.pool.give(free, freed.expect("the page was found"));
            } else {
                page[words].fill(0);
            }
        }
    }
}

fn is_zero(words: &[u64]) -> bool {
    words.chunks(8).all(|words| words.iter().fold(0, |any, word| any | word) == 0)
}
