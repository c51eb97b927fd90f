//! Fetching memory into the cache before it is needed, a little at a time, while the processor has other work.

/// A tile takes about 600 steps, and its lines and planes come to some 3000 cache lines.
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

/// Cache lines that are to be fetched, in order.
#[derive(Default)]
pub(crate) struct Prefetcher {
    addresses: Vec<usize>,
    fetched: usize,
}

impl Prefetcher {
    pub fn clear(&mut self) {
        self.addresses.clear();
        self.fetched = 0;
    }

    pub fn add(&mut self, addresses: impl Iterator<Item = usize>) {
        self.addresses.extend(addresses);
    }

    #[inline(always)]
    pub fn step(&mut self) {
        if let Some(addresses) = self.addresses[self.fetched..].first_chunk::<LINES_A_STEP>() {
            for &address in addresses {
                prefetch(address);
            }
            self.fetched += LINES_A_STEP;
        }
    }
}
