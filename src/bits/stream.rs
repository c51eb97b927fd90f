//! Streams of the bits that lie under masks, which `bitvec` cannot pack.

use super::isa::Isa;

#[derive(Default)]
pub(crate) struct BitWriter {
    /// Longer than the stream, whose last word is zero past its end.
    words: Vec<u64>,
    bits: usize,
}

impl BitWriter {
    /// Appends the bits of each row that lie under its mask.
    #[inline(always)]
    pub fn extend<const N: usize>(
        &mut self,
        isa: Isa,
        rows: impl ExactSizeIterator<Item = ([u64; N], [u64; N])>,
    ) {
        let needed = self.bits / 64 + N * rows.len() + 1;
        if self.words.len() < needed {
            self.words.resize(needed, 0);
        }
        // With the choice made out here, the loop is unrolled.
        match isa.with_pext() {
            Some(isa) => self.append(isa, rows),
            None => self.append(isa.without_pext(), rows),
        }
    }

    #[inline(always)]
    fn append<const N: usize>(&mut self, isa: Isa, rows: impl Iterator<Item = ([u64; N], [u64; N])>) {
        let words = &mut self.words[..];
        let mut bits = self.bits;
        let mut open = words[bits / 64];
        for (row, masks) in rows {
            if masks.iter().fold(0, |any, mask| any | mask) == 0 {
                continue;
            }
            for word in 0..N {
                let packed = isa.extract(row[word], masks[word]);
                let used = bits % 64;
                let at = bits / 64;
                let count = masks[word].count_ones() as usize;
                let wide = u128::from(packed) << used;
                open |= wide as u64;
                words[at] = open;
                bits += count;
                open = std::hint::select_unpredictable(used + count >= 64, (wide >> 64) as u64, open);
            }
        }
        words[bits / 64] = open;
        self.bits = bits;
    }

    /// The stream, padded with zeros to a whole word.
    pub fn words(&self) -> &[u64] {
        &self.words[..self.bits.div_ceil(64)]
    }

    pub fn clear(&mut self) {
        self.bits = 0;
        self.words.iter_mut().take(1).for_each(|word| *word = 0);
    }
}

/// Reads zeros past the end of its words.
#[derive(Clone, Copy)]
pub(crate) struct BitReader<'a> {
    words: &'a [u64],
    at: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(words: &'a [u64], at: usize) -> Self {
        Self { words, at }
    }

    /// Spreads the next bits over the places of `mask`.
    #[inline(always)]
    pub fn next_under(&mut self, isa: Isa, mask: u64) -> u64 {
        let word = |at: usize| u128::from(self.words.get(at).copied().unwrap_or(0));
        let packed = ((word(self.at / 64) | word(self.at / 64 + 1) << 64) >> (self.at % 64)) as u64;
        self.at += mask.count_ones() as usize;
        isa.deposit(packed, mask)
    }
}

#[cfg(test)]
mod tests {
    use bitvec::prelude::*;

    use super::*;

    #[test]
    fn every_instruction_set_packs_and_unpacks_as_single_bits_do() {
        let mut random = fastrand::Rng::with_seed(5);
        for (_, isa) in itertools::iproduct!(0..100, Isa::all()) {
            let mut word =
                || [0, u64::MAX, random.u64(..), random.u64(..) & random.u64(..)][random.usize(..4)];
            let rows: Vec<_> = (0..40).map(|_| ([word(), word()], [word(), word()])).collect();
            let pairs = || rows.iter().flat_map(|(row, masks)| row.iter().zip(masks));
            let mut expected = BitVec::<u8, Lsb0>::new();
            for (word, mask) in pairs() {
                expected.extend((0..64).filter(|bit| mask >> bit & 1 == 1).map(|bit| word >> bit & 1 == 1));
            }
            expected.resize(expected.len().next_multiple_of(64), false);
            let mut writer = BitWriter::default();
            writer.extend(isa, [([u64::MAX], [u64::MAX]); 99].into_iter());
            writer.clear();
            rows.chunks(7).for_each(|rows| writer.extend(isa, rows.iter().copied()));
            assert_eq!(bytemuck::cast_slice::<_, u8>(writer.words()), expected.as_raw_slice());
            let mut reader = BitReader::new(writer.words(), 0);
            assert!(pairs().all(|(word, &mask)| reader.next_under(isa, mask) == word & mask));
        }
    }
}
