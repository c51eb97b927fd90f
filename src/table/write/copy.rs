//! Copying the cold frames of a table of format 3, as they are.

use rayon::prelude::*;

use super::encoder::Record;
use super::writer::PartWriter;
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::table::format::{Entry, FrameInfo, Part};
use crate::table::read::Table;

impl Table {
    /// Writes the records of a compact table, after testing their checksums. `done` hears the size of each part.
    pub(crate) fn copy_cold_frames(
        &self,
        writer: &PartWriter,
        interrupt: &Interrupt,
        done: &(dyn Fn(u64) + Sync),
    ) -> Result<()> {
        let contents = &self.opened.contents;
        let source = &*contents.parts.source;
        let copy = |part: &Part, entry: &Entry| {
            let list = contents.frame_list(part, entry, interrupt)?;
            let mut bytes = Vec::new();
            let mut frames = Vec::new();
            for cold in (0..list.len()).step_by(contents.parts.kind.form.streams()) {
                list.visit(source, part, cold..cold + 1, |frame| {
                    bytes.extend_from_slice(frame);
                    frames.push(FrameInfo::of(frame));
                    Some(())
                })?;
            }
            Ok((*entry, bytes, frames))
        };
        for part in &contents.parts.list {
            let entries = part.entries::<Entry>(source)?.par_iter();
            for (entry, mut bytes, frames) in
                entries.map(|entry| copy(part, entry)).collect::<Result<Vec<_>>>()?
            {
                writer.add(Record::ending(entry, &mut bytes, &frames))?;
            }
            // Runs may have cut their strips differently, and the records of one part must not.
            writer.close_part()?;
            done(part.summary.bytes);
        }
        Ok(())
    }
}
