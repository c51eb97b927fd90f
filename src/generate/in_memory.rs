//! A table that is never on disk, for the scans, batches and checks that need one for a while.

use std::sync::Arc;

use super::lines_file::anonymous_map;
use super::options::GenerateOptions;
use super::plan::Stage;
use super::recorder::Recorder;
use super::request::Request;
use crate::bits::Map;
use crate::error::{Error, Result};
use crate::kernel::{Backing, Engine, Page};
use crate::rank::Index;
use crate::table::{CensusFile, Coverage, Memory, PartWriter, Table, Tally};

/// A full table takes less than a byte for this many pairs of cores, in every space that was tried.
const PAIRS_A_BYTE: u64 = 16;

/// The schedule lets every line rest in memory, so none is put away.
pub(super) struct MemoryOnly;

impl Backing for MemoryOnly {
    fn map(&self, bytes: usize) -> Result<Map> {
        anonymous_map(bytes)
    }

    fn store(&self, _: &[Page]) -> Result<Vec<u32>> {
        unreachable!("no page is put away")
    }

    fn recall(&self, _: u32, _: &mut [Page]) -> Result<()> {
        unreachable!("no page is put away")
    }

    fn forget(&self, _: u32) {}
}

fn plan(request: Request, options: &GenerateOptions) -> Result<(Index, Stage)> {
    let stage = Stage::new(Request { memory: u64::MAX / 2, ..request }, None, &options.interrupt)?;
    let index = Index::new(request.space, request.max_total)?;
    if stage.memory_bytes() + index.stored_pairs(request.max_total) / PAIRS_A_BYTE > request.memory {
        let problem =
            format!("a table of {} to total {} does not fit in memory", request.space, request.max_total);
        return Err(Error::out_of_reach(problem));
    }
    Ok((index, stage))
}

/// Whether a table, and the making of it, fit the budget.
pub(crate) fn fits_in_memory(options: &GenerateOptions) -> bool {
    Request::new(options).and_then(|request| plan(request, options)).is_ok()
}

pub(crate) fn table_in_memory(options: &GenerateOptions) -> Result<Table> {
    let request = Request::new(options)?;
    let ((index, Stage { schedule, .. }), Request { space, form, max_total, .. }) =
        (plan(request, options)?, request);
    let (memory, nothing) = (Arc::new(Memory::default()), Coverage::default());
    let writer = PartWriter::new(&*memory, space, form, 0);
    let mut recorder =
        Recorder::new(&index, (&schedule.cuts[0], Tally::new(max_total)), &nothing, writer, options);
    request.thread_pool()?.install(|| {
        let mut engine = Engine::new(&index, &schedule, options.means(&MemoryOnly))?;
        schedule.cuts[1..].iter().try_for_each(|cut| engine.advance(cut, &recorder, &|| false))
    })?;
    let parts = recorder.writer.flush()?;
    let census = CensusFile { space, form, first_digest: None, layers: recorder.tally.into_inner().unwrap() };
    census.commit(&*memory, &parts)?;
    Ok(Table::read(memory)?.expect("the manifest was written"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Space;
    use crate::bits::Isa;

    #[test]
    fn every_instruction_set_makes_the_same_table() {
        for (space, max_total, digest) in [
            (Space::default(), 42, "267bbec0d86ec4b39e14a8134e30b477"),
            (Space::default().misere().bland_rows(5), 34, "7ef1c08cbf24f54c9ad47a0fd0b532d1"),
        ] {
            let tables = Isa::all().map(|isa| {
                let table =
                    table_in_memory(&GenerateOptions { isa, ..GenerateOptions::new(max_total).space(space) })
                        .unwrap();
                (
                    table.digest().to_owned(),
                    table.census().unwrap(),
                    table.first_digest_of_bits(&Default::default(), &drop).unwrap(),
                )
            });
            assert_eq!(tables[0].2, digest, "release 1 gives it");
            assert!(tables.iter().all(|table| *table == tables[0]), "{space}");
        }
    }
}
