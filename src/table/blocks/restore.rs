//! Whole planes from the reduced bits.
//!
//! A pair whose cores both have a row k has the outcome of the pair without them, in the block with k fewer
//! sticks on each side. Removing a row keeps cores in order, so that block's rows are dealt out in turn to the
//! spicy cores that have a row k, and their bits to the bland cores that have one.

use std::sync::Arc;

use super::index::{BlockId, Index, Place};
use super::masks::Masks;
use super::plane::Plane;
use crate::bits::{BitReader, BitWriter, Isa, words_for};
use crate::error::Result;
use crate::game::Heat;
use crate::rank::Pair;
use crate::table::format::Cache;

/// What a format has of the blocks that are not settled. A compact table has only cold bits.
pub(in crate::table) trait StoredBlocks: Send + Sync {
    /// Whether the bits of the pairs that cancel are stored too. Otherwise they read as zeros.
    fn has_whole_planes(&self) -> bool;
    fn bit(&self, place: Place, heat: Heat) -> Result<bool>;
    fn plane(&self, block: BlockId, heat: Heat) -> Result<Plane>;
}

/// The bits of a block's cores that have room for another row, on both sides: a whole row for each spicy core.
struct RoomyBits {
    row_words: usize,
    words: Vec<u64>,
}

/// The blocks of a table.
pub(in crate::table) struct Blocks {
    pub index: Arc<Index>,
    stored: Box<dyn StoredBlocks>,
    masks: Masks,
    restored: Cache<(BlockId, Heat), RoomyBits>,
}

impl Blocks {
    pub fn new(index: Arc<Index>, stored: impl StoredBlocks + 'static) -> Self {
        let restored = Cache::new(96 << 20, 1, |inner: &RoomyBits| size_of_val(&inner.words[..]));
        Self { index, stored: Box::new(stored), masks: Masks::new(), restored }
    }

    /// Whether a pair that does not cancel is null.
    pub fn bit(&self, pair: Pair, heat: Heat) -> Result<bool> {
        let segment =
            self.index.segments(pair.weight, pair.column..pair.column + 1).next().expect("the column exists");
        self.stored.bit(Place { block: segment.block, bland: pair.core, spicy: segment.spicy }, heat)
    }

    /// All the bits of a block that is not settled.
    pub fn plane(&self, block: BlockId, heat: Heat) -> Result<Plane> {
        if self.stored.has_whole_planes() {
            return self.stored.plane(block, heat);
        }
        let index = &self.index;
        let shortest = index.bland.shortest;
        let longest = index.bland.longest.min(index.spicy.longest);
        let less = |sticks: usize| BlockId {
            bland: block.bland - sticks as u32,
            spicy: block.spicy - sticks as u32,
            ..block
        };
        let has_lines =
            |block: BlockId| index.bland.lines(block.bland) > 0 && index.spicy.lines(block.spicy) > 0;

        // By the sticks taken off each side. Only what the cache lacks needs the blocks below it.
        let mut inners = vec![None; block.bland.min(block.spicy) as usize + 1];
        let mut to_restore = vec![0];
        for (sticks, inner) in inners.iter_mut().enumerate().skip(shortest) {
            let is_read =
                to_restore.iter().rev().any(|above| (shortest..=longest).contains(&(sticks - above)));
            if is_read && has_lines(less(sticks)) {
                *inner = self.restored.get(&(less(sticks), heat));
                to_restore.extend(inner.is_none().then_some(sticks));
            }
        }
        loop {
            let sticks = to_restore.pop().expect("the block itself comes last");
            let mut plane = self.stored.plane(less(sticks), heat)?;
            fill_cancelling(self, less(sticks), &inners[sticks..], &mut plane);
            // Nothing lies above the blocks of the last layers.
            if sticks > 0 || (has_lines(block) && block.layer() + 2 * shortest as u32 <= index.max_total) {
                let inner = Arc::new(roomy_bits_of(self, less(sticks), &plane));
                self.restored.insert((less(sticks), heat), Arc::clone(&inner));
                inners[sticks] = Some(inner);
            }
            if sticks == 0 {
                return Ok(plane);
            }
        }
    }
}

/// By row length, the runs of a block's spicy cores that have such a row.
fn spicy_runs(blocks: &Blocks, block: BlockId) -> Vec<Vec<std::ops::Range<usize>>> {
    let cores = &blocks.index.spicy;
    let mut runs = vec![Vec::new(); block.spicy as usize + 1];
    cores.walk(block.spicy, 0..cores.count(block.spicy), |length, run| runs[length].push(run));
    runs
}

/// `below` has, by row length, the block that is left when it cancels.
fn fill_cancelling(blocks: &Blocks, block: BlockId, below: &[Option<Arc<RoomyBits>>], plane: &mut Plane) {
    if below.iter().all(Option::is_none) {
        return;
    }
    let isa = Isa::best();
    let runs = spicy_runs(blocks, block);
    let mut dealt = vec![0; below.len()];
    for strip in plane.shape.strips() {
        let sets = blocks.masks.row_sets(&blocks.index, block.bland, strip.clone());
        let first = plane.shape.row(strip.start, 0);
        let rows = &mut plane.words[first.start as usize..];
        let stride = (first.end - first.start) as usize;
        for (length, (set, inner)) in sets.by_length.iter().zip(below).enumerate().skip(1) {
            let Some(inner) = inner.as_ref().filter(|_| *set != [0; 8]) else { continue };
            isa.run(
                #[inline(always)]
                || {
                    for (core, from) in
                        runs[length].iter().cloned().flatten().zip(inner.words.chunks(inner.row_words))
                    {
                        let mut bits = BitReader::new(from, dealt[length]);
                        let words = rows[core * stride..][..stride].iter_mut().zip(set);
                        words.for_each(|(word, &mask)| *word |= bits.next_under(isa, mask));
                    }
                    dealt[length] += crate::bits::count_ones(set) as usize;
                },
            );
        }
    }
}

fn roomy_bits_of(blocks: &Blocks, block: BlockId, plane: &Plane) -> RoomyBits {
    let index = &blocks.index;
    let isa = Isa::best();
    let row_words = words_for(index.bland.lines(block.bland) as usize);
    let mut words = Vec::with_capacity(row_words * index.spicy.lines(block.spicy) as usize);
    let with_room = plane.shape.strips().filter(|_| index.bland.limits_rows());
    let with_room: Vec<_> =
        with_room.flat_map(|strip| blocks.masks.row_sets(index, block.bland, strip).with_room).collect();
    let mut bits = BitWriter::default();
    for core in spicy_runs(blocks, block).swap_remove(0).into_iter().flatten() {
        if with_room.is_empty() {
            words.extend(plane.row(core as u64));
        } else {
            let row: Vec<_> =
                plane.row(core as u64).zip(&with_room).map(|(word, &mask)| ([word], [mask])).collect();
            bits.clear();
            bits.extend(isa, row.into_iter());
            words.extend_from_slice(bits.words());
        }
    }
    RoomyBits { row_words, words }
}
