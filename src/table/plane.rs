//! How the bits of a block are laid out, in memory and on disk.
//!
//! A plane is cut into strips of 512 bland cores. A strip has one row for each spicy core: eight words,
//! or in the last strip as many as its cores need. Padding is zero.

use crate::bits::words_for;
use crate::rank::{BlockId, Index, STRIP};

const STRIP_WORDS: usize = STRIP / 64;

/// How many bland and spicy cores a plane has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub bland: usize,
    pub spicy: usize,
}

impl Shape {
    pub fn of(index: &Index, block: BlockId) -> Self {
        Self { bland: index.bland.count(block.bland), spicy: index.spicy.count(block.spicy) }
    }

    pub fn words(self) -> usize {
        words_for(self.bland) * self.spicy
    }

    /// The words of every strip but the last.
    pub fn strip_words(self) -> usize {
        STRIP_WORDS * self.spicy
    }

    /// The words of one strip.
    pub fn strip(self, words: &[u64], strip: usize) -> &[u64] {
        &words[strip * self.strip_words()..words.len().min((strip + 1) * self.strip_words())]
    }

    /// The words of one spicy core's row in one strip.
    pub fn row(self, strip: usize, spicy: usize) -> std::ops::Range<usize> {
        let stride = words_for(self.bland - strip * STRIP).min(STRIP_WORDS);
        let start = strip * self.strip_words() + spicy * stride;
        start..start + stride
    }

    pub fn bit(self, bland: usize, spicy: usize) -> usize {
        self.row(bland / STRIP, spicy).start * 64 + bland % STRIP
    }
}

/// The cold or the hot bits of a block. A set bit is a null position.
pub(crate) struct Plane {
    pub shape: Shape,
    pub words: Vec<u64>,
}

impl Plane {
    /// One spicy core's bits as words: bland core `i` is bit `i % 64` of word `i / 64`.
    pub fn row(&self, spicy: usize) -> impl Iterator<Item = u64> {
        let strips = 0..self.shape.bland.div_ceil(STRIP);
        strips.flat_map(move |strip| &self.words[self.shape.row(strip, spicy)]).copied()
    }
}
