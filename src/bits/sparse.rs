//! Words that are mostly zero bytes, as a map of the other bytes and then those bytes.

use super::isa::Isa;
use super::row::BitRow;

/// Bytes are moved a row at a time, so this many past the end may be read or written.
pub(crate) const SPARE_BYTES: usize = 72;
const LOW_BITS: u64 = u64::MAX / 255;

/// The lowest bit of each byte of a word that is not zero.
#[inline(always)]
fn nonzero_flags(word: u64) -> u64 {
    ((((word & (0x7f * LOW_BITS)) + 0x7f * LOW_BITS) | word) >> 7) & LOW_BITS
}

/// A bit for each byte of a row, set if the byte is not zero.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn nonzero_bytes(isa: Isa, row: &BitRow) -> u64 {
    if isa.has_avx2() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the processor has AVX2.
        unsafe {
            use std::arch::x86_64::*;
            let [low, high]: [__m256i; 2] = bytemuck::cast(*row);
            let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(low, _mm256_setzero_si256()));
            let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(high, _mm256_setzero_si256()));
            return !bytemuck::cast::<_, u64>([low, high]);
        }
    }
    // The product gathers the eight flags in the top byte.
    u64::from_le_bytes(row.map(|word| (nonzero_flags(word).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8))
}

/// For each map of a word, the places of its nonzero bytes in order.
#[cfg(target_arch = "x86_64")]
static PLACES: [[u8; 8]; 256] = {
    let mut places = [[0; 8]; 256];
    let mut bit = 0usize;
    while bit < 256 * 8 {
        let map = bit / 8;
        if map >> (bit % 8) & 1 == 1 {
            places[map][(map & ((1 << (bit % 8)) - 1)).count_ones() as usize] = (bit % 8) as u8;
        }
        bit += 1;
    }
    places
};

/// Copies the nonzero bytes of a row's first `N` words to the start of `kept`, which has room for `SPARE_BYTES`, and
/// gives their map.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn keep_nonzero<const N: usize>(isa: Isa, row: &BitRow, kept: &mut [u8]) -> u64 {
    let map = nonzero_bytes(isa, row) & (u64::MAX >> (64 - 8 * N));
    let kept: &mut [u8; SPARE_BYTES] = kept.first_chunk_mut().expect("there is room");
    #[cfg(target_arch = "x86_64")]
    if isa.has_avx2() {
        use std::arch::x86_64::{__m128i, _mm_shuffle_epi8};
        for (nth, &word) in row[..N].iter().enumerate() {
            let places = u64::from_le_bytes(PLACES[usize::from((map >> (8 * nth)) as u8)]);
            let [word, places]: [__m128i; 2] = [bytemuck::cast([word, 0]), bytemuck::cast([places, 0])];
            // SAFETY: the processor has AVX2.
            let bytes: [u8; 16] = bytemuck::cast(unsafe { _mm_shuffle_epi8(word, places) });
            let before = (map & ((1 << (8 * nth)) - 1)).count_ones() as usize;
            kept[before..before + 8].copy_from_slice(&bytes[..8]);
        }
        return map;
    }
    let bytes: &[u8; 64] = bytemuck::cast_ref(row);
    let mut left = map;
    for kept in &mut kept[..map.count_ones() as usize] {
        *kept = bytes[left.trailing_zeros() as usize % 64];
        left &= left - 1;
    }
    map
}

/// The word whose nonzero bytes are the first of `kept`, at the places of `map`. `kept` has at least 8.
#[inline(always)]
pub(crate) fn spread_bytes(isa: Isa, map: u8, kept: &[u8]) -> u64 {
    let bytes = u64::from_le_bytes(*kept.first_chunk().expect("there are bytes to spare"));
    if let Some(isa) = isa.with_pext() {
        return isa.deposit(bytes, 255 * isa.deposit(map.into(), LOW_BITS));
    }
    let place = |nth: u32| {
        let before = (map & ((1 << nth) - 1)).count_ones();
        (u64::from(map >> nth & 1) * (bytes >> (8 * before) & 255)) << (8 * nth)
    };
    (0..8).map(place).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_keeps_just_the_nonzero_bytes_and_spreads_them_back() {
        let mut random = fastrand::Rng::with_seed(10);
        for (density, isa) in itertools::iproduct!(0..200, Isa::all()) {
            let bytes: [u8; 64] =
                std::array::from_fn(|_| random.u8(..) * u8::from(random.u8(..200) < density));
            let row: BitRow = bytemuck::cast(bytes);
            let mut kept = [0; 72];
            let map = keep_nonzero::<8>(isa, &row, &mut kept);
            assert!((0..64).all(|at| (map >> at & 1 == 1) == (bytes[at] != 0)));
            assert!(bytes.iter().filter(|&&byte| byte != 0).eq(&kept[..map.count_ones() as usize]));
            let mut at = 0;
            for (map, word) in map.to_le_bytes().into_iter().zip(row) {
                assert_eq!(spread_bytes(isa, map, &kept[at..]), word);
                at += map.count_ones() as usize;
            }
        }
    }
}
