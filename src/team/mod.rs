//! The processes that fill one table together, and the letters that they send one another.
//!
//! Each process is a **rank**. Every rank makes the same calls in the same order, on each of its threads. A thread
//! talks to the thread of the same number on every other rank.

#[cfg(test)]
mod channels;
mod letter;
#[cfg(feature = "mpi")]
mod mpi;
mod ranks;

#[cfg(test)]
pub(crate) use channels::on_ranks;
pub(crate) use letter::{CacheLine, Letter, Mailbox};
#[cfg(feature = "mpi")]
pub(crate) use mpi::MpiJob;
pub(crate) use ranks::{Seat, Team};
