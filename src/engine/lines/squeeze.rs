//! Squeezing a page. Carried lines are mostly bytes of all zeros or all ones, so that leaves about a third.
//!
//! A word that is mostly ones is turned over. What is written is then: the count of the nonzero bytes (u16), and
//! those bytes; a bit for each word that was turned; a bit for each word that is not zero; and for each such word, the
//! map of its nonzero bytes. zstd does no better here, and takes three times as long.

use bytemuck::{cast_mut, cast_ref};

use super::pool::{PAGE_WORDS, Page};
use crate::bits::{BitRow, Isa, SPARE_BYTES, keep_nonzero, spread_bytes};

/// A bit for each word of a page.
const BITMAP_BYTES: usize = PAGE_WORDS / 8;
pub(super) const MOST_BYTES: usize = 2 + 8 * PAGE_WORDS + 2 * BITMAP_BYTES + PAGE_WORDS + SPARE_BYTES;

/// Writes the page at the start of `out`, which has room for `MOST_BYTES`, and gives its length.
pub(super) fn squeeze(isa: Isa, page: &Page, out: &mut [u8]) -> usize {
    isa.run(
        #[inline(always)]
        || {
            let mut turned = [0u8; BITMAP_BYTES];
            let mut maps = [0u64; PAGE_WORDS / 8];
            let mut end = 2;
            for (nth, row) in cast_ref::<_, [BitRow; PAGE_WORDS / 8]>(page).iter().enumerate() {
                let mut row = *row;
                for (at, word) in row.iter_mut().enumerate() {
                    let is_turned = word.count_ones() > 32;
                    *word ^= u64::from(is_turned).wrapping_neg();
                    turned[nth] |= u8::from(is_turned) << at;
                }
                maps[nth] = keep_nonzero::<8>(isa, &row, &mut out[end..]);
                end += maps[nth].count_ones() as usize;
            }
            out[..2].copy_from_slice(&(end as u16 - 2).to_le_bytes());
            out[end..end + BITMAP_BYTES].copy_from_slice(&turned);
            let nonzero = end + BITMAP_BYTES;
            end = nonzero + BITMAP_BYTES;
            for (nth, maps) in cast_ref::<_, [BitRow; 8]>(&maps).iter().enumerate() {
                let words = keep_nonzero::<8>(isa, maps, &mut out[end..]);
                out[nonzero + 8 * nth..][..8].copy_from_slice(&words.to_le_bytes());
                end += words.count_ones() as usize;
            }
            end
        },
    )
}

/// The length of the squeezed page that `bytes` begin with.
pub(super) fn squeezed_length(bytes: &[u8]) -> usize {
    let nonzero = 2 + usize::from(u16::from_le_bytes([bytes[0], bytes[1]])) + BITMAP_BYTES;
    let words: u32 = bytes[nonzero..nonzero + BITMAP_BYTES].iter().map(|byte| byte.count_ones()).sum();
    nonzero + BITMAP_BYTES + words as usize
}

/// ORs a squeezed page into `page`. `bytes` go on for `SPARE_BYTES` after it.
pub(super) fn merge(isa: Isa, bytes: &[u8], page: &mut Page) {
    isa.run(
        #[inline(always)]
        || {
            let count = usize::from(u16::from_le_bytes([bytes[0], bytes[1]]));
            let (turned, rest) = bytes[2 + count..].split_at(BITMAP_BYTES);
            let (nonzero, mut maps) = rest.split_at(BITMAP_BYTES);
            let mut kept = 2;
            for (nth, row) in cast_mut::<_, [BitRow; PAGE_WORDS / 8]>(page).iter_mut().enumerate() {
                let map = spread_bytes(isa, nonzero[nth], maps);
                maps = &maps[nonzero[nth].count_ones() as usize..];
                for (at, word) in row.iter_mut().enumerate() {
                    let map = (map >> (8 * at)) as u8;
                    *word |= spread_bytes(isa, map, &bytes[kept..])
                        ^ u64::from(turned[nth] >> at & 1).wrapping_neg();
                    kept += map.count_ones() as usize;
                }
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_squeezes_to_the_same_bytes_and_merges_them_back() {
        let mut random = fastrand::Rng::with_seed(11);
        for odd_bytes in [0, 1, 10, 50, 100] {
            let mut word = |_| {
                let fill = [0, 255][random.usize(..2)];
                u64::from_le_bytes(
                    [(); 8].map(|()| if random.u8(..100) < odd_bytes { random.u8(..) } else { fill }),
                )
            };
            let page: Page = std::array::from_fn(&mut word);
            let other: Page = std::array::from_fn(&mut word);
            let squeezed = Isa::all().map(|isa| {
                let mut out = vec![7; MOST_BYTES];
                let length = squeeze(isa, &page, &mut out);
                let mut merged = other;
                merge(isa, &out, &mut merged);
                assert!((0..PAGE_WORDS).all(|at| merged[at] == page[at] | other[at]));
                assert_eq!(squeezed_length(&out), length);
                out[..length].to_vec()
            });
            assert!(squeezed.iter().all(|bytes| *bytes == squeezed[0]));
        }
    }
}
