//! Rows of bits as slices of words. Bit `i` of a row is bit `i % 64` of its word `i / 64`.

use super::Isa;

pub(crate) fn words_for(bits: usize) -> usize {
    bits.div_ceil(64)
}

/// ORs `from` into `to`. Most runs are a few words long, so this has no set-up to pay for.
#[inline(always)]
pub(crate) fn or_into(to: &mut [u64], from: &[u64]) {
    let (from_fours, from_rest) = from[..to.len()].as_chunks::<4>();
    let (to_fours, to_rest) = to.as_chunks_mut::<4>();
    for (to, from) in to_fours.iter_mut().zip(from_fours) {
        *to = std::array::from_fn(|i| to[i] | from[i]);
    }
    for (to, from) in to_rest.iter_mut().zip(from_rest) {
        *to |= from;
    }
}

pub(crate) fn count_ones(words: &[u64]) -> u64 {
    Isa::best().run(
        #[inline(always)]
        || words.iter().map(|word| u64::from(word.count_ones())).sum(),
    )
}
