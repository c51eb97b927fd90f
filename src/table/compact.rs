//! The small copy: cold bits only, and perhaps only up to a lower total.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::directory::{CHECKPOINT, Directory, UNFINISHED_COPY};
use super::envelope::FORMAT;
use super::files::Destination;
use super::manifest::{CensusFile, Manifest};
use super::part::{Form, Part};
use super::reader::Table;
use super::writer::PartWriter;
use super::written::check_written;
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::remedy::Remedy;

impl Table {
    /// Writes a compact copy of the positions up to `max_total` into a new directory, and opens it. `progress`
    /// hears how much is done, and of how much.
    pub fn compact(
        &self,
        to: impl AsRef<Path>,
        max_total: u32,
        interrupt: &Interrupt,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Self> {
        self.check_reaches(max_total)?;
        if self.is_compact() && max_total == self.max_total() && self.format() == FORMAT {
            return Err(
                Error::input("this table is compact already; copy its directory instead").at(self.dir())
            );
        }
        self.check_footers()?;
        let (to, pairs, done) = (to.as_ref(), self.index().stored_pairs(max_total), AtomicU64::new(0));
        let done = &|more| progress(done.fetch_add(more, Ordering::Relaxed) + more, pairs);
        let directory = Arc::new(Directory::new(to));
        let space = self.space();
        refuse_table(&directory, to)?;
        let _lock = directory.claim(interrupt, &drop)?;
        refuse_table(&directory, to)?;
        directory.replace(UNFINISHED_COPY, &[])?;
        directory
            .part_numbers()?
            .into_iter()
            .try_for_each(|number| directory.remove(&Part::name_of(number)))?;

        let mut writer = PartWriter::new(&*directory, space, Form::Compact, 0);
        let layers = self.reread(max_total, Some(&writer), interrupt, done)?;
        let layers = self.consult(|edition| edition.tally(max_total))?.with_sums_of(&layers);
        if self.stored_digest(max_total)?.is_some_and(|stored| stored != layers.digest(space)) {
            return Err(self.against_rules("its digest"));
        }
        let is_inherited = max_total == self.max_total() && layers.digest(space) != self.digest();
        let first_digest = is_inherited.then(|| self.digest().to_owned());
        let parts = writer.flush()?;
        check_written(&directory, space, Form::Compact, parts.iter(), interrupt)?;
        directory.remove(UNFINISHED_COPY)?;
        CensusFile { space, form: Form::Compact, first_digest, layers }.commit(&*directory, &parts)?;
        Self::open(to)
    }

    pub(crate) fn check_reaches(&self, max_total: u32) -> Result<()> {
        if max_total > self.max_total() {
            return Err(Error::input(format!("the table stops at total {}", self.max_total()))
                .mended_by(Remedy::LowerTotal));
        }
        Ok(())
    }
}

/// Only what an unfinished `compact` left may be overwritten. Any other part could be all that is left of a table.
fn refuse_table(directory: &Directory, path: &Path) -> Result<()> {
    let has_no_table = matches!(Manifest::read(directory), Ok(None))
        && directory.census_totals()?.is_empty()
        && !path.join(CHECKPOINT).exists();
    if has_no_table && (directory.part_numbers()?.is_empty() || path.join(UNFINISHED_COPY).exists()) {
        return Ok(());
    }
    Err(Error::input("there is a table here already; name a new or empty directory").at(path))
}
