//! One memory map that all large bitsets are cut from.
//!
//! Its pages are huge and are faulted in once, however often they are reused, and its size caps what
//! stays resident.

use std::io;
use std::ops::{Deref, DerefMut, Range};
use std::sync::Mutex;

use memmap2::{MmapOptions, MmapRaw};
use range_alloc::RangeAllocator;

/// Smaller buffers would only fragment the map.
const LEAST_WORDS: usize = 256;
const CACHE_LINE_WORDS: usize = 8;

pub(crate) struct Arena {
    map: MmapRaw,
    ledger: Mutex<Ledger>,
}

struct Ledger {
    ranges: RangeAllocator<usize>,
    used: usize,
    /// The most words in use since the last `trim`, and since pages were last given back.
    recent_peak: usize,
    peak: usize,
}

impl Arena {
    /// Pages go back to the system once the need has fallen by this factor.
    pub const SLACK: usize = 3;

    pub fn new(bytes: usize) -> io::Result<Self> {
        let words = (bytes / 8).max(LEAST_WORDS);
        let map = MmapRaw::from(MmapOptions::new().len(words * 8).map_anon()?);
        // Without huge pages the map is only slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let ledger = Ledger { ranges: RangeAllocator::new(0..words), used: 0, recent_peak: 0, peak: 0 };
        Ok(Self { map, ledger: Mutex::new(ledger) })
    }

    pub fn zeroed(&self, words: usize) -> Buffer<'_> {
        let mut buffer = self.dirty(words);
        if matches!(buffer.0, Memory::Mapped { .. }) {
            buffer.fill(0);
        }
        buffer
    }

    /// A buffer that holds whatever was there before. It is on the heap if no gap is large enough.
    pub fn dirty(&self, words: usize) -> Buffer<'_> {
        let cut = || {
            let mut ledger = self.ledger.lock().unwrap();
            let range = ledger.ranges.allocate_range(words.next_multiple_of(CACHE_LINE_WORDS)).ok()?;
            ledger.used += range.len();
            ledger.recent_peak = ledger.recent_peak.max(ledger.used);
            Some(range)
        };
        Buffer(match (words >= LEAST_WORDS).then(cut).flatten() {
            Some(range) => Memory::Mapped { arena: self, range, words },
            None => Memory::Heap(vec![0; words]),
        })
    }

    /// Gives the unused pages back if far fewer were needed since the last call than before it.
    pub fn trim(&self) {
        let mut ledger = self.ledger.lock().unwrap();
        ledger.peak = ledger.peak.max(ledger.recent_peak);
        if ledger.recent_peak * Self::SLACK < ledger.peak {
            ledger.peak = ledger.recent_peak;
            let mut gap = 0;
            for used in ledger.ranges.allocated_ranges() {
                self.discard(gap..used.start);
                gap = used.end;
            }
            self.discard(gap..self.map.len() / 8);
        }
        ledger.recent_peak = ledger.used;
    }

    /// The caller holds the ledger, which shows these words as free.
    #[allow(unsafe_code)]
    fn discard(&self, words: Range<usize>) {
        // A multiple of every page size, so no page is shared with a neighbouring buffer.
        const PAGE: usize = 1 << 16;
        let bytes = (8 * words.start).next_multiple_of(PAGE)..8 * words.end / PAGE * PAGE;
        #[cfg(target_os = "linux")]
        if !bytes.is_empty() {
            // SAFETY: this zeroes whole pages that no buffer refers to.
            let _ = unsafe {
                self.map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, bytes.start, bytes.len())
            };
        }
    }

    fn word(&self, at: usize) -> *mut u64 {
        self.map.as_mut_ptr().cast::<u64>().wrapping_add(at)
    }
}

/// Words that go back to their arena when dropped.
pub(crate) struct Buffer<'a>(Memory<'a>);

enum Memory<'a> {
    Mapped { arena: &'a Arena, range: Range<usize>, words: usize },
    Heap(Vec<u64>),
}

#[allow(unsafe_code)]
impl Deref for Buffer<'_> {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        match &self.0 {
            // SAFETY: the range is inside the page-aligned map, which outlives the buffer, and the
            // allocator gives it to nobody else until the buffer is dropped.
            Memory::Mapped { arena, range, words } => unsafe {
                std::slice::from_raw_parts(arena.word(range.start), *words)
            },
            Memory::Heap(words) => words,
        }
    }
}

#[allow(unsafe_code)]
impl DerefMut for Buffer<'_> {
    fn deref_mut(&mut self) -> &mut [u64] {
        match &mut self.0 {
            // SAFETY: as in `deref`, and the buffer is borrowed exclusively.
            Memory::Mapped { arena, range, words } => unsafe {
                std::slice::from_raw_parts_mut(arena.word(range.start), *words)
            },
            Memory::Heap(words) => words,
        }
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        if let Memory::Mapped { arena, range, .. } = &self.0 {
            let mut ledger = arena.ledger.lock().unwrap();
            ledger.used -= range.len();
            ledger.ranges.free_range(range.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buffers_keep_their_words_through_reuse_and_trimming() {
        let (arena, mut random) = (Arena::new(8 << 20).unwrap(), fastrand::Rng::with_seed(5));
        let mut buffers: Vec<(Buffer, u64)> = Vec::new();
        for round in 1..300 {
            let mut buffer = arena.zeroed(random.usize(..60_000));
            assert!(buffer.iter().all(|&word| word == 0));
            buffer.fill(round);
            buffers.push((buffer, round));
            if round % 50 == 0 {
                buffers.retain(|_| random.u8(..10) == 0);
            }
            arena.trim();
            assert!(buffers.iter().all(|(buffer, mark)| buffer.iter().all(|word| word == mark)));
        }
    }
}
