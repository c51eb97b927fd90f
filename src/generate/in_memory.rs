//! Making a whole table in one go, with no checkpoint: for a compact copy, and in memory for the scans, batches and
//! checks that need one for a while.

use std::sync::Arc;

use super::lines_file::anonymous_map;
use super::options::GenerateOptions;
use super::plan::Stage;
use super::recorder::{Recorder, tally_of};
use super::request::Request;
use crate::bits::Map;
use crate::engine::{Backing, Engine, Stored};
use crate::error::{Error, Result};
use crate::rank::Layout;
use crate::table::{CensusFile, Coverage, Memory, PartWriter, Table, Tally};

/// A full table takes less than a byte for this many pairs, in every space that was tried.
const PAIRS_A_BYTE: u64 = 12;

/// The schedule lets every line stay in memory, so none is put away.
pub(super) struct MemoryOnly;

impl Backing for MemoryOnly {
    fn map(&self, bytes: u64) -> Result<Map> {
        anonymous_map(bytes)
    }

    fn store(&self, _: &[u8]) -> Result<Stored> {
        unreachable!("no line is put away")
    }

    fn expect(&self, _: &Stored) {}

    fn recall(&self, _: &Stored, _: &mut Vec<u8>) -> Result<()> {
        unreachable!("no line is put away")
    }
}

/// Writes every record of a stage that begins from nothing, and gives their census.
pub(super) fn compute_whole(
    request: Request,
    stage: &Stage,
    backing: &dyn Backing,
    writer: &PartWriter,
    options: &GenerateOptions,
) -> Result<CensusFile> {
    let Stage { max_total, schedule, .. } = stage;
    let layout = Layout::new(request.space, *max_total)?;
    let nothing = Coverage::default();
    let recorder = Recorder::new(&layout, &schedule.cuts[0], &nothing, writer, options);
    let mut sinks = recorder.sinks(schedule.threads);
    request.thread_pool()?.install(|| {
        let mut engine = Engine::new(&layout, schedule, options.means(backing), Vec::new())?;
        while !engine.is_done() {
            engine.advance(&recorder, &mut sinks)?;
        }
        Ok(tally_of(Tally::new(*max_total), &sinks).census(request.space, request.form))
    })
}

fn plan(request: Request, options: &GenerateOptions) -> Result<Stage> {
    let stage = Stage::new(Request { memory: u64::MAX / 2, ..request }, None, &options.interrupt)?;
    if stage.memory_bytes() + stage.pairs / PAIRS_A_BYTE > request.memory {
        let problem =
            format!("a table of {} to total {} does not fit in memory", request.space, request.max_total);
        return Err(Error::out_of_reach(problem));
    }
    Ok(stage)
}

/// Whether a table, and the making of it, fit the budget.
pub(crate) fn fits_in_memory(options: &GenerateOptions) -> bool {
    Request::new(options).and_then(|request| plan(request, options)).is_ok()
}

pub(crate) fn table_in_memory(options: &GenerateOptions) -> Result<Table> {
    let request = Request::new(options)?;
    let memory = Arc::new(Memory::default());
    let writer = PartWriter::new(&*memory, request.space, request.form, 0);
    let census = compute_whole(request, &plan(request, options)?, &MemoryOnly, &writer, options)?;
    census.commit(&*memory, &writer.flush()?)?;
    Ok(Table::read(memory)?.expect("the manifest was written"))
}
