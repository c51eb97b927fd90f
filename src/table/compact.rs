//! The small copy: cold bits only, and perhaps only up to a lower total.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use super::directory::{CHECKPOINT, Directory};
use super::envelope::FORMAT;
use super::manifest::{CensusFile, Manifest};
use super::part::{Form, Part, PartKind};
use super::reader::Table;
use super::writer::PartWriter;
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::rank::Space;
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
        let (directory, space) = (Directory::new(to), self.space());
        refuse_table(&directory, to, space, max_total)?;
        let _lock = directory.claim(interrupt, &drop)?;
        refuse_table(&directory, to, space, max_total)?;
        directory
            .part_numbers()?
            .into_iter()
            .try_for_each(|number| directory.remove(&Part::name_of(number)))?;

        let mut writer = PartWriter::new(&directory, space, Form::Compact, 0);
        let layers = self.reread(max_total, Some(&writer), interrupt, done)?;
        let layers = self.consult(|edition| edition.tally(max_total))?.with_sums_of(&layers);
        if self.stored_digest(max_total)?.is_some_and(|stored| stored != layers.digest(space)) {
            return Err(self.against_rules("its digest"));
        }
        let is_inherited = max_total == self.max_total() && layers.digest(space) != self.digest();
        let first_digest = is_inherited.then(|| self.digest().to_owned());
        CensusFile { space, form: Form::Compact, first_digest, layers }
            .commit(&directory, &writer.flush()?)?;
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

/// Only what an unfinished `compact` left may be overwritten.
fn refuse_table(directory: &Directory, path: &Path, space: Space, max_total: u32) -> Result<()> {
    let is_unfinished = |number| match Part::found(directory, number) {
        Ok((_, PartKind { space: its_space, form, .. })) => (its_space, form) == (space, Form::Compact),
        Err(error) => error.kind() == ErrorKind::Damaged,
    };
    if matches!(Manifest::read(directory), Ok(None))
        && directory.census_totals()?.iter().all(|&total| total == max_total)
        && !path.join(CHECKPOINT).exists()
        && directory.part_numbers()?.into_iter().all(is_unfinished)
    {
        return Ok(());
    }
    Err(Error::input("there is a table here already; name a new or empty directory").at(path))
}
