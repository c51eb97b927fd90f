//! What is added up over all the bits of a table: the counts of null positions, and the sums behind the digest.
//!
//! Both are sums over positions, so they do not depend on how the work was cut up.

use std::array::from_fn;

use bytemuck::cast_slice;
use itertools::izip;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::part::space_numbers;
use crate::bits::{Isa, Words, count_ones};
use crate::kernel::StripBits;
use crate::rank::{BlockId, Space};

/// By layer, from 0 on.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally(Vec<LayerTally>);

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
struct LayerTally {
    /// Of the keys of the reduced positions that are null when cold.
    sum: u128,
    /// By spicy sticks: the null pairs of the stored blocks, cold and hot. Zeros at the end are left out.
    nulls: Vec<[u64; 2]>,
}

impl Tally {
    pub fn new(max_total: u32) -> Self {
        Self(vec![LayerTally::default(); max_total as usize + 1])
    }

    pub fn max_total(&self) -> u32 {
        self.0.len() as u32 - 1
    }

    pub fn truncated(&self, max_total: u32) -> Self {
        Self(self.0[..=max_total as usize].to_vec())
    }

    pub fn nulls(&self, bland: u32, spicy: u32) -> [u64; 2] {
        self.0[(bland + spicy) as usize].nulls.get(spicy as usize).copied().unwrap_or_default()
    }

    pub(super) fn add_block(&mut self, block: BlockId, nulls: [u64; 2], sum: u128) {
        let (layer, spicy) = (&mut self.0[block.layer() as usize], block.sides().1 as usize);
        layer.sum = layer.sum.wrapping_add(sum);
        if nulls != [0; 2] {
            layer.nulls.resize(layer.nulls.len().max(spicy + 1), [0; 2]);
            layer.nulls[spicy] = from_fn(|heat| layer.nulls[spicy][heat] + nulls[heat]);
        }
    }

    /// Takes over what a task has added up.
    pub fn add(&mut self, task: &mut TaskTally) {
        task.blocks.drain(..).for_each(|(block, nulls, sum)| self.add_block(block, nulls, sum));
    }

    /// Adds the tally of other cores.
    pub fn merged(mut self, other: Self) -> Self {
        for (layer, other) in self.0.iter_mut().zip(other.0) {
            layer.sum = layer.sum.wrapping_add(other.sum);
            layer.nulls.resize(layer.nulls.len().max(other.nulls.len()), [0; 2]);
            for (nulls, other) in layer.nulls.iter_mut().zip(other.nulls) {
                *nulls = from_fn(|heat| nulls[heat] + other[heat]);
            }
        }
        self
    }

    /// These counts, with the sums of another tally.
    pub(super) fn with_sums_of(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(layer, other)| layer.sum = other.sum);
        self
    }

    /// The digest of format 2.
    pub fn digest(&self, space: Space) -> String {
        let mut digest = Xxh3::new();
        digest.update(cast_slice(&space_numbers(space)));
        digest.update(&self.max_total().to_le_bytes());
        digest.update(&self.0.iter().map(|layer| layer.sum).fold(0, u128::wrapping_add).to_le_bytes());
        format!("{:032x}", digest.digest128())
    }
}

/// The finisher of SplitMix64, after its increment.
#[inline(always)]
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// What one thread adds up between its visits to the whole tally.
#[derive(Default)]
pub(crate) struct TaskTally {
    blocks: Vec<(BlockId, [u64; 2], u128)>,
    /// The place of the last block. The strips of a task go through the same ones.
    at: usize,
    word_keys: Option<(u64, [u64; 8])>,
}

impl TaskTally {
    /// Whether it should be added to the whole before it grows further.
    pub fn is_full(&self) -> bool {
        self.blocks.len() >= 4096
    }

    /// A position's key is the product of a key of its column, a key of the word that its bland core is in, and the
    /// value of its bit there. So the keys of a whole word are summed by one multiplication.
    pub fn put(&mut self, isa: Isa, solved: StripBits) {
        let first_word = solved.first_core / 64;
        self.word_keys.take_if(|(first, _)| *first != first_word);
        let (_, keys) = *self
            .word_keys
            .get_or_insert_with(|| (first_word, from_fn(|word| mix(first_word + word as u64) | 1)));
        let (nulls, sum) = isa.run(
            #[inline(always)]
            || match solved.words {
                1 => add_up::<1>(solved, Words::of(&keys)),
                2 => add_up::<2>(solved, Words::of(&keys)),
                4 => add_up::<4>(solved, Words::of(&keys)),
                _ => add_up::<8>(solved, keys),
            },
        );
        let block = solved.segment.block;
        let is_at = |&at: &usize| self.blocks.get(at).is_some_and(|known| known.0 == block);
        self.at = [self.at, self.at + 1, 0].into_iter().find(is_at).unwrap_or(self.blocks.len());
        if self.at == self.blocks.len() {
            self.blocks.push((block, [0; 2], 0));
        }
        let (_, known_nulls, known_sum) = &mut self.blocks[self.at];
        (*known_nulls, *known_sum) =
            (from_fn(|heat| known_nulls[heat] + nulls[heat]), known_sum.wrapping_add(sum));
    }
}

#[inline(always)]
fn add_up<const N: usize>(solved: StripBits, word_keys: [u64; N]) -> ([u64; 2], u128) {
    let BlockId { bland, spicy, singles } = solved.segment.block;
    let block_key = mix(u64::from(bland) << 48 | u64::from(spicy) << 32 | u64::from(singles as u32));
    let (mut nulls, mut sum) = ([0; 2], 0u128);
    for (rank, cold, hot, reduced) in izip!(solved.segment.spicy.., solved.cold, solved.hot, solved.reduced) {
        nulls = [nulls[0] + count_ones(&cold[..N]), nulls[1] + count_ones(&hot[..N])];
        let words = (0..N).map(|word| u128::from(cold[word] & reduced[word]) * u128::from(word_keys[word]));
        let column_key = mix(block_key.wrapping_add(rank)) | 1;
        sum = sum.wrapping_add(words.fold(0, u128::wrapping_add).wrapping_mul(column_key.into()));
    }
    (nulls, sum)
}
