//! Checking a table. Nothing here shares code with the engine. Each file uses only those above it:
//!
//! - `checksums`: finding damaged files.
//! - `sample`: random positions against their moves.
//! - `strips`: the stored bits of the reduced layout.
//! - `fingerprints`: the fingerprints that the stored bits give.
//! - `block_moves`, `reduced_moves`: every bit against the rules, for each layout.
//! - `rederive`: that, and then the census against the bits.

mod block_moves;
mod checksums;
mod fingerprints;
mod rederive;
mod reduced_moves;
mod sample;
mod strips;

/// Hears how much more is done.
type Done<'a> = &'a (dyn Fn(u64) + Sync);
