//! A block's record in a part: the zstd frames of its planes, then a length and a checksum for each.

use std::cell::RefCell;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{CParameter, ParamSwitch};

use super::manifest::Form;
use super::part::{Entry, read_at};
use super::verify::damaged;
use crate::bits::count_ones;
use crate::error::Result;
use crate::game::Heat;
use crate::rank::BlockId;

impl Form {
    /// The words of a plane that make one frame. This is part of the format.
    pub(super) fn frame_words(self) -> usize {
        match self {
            Self::Full => 4096,
            Self::Compact => 16384,
        }
    }

    fn planes(self) -> usize {
        match self {
            Self::Full => 2,
            Self::Compact => 1,
        }
    }

    fn compressor(self) -> Compressor<'static> {
        // Bit rows have few short repeats, but very uneven bytes. Negative levels would leave those raw.
        let parameters = [
            CParameter::CompressionLevel(if self == Self::Full { -3 } else { 9 }),
            CParameter::MinMatch(if self == Self::Full { 7 } else { 0 }),
            CParameter::LiteralCompressionMode(ParamSwitch::Enable),
        ];
        let mut compressor = Compressor::default();
        for parameter in parameters {
            compressor.set_parameter(parameter).expect("the parameters are within zstd's bounds");
        }
        compressor
    }
}

