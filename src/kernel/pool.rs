//! The pages in memory. They are cut from a few large maps, so each is faulted in once however often it is used.

use std::sync::{Mutex, OnceLock};

use super::backing::{Backing, PAGE_BYTES, Page};
use crate::bits::Map;
use crate::error::{Error, Result};

/// Threads take and return this many pages at a time, so that they seldom meet at the lock.
const HANDFUL: usize = 32;
/// Page numbers leave two bits for their state.
pub(super) const PAGE_NUMBER_BITS: u32 = 30;

pub(super) struct Pool<'a> {
    backing: &'a dyn Backing,
    /// The pages in a map, as a shift.
    map_shift: u32,
    maps: Vec<OnceLock<Map>>,
    /// The free pages, and the first that has never been used.
    stock: Mutex<(Vec<u32>, u32)>,
}

/// The size of a pool's maps. Memory is asked for in steps of this size.
pub(super) fn map_bytes(expected_bytes: u64) -> u64 {
    (expected_bytes / 32).next_power_of_two().clamp((HANDFUL * PAGE_BYTES) as u64, 32 << 20)
}

impl<'a> Pool<'a> {
    /// The pool grows as needed, up to many times the expected size.
    pub fn new(backing: &'a dyn Backing, expected_bytes: u64) -> Self {
        let map_shift = (map_bytes(expected_bytes) / PAGE_BYTES as u64).ilog2();
        let maps =
            (4096 + 8 * expected_bytes / map_bytes(expected_bytes)).min(1 << (PAGE_NUMBER_BITS - map_shift));
        Self {
            backing,
            map_shift,
            maps: (0..maps).map(|_| OnceLock::new()).collect(),
            stock: Mutex::default(),
        }
    }

    /// A page that holds whatever was there before. `stash` is the thread's own free pages.
    pub fn take(&self, stash: &mut Vec<u32>) -> Result<u32> {
        if stash.is_empty() {
            let (free, unused) = &mut *self.stock.lock().unwrap();
            stash.extend(free.drain(free.len().saturating_sub(HANDFUL)..));
            if stash.is_empty() {
                let too_many = || Error::out_of_reach("the lines of this table are too many for one process");
                let map = self.maps.get((*unused >> self.map_shift) as usize).ok_or_else(too_many)?;
                if map.get().is_none() {
                    let made = self.backing.map(PAGE_BYTES << self.map_shift)?;
                    map.get_or_init(|| made);
                }
                stash.extend((*unused..*unused + HANDFUL as u32).rev());
                *unused += HANDFUL as u32;
            }
        }
        Ok(stash.pop().expect("the stash was filled"))
    }

    pub fn give(&self, stash: &mut Vec<u32>, page: u32) {
        stash.push(page);
        if stash.len() == 2 * HANDFUL {
            self.stock.lock().unwrap().0.extend(stash.drain(HANDFUL..).rev());
        }
    }

    pub fn give_all(&self, pages: Vec<u32>) {
        self.stock.lock().unwrap().0.extend(pages);
    }

    #[inline(always)]
    pub fn address(&self, page: u32) -> *mut Page {
        let map = self.maps[(page >> self.map_shift) as usize].get().expect("the page was taken");
        map.start().cast::<Page>().wrapping_add((page & ((1 << self.map_shift) - 1)) as usize)
    }
}
