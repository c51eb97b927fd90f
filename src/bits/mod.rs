//! Mapped memory, and the operations on rows of bits that the engine and the formats are made of.

mod isa;
mod map;
mod prefetch;
mod row;
mod sparse;
mod stream;
mod transpose;

pub(crate) use isa::Isa;
pub(crate) use map::Map;
pub(crate) use prefetch::{Prefetcher, prefetch};
pub(crate) use row::{
    BitRow, ROW_BITS, Tile, Words, count_ones, first_bits, for_each_one, or_at, set_bits, words_for,
};
pub(crate) use sparse::{SPARE_BYTES, keep_nonzero, nonzero_bytes, spread_bytes};
pub(crate) use stream::{BitReader, BitWriter};
