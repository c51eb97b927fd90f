//! Some parts of one format, seen as the bits that they hold.

use std::sync::Arc;

use bytemuck::cast_slice;

use super::reduced::ReducedRecords;
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::rank::Layout;
use crate::table::blocks::{Blocks, Index, PackedBlocks};
use crate::table::format::{Entry, FORMAT, Files, Part, PartKind, Parts, Tail, summary};
use crate::table::old;

pub(in crate::table) enum Bits {
    Reduced(Box<ReducedRecords>),
    Blocks(Box<Blocks>),
}

pub(in crate::table) struct Contents {
    pub parts: Arc<Parts>,
    pub bits: Bits,
}

/// Reads a part on its own word, and tells which table it is of.
pub(crate) fn found_part(source: &dyn Files, number: u64) -> Result<(Part, PartKind)> {
    let tail = Tail::read(source, &Part::name_of(number))?;
    let summary = match tail.footer.kind().format {
        1 => old::summary_of_format_1(number, &tail),
        _ => summary(number, tail.bytes, &tail.footer, cast_slice(&tail.entries)),
    };
    Ok((Part::with_entries(summary, tail.entries), tail.footer.kind()))
}

/// What tests every byte of one of these parts.
pub(crate) fn check_part(
    parts: &Arc<Parts>,
) -> Result<impl Fn(&Part, &Interrupt) -> Result<()> + Sync + use<>> {
    let contents = Contents::new(Arc::clone(parts))?;
    Ok(move |part: &Part, interrupt: &Interrupt| contents.check(part, interrupt))
}

impl Contents {
    pub fn new(parts: Arc<Parts>) -> Result<Self> {
        let PartKind { format, space, .. } = parts.kind;
        let bits = if format < FORMAT {
            Bits::Blocks(Box::new(old::blocks(&parts)?))
        } else if space.reduced_lengths().is_some() {
            Bits::Reduced(Box::new(ReducedRecords::new(Arc::clone(&parts), Layout::new(space, parts.reach)?)))
        } else {
            let index = Arc::new(Index::new(space, parts.reach)?);
            Bits::Blocks(Box::new(Blocks::new(
                Arc::clone(&index),
                PackedBlocks::new(Arc::clone(&parts), index),
            )))
        };
        Ok(Self { parts, bits })
    }

    /// Tests every byte of a part.
    pub fn check(&self, part: &Part, interrupt: &Interrupt) -> Result<()> {
        let source = &*self.parts.source;
        if let (1, Bits::Blocks(blocks)) = (self.parts.kind.format, &self.bits) {
            return old::check_part_of_format_1(&self.parts, &blocks.index, part, interrupt);
        }
        let mut entries = part.entries::<Entry>(source)?.iter();
        entries.try_for_each(|entry| self.frame_list(part, entry, interrupt)?.check(source, part))
    }

    /// From format 2 on.
    pub fn frame_list(
        &self,
        part: &Part,
        entry: &Entry,
        interrupt: &Interrupt,
    ) -> Result<crate::table::format::FrameList> {
        match &self.bits {
            Bits::Reduced(records) => records.frame_list(part, entry, interrupt),
            Bits::Blocks(_) => {
                interrupt.check()?;
                entry.frame_list(&*self.parts.source, part, self.parts.kind.form, entry.columns.into())
            }
        }
    }
}
