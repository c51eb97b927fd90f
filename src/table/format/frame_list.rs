//! The layout of a record in every format: its frames, then a length and a checksum for each.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, pod_read_unaligned};
use xxhash_rust::xxh3::xxh3_64;

use super::files::Files;
use super::part::Part;
use crate::error::Result;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::table) struct FrameInfo {
    /// A frame of zeros takes no bytes.
    bytes: u32,
    checksum: u32,
}

impl FrameInfo {
    pub fn of(frame: &[u8]) -> Self {
        Self { bytes: frame.len() as u32, checksum: checksum(frame) }
    }
}

pub(in crate::table) fn checksum(bytes: &[u8]) -> u32 {
    xxh3_64(bytes) as u32
}

/// For each frame of a record, where it ends in the part, and its checksum.
pub(in crate::table) struct FrameList {
    start: u64,
    frames: Vec<(u64, u32)>,
}

impl FrameList {
    /// Reads the list of the record at `record`, which has `frames` frames.
    pub fn read(
        source: &dyn Files,
        part: &Part,
        record: Range<u64>,
        frames: usize,
        expected: u32,
    ) -> Result<Self> {
        let len = frames * size_of::<FrameInfo>();
        let list = part.read(source, record.end.saturating_sub(len as u64), len)?;
        if checksum(&list) != expected {
            return Err(part.damaged(source, "a list of frames fails its checksum"));
        }
        let frames = list.chunks(size_of::<FrameInfo>()).map(pod_read_unaligned).scan(
            record.start,
            |end, info: FrameInfo| {
                *end += u64::from(info.bytes);
                Some((*end, info.checksum))
            },
        );
        Ok(Self { start: record.start, frames: frames.collect() })
    }

    pub fn len(&self) -> usize {
        self.frames.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.frames[..])
    }

    /// Reads consecutive frames at once, and shows `visit` each, once it has passed its checksum.
    pub fn visit(
        &self,
        source: &dyn Files,
        part: &Part,
        frames: Range<usize>,
        mut visit: impl FnMut(&[u8]) -> Option<()>,
    ) -> Result<()> {
        let mut start = frames.start.checked_sub(1).map_or(self.start, |before| self.frames[before].0);
        let bytes = part.read(source, start, (self.frames[frames.end - 1].0 - start) as usize)?;
        let mut rest = &bytes[..];
        for &(end, expected) in &self.frames[frames] {
            let frame = rest.split_off(..(end - start) as usize).expect("the frames were read");
            if checksum(frame) != expected {
                return Err(part.damaged(source, "a frame fails its checksum"));
            }
            visit(frame).ok_or_else(|| part.damaged(source, "a frame does not decode"))?;
            start = end;
        }
        Ok(())
    }

    /// Tests the checksum of every frame, without decoding any.
    pub fn check(&self, source: &dyn Files, part: &Part) -> Result<()> {
        let mut firsts = (0..self.frames.len()).step_by(32);
        firsts.try_for_each(|first| {
            self.visit(source, part, first..self.frames.len().min(first + 32), |_| Some(()))
        })
    }
}
