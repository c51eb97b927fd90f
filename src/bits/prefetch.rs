//! Fetching memory into the cache before it is needed, a little at a time, while the processor has other work.

use std::ops::Range;

const LINE_BYTES: usize = 64;
/// About what a tile's lines come to for each of its columns.
const LINES_A_STEP: usize = 8;

/// A hint only: any address will do.
#[inline(always)]
#[allow(unsafe_code, unused_unsafe)]
pub(crate) fn prefetch(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing, and never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
    }
    let _ = address;
}

/// Addresses that are still to be fetched, the last first.
#[derive(Default)]
pub(crate) struct Prefetcher(Vec<usize>);

impl Prefetcher {
    pub fn aim_at(&mut self, spans: impl DoubleEndedIterator<Item = Range<usize>>) {
        self.0.clear();
        spans.rev().for_each(|span| self.0.extend(span.step_by(LINES_A_STEP * LINE_BYTES).rev()));
    }

    #[inline(always)]
    pub fn step(&mut self) {
        if let Some(address) = self.0.pop() {
            (0..LINES_A_STEP).for_each(|line| prefetch(address + line * LINE_BYTES));
        }
    }
}