thread_local! {
    static COMPRESSORS: RefCell<[Compressor<'static>; 2]> = RefCell::new([Form::Full, Form::Compact].map(Form::compressor));
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FrameInfo {
    /// A frame of zeros takes no bytes.
    bytes: u32,
    checksum: u32,
}

fn checksum(bytes: &[u8]) -> u32 {
    xxh3_64(bytes) as u32
}

fn compress(form: Form, words: &[u64]) -> Vec<u8> {
    if words.iter().all(|&word| word == 0) {
        return Vec::new();
    }
    let frame =
        COMPRESSORS.with_borrow_mut(|compressors| compressors[form as usize].compress(cast_slice(words)));
    // Copying frees the worst-case capacity, which would count against the memory budget.
    frame.expect("zstd sizes its own buffer").as_slice().to_vec()
}

/// A block that is ready to be written.
pub(crate) struct EncodedBlock {
    /// Its offset is not known yet.
    pub(super) entry: Entry,
    pub(super) pieces: Vec<Vec<u8>>,
}

impl EncodedBlock {
    pub fn new(block: BlockId, cold: &[u64], hot: &[u64]) -> Self {
        Self::of_planes(Form::Full, Entry::describing(block, cold, hot), &[cold, hot])
    }

    pub(super) fn of_planes(form: Form, entry: Entry, planes: &[&[u64]]) -> Self {
        let frames: Vec<_> = planes.iter().flat_map(|plane| plane.chunks(form.frame_words())).collect();
        let encode = |words: &&[u64]| {
            let frame = compress(form, words);
            (FrameInfo { bytes: frame.len() as u32, checksum: checksum(&frame) }, frame)
        };
        let (infos, mut pieces): (Vec<_>, Vec<_>) = frames.par_iter().with_min_len(2).map(encode).unzip();
        pieces.push(cast_slice(&infos).to_vec());
        let bytes = pieces.iter().map(|piece| piece.len() as u64).sum();
        Self { entry: Entry { bytes, frames_checksum: checksum(cast_slice(&infos)), ..entry }, pieces }
    }
}

impl Entry {
    /// The counts and the hash of a block's bits, which no way of storing them changes.
    pub(super) fn describing(block: BlockId, cold: &[u64], hot: &[u64]) -> Self {
        let hash = xxh3_64_with_seed(cast_slice(hot), xxh3_64(cast_slice(cold)));
        Self { block, cold_null: count_ones(cold), hot_null: count_ones(hot), hash, ..Self::zeroed() }
    }
}

/// An open block, whose frames are read on demand.
pub(super) struct BlockReader<'a> {
    path: &'a Path,
    file: Arc<File>,
    entry: Entry,
    form: Form,
    words: usize,
    frames: Vec<FrameInfo>,
    /// Where each frame starts in the file, and where the last one ends.
    offsets: Vec<u64>,
}

impl<'a> BlockReader<'a> {
    /// `words` is the size of one of the block's planes.
    pub fn new(path: &'a Path, file: Arc<File>, entry: Entry, form: Form, words: usize) -> Result<Self> {
        let mut frames = vec![FrameInfo::zeroed(); form.planes() * words.div_ceil(form.frame_words())];
        let end = (entry.offset + entry.bytes).saturating_sub(size_of_val(&frames[..]) as u64);
        read_at(&file, path, end, cast_slice_mut(&mut frames))?;
        if checksum(cast_slice(&frames)) != entry.frames_checksum {
            return Err(damaged(path, format_args!("the frame list of {} fails its checksum", entry.block)));
        }
        let mut offsets = vec![entry.offset];
        for frame in &frames {
            offsets.push(offsets[offsets.len() - 1] + u64::from(frame.bytes));
        }
        Ok(Self { path, file, entry, form, words, frames, offsets })
    }

    fn first_frame(&self, heat: Heat) -> usize {
        if heat == Heat::Hot { self.frames.len() / 2 } else { 0 }
    }

    fn read(&self, frames: std::ops::Range<usize>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (self.offsets[frames.end] - self.offsets[frames.start]) as usize];
        read_at(&self.file, self.path, self.offsets[frames.start], &mut bytes)?;
        Ok(bytes)
    }

    /// One frame out of bytes that start at frame `first`, if it passes its checksum.
    fn checked<'b>(&self, bytes: &'b [u8], first: usize, frame: usize) -> Result<&'b [u8]> {
        let start = (self.offsets[frame] - self.offsets[first]) as usize;
        let bytes = &bytes[start..start + self.frames[frame].bytes as usize];
        if checksum(bytes) != self.frames[frame].checksum {
            return Err(damaged(
                self.path,
                format_args!("a frame of {} fails its checksum", self.entry.block),
            ));
        }
        Ok(bytes)
    }

    /// Fills `words` with whole frames of a plane, from its frame `first` on.
    pub fn decode(&self, heat: Heat, first: usize, words: &mut [u64]) -> Result<()> {
        // Bounds the compressed bytes in memory.
        const FRAMES_PER_READ: usize = 64;
        let frame_words = self.form.frame_words();
        let firsts = (self.first_frame(heat) + first..).step_by(FRAMES_PER_READ);
        for (first, words) in firsts.zip(words.chunks_mut(FRAMES_PER_READ * frame_words)) {
            let bytes = self.read(first..first + words.len().div_ceil(frame_words))?;
            words.par_chunks_mut(frame_words).with_min_len(4).enumerate().try_for_each(|(at, words)| {
                let frame = self.checked(&bytes, first, first + at)?;
                if frame.is_empty() {
                    words.fill(0);
                    return Ok(());
                }
                let out: &mut [u8] = cast_slice_mut(words);
                match DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress_to_buffer(frame, out)) {
                    Ok(size) if size == out.len() => Ok(()),
                    _ => Err(damaged(
                        self.path,
                        format_args!("a frame of {} does not decode", self.entry.block),
                    )),
                }
            })?;
        }
        Ok(())
    }

    pub fn frame(&self, heat: Heat, frame: usize) -> Result<Vec<u64>> {
        let frame_words = self.form.frame_words();
        let mut words = vec![0; frame_words.min(self.words - frame * frame_words)];
        self.decode(heat, frame, &mut words)?;
        Ok(words)
    }

    /// Tests the checksum of every frame, without decoding any.
    pub fn check(&self) -> Result<()> {
        for first in (0..self.frames.len()).step_by(64) {
            let frames = first..self.frames.len().min(first + 64);
            let bytes = self.read(frames.clone())?;
            frames.into_iter().try_for_each(|frame| self.checked(&bytes, first, frame).map(drop))?;
        }
        Ok(())
    }
}
