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

/// Shows `visit` the place of each set bit. This is for inner loops: `bitvec` serves the others.
#[inline(always)]
fn for_each_one(words: impl IntoIterator<Item = u64>, mut visit: impl FnMut(usize)) {
    for (at, mut word) in words.into_iter().enumerate() {
        while word != 0 {
            visit(64 * at + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}
