//! Transposing a tile in place.
//!
//! A tile is 8 × 8 squares of 64 × 64 bits. The squares of 64 rows lie side by side, so the same shifts and
//! masks transpose several at once, a square in each lane of a vector. Then the squares change places, which
//! moves whole words. The two steps commute, so the costly one is done on the side that has fewer squares.

use std::array::from_fn;

use super::isa::Isa;
use super::prefetch::Prefetcher;
use super::row::{BitRow, Tile};

/// `L` words in a vector register.
trait Vector<const L: usize>: Copy {
    fn load(row: &BitRow, at: usize) -> Self;
    fn store(self, row: &mut BitRow, at: usize);
    /// Exchanges the bits of `low` under `mask` with those of `high` that lie `SHIFT` further up.
    fn trade<const SHIFT: i32>(high: &mut Self, low: &mut Self, mask: u64);
    fn transpose_words(rows: [Self; L]) -> [Self; L];
}

/// Compilers make SSE2 or NEON of this.
impl Vector<2> for [u64; 2] {
    #[inline(always)]
    fn load(row: &BitRow, at: usize) -> Self {
        row.as_chunks().0[at]
    }

    #[inline(always)]
    fn store(self, row: &mut BitRow, at: usize) {
        row.as_chunks_mut().0[at] = self;
    }

    #[inline(always)]
    fn trade<const SHIFT: i32>(high: &mut Self, low: &mut Self, mask: u64) {
        let differ: Self = from_fn(|lane| (high[lane] >> SHIFT ^ low[lane]) & mask);
        *high = from_fn(|lane| high[lane] ^ differ[lane] << SHIFT);
        *low = from_fn(|lane| low[lane] ^ differ[lane]);
    }

