//! A set of parts of one format, seen as the bits that they hold.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::cast_slice;

use super::damage::damaged;
use super::files::Files;
use super::masks::Masks;
use super::part::{Form, Part, PartKind, Tail};
use super::window::Window;
use super::{format1, format2};
use crate::error::Result;
use crate::game::Heat;
use crate::interrupt::Interrupt;
use crate::rank::{BlockId, Index, MAX_TOTAL, Place, Segment};

enum Reader {
    Format1(format1::Reader),
    Format2(format2::Reader),
}

pub(crate) struct Contents {
    pub source: Arc<dyn Files>,
    pub kind: PartKind,
    /// It reaches the last layer of the parts, which need not be complete.
    pub index: Arc<Index>,
    pub parts: Vec<Part>,
    /// For each bland total, the places of the parts that may have it, and their cores.
    by_bland: Vec<Vec<(usize, Range<u64>)>>,
    reader: Reader,
    pub(super) masks: Masks,
}

impl Part {
    /// Reads a part on its own word, and tells which table it is of.
    pub fn found(source: &dyn Files, number: u64) -> Result<(Self, PartKind)> {
        let tail = Tail::read(source, &Self::name_of(number))?;
        let summary = match tail.footer.kind().format {
            1 => format1::summary(number, &tail),
            _ => format2::summary(number, tail.bytes, &tail.footer, cast_slice(&tail.entries)),
        };
        Ok((Self::with_entries(summary, tail.entries), tail.footer.kind()))
    }
}

impl Contents {
    /// The index reaches `least_total`, if the parts do not.
    pub fn new(source: Arc<dyn Files>, kind: PartKind, parts: Vec<Part>, least_total: u32) -> Result<Self> {
        let reach = parts.iter().map(|part| *part.summary.layers.end()).fold(least_total, u32::max);
        let (index, mut by_bland) =
            (Arc::new(Index::new(kind.space, reach)?), vec![Vec::new(); reach as usize + 1]);
        for (at, summary) in parts.iter().map(|part| &part.summary).enumerate() {
            let whole_blocks =
                summary.bland.clone().take_while(|&bland| kind.format == 1 && bland <= MAX_TOTAL);
            for (bland, first, end) in
                whole_blocks.map(|bland| (bland, 0, u64::MAX)).chain(summary.cores.iter().copied())
            {
                by_bland.get_mut(bland as usize).into_iter().for_each(|parts| parts.push((at, first..end)));
            }
        }
        let reader = match kind.format {
            1 => Reader::Format1(format1::Reader::new(kind.form)),
            _ => Reader::Format2(format2::Reader::new(kind.form)),
        };
        Ok(Self { source, kind, index, parts, by_bland, reader, masks: Masks::new() })
    }

    /// The entry that `pick` finds for a bland core of a block. A damaged part is an error only if no other has it.
    fn find<E: bytemuck::Pod>(
        &self,
        block: BlockId,
        core: u64,
        pick: impl Fn(&[E]) -> Option<E>,
    ) -> Result<(&Part, E)> {
        let candidates =
            self.by_bland[block.bland as usize].iter().filter(|(_, cores)| cores.contains(&core));
        let mut failure = None;
        for part in candidates
            .map(|&(at, _)| &self.parts[at])
            .filter(|part| part.summary.layers.contains(&block.layer()))
        {
            match part.entries(&*self.source).map(&pick) {
                Ok(Some(entry)) => return Ok((part, entry)),
                Ok(None) => {}
                Err(error) => failure = Some(error),
            }
        }
        Err(failure
            .unwrap_or_else(|| damaged(self.source.place(), format_args!("no part holds all of {block}"))))
    }

    /// Of format 1.
    pub(super) fn block_entry(&self, block: BlockId) -> Result<(&Part, format1::Entry)> {
        self.find(block, 0, |entries| format1::Entry::find(entries, block))
    }

    /// The digest of a table of format 1, from the hashes that its entries name.
    pub fn listed_digest(&self, max_total: u32) -> Result<String> {
        let blocks = (0..=max_total).flat_map(|layer| self.index.stored(layer));
        format1::digest(
            self.kind.space,
            max_total,
            blocks.map(|block| Ok((block, self.block_entry(block)?.1.hash))),
        )
    }

    /// The last layer of format 1 up to which no block is lacking.
    pub fn last_whole_layer(&self) -> Option<u32> {
        let is_whole = |&layer: &u32| self.index.stored(layer).all(|block| self.block_entry(block).is_ok());
        (0..=self.index.max_total).take_while(is_whole).last()
    }

    /// Whether the bits of the pairs that cancel are stored too. Otherwise they read as zeros.
    pub(super) fn has_whole_planes(&self) -> bool {
        self.kind.space.misere || (self.kind.format, self.kind.form) == (1, Form::Full)
    }

    /// The stored bits at a place that is not settled. A compact table has only cold ones.
    fn fill(&self, place: Place, heat: Heat, window: &mut Window) -> Result<()> {
        assert!(heat == Heat::Cold || self.kind.form == Form::Full, "a compact table has no hot bits");
        let (source, index, block) = (&*self.source, &*self.index, place.block);
        match &self.reader {
            Reader::Format1(reader) => {
                reader.fill(source, index, (place, heat), || self.block_entry(block), window)
            }
            Reader::Format2(reader) => {
                let column = index.first_column(block) + place.spicy;
                let found = self.find(block, place.bland, |entries| {
                    format2::Entry::find(entries, block.bland, place.bland, column)
                })?;
                reader.fill((source, index, &self.masks), found, (place, column, heat), window)
            }
        }
    }

    pub(super) fn bit(&self, place: Place, heat: Heat) -> Result<bool> {
        let mut word = [0];
        self.fill(place, heat, &mut Window { out: &mut word, stride: 1, words: 1, rows: 1 })?;
        Ok(word[0] >> (place.bland % 64) & 1 == 1)
    }

    /// Copies the stored bits of a strip into a row of `stride` words for each column of a segment.
    pub(super) fn copy(
        &self,
        strip: Range<u64>,
        segment: Segment,
        heat: Heat,
        out: &mut [u64],
        stride: usize,
    ) -> Result<()> {
        let (words, mut done) = ((strip.end - strip.start).div_ceil(64) as usize, 0);
        while done < segment.len as usize {
            let (mut word, mut rows) = (0, segment.len as usize - done);
            while word < words {
                let place = Place {
                    block: segment.block,
                    bland: strip.start + 64 * word as u64,
                    spicy: segment.spicy + done as u64,
                };
                let mut window =
                    Window { out: &mut out[done * stride + word..], stride, words: words - word, rows };
                self.fill(place, heat, &mut window)?;
                (word, rows) = (word + window.words, window.rows);
            }
            done += rows;
        }
        Ok(())
    }

    /// Tests every byte of a part.
    pub fn check(&self, part: &Part, interrupt: &Interrupt) -> Result<()> {
        let (source, form) = (&*self.source, self.kind.form);
        let check =
            |list: Result<super::frame_list::FrameList>| interrupt.check().and(list)?.check(source, part);
        match self.reader {
            Reader::Format1(_) => {
                let mut entries = part.entries::<format1::Entry>(source)?.iter();
                entries.try_for_each(|entry| check(entry.frame_list(source, part, &self.index, form)))
            }
            Reader::Format2(_) => part
                .entries::<format2::Entry>(source)?
                .iter()
                .try_for_each(|entry| check(entry.frame_list(source, part, form))),
        }
    }
}
