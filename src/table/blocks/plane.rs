//! How the bits of a whole block are laid out, in memory and in format 1.
//!
//! A plane is cut into strips of 512 bland cores. A strip has one row for each spicy core: eight words,
//! or in the last strip as many as its cores need. Padding is zero.

use std::ops::Range;

use super::index::{BlockId, Index};
use crate::bits::ROW_BITS;

const STRIP: u64 = ROW_BITS as u64;

/// How many bland and spicy cores a plane has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub bland: u64,
    pub spicy: u64,
}

impl Shape {
    pub fn of(index: &Index, block: BlockId) -> Self {
        Self { bland: index.bland.count(block.bland), spicy: index.spicy.count(block.spicy) }
    }

    pub fn words(self) -> u64 {
        self.bland.div_ceil(64) * self.spicy
    }

    /// The bland cores of each strip.
    pub fn strips(self) -> impl Iterator<Item = Range<u64>> {
        (0..self.bland).step_by(ROW_BITS).map(move |first| first..self.bland.min(first + STRIP))
    }

    /// The words of the row that holds a pair of cores.
    #[inline]
    pub fn row(self, bland: u64, spicy: u64) -> Range<u64> {
        let first_core = bland / STRIP * STRIP;
        let stride = (self.bland - first_core).min(STRIP).div_ceil(64);
        let start = first_core / 64 * self.spicy + spicy * stride;
        start..start + stride
    }

    #[inline]
    pub fn bit(self, bland: u64, spicy: u64) -> u64 {
        self.row(bland, spicy).start * 64 + bland % STRIP
    }
}

/// The cold or the hot bits of a block. A set bit is a null position.
pub(crate) struct Plane {
    pub shape: Shape,
    pub words: Vec<u64>,
}

impl Plane {
    pub(in crate::table) fn empty(index: &Index, block: BlockId) -> Self {
        let shape = Shape::of(index, block);
        Self { shape, words: vec![0; shape.words() as usize] }
    }

    /// Sets the bits of one spicy core from a bland core on. They are zeros past the last.
    #[inline(always)]
    pub(in crate::table) fn set_row(&mut self, first: u64, spicy: u64, row: &[u64]) {
        for (bland, &word) in (first / 64 * 64..).step_by(64).zip(row) {
            let wide = u128::from(word) << (first % 64);
            for (bland, bits) in [(bland, wide as u64), (bland + 64, (wide >> 64) as u64)] {
                if bits != 0 {
                    self.words[(self.shape.bit(bland, spicy) / 64) as usize] |= bits;
                }
            }
        }
    }

    #[inline]
    pub fn is_null(&self, bland: u64, spicy: u64) -> bool {
        let bit = self.shape.bit(bland, spicy);
        self.words[(bit / 64) as usize] >> (bit % 64) & 1 == 1
    }

    /// One spicy core's bits as words: bland core `i` is bit `i % 64` of word `i / 64`.
    pub fn row(&self, spicy: u64) -> impl Iterator<Item = u64> {
        self.shape
            .strips()
            .flat_map(move |strip| self.shape.row(strip.start, spicy))
            .map(|at| self.words[at as usize])
    }
}
