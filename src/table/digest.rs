//! Reading all the cold bits of a table again, to work out its digest by either method, or to copy them.

use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;

use super::format1;
use super::format2::RecordEncoder;
use super::part::Form;
use super::reader::{Edition, Table};
use super::tally::{Tally, TaskTally};
use super::writer::PartWriter;
use crate::bits::{Isa, ROW_BITS, Tile};
use crate::error::Result;
use crate::game::Heat;
use crate::interrupt::Interrupt;
use crate::kernel::{StripBits, Task};

/// Hears how many more pairs of cores are done.
pub(super) type Done<'a> = &'a (dyn Fn(u64) + Sync);

impl Table {
    /// The sums that the bits up to a layer give; the counts mean nothing. With a writer, the bits also become
    /// the records of a compact table.
    pub(super) fn reread(
        &self,
        max_total: u32,
        writer: Option<&PartWriter>,
        interrupt: &Interrupt,
        done: Done,
    ) -> Result<Tally> {
        let (index, isa, sums) = (&*self.index, Isa::best(), Mutex::new(Tally::new(max_total)));
        for bland in 0..=max_total.min(index.bland.last_total()) {
            let (count, columns) = (index.bland.count(bland), index.columns_to(bland, max_total));
            let span = ROW_BITS as u64 * RecordEncoder::strips_a_task(columns);
            let start = || {
                (
                    RecordEncoder::new(index, Form::Compact, isa),
                    TaskTally::default(),
                    Tile::boxed(),
                    Vec::new(),
                )
            };
            (0..count.div_ceil(span) as usize).into_par_iter().try_for_each_init(
                start,
                |(encoder, tally, cold, reduced), nth| {
                    let first = nth as u64 * span;
                    let task = Task { bland, cores: first..count.min(first + span), strip: ROW_BITS as u64 };
                    encoder.begin(&task, 0..columns);
                    for (strip, segment) in task.strips().flat_map(|strip| {
                        index.segments(bland, 0..columns).map(move |it| (strip.clone(), it))
                    }) {
                        let mut rest = Some(segment);
                        while let Some((segment, after)) = rest.map(|rest| rest.split(ROW_BITS as u64)) {
                            interrupt.check()?;
                            let len = segment.len as usize;
                            self.consult(|Edition { contents, .. }| {
                                reduced.clear();
                                contents.masks.for_each(&contents.index, strip.clone(), [segment], |mask| {
                                    reduced.push(mask)
                                });
                                contents.copy(
                                    strip.clone(),
                                    segment,
                                    Heat::Cold,
                                    cold.0.as_flattened_mut(),
                                    8,
                                )
                            })?;
                            let (cold, reduced) = (&cold.0[..len], &reduced[..]);
                            let words = (strip.end - strip.start).div_ceil(64).next_power_of_two() as usize;
                            let solved = StripBits {
                                first_core: strip.start,
                                words,
                                segment,
                                cold,
                                hot: cold,
                                reduced,
                            };
                            tally.put(isa, solved);
                            writer
                                .map_or(Ok(()), |writer| encoder.put(solved, &|record| writer.add(record)))?;
                            rest = after;
                        }
                    }
                    sums.lock().unwrap().add(tally);
                    done((task.cores.end - first) * columns);
                    Ok(())
                },
            )?;
        }
        Ok(sums.into_inner().unwrap())
    }

    /// The digest of format 2 that the table names for its layers up to one. Format 1 names none.
    pub(crate) fn stored_digest(&self, max_total: u32) -> Result<Option<String>> {
        let digest = |edition: &Edition| Ok(edition.tally(max_total)?.digest(self.space()));
        self.consult(|edition| (edition.manifest.format > 1).then(|| digest(edition)).transpose())
    }

    /// The digest that the bits up to a layer give, by the method of format 2.
    pub(crate) fn digest_of_bits(&self, max_total: u32, interrupt: &Interrupt, done: Done) -> Result<String> {
        Ok(self.reread(max_total, None, interrupt, done)?.digest(self.space()))
    }

    /// The digest that the bits of a full table give, by the method of format 1.
    pub(crate) fn first_digest_of_bits(&self, interrupt: &Interrupt, done: Done) -> Result<String> {
        let hash = |block| {
            interrupt.check()?;
            let hash = format1::block_hash(
                &self.plane(block, Heat::Cold)?.words,
                &self.plane(block, Heat::Hot)?.words,
            );
            done(self.index.pairs(block));
            Ok((block, hash))
        };
        let layer =
            |layer| self.index.stored(layer).collect_vec().into_par_iter().map(hash).collect::<Vec<_>>();
        format1::digest(self.space(), self.max_total(), (0..=self.max_total()).flat_map(layer))
    }
}
