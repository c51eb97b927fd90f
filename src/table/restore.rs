//! Whole planes from the reduced bits.
//!
//! A pair whose cores both have a row k has the outcome of the pair without them, in the block with k fewer
//! sticks on each side. Removing a row keeps cores in order, so that block's rows are dealt out in turn to the
//! spicy cores that have a row k, and their bits to the bland cores that have one.

use std::sync::Arc;

use super::cache::Cache;
use super::contents::Contents;
use super::plane::{Plane, Shape};
use crate::bits::{BitReader, BitWriter, Isa, words_for};
use crate::error::Result;
use crate::game::Heat;
use crate::rank::{BlockId, Segment};

/// The bits of a block's cores that have room for another row, on both sides: a whole row for each spicy core.
struct RoomyBits {
    row_words: usize,
    words: Vec<u64>,
}

pub(super) struct Restorer(Cache<(BlockId, Heat), RoomyBits>);

impl Restorer {
    pub fn new() -> Self {
        Self(Cache::new(96 << 20, 1, |inner| size_of_val(&inner.words[..])))
    }

    pub fn plane(&self, contents: &Contents, block: BlockId, heat: Heat) -> Result<Plane> {
        if contents.has_whole_planes() {
            return stored_plane(contents, block, heat);
        }
        let index = &contents.index;
        let (shortest, longest) = (index.bland.shortest, index.bland.longest.min(index.spicy.longest));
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
                *inner = self.0.get(&(less(sticks), heat));
                to_restore.extend(inner.is_none().then_some(sticks));
            }
        }
        loop {
            let sticks = to_restore.pop().expect("the block itself comes last");
            let mut plane = stored_plane(contents, less(sticks), heat)?;
            fill_cancelling(contents, less(sticks), &inners[sticks..], &mut plane);
            // Nothing lies above the blocks of the last layers.
            if sticks > 0 || (has_lines(block) && block.layer() + 2 * shortest as u32 <= index.max_total) {
                let inner = Arc::new(roomy_bits_of(contents, less(sticks), &plane));
                self.0.insert((less(sticks), heat), Arc::clone(&inner));
                inners[sticks] = Some(inner);
            }
            if sticks == 0 {
                return Ok(plane);
            }
        }
    }
}

fn stored_plane(contents: &Contents, block: BlockId, heat: Heat) -> Result<Plane> {
    let shape = Shape::of(&contents.index, block);
    let segment = Segment { block, spicy: 0, column: contents.index.first_column(block), len: shape.spicy };
    let mut words = vec![0; shape.words() as usize];
    for strip in shape.strips() {
        let row = shape.row(strip.start, 0);
        contents.copy(
            strip,
            segment,
            heat,
            &mut words[row.start as usize..],
            (row.end - row.start) as usize,
        )?;
    }
    Ok(Plane { shape, words })
}

/// By row length, the runs of a block's spicy cores that have such a row.
fn spicy_runs(contents: &Contents, block: BlockId) -> Vec<Vec<std::ops::Range<usize>>> {
    let (cores, mut runs) = (&contents.index.spicy, vec![Vec::new(); block.spicy as usize + 1]);
    cores.walk(block.spicy, 0..cores.count(block.spicy), |length, run| runs[length].push(run));
    runs
}

/// `below` has, by row length, the block that is left when it cancels.
fn fill_cancelling(contents: &Contents, block: BlockId, below: &[Option<Arc<RoomyBits>>], plane: &mut Plane) {
    if below.iter().all(Option::is_none) {
        return;
    }
    let (isa, runs, mut dealt) = (Isa::best(), spicy_runs(contents, block), vec![0; below.len()]);
    for strip in plane.shape.strips() {
        let (sets, first) = (
            contents.masks.row_sets(&contents.index, block.bland, strip.clone()),
            plane.shape.row(strip.start, 0),
        );
        let (rows, stride) = (&mut plane.words[first.start as usize..], (first.end - first.start) as usize);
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

fn roomy_bits_of(contents: &Contents, block: BlockId, plane: &Plane) -> RoomyBits {
    let (index, isa) = (&contents.index, Isa::best());
    let row_words = words_for(index.bland.lines(block.bland) as usize);
    let mut words = Vec::with_capacity(row_words * index.spicy.lines(block.spicy) as usize);
    let with_room = plane.shape.strips().filter(|_| index.bland.limits_rows());
    let with_room: Vec<_> =
        with_room.flat_map(|strip| contents.masks.row_sets(index, block.bland, strip).with_room).collect();
    let mut bits = BitWriter::default();
    for core in spicy_runs(contents, block).swap_remove(0).into_iter().flatten() {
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
