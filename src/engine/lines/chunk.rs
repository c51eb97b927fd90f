//! A **chunk**: squeezed pages that are put away together, because the same step will need them next.
//!
//! Each page is written after its band and its number, which no number of ranks changes. A page may be in several
//! chunks and in memory too, with other lines in each. Lines only gain bits, so the true page is their OR.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::bands::{Band, Bands};
use super::pool::Page;
use super::squeeze::{MOST_BYTES, squeeze, squeezed_length};
use crate::bits::{Isa, SPARE_BYTES};
use crate::engine::backing::{Backing, Stored};
use crate::engine::recurrence::Sheet;
use crate::error::Result;
use crate::rank::{Layout, Row, overlap};
use crate::team::Seat;

const HEADER_BYTES: usize = size_of::<u32>() + size_of::<u64>();

/// Which lines a chunk may hold.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Label {
    pub sheet: Sheet,
    /// Of their cores.
    pub weight: u32,
    /// The top rows of those.
    pub tops: Range<Row>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Chunk {
    pub(super) label: Label,
    pub stored: Stored,
}

/// A page in a chunk.
pub(super) struct Squeezed<'a> {
    pub band: u32,
    pub page: u64,
    /// From its start to the chunk's end, with bytes to spare.
    pub bytes: &'a [u8],
    /// Where it is in the chunk, with its header.
    place: Range<usize>,
}

/// The pages in the bytes of a chunk, which get some to spare.
pub(super) fn pages_in(bytes: &mut Vec<u8>) -> impl Iterator<Item = Squeezed<'_>> {
    let end = bytes.len();
    bytes.resize(end + SPARE_BYTES, 0);
    let bytes = &bytes[..];
    let mut start = 0;
    std::iter::from_fn(move || {
        let (band, rest) = bytes[start..].split_first_chunk().filter(|_| start < end)?;
        let (page, bytes) = rest.split_first_chunk()?;
        let place = start..start + HEADER_BYTES + squeezed_length(bytes);
        start = place.end;
        Some(Squeezed { band: u32::from_le_bytes(*band), page: u64::from_le_bytes(*page), bytes, place })
    })
}

/// Fills chunks, one after another.
pub(super) struct ChunkWriter<'a> {
    isa: Isa,
    backing: &'a dyn Backing,
    /// A chunk is closed once it has this many bytes.
    full_bytes: usize,
    /// Longer than what is `written`.
    buffer: Vec<u8>,
    written: usize,
    pub closed: Vec<Chunk>,
}

impl<'a> ChunkWriter<'a> {
    pub fn new(isa: Isa, backing: &'a dyn Backing, full_bytes: usize) -> Self {
        Self { isa, backing, full_bytes, buffer: Vec::new(), written: 0, closed: Vec::new() }
    }

    /// The chunk must be closed before a page with another label is added.
    pub fn add(&mut self, label: &Label, band: &Band, number: u64, page: &Page) -> Result<()> {
        self.buffer.resize(self.full_bytes + HEADER_BYTES + MOST_BYTES, 0);
        let (header, out) = self.buffer[self.written..].split_at_mut(HEADER_BYTES);
        header[..size_of::<u32>()].copy_from_slice(&band.number.to_le_bytes());
        header[size_of::<u32>()..].copy_from_slice(&number.to_le_bytes());
        self.written += HEADER_BYTES + squeeze(self.isa, page, out);
        if self.written >= self.full_bytes { self.close(label) } else { Ok(()) }
    }

    pub fn close(&mut self, label: &Label) -> Result<()> {
        if self.written > 0 {
            let stored = self.backing.store(&self.buffer[..std::mem::take(&mut self.written)])?;
            self.closed.push(Chunk { label: label.clone(), stored });
        }
        Ok(())
    }
}

impl Chunk {
    /// What stores, of each chunk that some other number of ranks has left, the pages that are now a rank's own. It
    /// is given the chunk's bytes. A page with the lines of two ranks goes to both.
    pub fn adopter<'a>(
        layout: &'a Layout,
        seat: Seat,
        backing: &'a dyn Backing,
    ) -> impl Fn(&Self, &mut Vec<u8>) -> Result<Option<Self>> + Sync {
        let bands = Bands::new(layout, seat);
        move |Self { label, .. }, bytes| {
            let is_own =
                |page: &Squeezed| has_own_line(layout, &bands.all[page.band as usize], label, page.page);
            let places: Vec<_> = pages_in(bytes).filter(is_own).map(|page| page.place).collect();
            let own = places.into_iter().map(|place| &bytes[place]).collect::<Vec<_>>().concat();
            (!own.is_empty())
                .then(|| Ok(Self { label: label.clone(), stored: backing.store(&own)? }))
                .transpose()
        }
    }
}

fn has_own_line(layout: &Layout, band: &Band, label: &Label, page: u64) -> bool {
    if layout.reduced().is_none() || band.pieces == 1 {
        return band.keeps(label.weight);
    }
    let all =
        layout.first_line(label.weight, label.tops.start)..layout.first_line(label.weight, label.tops.end);
    let lines = overlap(&all, &(page * band.lines_a_page()..(page + 1) * band.lines_a_page()));
    let first = layout.lighter_cores(label.weight);
    let mut groups = layout.groups(label.weight, lines.start - first..lines.end - first);
    groups.any(|group| band.keeps(group.class.of(label.sheet.side())))
}
