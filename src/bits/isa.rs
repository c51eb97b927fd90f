//! Instructions chosen at run time: one source, compiled once for each instruction set.
//!
//! Unlike `multiversion`, this also avoids `pext` where that is slow, and lets tests run every choice.

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Isa {
    avx2: bool,
    /// Whether `pext` and `pdep` exist and are fast.
    pext: bool,
}

impl Isa {
    const BASELINE: Self = Self { avx2: false, pext: false };

    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
        {
            // AMD's `pext` took hundreds of cycles until Zen 3, which also brought VAES. Only AMD has SSE4a.
            let is_slow = is_x86_feature_detected!("sse4a") && !is_x86_feature_detected!("vaes");
            return Self { avx2: true, pext: !is_slow };
        }
        Self::BASELINE
    }

    /// The same value, where the compiler can see that it has `pext`.
    #[inline(always)]
    pub(super) fn with_pext(self) -> Option<Self> {
        self.pext.then_some(Self { pext: true, ..self })
    }

    #[inline(always)]
    pub(super) fn without_pext(self) -> Self {
        Self { pext: false, ..self }
    }

    /// Every path that this processor can run.
    #[cfg(test)]
    pub fn all() -> [Self; 3] {
        [Self::BASELINE, Self::best().without_pext(), Self::best()]
    }

    #[inline(always)]
    pub(super) fn has_avx2(self) -> bool {
        self.avx2
    }

    /// Runs `work` with these instructions. Only code inlined into it gains, so mark it `inline(always)`.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        if self.avx2 {
            #[cfg(target_arch = "x86_64")]
            {
                #[target_feature(enable = "avx2,popcnt,bmi1,bmi2")]
                fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                // SAFETY: only `best` sets `avx2`, after finding these features on this processor.
                return unsafe { with_avx2(work) };
            }
        }
        work()
    }

    /// The bits of `word` under `mask`, moved together at the low end.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn extract(self, word: u64, mask: u64) -> u64 {
        if self.pext {
            // SAFETY: only `best` sets `pext`, after finding BMI2 on this processor.
            #[cfg(target_arch = "x86_64")]
            return unsafe { std::arch::x86_64::_pext_u64(word, mask) };
        }
        // Null positions are rare, so this goes by the set bits.
        let mut left = word & mask;
        let mut packed = 0;
        while left != 0 {
            packed |= 1 << (mask & !left & (left - 1)).count_ones();
            left &= left - 1;
        }
        packed
    }

    /// The low bits of `packed`, spread over the places of `mask`.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn deposit(self, mut packed: u64, mut mask: u64) -> u64 {
        if self.pext {
            // SAFETY: as in `extract`.
            #[cfg(target_arch = "x86_64")]
            return unsafe { std::arch::x86_64::_pdep_u64(packed, mask) };
        }
        let mut word = 0;
        while mask != 0 && packed != 0 {
            word |= mask & mask.wrapping_neg() & (packed & 1).wrapping_neg();
            (packed, mask) = (packed >> 1, mask & (mask - 1));
        }
        word
    }
}
