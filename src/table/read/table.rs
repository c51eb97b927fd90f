//! An open table.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, RwLock};

use super::contents::{Bits, Contents};
use crate::error::{Error, ErrorKind, Result};
use crate::game::Heat;
use crate::rank::Space;
use crate::remedy::Remedy;
use crate::table::blocks::{BlockId, Index, Plane};
#[cfg(not(target_family = "wasm"))]
use crate::table::disk::Directory;
use crate::table::format::{
    CensusFile, Counts, FORMAT, Files, Form, MANIFEST, Manifest, Part, PartKind, Parts,
};
use crate::table::old;

/// The outcomes of every position of a [`Space`] up to a total, on disk.
///
/// It can be shared between threads. It shows the layers that were complete when it was opened, and
/// needs no right to write.
pub struct Table {
    pub(in crate::table) opened: Arc<Edition>,
    /// What a run has put in its place since, once a file of the one before was missed.
    latest: RwLock<Arc<Edition>>,
}

// Its caches are whole at all times, so a panic leaves it usable.
impl std::panic::UnwindSafe for Table {}
impl std::panic::RefUnwindSafe for Table {}

/// A table as one manifest has it.
pub(in crate::table) struct Edition {
    pub manifest: Manifest,
    pub max_total: u32,
    pub contents: Contents,
}

impl Edition {
    fn new(source: Arc<dyn Files>, manifest: Manifest) -> Result<Self> {
        let max_total = manifest.max_total.ok_or_else(|| {
            Error::new(ErrorKind::Io, "the table has no complete layer yet")
                .mended_by(Remedy::RepairTable)
                .at(source.place())
        })?;
        let kind = PartKind { format: manifest.format, space: manifest.space, form: manifest.form };
        let parts = manifest.parts.iter().cloned().map(Part::listed).collect();
        let contents = Contents::new(Arc::new(Parts::new(source, kind, parts, max_total)))?;
        Ok(Self { manifest, max_total, contents })
    }

    /// Fails unless some part is the one listed. One is enough, since a damaged table still answers in part.
    fn check_any_part(&self) -> Result<()> {
        let mut checks =
            self.contents.parts.list.iter().map(|part| part.check_footer(&*self.contents.parts.source));
        match checks.next() {
            Some(Err(first)) if !checks.any(|check| check.is_ok()) => {
                Err(first.advise(format_args!("no part matches {MANIFEST}, so that may be of another table")))
            }
            _ => Ok(()),
        }
    }

    /// From format 3 on.
    pub fn census_file(&self) -> Result<CensusFile> {
        CensusFile::read(&*self.contents.parts.source, self.max_total, self.manifest.census.as_ref())
    }

    /// The null pairs that it has counted. What they stand for depends on the format.
    pub fn counts(&self) -> Result<Counts> {
        match self.manifest.format {
            FORMAT => Ok(self.census_file()?.nulls),
            _ => old::counts(&self.contents.parts, Some(&self.manifest), self.max_total),
        }
    }
}

