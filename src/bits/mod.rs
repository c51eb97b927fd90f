//! Mapped memory, and the operations on rows of bits that the kernel and the formats are made of.

mod isa;
mod map;
mod prefetch;
mod row;
mod stream;
mod transpose;

pub(crate) use isa::Isa;
pub(crate) use map::Map;
pub(crate) use prefetch::{Prefetcher, prefetch};
pub(crate) use row::{BitRow, ROW_BITS, Tile, Words, count_ones, first_bits, set_bits, words_for};
pub(crate) use stream::{BitReader, BitWriter};
