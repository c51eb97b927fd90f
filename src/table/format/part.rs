//! A part: a file that never changes, of records, then an entry for each, then a footer.
//!
//! A part says which table it belongs to and checks itself. So a run can adopt parts that a killed one left,
//! and a lost manifest can be rebuilt. The formats differ in their records and entries, and share the footer.

use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::damage::damaged;
use super::envelope::{FORMAT, newer_format};
use super::files::Files;
use crate::error::{Error, Result};
use crate::game::Heat;
use crate::rank::{Bounds, Space};

#[cfg(not(target_endian = "little"))]
compile_error!("tables are read and written in place, as little-endian words");

const MAGIC: [u8; 8] = *b"spicynim";
/// No part of any format has more.
const MOST_ENTRIES: u32 = 4096;
/// The words of an entry, by format.
const ENTRY_WORDS: [usize; FORMAT as usize] = [7, 6, 6];

/// Which bits a table stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Form {
    Full,
    /// Cold bits only.
    Compact,
}

impl Form {
    /// A record has a stream of frames for its cold bits, and in a full table one for its warm bits.
    pub(in crate::table) fn streams(self) -> usize {
        if self == Self::Full { 2 } else { 1 }
    }

    /// From format 2 on: the frames of a record whose XOR is the bits of its nth stretch of cells.
    pub(in crate::table) fn frames_of(self, nth: usize, heat: Heat) -> Range<usize> {
        assert!(heat == Heat::Cold || self == Self::Full, "a compact table has no hot bits");
        nth * self.streams()..nth * self.streams() + 1 + usize::from(heat == Heat::Hot)
    }
}

/// Later formats keep `format` and `magic` at this distance from the end.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(in crate::table) struct Footer {
    space: [i64; 5],
    compact: u64,
    entries: u32,
    format: u32,
    magic: [u8; 8],
    /// Of the entries and the fields above.
    checksum: u64,
}

/// Rows and longest row of the bland side, then of the spicy side, -1 for no bound; then 1 for misère.
pub(in crate::table) fn space_numbers(space: Space) -> [i64; 5] {
    let number = |bound: Option<u32>| bound.map_or(-1, i64::from);
    let Space { bland, spicy, misere } = space;
    [number(bland.rows), number(bland.longest), number(spicy.rows), number(spicy.longest), misere.into()]
}

impl Footer {
    pub fn new<E: Pod>(space: Space, form: Form, entries: &[E]) -> Self {
        let space = space_numbers(space);
        let compact = u64::from(form == Form::Compact);
        let footer =
            Self { space, compact, entries: entries.len() as u32, format: FORMAT, magic: MAGIC, checksum: 0 };
        Self { checksum: footer.expected_checksum(cast_slice(entries)), ..footer }
    }

    fn expected_checksum(&self, entries: &[u64]) -> u64 {
        xxh3_64_with_seed(
            &bytes_of(self)[..std::mem::offset_of!(Self, checksum)],
            xxh3_64(cast_slice(entries)),
        )
    }

    pub fn checksum(&self) -> String {
        format!("{:016x}", self.checksum)
    }

    pub fn kind(&self) -> PartKind {
        let bounds = |at: usize| Bounds {
            rows: self.space[at].try_into().ok(),
            longest: self.space[at + 1].try_into().ok(),
        };
        let space = Space { bland: bounds(0), spicy: bounds(2), misere: self.space[4] == 1 };
        PartKind {
            format: self.format,
            space,
            form: if self.compact == 1 { Form::Compact } else { Form::Full },
        }
    }
}

/// Which table a part is of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct PartKind {
    pub format: u32,
    pub space: Space,
    pub form: Form,
}

/// What the manifest says of a part: enough to know it, and to tell what it may hold.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PartSummary {
    pub number: u64,
    pub bytes: u64,
    pub(in crate::table) checksum: String,
    pub layers: RangeInclusive<u32>,
    /// Of its cores.
    #[serde(alias = "bland")]
    pub(in crate::table) weights: RangeInclusive<u32>,
    /// From format 2 on: each weight, with the first and the end of the ranks of its cores.
    #[serde(default)]
    pub(in crate::table) cores: Vec<(u32, u64, u64)>,
}