impl Table {
    /// Opens the table in a directory. This reads only its manifest, and the end of one part.
    #[cfg(not(target_family = "wasm"))]
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let directory = Arc::new(Directory::new(dir.as_ref()));
        Self::read(Arc::clone(&directory) as _)?.ok_or_else(|| no_table(&directory))
    }

    /// Gives `None` if there is no manifest.
    pub(crate) fn read(source: Arc<dyn Files>) -> Result<Option<Self>> {
        Manifest::read(&*source)?.map(|manifest| Self::listed(source, manifest)).transpose()
    }

    /// The table that a manifest describes, whether or not it is committed.
    pub(crate) fn listed(source: Arc<dyn Files>, manifest: Manifest) -> Result<Self> {
        let mut edition = Arc::new(Edition::new(source, manifest)?);
        while let Err(error) = edition.check_any_part() {
            edition = successor(&edition).ok_or(error)?;
        }
        Ok(Self { latest: RwLock::new(Arc::clone(&edition)), opened: edition })
    }

    /// The positions and the rule that the table is about.
    pub fn space(&self) -> Space {
        self.opened.manifest.space
    }

    /// The last complete layer: the table holds every position of its space with at most this many sticks.
    pub fn max_total(&self) -> u32 {
        self.opened.max_total
    }

    /// A hash of the space and of the fingerprints of its totals, in hexadecimal. Formats 1 and 2 each had a digest of
    /// their own, and a table of those gives the one that it has recorded.
    pub fn digest(&self) -> &str {
        &self.opened.manifest.digest
    }

    /// The size of the table on disk, without its manifest.
    pub fn bytes(&self) -> u64 {
        let Manifest { parts, census, .. } = &self.opened.manifest;
        parts.iter().map(|part| part.bytes).chain(census.iter().map(|census| census.bytes)).sum()
    }

    /// Its directory.
    pub fn dir(&self) -> &Path {
        self.opened.contents.parts.source.place()
    }

    /// The version of the format that it is stored in.
    pub fn format(&self) -> u32 {
        self.opened.manifest.format
    }

    #[cfg(feature = "cli")]
    pub(crate) fn part_count(&self) -> usize {
        self.opened.manifest.parts.len()
    }

    /// Whether it stores only the outcomes of cold positions.
    pub fn is_compact(&self) -> bool {
        self.opened.manifest.form == Form::Compact
    }

    /// Whether it has the bits of this heat, and need not try moves to find them.
    pub(crate) fn stores(&self, heat: Heat) -> bool {
        heat == Heat::Cold || !self.is_compact()
    }

    /// That of its blocks, unless it has the reduced layout.
    pub(crate) fn index(&self) -> Option<&Index> {
        match &self.opened.contents.bits {
            Bits::Blocks(blocks) => Some(&blocks.index),
            Bits::Reduced(_) => None,
        }
    }

    /// One plane of a block that is not settled.
    pub(crate) fn plane(&self, block: BlockId, heat: Heat) -> Result<Plane> {
        self.consult(|edition| match &edition.contents.bits {
            Bits::Blocks(blocks) if edition.manifest.format == self.format() => blocks.plane(block, heat),
            _ => Err(self.converted()),
        })
    }

    pub(super) fn converted(&self) -> Error {
        Error::new(ErrorKind::Io, "the table was converted while it was read")
            .advise("run the same command again")
            .at(self.dir())
    }

    /// Its census file, if it has format 3.
    pub(crate) fn census_file(&self) -> Result<Option<CensusFile>> {
        let read = |edition: &Edition| Ok(edition.census_file()?.truncated(self.max_total()));
        self.consult(|edition| (edition.manifest.format == FORMAT).then(|| read(edition)).transpose())
    }

    pub(crate) fn check_reaches(&self, max_total: u32) -> Result<()> {
        let problem = || Error::input(format!("the table stops at total {}", self.max_total()));
        (max_total <= self.max_total()).then_some(()).ok_or_else(|| problem().mended_by(Remedy::LowerTotal))
    }

    /// Fails if a part is missing or is not the one listed, as in a copy that was cut short or mixed up.
    pub(crate) fn check_footers(&self) -> Result<()> {
        self.consult(|Edition { contents, .. }| {
            contents.parts.list.iter().try_for_each(|part| part.check_footer(&*contents.parts.source))
        })
    }

    pub(crate) fn against_rules(&self, what: impl fmt::Display) -> Error {
        let problem = format!("the checksums match, but {what} does not follow from the rules");
        Error::new(ErrorKind::Damaged, problem)
            .advise("do not trust this table: generate a new one")
            .at(self.dir())
    }

    pub(in crate::table) fn latest(&self) -> Arc<Edition> {
        Arc::clone(&self.latest.read().unwrap())
    }

    /// Reads the table. A run removes the files that it has replaced, so damage counts only in the latest edition.
    pub(in crate::table) fn consult<T>(&self, mut read: impl FnMut(&Edition) -> Result<T>) -> Result<T> {
        let mut edition = self.latest();
        loop {
            match read(&edition) {
                Err(error) if error.kind() == ErrorKind::Damaged => {
                    edition = self.move_on(&edition).ok_or(error)?
                }
                result => return result,
            }
        }
    }

    /// The edition that has replaced this one, if one has.
    pub(in crate::table) fn move_on(&self, edition: &Edition) -> Option<Arc<Edition>> {
        let mut latest = self.latest.write().unwrap();
        if latest.manifest == edition.manifest {
            *latest = successor(edition)?;
        }
        Some(Arc::clone(&latest))
    }
}

fn successor(edition: &Edition) -> Option<Arc<Edition>> {
    let source = &edition.contents.parts.source;
    let old = &edition.manifest;
    let new = Manifest::read(&**source).ok()??;
    let goes_on =
        new != *old && (new.space, new.form) == (old.space, old.form) && new.max_total >= old.max_total;
    goes_on.then(|| Edition::new(Arc::clone(source), new).ok().map(Arc::new))?
}

#[cfg(not(target_family = "wasm"))]
fn no_table(directory: &Directory) -> Error {
    let dir = directory.place();
    if directory.part_numbers().is_ok_and(|parts| !parts.is_empty()) {
        return crate::table::format::damaged(&dir.join(MANIFEST), "it is missing");
    }
    let problem =
        if dir.exists() { "this is not a table: it has no manifest" } else { "there is no such table" };
    Error::input(problem).mended_by(Remedy::MakeTable).at(dir)
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table({:?}: {}, to total {})", self.dir(), self.space(), self.max_total())
    }
}
