//! The small copy: cold bits only, and perhaps only up to a lower total.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::in_memory::compute_whole;
use super::lines_file::LinesFile;
use super::options::{Event, GenerateOptions};
use super::plan::Stage;
use super::request::Request;
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::table::{
    CHECKPOINT, CensusFile, Destination, Directory, FORMAT, Form, Manifest, Part, PartWriter, Table,
    UNFINISHED_COPY, census_by_sides, check_written, is_old_census, lines_name,
};
use crate::team::Seat;

impl Table {
    /// Writes a compact copy of the positions up to `max_total` into a new directory, and opens it. `progress`
    /// hears how much is done, and of how much.
    ///
    /// A copy that is cut to a lower total, or is of an older format, is computed, and must have the same census.
    pub fn compact(
        &self,
        to: impl AsRef<Path>,
        max_total: u32,
        interrupt: &Interrupt,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Self> {
        let to = to.as_ref();
        self.check_reaches(max_total)?;
        let is_whole_copy = max_total == self.max_total() && self.format() == FORMAT;
        if self.is_compact() && is_whole_copy {
            return Err(
                Error::input("this table is compact already; copy its directory instead").at(self.dir())
            );
        }
        self.check_footers()?;
        let directory = Arc::new(Directory::new(to));
        refuse_table(&directory, to)?;
        let _lock = directory.claim(interrupt, &drop)?;
        refuse_table(&directory, to)?;
        directory.replace(UNFINISHED_COPY, &[])?;
        directory
            .part_numbers()?
            .into_iter()
            .try_for_each(|number| directory.remove(&Part::name_of(number)))?;

        let writer = PartWriter::new(&*directory, self.space(), Form::Compact, 0);
        let census = match self.census_file()?.filter(|_| is_whole_copy) {
            Some(census) => {
                let done = AtomicU64::new(0);
                let copied = |bytes| progress(done.fetch_add(bytes, Ordering::Relaxed) + bytes, self.bytes());
                self.copy_cold_frames(&writer, interrupt, &copied)?;
                progress(self.bytes(), self.bytes());
                CensusFile { form: Form::Compact, ..census }
            }
            None => self.compute_copy(&directory, &writer, max_total, interrupt, &progress)?,
        };
        let parts = writer.flush()?;
        check_written(&directory, self.space(), Form::Compact, parts.iter(), interrupt)?;
        directory.remove(UNFINISHED_COPY)?;
        census.commit(&*directory, &parts)?;
        Self::open(to)
    }

    fn compute_copy(
        &self,
        directory: &Directory,
        writer: &PartWriter,
        max_total: u32,
        interrupt: &Interrupt,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<CensusFile> {
        let promised = self.census_by_sides()?;
        // The options keep their listener, so they cannot borrow this one.
        let (tell, told) = std::sync::mpsc::channel();
        let options =
            GenerateOptions::new(max_total).space(self.space()).compact().interrupt(interrupt.clone());
        let options = options.listener(move |event| drop(tell.send(event)));
        let request = Request::new(&options)?;
        let stage = Stage::new(request, None, interrupt)?;
        let lines = LinesFile::new(directory, Seat::ALONE);
        lines.allow_memory(stage.mapped_bytes);
        let census = std::thread::scope(|scope| {
            let compute = move || compute_whole(request, &stage, &lines, writer, &options);
            let computing = std::thread::Builder::new().spawn_scoped(scope, compute);
            for event in told {
                if let Event::Computed { done, total, .. } = event {
                    progress(done, total);
                }
            }
            let computing = computing.map_err(|cause| Error::io(self.dir(), cause))?;
            computing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        directory.remove(&lines_name(Seat::ALONE))?;
        let census = census?;
        let has_same_bits =
            self.census_file()?.is_none_or(|own| own.fingerprints.starts_with(&census.fingerprints));
        if !has_same_bits || !promised.starts_with(&census_by_sides(self.space(), FORMAT, &census.nulls)?) {
            return Err(self.against_rules("its census"));
        }
        Ok(census)
    }
}

/// Only what an unfinished `compact` left may be overwritten. Any other part could be all that is left of a table.
fn refuse_table(directory: &Directory, path: &Path) -> Result<()> {
    let has_no_table = matches!(Manifest::read(directory), Ok(None))
        && directory.census_totals()?.is_empty()
        && !directory.names()?.iter().any(|name| is_old_census(name) || name == CHECKPOINT);
    if has_no_table && (directory.part_numbers()?.is_empty() || path.join(UNFINISHED_COPY).exists()) {
        return Ok(());
    }
    Err(Error::input("there is a table here already; name a new or empty directory").at(path))
}
