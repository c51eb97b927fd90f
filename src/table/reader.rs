//! An open table.

use std::fmt;
use std::path::Path;

use super::directory::{MANIFEST, part_files};
use super::manifest::{Form, Manifest};
use super::part::Part;
use super::plane::{Plane, Shape};
use super::shelf::Shelf;
use super::verify::damaged;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Heat;
use crate::rank::{BlockId, Index, Space};

/// The outcomes of every position of a [`Space`] up to a total, on disk.
///
/// It can be shared between threads. It shows the layers that were complete when it was opened, and
/// needs no right to write.
pub struct Table {
    pub(super) index: Index,
    pub(super) shelf: Shelf,
    digest: String,
}

impl Table {
    /// Opens the table in a directory. This reads only its manifest.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = dir.as_ref();
        let Manifest { space, form, max_total, digest, parts } =
            Manifest::read(dir)?.ok_or_else(|| no_table(dir))?;
        let max_total = max_total.ok_or_else(|| {
            Error::new(ErrorKind::Io, "the table has no complete layer yet; `spicy-nim generate` fills it")
                .at(dir)
        })?;
        let parts = parts.into_iter().map(|summary| Part::listed(dir, summary)).collect();
        Ok(Self { index: Index::new(space, max_total)?, shelf: Shelf::new(dir, form, parts), digest })
    }

    /// The positions and the rule that the table is about.
    pub fn space(&self) -> Space {
        self.index.space
    }

    /// The last complete layer: the table holds every position of its space with at most this many sticks.
    pub fn max_total(&self) -> u32 {
        self.index.max_total
    }

    /// A hash of the space and all its outcomes, in hexadecimal. A compact copy has its original's.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// The size of the table's parts on disk.
    pub fn bytes(&self) -> u64 {
        self.shelf.parts().iter().map(|part| part.summary.bytes).sum()
    }

    pub(crate) fn dir(&self) -> &Path {
        &self.shelf.dir
    }

    pub(crate) fn part_count(&self) -> usize {
        self.shelf.parts().len()
    }

    pub(crate) fn is_compact(&self) -> bool {
        self.shelf.form == Form::Compact
    }

    pub(crate) fn index(&self) -> &Index {
        &self.index
    }

    /// One plane of a stored block of a full table. Settled blocks (`Index::is_settled`) have none.
    pub(crate) fn plane(&self, block: BlockId, heat: Heat) -> Result<Plane> {
        assert!(!self.is_compact(), "a compact table has no whole planes");
        self.stored_plane(block, heat)
    }

    pub(super) fn stored_plane(&self, block: BlockId, heat: Heat) -> Result<Plane> {
        let shape = Shape::of(&self.index, block);
        let mut words = vec![0; shape.words()];
        self.shelf.decode(&self.index, block, heat, &mut words)?;
        Ok(Plane { shape, words })
    }
}

fn no_table(dir: &Path) -> Error {
    if part_files(dir).is_ok_and(|parts| !parts.is_empty()) {
        return damaged(&dir.join(MANIFEST), "it is missing");
    }
    let problem =
        if dir.exists() { "this is not a table: it has no manifest" } else { "there is no such table" };
    Error::input(problem)
        .advise("name another with --table, or make one with `spicy-nim generate --max-total 64`")
        .at(dir)
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Table({:?}: {}, to total {})", self.dir(), self.space(), self.max_total())
    }
}
