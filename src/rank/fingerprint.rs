//! The arithmetic of fingerprints, which is modulo the prime 2⁶¹ − 1.
//!
//! A row has a fixed **key**, a position has the product of its rows' keys, and a total's **fingerprint** is the sum
//! of the keys of its null cold positions. It depends on the game alone, and on no layout or format.

use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Mul};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::row::{EqualRows, Row};

const PRIME: u64 = (1 << 61) - 1;

/// A number below the prime.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub(crate) struct Key(u64);

impl Key {
    /// That of no rows.
    pub const ONE: Self = Self(1);

    /// One step of SplitMix64, from the row's code.
    pub fn of_row(row: Row) -> Self {
        let mixed = u64::from(row.0).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self((mixed ^ mixed >> 31) % PRIME)
    }

    pub fn of_rows(rows: &[EqualRows]) -> Self {
        rows.iter().flat_map(|it| std::iter::repeat_n(Self::of_row(it.row), it.count as usize)).product()
    }

    /// A number of 64 bits with the same remainder. `value` is below 2¹²⁴, here and below.
    #[inline(always)]
    pub fn folded(value: u128) -> u64 {
        (value as u64 & PRIME) + (value >> 61) as u64
    }

    #[inline(always)]
    pub fn reduced(value: u128) -> Self {
        let folded = Self::folded(value);
        let folded = (folded & PRIME) + (folded >> 61);
        Self(folded.min(folded.wrapping_sub(PRIME)))
    }

    #[inline(always)]
    pub fn value(self) -> u64 {
        self.0
    }
}

impl Add for Key {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::reduced((self.0 + other.0).into())
    }
}

impl AddAssign for Key {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul for Key {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::reduced(u128::from(self.0) * u128::from(other.0))
    }
}

impl Sum for Key {
    fn sum<I: Iterator<Item = Self>>(keys: I) -> Self {
        keys.fold(Self::default(), Add::add)
    }
}

impl Product for Key {
    fn product<I: Iterator<Item = Self>>(keys: I) -> Self {
        keys.fold(Self::ONE, Mul::mul)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reducing_agrees_with_the_remainder() {
        let mut random = fastrand::Rng::with_seed(9);
        let prime = u128::from(PRIME);
        let edges = [0, prime - 1, prime, prime + 1, prime * prime, (1 << 124) - 1];
        for value in edges.into_iter().chain((0..1000).map(|_| random.u128(..1 << 124))) {
            assert_eq!(u128::from(Key::reduced(value).value()), value % prime);
        }
    }
}
