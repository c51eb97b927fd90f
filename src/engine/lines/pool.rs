//! The pages in memory. They are cut from a few large maps, so each is faulted in once however often it is used.

use std::num::NonZeroU32;
use std::sync::{Mutex, OnceLock};

use crate::bits::Map;
use crate::engine::backing::Backing;
use crate::error::{Error, Result};

pub(in crate::engine) const PAGE_BYTES: u64 = 4096;
pub(super) const PAGE_WORDS: usize = PAGE_BYTES as usize / 8;
/// Threads take and return this many pages at a time, so that they seldom meet at the lock.
const HANDFUL: usize = 32;

/// The lines of one band and sheet for some consecutive cores.
pub(super) type Page = [u64; PAGE_WORDS];

/// The free pages that a thread holds back.
#[derive(Default)]
pub(super) struct FreeList {
    used: Vec<NonZeroU32>,
    /// These have never been used, so they are zeros already.
    fresh: std::ops::Range<u32>,
}

#[derive(Default)]
struct Stock {
    free: Vec<NonZeroU32>,
    /// How many pages have been cut from the maps.
    cut: u32,
}

pub(super) struct Pool<'a> {
    backing: &'a dyn Backing,
    /// The pages in a map, as a shift.
    map_shift: u32,
    maps: Vec<OnceLock<Map>>,
    stock: Mutex<Stock>,
}

/// The size of a pool's maps. Memory is asked for in steps of this size.
pub(in crate::engine) fn map_bytes(expected_bytes: u64) -> u64 {
    (expected_bytes / 32).next_power_of_two().clamp(HANDFUL as u64 * PAGE_BYTES, 32 << 20)
}

impl<'a> Pool<'a> {
    /// The pool grows as needed, up to many times the expected size.
    pub fn new(backing: &'a dyn Backing, expected_bytes: u64) -> Self {
        let map_shift = (map_bytes(expected_bytes) / PAGE_BYTES).ilog2();
        let maps =
            (4096 + 8 * expected_bytes / map_bytes(expected_bytes)).min((u32::MAX >> map_shift).into());
        Self {
            backing,
            map_shift,
            maps: (0..maps).map(|_| OnceLock::new()).collect(),
            stock: Mutex::default(),
        }
    }

    /// The memory of the pages that are in use, or on a thread's list.
    pub fn used_bytes(&self) -> u64 {
        let stock = self.stock.lock().unwrap();
        (u64::from(stock.cut) - stock.free.len() as u64) * PAGE_BYTES
    }

    /// A page of zeros.
    #[allow(unsafe_code)]
    pub fn take(&self, free: &mut FreeList) -> Result<NonZeroU32> {
        loop {
            if let Some(page) = free.used.pop() {
                // SAFETY: nothing refers to a free page.
                unsafe { self.address(page).write([0; _]) };
                return Ok(page);
            } else if let Some(page) = free.fresh.next().and_then(NonZeroU32::new) {
                return Ok(page);
            }
            self.refill(free)?;
        }
    }

    fn refill(&self, free: &mut FreeList) -> Result<()> {
        let stock = &mut *self.stock.lock().unwrap();
        free.used.extend(stock.free.drain(stock.free.len().saturating_sub(HANDFUL)..));
        if free.used.is_empty() {
            let too_many = || Error::out_of_reach("the lines of this table are too many for one process");
            let map = self.maps.get((stock.cut >> self.map_shift) as usize).ok_or_else(too_many)?;
            if map.get().is_none() {
                let made = self.backing.map(PAGE_BYTES << self.map_shift)?;
                map.get_or_init(|| made);
            }
            free.fresh = stock.cut + 1..stock.cut + 1 + HANDFUL as u32;
            stock.cut += HANDFUL as u32;
        }
        Ok(())
    }

    pub fn give(&self, free: &mut FreeList, page: NonZeroU32) {
        free.used.push(page);
        if free.used.len() == 2 * HANDFUL {
            self.stock.lock().unwrap().free.extend(free.used.drain(HANDFUL..).rev());
        }
    }

    #[inline(always)]
    pub fn address(&self, page: NonZeroU32) -> *mut Page {
        let nth = page.get() - 1;
        let map = self.maps[(nth >> self.map_shift) as usize].get().expect("the page was taken");
        map.start().cast::<Page>().wrapping_add((nth & ((1 << self.map_shift) - 1)) as usize)
    }
}
