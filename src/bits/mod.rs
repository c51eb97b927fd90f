//! Mapped memory, and the operations on rows of bits that the kernel is made of.

mod arena;
mod isa;
mod transpose;
mod words;

pub(crate) use arena::{Arena, Buffer};
pub(crate) use isa::Isa;
pub(crate) use transpose::{or_from_columns, to_columns};
pub(crate) use words::{count_ones, or_into, words_for};