    #[inline(always)]
    fn transpose_words([[a, b], [c, d]]: [Self; 2]) -> [Self; 2] {
        [[a, c], [b, d]]
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
impl Vector<4> for std::arch::x86_64::__m256i {
    #[inline(always)]
    fn load(row: &BitRow, at: usize) -> Self {
        bytemuck::cast(row.as_chunks::<4>().0[at])
    }

    #[inline(always)]
    fn store(self, row: &mut BitRow, at: usize) {
        row.as_chunks_mut::<4>().0[at] = bytemuck::cast(self);
    }

    #[inline(always)]
    fn trade<const SHIFT: i32>(high: &mut Self, low: &mut Self, mask: u64) {
        use std::arch::x86_64::*;
        // SAFETY: `Tile::transpose` uses this type only where the processor has AVX2.
        unsafe {
            let differ = _mm256_xor_si256(_mm256_srli_epi64::<SHIFT>(*high), *low);
            let differ = _mm256_and_si256(differ, _mm256_set1_epi64x(mask as i64));
            *high = _mm256_xor_si256(*high, _mm256_slli_epi64::<SHIFT>(differ));
            *low = _mm256_xor_si256(*low, differ);
        }
    }

    #[inline(always)]
    fn transpose_words([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        use std::arch::x86_64::*;
        // SAFETY: as in `trade`.
        unsafe {
            let even_ab = _mm256_unpacklo_epi64(a, b);
            let even_cd = _mm256_unpacklo_epi64(c, d);
            let odd_ab = _mm256_unpackhi_epi64(a, b);
            let odd_cd = _mm256_unpackhi_epi64(c, d);
            [
                _mm256_permute2x128_si256::<0x20>(even_ab, even_cd),
                _mm256_permute2x128_si256::<0x20>(odd_ab, odd_cd),
                _mm256_permute2x128_si256::<0x31>(even_ab, even_cd),
                _mm256_permute2x128_si256::<0x31>(odd_ab, odd_cd),
            ]
        }
    }
}

/// Swaps the off-diagonal quarters of the squares of side `2 * SIDE`, whose halves are `GAP` rows apart.
#[inline(always)]
fn swap_quarters<const L: usize, V: Vector<L>, const SIDE: i32, const GAP: usize>(rows: &mut [V; 8]) {
    for square in rows.chunks_exact_mut(2 * GAP) {
        let (upper, lower) = square.split_at_mut(GAP);
        for (high, low) in upper.iter_mut().zip(lower) {
            V::trade::<SIDE>(high, low, u64::MAX / ((1 << SIDE) + 1));
        }
    }
}

/// Transposes each square in the first `words` words of 64 rows. Three of the six rounds are done at a time,
/// on the eight rows that the registers hold.
#[inline(always)]
fn transpose_squares<const L: usize, V: Vector<L>>(
    rows: &mut [BitRow; 64],
    words: usize,
    ahead: &mut Prefetcher,
) {
    for at in 0..words.min(8).div_ceil(L) {
        for first in 0..8 {
            ahead.step();
            let mut held = [V::load(&rows[first], at); 8];
            (1..8).for_each(|nth| held[nth] = V::load(&rows[first + 8 * nth], at));
            swap_quarters::<L, V, 32, 4>(&mut held);
            swap_quarters::<L, V, 16, 2>(&mut held);
            swap_quarters::<L, V, 8, 1>(&mut held);
            (0..8).for_each(|nth| held[nth].store(&mut rows[first + 8 * nth], at));
        }
        for rows in rows.as_chunks_mut::<8>().0 {
            let mut held = [V::load(&rows[0], at); 8];
            (1..8).for_each(|nth| held[nth] = V::load(&rows[nth], at));
            swap_quarters::<L, V, 4, 4>(&mut held);
            swap_quarters::<L, V, 2, 2>(&mut held);
            swap_quarters::<L, V, 1, 1>(&mut held);
            (0..8).for_each(|nth| held[nth].store(&mut rows[nth], at));
        }
    }
}

/// Mirrors the squares in the diagonal, in blocks of `L` × `L`.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "a row is taken from each of several groups")]
fn move_squares<const L: usize, V: Vector<L>>(groups: &mut [[BitRow; 64]], short: usize, long: usize) {
    for across in 0..short.div_ceil(L).min(8 / L) {
        for down in across..long.div_ceil(L).min(8 / L) {
            for row in 0..64 {
                let mut blocks = [[V::load(&groups[0][row], 0); L]; 2];
                for nth in 0..L {
                    blocks[0][nth] = V::load(&groups[L * down + nth][row], across);
                    blocks[1][nth] = V::load(&groups[L * across + nth][row], down);
                }
                let blocks = [V::transpose_words(blocks[0]), V::transpose_words(blocks[1])];
                for nth in 0..L {
                    blocks[0][nth].store(&mut groups[L * across + nth][row], down);
                    blocks[1][nth].store(&mut groups[L * down + nth][row], across);
                }
            }
        }
    }
}

#[inline(always)]
fn transpose<const L: usize, V: Vector<L>>(
    tile: &mut Tile,
    height: usize,
    width: usize,
    ahead: &mut Prefetcher,
) {
    let groups = tile.0.as_chunks_mut().0;
    let short = height.min(width);
    let long = height.max(width);
    if height > width {
        move_squares::<L, V>(groups, short, long);
    }
    for rows in &mut groups[..short] {
        transpose_squares::<L, V>(rows, long, ahead);
    }
    if height <= width {
        move_squares::<L, V>(groups, short, long);
    }
}

impl Tile {
    /// Transposes the corner of `height` × `width` squares. The rest of the tile is left as rubbish.
    #[inline(never)]
    pub fn transpose(&mut self, isa: Isa, height: usize, width: usize, ahead: &mut Prefetcher) {
        isa.run(
            #[inline(always)]
            || {
                #[cfg(target_arch = "x86_64")]
                if isa.has_avx2() {
                    return transpose::<4, std::arch::x86_64::__m256i>(self, height, width, ahead);
                }
                transpose::<2, [u64; 2]>(self, height, width, ahead);
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn every_instruction_set_transposes_as_single_bits_do() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut before = Tile::boxed();
        let bit = |tile: &Tile, row: usize, column: usize| tile.0[row][column / 64] >> (column % 64) & 1;
        for (isa, height, width) in iproduct!(Isa::all(), 1..=8, 1..=8) {
            before.0.as_flattened_mut().fill_with(|| random.u64(..));
            let mut after = before.clone();
            after.transpose(isa, height, width, &mut Prefetcher::default());
            let is_mirrored = |(row, column)| bit(&before, row, column) == bit(&after, column, row);
            assert!(iproduct!(0..64 * height, 0..64 * width).all(is_mirrored), "{isa:?} {height} × {width}");
        }
    }
}
