//! Reading format 1, where a record is a whole block: its cold plane, then its hot one, in zstd frames.

use std::cell::RefCell;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, cast_slice_mut};
use itertools::Itertools;
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};
use zstd::bulk::Decompressor;

use super::cache::Cache;
use super::files::Files;
use super::frame_list::FrameList;
use super::part::{Form, Part, PartSummary, Tail, space_numbers};
use super::plane::Shape;
use super::window::{FRAME_CACHE_BYTES, Window};
use crate::error::Result;
use crate::game::Heat;
use crate::rank::{BlockId, Index, Place, Space};

/// Where a block is in its part, and what it holds. Entries are sorted by block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    pub block: BlockId,
    frames_checksum: u32,
    offset: u64,
    bytes: u64,
    pub cold_null: u64,
    pub hot_null: u64,
    pub hash: u64,
}

fn frame_words(form: Form) -> u64 {
    if form == Form::Full { 4096 } else { 16384 }
}

impl Entry {
    pub fn find(entries: &[Self], block: BlockId) -> Option<Self> {
        entries.binary_search_by_key(&block, |entry| entry.block).ok().map(|at| entries[at])
    }

    fn frames_a_plane(&self, index: &Index, form: Form) -> usize {
        Shape::of(index, self.block).words().div_ceil(frame_words(form)) as usize
    }

    pub fn frame_list(
        &self,
        source: &dyn Files,
        part: &Part,
        index: &Index,
        form: Form,
    ) -> Result<FrameList> {
        let frames = form.planes() * self.frames_a_plane(index, form);
        FrameList::read(source, part, self.offset..self.offset + self.bytes, frames, self.frames_checksum)
    }
}

pub(super) fn summary(number: u64, tail: &Tail) -> PartSummary {
    let span = |key: fn(BlockId) -> u32| {
        let keys = cast_slice::<_, Entry>(&tail.entries).iter().map(|entry| key(entry.block));
        let (least, most) = keys.minmax().into_option().unwrap_or((1, 0));
        least..=most
    };
    let (layers, bland) = (span(BlockId::layer), span(|block| block.bland));
    PartSummary {
        number,
        bytes: tail.bytes,
        checksum: tail.footer.checksum(),
        layers,
        bland,
        cores: Vec::new(),
    }
}

/// The hash of a block's whole planes.
pub(super) fn block_hash(cold: &[u64], hot: &[u64]) -> u64 {
    xxh3_64_with_seed(cast_slice(hot), xxh3_64(cast_slice(cold)))
}

/// The digest of the stored blocks up to a total, given in the order of `Index::stored` with their hashes.
pub(super) fn digest(
    space: Space,
    max_total: u32,
    hashes: impl Iterator<Item = Result<(BlockId, u64)>>,
) -> Result<String> {
    let mut digest = Xxh3::new();
    digest.update(cast_slice(&space_numbers(space)));
    digest.update(&max_total.to_le_bytes());
    for hashed in hashes {
        let (block, hash) = hashed?;
        digest.update(bytes_of(&block));
        digest.update(&hash.to_le_bytes());
    }
    Ok(format!("{:032x}", digest.digest128()))
}

pub(super) struct Reader {
    form: Form,
    lists: Cache<BlockId, FrameList>,
    frames: Cache<(BlockId, usize), [u64]>,
}

impl Reader {
    pub fn new(form: Form) -> Self {
        let lists = Cache::new(FRAME_CACHE_BYTES / 4, 4, FrameList::bytes);
        Self { form, lists, frames: Cache::new(FRAME_CACHE_BYTES, 16, size_of_val) }
    }

    pub fn fill<'a>(
        &self,
        source: &dyn Files,
        index: &Index,
        (place, heat): (Place, Heat),
        find: impl FnOnce() -> Result<(&'a Part, Entry)>,
        window: &mut Window,
    ) -> Result<()> {
        thread_local!(static ZSTD: RefCell<Decompressor<'static>> = RefCell::default());
        let (shape, frame_words) = (Shape::of(index, place.block), frame_words(self.form));
        let (row, word) = (shape.row(place.bland, place.spicy), shape.bit(place.bland, place.spicy) / 64);
        let frame_start = word / frame_words * frame_words;
        let nth = (word / frame_words
            + if heat == Heat::Hot { shape.words().div_ceil(frame_words) } else { 0 })
            as usize;
        let frame = self.frames.get_or_try((place.block, nth), || {
            let (part, entry) = find()?;
            let list = self
                .lists
                .get_or_try(place.block, || entry.frame_list(source, part, index, self.form).map(Arc::new))?;
            let mut words = vec![0u64; frame_words.min(shape.words() - frame_start) as usize];
            list.visit(source, part, nth..nth + 1, |frame| {
                let out: &mut [u8] = cast_slice_mut(&mut words);
                let mut decode = || {
                    ZSTD.with_borrow_mut(|zstd| zstd.decompress_to_buffer(frame, out).ok() == Some(out.len()))
                };
                (frame.is_empty() || decode()).then_some(())
            })?;
            Ok(words.into())
        })?;
        // Rows run on from one frame into the next.
        let (first, stride) = ((word - frame_start) as usize, (row.end - row.start) as usize);
        window.words = window.words.min((row.end - word) as usize).min(frame.len() - first);
        window.rows = window.rows.min(1 + (frame.len() - first - window.words) / stride);
        for (to, from) in
            window.out.chunks_mut(window.stride).zip(frame[first..].chunks(stride)).take(window.rows)
        {
            to[..window.words].copy_from_slice(&from[..window.words]);
        }
        Ok(())
    }
}