/// The end of a part, which has passed its checksum.
pub(in crate::table) struct Tail {
    pub bytes: u64,
    pub footer: Footer,
    pub entries: Vec<u64>,
}

impl Tail {
    pub fn read(source: &dyn Files, name: &str) -> Result<Self> {
        let (bytes, footer) = read_footer(source, name)?;
        let as_format = |format: u32| {
            let words = footer.entries.min(MOST_ENTRIES) as usize * ENTRY_WORDS[format as usize - 1];
            let Some(at) = bytes.checked_sub((size_of::<Footer>() + 8 * words) as u64) else {
                return Ok(None);
            };
            let mut entries = vec![0; words];
            source
                .read_at(name, at, cast_slice_mut(&mut entries))
                .map_err(|cause| source.error(name, cause))?;
            Ok((footer.checksum == Footer { format, ..footer }.expected_checksum(&entries))
                .then_some(entries))
        };
        if (1..=FORMAT).contains(&footer.format) {
            if let Some(entries) = as_format(footer.format)? {
                return Ok(Self { bytes, footer, entries });
            }
        } else if footer.format > FORMAT
            && (1..=FORMAT).map(as_format).collect::<Result<Vec<_>>>()?.iter().all(Option::is_none)
        {
            return Err(newer_format(footer.format).at(&source.path(name)));
        }
        Err(damaged(&source.path(name), "its list of records fails its checksum"))
    }
}

fn read_footer(source: &dyn Files, name: &str) -> Result<(u64, Footer)> {
    let bytes = source.size(name).map_err(|cause| source.error(name, cause))?;
    let mut footer = Footer::zeroed();
    let at = bytes.saturating_sub(size_of::<Footer>() as u64);
    source.read_at(name, at, bytes_of_mut(&mut footer)).map_err(|cause| source.error(name, cause))?;
    if footer.magic != MAGIC {
        return Err(damaged(&source.path(name), "it does not end as a part does"));
    }
    Ok((bytes, footer))
}

/// A part whose entries are read when first needed.
pub(crate) struct Part {
    pub summary: PartSummary,
    pub name: String,
    entries: OnceLock<Vec<u64>>,
}

impl Part {
    pub fn listed(summary: PartSummary) -> Self {
        Self { name: Self::name_of(summary.number), summary, entries: OnceLock::new() }
    }

    pub(in crate::table) fn with_entries(summary: PartSummary, entries: Vec<u64>) -> Self {
        Self { entries: entries.into(), ..Self::listed(summary) }
    }

    pub fn name_of(number: u64) -> String {
        format!("spicy-nim-{number:06}.part")
    }

    pub(in crate::table) fn number_of(name: &str) -> Option<u64> {
        let number = name.strip_prefix("spicy-nim-")?.strip_suffix(".part")?.parse().ok()?;
        (Self::name_of(number) == name).then_some(number)
    }

    pub(in crate::table) fn entries<E: Pod>(&self, source: &dyn Files) -> Result<&[E]> {
        if let Some(entries) = self.entries.get() {
            return Ok(cast_slice(entries));
        }
        self.check_footer(source)?;
        let Tail { entries, .. } = Tail::read(source, &self.name)?;
        Ok(cast_slice(self.entries.get_or_init(|| entries)))
    }

    /// Fails if the file is missing or is not the one listed. This reads only its last bytes.
    pub(in crate::table) fn check_footer(&self, source: &dyn Files) -> Result<()> {
        let found = source.size(&self.name);
        let stored = self.summary.bytes;
        let found = found.map_err(|cause| source.error(&self.name, cause))?;
        if found != stored {
            return Err(
                self.damaged(source, format_args!("it has {found} bytes, and the manifest lists {stored}"))
            );
        }
        if read_footer(source, &self.name)?.1.checksum() != self.summary.checksum {
            return Err(self.damaged(source, "it is not the part that the manifest lists"));
        }
        Ok(())
    }

    pub(in crate::table) fn read(&self, source: &dyn Files, offset: u64, len: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; len];
        source.read_at(&self.name, offset, &mut bytes).map_err(|cause| source.error(&self.name, cause))?;
        Ok(bytes)
    }

    pub(in crate::table) fn damaged(&self, source: &dyn Files, why: impl std::fmt::Display) -> Error {
        damaged(&source.path(&self.name), why)
    }
}
