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
    free: Mutex<RangeAllocator<usize>>,
}

impl Arena {
    pub fn new(bytes: usize) -> io::Result<Self> {
        let words = (bytes / 8).max(LEAST_WORDS);
        let map = MmapRaw::from(MmapOptions::new().len(words * 8).map_anon()?);
        // Without huge pages the map is only slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, free: Mutex::new(RangeAllocator::new(0..words)) })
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
        let cut = || self.free.lock().unwrap().allocate_range(words.next_multiple_of(CACHE_LINE_WORDS)).ok();
        Buffer(match (words >= LEAST_WORDS).then(cut).flatten() {
            Some(range) => Memory::Mapped { arena: self, range, words },
            None => Memory::Heap(vec![0; words]),
        })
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
            arena.free.lock().unwrap().free_range(range.clone());
        }
    }
}
