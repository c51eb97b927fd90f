//! A part: an immutable file of whole blocks, then their sorted entries, then a footer.
//!
//! A part says which table it belongs to and checks itself. So a run can adopt parts that a killed one
//! left, and a lost manifest can be rebuilt.

use std::fs::File;
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};
use itertools::Itertools;
use positioned_io::ReadAt;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::directory::part_name;
use super::manifest::{FORMAT, Form};
use super::verify::damaged;
use crate::error::{Error, Result};
use crate::rank::{BlockId, Bounds, Space};

#[cfg(not(all(target_endian = "little", target_pointer_width = "64")))]
compile_error!("tables are read and written in place, as little-endian 64-bit words");

/// Keeps the entries that one lookup reads under 200 kB.
pub(super) const MAX_BLOCKS: usize = 4096;
const MAGIC: [u8; 8] = *b"spicynim";

/// Where a block is in its part, and what it holds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    pub block: BlockId,
    pub frames_checksum: u32,
    pub offset: u64,
    pub bytes: u64,
    pub cold_null: u64,
    pub hot_null: u64,
    pub hash: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Footer {
    space: [i64; 5],
    compact: u64,
    blocks: u32,
    format: u32,
    magic: [u8; 8],
    /// Of the entries and the fields above.
    checksum: u64,
}

/// Rows and longest row of the bland side, then of the spicy side, -1 for no bound; then 1 for misère.
pub(super) fn space_numbers(space: Space) -> [i64; 5] {
    let number = |bound: Option<u32>| bound.map_or(-1, i64::from);
    let Space { bland, spicy, misere } = space;
    [number(bland.rows), number(bland.longest), number(spicy.rows), number(spicy.longest), misere.into()]
}

impl Footer {
    pub fn new(space: Space, form: Form, entries: &[Entry]) -> Self {
        let (space, compact) = (space_numbers(space), u64::from(form == Form::Compact));
        let footer =
            Self { space, compact, blocks: entries.len() as u32, format: FORMAT, magic: MAGIC, checksum: 0 };
        Self { checksum: footer.expected_checksum(entries), ..footer }
    }

    fn expected_checksum(&self, entries: &[Entry]) -> u64 {
        xxh3_64_with_seed(
            &bytes_of(self)[..std::mem::offset_of!(Self, checksum)],
            xxh3_64(cast_slice(entries)),
        )
    }

    fn space(&self) -> Space {
        let bounds = |at: usize| Bounds {
            rows: self.space[at].try_into().ok(),
            longest: self.space[at + 1].try_into().ok(),
        };
        Space { bland: bounds(0), spicy: bounds(2), misere: self.space[4] == 1 }
    }
}

/// What the manifest says of a part: enough to know it, and to tell which blocks it may hold.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PartSummary {
    pub number: u64,
    pub bytes: u64,
    checksum: String,
    pub layers: RangeInclusive<u32>,
    pub(super) bland: RangeInclusive<u32>,
}

impl PartSummary {
    pub(super) fn new(number: u64, bytes: u64, footer: &Footer, entries: &[Entry]) -> Self {
        let span = |key: fn(BlockId) -> u32| {
            let (least, most) =
                entries.iter().map(|entry| key(entry.block)).minmax().into_option().unwrap_or((1, 0));
            least..=most
        };
        let checksum = format!("{:016x}", footer.checksum);
        Self { number, bytes, checksum, layers: span(BlockId::layer), bland: span(|block| block.bland) }
    }
}

/// A part whose entries are read when first needed. It keeps no file open.
pub(crate) struct Part {
    pub summary: PartSummary,
    pub path: PathBuf,
    entries: OnceLock<Vec<Entry>>,
}

impl Part {
    pub fn listed(dir: &Path, summary: PartSummary) -> Self {
        Self { path: Self::path(dir, summary.number), summary, entries: OnceLock::new() }
    }

    pub fn path(dir: &Path, number: u64) -> PathBuf {
        dir.join(part_name(number))
    }

    /// Reads a part on its own word, and tells which table it is of.
    pub fn found(dir: &Path, number: u64) -> Result<(Self, Space, Form)> {
        let path = Self::path(dir, number);
        let (bytes, footer, entries) = read_tail(&path)?;
        let form = if footer.compact == 1 { Form::Compact } else { Form::Full };
        let summary = PartSummary::new(number, bytes, &footer, &entries);
        Ok((Self { summary, path, entries: entries.into() }, footer.space(), form))
    }

    pub(super) fn entries(&self) -> Result<&[Entry]> {
        if let Some(entries) = self.entries.get() {
            return Ok(entries);
        }
        self.check_size()?;
        let (bytes, footer, entries) = read_tail(&self.path)?;
        if PartSummary::new(self.summary.number, bytes, &footer, &entries) != self.summary {
            return Err(damaged(&self.path, "another part has taken its place"));
        }
        Ok(self.entries.get_or_init(|| entries))
    }

    pub fn sync(&self) -> Result<()> {
        open(&self.path)?.sync_all().map_err(|cause| Error::io(&self.path, cause))
    }

    pub(super) fn check_size(&self) -> Result<()> {
        let (found, stored) = (size(&open(&self.path)?, &self.path)?, self.summary.bytes);
        if found != stored {
            return Err(damaged(&self.path, format_args!("it has {found} bytes, not {stored}")));
        }
        Ok(())
    }
}

fn size(file: &File, path: &Path) -> Result<u64> {
    Ok(file.metadata().map_err(|cause| Error::io(path, cause))?.len())
}

fn read_tail(path: &Path) -> Result<(u64, Footer, Vec<Entry>)> {
    let file = open(path)?;
    let (bytes, mut footer) = (size(&file, path)?, Footer::zeroed());
    let footer_at = bytes.saturating_sub(size_of::<Footer>() as u64);
    read_at(&file, path, footer_at, bytes_of_mut(&mut footer))?;
    if footer.magic != MAGIC || footer.blocks as usize > MAX_BLOCKS {
        return Err(damaged(path, "it does not end as a part does"));
    }
    let mut entries = vec![Entry::zeroed(); footer.blocks as usize];
    let entries_at = footer_at.saturating_sub(size_of_val(&entries[..]) as u64);
    read_at(&file, path, entries_at, cast_slice_mut(&mut entries))?;
    if footer.checksum != footer.expected_checksum(&entries) {
        return Err(damaged(path, "its list of blocks fails its checksum"));
    }
    if footer.format != FORMAT {
        return Err(super::manifest::newer_format(footer.format).at(path));
    }
    Ok((bytes, footer, entries))
}

pub(super) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => damaged(path, "it is missing"),
        _ => Error::io(path, cause),
    })
}

/// Parts are read, not mapped: a map of a file that was cut short would end in SIGBUS, not in an error.
pub(super) fn read_at(file: &File, path: &Path, offset: u64, bytes: &mut [u8]) -> Result<()> {
    file.read_exact_at(offset, bytes).map_err(|cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => damaged(path, "it is cut short"),
        _ => Error::io(path, cause).advise("if it stays unreadable, remove it and run `spicy-nim generate`"),
    })
}
