//! An open table.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, RwLock};

use super::contents::Contents;
use super::damage::damaged;
#[cfg(not(target_family = "wasm"))]
use super::directory::Directory;
use super::files::Files;
use super::manifest::{CensusFile, MANIFEST, Manifest};
use super::part::{Form, Part, PartKind};
use super::plane::Plane;
use super::restore::Restorer;
use super::tally::Tally;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Heat;
use crate::rank::{BlockId, Index, Space};
use crate::remedy::Remedy;

/// The outcomes of every position of a [`Space`] up to a total, on disk.
///
/// It can be shared between threads. It shows the layers that were complete when it was opened, and
/// needs no right to write.
pub struct Table {
    pub(super) index: Arc<Index>,
    pub(super) opened: Arc<Edition>,
    /// What a run has put in its place since, once a file of the one before was missed.
    latest: RwLock<Arc<Edition>>,
    restorer: Restorer,
}

// Its caches are whole at all times, so a panic leaves it usable.
impl std::panic::UnwindSafe for Table {}
impl std::panic::RefUnwindSafe for Table {}

/// A table as one manifest has it.
pub(super) struct Edition {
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
        let contents = Contents::new(
            source,
            kind,
            manifest.parts.iter().cloned().map(Part::listed).collect(),
            max_total,
        )?;
        Ok(Self { manifest, max_total, contents })
    }

    /// Fails unless some part is the one listed. One is enough, since a damaged table still answers in part.
    fn check_any_part(&self) -> Result<()> {
        let mut checks = self.contents.parts.iter().map(|part| part.check_footer(&*self.contents.source));
        match checks.next() {
            Some(Err(first)) if !checks.any(|check| check.is_ok()) => {
                Err(first.advise(format_args!("no part matches {MANIFEST}, so that may be of another table")))
            }
            _ => Ok(()),
        }
    }

    /// Of format 2.
    pub fn census_file(&self) -> Result<CensusFile> {
        CensusFile::read(&*self.contents.source, self.max_total, self.manifest.census.as_ref())
    }

    /// The counts up to a layer. In format 1 the sums are zero.
    pub fn tally(&self, max_total: u32) -> Result<Tally> {
        if self.manifest.format > 1 {
            return Ok(self.census_file()?.layers.truncated(max_total));
        }
        let mut tally = Tally::new(max_total);
        for block in (0..=max_total).flat_map(|layer| self.contents.index.stored(layer)) {
            let (_, entry) = self.contents.block_entry(block)?;
            tally.add_block(block, [entry.cold_null, entry.hot_null], 0);
        }
        Ok(tally)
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
        let index = match &edition.contents.index {
            index if index.max_total == edition.max_total => Arc::clone(index),
            index => Arc::new(Index::new(index.space, edition.max_total)?),
        };
        Ok(Self {
            index,
            latest: RwLock::new(Arc::clone(&edition)),
            opened: edition,
            restorer: Restorer::new(),
        })
    }

    /// The positions and the rule that the table is about.
    pub fn space(&self) -> Space {
        self.index.space
    }

    /// The last complete layer: the table holds every position of its space with at most this many sticks.
    pub fn max_total(&self) -> u32 {
        self.index.max_total
    }

    /// A hash of the space and its cold outcomes, from which the hot ones follow, in hexadecimal. A compact copy
    /// has its original's.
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
        self.opened.contents.source.place()
    }

    /// The version of the format that it is stored in.
    pub fn format(&self) -> u32 {
        self.opened.manifest.format
    }

    pub(crate) fn part_count(&self) -> usize {
        self.opened.manifest.parts.len()
    }

    /// Whether it stores only the outcomes of cold positions.
    pub fn is_compact(&self) -> bool {
        self.opened.manifest.form == Form::Compact
    }

    /// Whether `generate` can extend it. A compact copy of format 1 is read-only.
    pub(crate) fn can_grow(&self) -> bool {
        !self.is_compact() || self.format() > 1
    }

    /// Whether it stores the bits of this heat. A compact table answers a hot position by trying its moves.
    pub(crate) fn has_planes(&self, heat: Heat) -> bool {
        heat == Heat::Cold || !self.is_compact()
    }

    pub(crate) fn index(&self) -> &Index {
        &self.index
    }

    /// One plane of a block that is not settled. A compact table has only cold ones.
    pub(crate) fn plane(&self, block: BlockId, heat: Heat) -> Result<Plane> {
        self.consult(|edition| self.restorer.plane(&edition.contents, block, heat))
    }

    pub(crate) fn against_rules(&self, what: impl fmt::Display) -> Error {
        let problem = format!("the checksums match, but {what} does not follow from the rules");
        Error::new(ErrorKind::Damaged, problem)
            .advise("do not trust this table: generate a new one")
            .at(self.dir())
    }

    pub(super) fn latest(&self) -> Arc<Edition> {
        Arc::clone(&self.latest.read().unwrap())
    }

    /// Reads the table. A run removes the files that it has replaced, so damage counts only in the latest edition.
    pub(super) fn consult<T>(&self, mut read: impl FnMut(&Edition) -> Result<T>) -> Result<T> {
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
    pub(super) fn move_on(&self, edition: &Edition) -> Option<Arc<Edition>> {
        let mut latest = self.latest.write().unwrap();
        if latest.manifest == edition.manifest {
            *latest = successor(edition)?;
        }
        Some(Arc::clone(&latest))
    }
}

fn successor(edition: &Edition) -> Option<Arc<Edition>> {
    let source = &edition.contents.source;
    let (old, new) = (&edition.manifest, Manifest::read(&**source).ok()??);
    let goes_on =
        new != *old && (new.space, new.form) == (old.space, old.form) && new.max_total >= old.max_total;
    goes_on.then(|| Edition::new(Arc::clone(source), new).ok().map(Arc::new))?
}

#[cfg(not(target_family = "wasm"))]
fn no_table(directory: &Directory) -> Error {
    let dir = directory.place();
    if directory.part_numbers().is_ok_and(|parts| !parts.is_empty()) {
        return damaged(&dir.join(MANIFEST), "it is missing");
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
