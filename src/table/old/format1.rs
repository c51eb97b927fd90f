//! Format 1, where a record is a whole block: its cold plane, then its hot one, in zstd frames.

use std::cell::RefCell;
use std::sync::Arc;

use bitvec::prelude::*;
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use itertools::Itertools;
use zstd::bulk::Decompressor;

use crate::error::Result;
use crate::game::Heat;
use crate::interrupt::Interrupt;
use crate::rank::Sides;
use crate::table::blocks::{BlockId, Index, Place, Plane, Shape, StoredBlocks};
use crate::table::format::{
    Cache, Counts, FRAME_CACHE_BYTES, Form, FrameList, Part, PartSummary, Parts, Tail,
};

/// Where a block is in its part, and what it holds. Entries are sorted by block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    block: BlockId,
    frames_checksum: u32,
    offset: u64,
    bytes: u64,
    /// When cold, and when hot.
    nulls: [u64; 2],
    /// The digest was made from these.
    hash: u64,
}

fn frame_words(form: Form) -> u64 {
    if form == Form::Full { 4096 } else { 16384 }
}

fn entry_of(parts: &Parts, block: BlockId) -> Result<(&Part, Entry)> {
    parts.find(block.bland, 0, block.layer(), |entries: &[Entry]| {
        entries.binary_search_by_key(&block, |entry| entry.block).ok().map(|at| entries[at])
    })
}

fn frame_list(parts: &Parts, index: &Index, part: &Part, entry: &Entry) -> Result<FrameList> {
    let form = parts.kind.form;
    let frames = form.streams() * Shape::of(index, entry.block).words().div_ceil(frame_words(form)) as usize;
    FrameList::read(
        &*parts.source,
        part,
        entry.offset..entry.offset + entry.bytes,
        frames,
        entry.frames_checksum,
    )
}

pub(in crate::table) fn summary(number: u64, tail: &Tail) -> PartSummary {
    let span = |key: fn(BlockId) -> u32| {
        let keys = cast_slice::<_, Entry>(&tail.entries).iter().map(|entry| key(entry.block));
        let (least, most) = keys.minmax().into_option().unwrap_or((1, 0));
        least..=most
    };
    PartSummary {
        number,
        bytes: tail.bytes,
        checksum: tail.footer.checksum(),
        layers: span(BlockId::layer),
        weights: span(|block| block.bland),
        cores: Vec::new(),
    }
}

/// Tests every byte of a part.
pub(in crate::table) fn check_part(
    parts: &Parts,
    index: &Index,
    part: &Part,
    interrupt: &Interrupt,
) -> Result<()> {
    part.entries::<Entry>(&*parts.source)?.iter().try_for_each(|entry| {
        interrupt.check()?;
        frame_list(parts, index, part, entry)?.check(&*parts.source, part)
    })
}

/// It has no census file, but each entry counts its block.
pub(super) fn counts(parts: &Parts, index: &Index, max_total: u32) -> Result<Counts> {
    let mut counts = Counts::new(max_total);
    for block in (0..=max_total).flat_map(|layer| index.stored(layer)) {
        let (bland, spicy) = block.sides();
        counts.add(Sides { bland, spicy }, entry_of(parts, block)?.1.nulls);
    }
    Ok(counts)
}

/// The last layer up to which no block is lacking.
pub(super) fn last_whole_layer(parts: &Parts, index: &Index) -> Option<u32> {
    let is_whole = |&layer: &u32| index.stored(layer).all(|block| entry_of(parts, block).is_ok());
    (0..=index.max_total).take_while(is_whole).last()
}

pub(super) struct WholeBlocks {
    parts: Arc<Parts>,
    index: Arc<Index>,
    lists: Cache<BlockId, FrameList>,
    frames: Cache<(BlockId, u64, Heat), [u64]>,
}

impl WholeBlocks {
    pub fn new(parts: Arc<Parts>, index: Arc<Index>) -> Self {
        let lists = Cache::new(FRAME_CACHE_BYTES / 4, 4, FrameList::bytes);
        Self { parts, index, lists, frames: Cache::new(FRAME_CACHE_BYTES, 16, size_of_val) }
    }

    /// Decodes the nth frame of a plane into words, which are zeros and as many as it has.
    fn decode(&self, block: BlockId, heat: Heat, nth: u64, words: &mut [u64]) -> Result<()> {
        thread_local!(static ZSTD: RefCell<Decompressor<'static>> = RefCell::default());
        let frames_a_plane =
            Shape::of(&self.index, block).words().div_ceil(frame_words(self.parts.kind.form));
        let nth = (nth + if heat == Heat::Hot { frames_a_plane } else { 0 }) as usize;
        let (part, entry) = entry_of(&self.parts, block)?;
        let list = self
            .lists
            .get_or_try(block, || frame_list(&self.parts, &self.index, part, &entry).map(Arc::new))?;
        list.visit(&*self.parts.source, part, nth..nth + 1, |frame| {
            let out: &mut [u8] = cast_slice_mut(words);
            let mut decode =
                || ZSTD.with_borrow_mut(|zstd| zstd.decompress_to_buffer(frame, out).ok() == Some(out.len()));
            (frame.is_empty() || decode()).then_some(())
        })
    }
}

impl StoredBlocks for WholeBlocks {
    /// A compact copy has zeros for the pairs that cancel.
    fn has_whole_planes(&self) -> bool {
        self.index.space.misere || self.parts.kind.form == Form::Full
    }

    fn bit(&self, place: Place, heat: Heat) -> Result<bool> {
        let shape = Shape::of(&self.index, place.block);
        let frame_words = frame_words(self.parts.kind.form);
        let bit = shape.bit(place.bland, place.spicy);
        let nth = bit / 64 / frame_words;
        let frame = self.frames.get_or_try((place.block, nth, heat), || {
            let mut words = vec![0; frame_words.min(shape.words() - nth * frame_words) as usize];
            self.decode(place.block, heat, nth, &mut words).map(|()| words.into())
        })?;
        Ok(cast_slice::<_, u8>(&frame).view_bits::<Lsb0>()[(bit % (64 * frame_words)) as usize])
    }

    fn plane(&self, block: BlockId, heat: Heat) -> Result<Plane> {
        let mut plane = Plane::empty(&self.index, block);
        for (nth, words) in (0..).zip(plane.words.chunks_mut(frame_words(self.parts.kind.form) as usize)) {
            self.decode(block, heat, nth, words)?;
        }
        Ok(plane)
    }
}
