//! Rows of bits. Bit `i` of a row is bit `i % 64` of its word `i / 64`.

use std::array::from_fn;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

/// A row is one cache line.
pub(crate) const ROW_BITS: usize = 512;
pub(crate) type BitRow = [u64; ROW_BITS / 64];

/// A square of bits, which fits the first cache.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Tile(pub [BitRow; ROW_BITS]);

impl Tile {
    pub fn boxed() -> Box<Self> {
        bytemuck::zeroed_box()
    }
}

/// Operations on a few words at once, which compile to vector instructions.
pub(crate) trait Words: Copy {
    /// The first words of a row.
    fn of(row: &BitRow) -> Self;
    fn store_in(self, row: &mut BitRow);
    fn or(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
}

impl<const N: usize> Words for [u64; N] {
    #[inline(always)]
    fn of(row: &BitRow) -> Self {
        from_fn(|word| row[word])
    }

    #[inline(always)]
    fn store_in(self, row: &mut BitRow) {
        row[..N].copy_from_slice(&self);
    }

    #[inline(always)]
    fn or(mut self, other: Self) -> Self {
        self.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
        self
    }

    #[inline(always)]
    fn and(mut self, other: Self) -> Self {
        self.iter_mut().zip(other).for_each(|(word, other)| *word &= other);
        self
    }

    #[inline(always)]
    fn xor(mut self, other: Self) -> Self {
        self.iter_mut().zip(other).for_each(|(word, other)| *word ^= other);
        self
    }

    #[inline(always)]
    fn without(mut self, other: Self) -> Self {
        self.iter_mut().zip(other).for_each(|(word, other)| *word &= !other);
        self
    }
}

pub(crate) fn words_for(bits: usize) -> usize {
    bits.div_ceil(64)
}

/// Sets a range of bits, which is not empty.
#[inline(always)]
pub(crate) fn set_bits(row: &mut BitRow, bits: Range<usize>) {
    let first = bits.start / 64;
    let last = (bits.end - 1) / 64;
    let from_start = u64::MAX << (bits.start % 64);
    let to_end = u64::MAX >> (63 - (bits.end - 1) % 64);
    if first == last {
        row[first] |= from_start & to_end;
    } else {
        row[first] |= from_start;
        row[first + 1..last].fill(u64::MAX);
        row[last] |= to_end;
    }
}

/// The row whose first `count` bits are set.
pub(crate) fn first_bits(count: usize) -> BitRow {
    from_fn(|word| u64::MAX.unbounded_shr(64 - count.saturating_sub(64 * word).min(64) as u32))
}

/// Shows `visit` the place of each set bit. This is for inner loops: `bitvec` serves the others.
#[inline(always)]
pub(crate) fn for_each_one(words: impl IntoIterator<Item = u64>, mut visit: impl FnMut(usize)) {
    for (at, mut word) in words.into_iter().enumerate() {
        while word != 0 {
            visit(64 * at + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

/// ORs some words into a row from a bit on, which may be up to 63 before its start. Only the row's first `bits` change.
#[inline(always)]
pub(crate) fn or_at(row: &mut BitRow, first: i64, words: &[u64], bits: u64) {
    let mut or_word = |at: i64, word: u64| {
        if let Some(left) = u64::try_from(at).ok().and_then(|at| bits.checked_sub(64 * at + 1)) {
            row[at as usize] |= word & (u64::MAX >> (63 - left.min(63)));
        }
    };
    for (at, &word) in (first.div_euclid(64)..).zip(words) {
        let wide = u128::from(word) << first.rem_euclid(64);
        or_word(at, wide as u64);
        or_word(at + 1, (wide >> 64) as u64);
    }
}

#[inline(always)]
pub(crate) fn count_ones(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}
