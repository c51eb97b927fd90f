//! The last test before a commit: what a manifest is about to list is on the disk as it was written.

use std::sync::Arc;

use rayon::prelude::*;

use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::rank::Space;
use crate::table::disk::Directory;
use crate::table::format::{FORMAT, Form, Part, PartKind, PartSummary, Parts, unless_damaged};
use crate::table::read::Contents;

/// Tests every byte. Sizes would not do: a part that is cut short while it is written grows again, around a hole.
pub(crate) fn check_written<'a>(
    directory: &Arc<Directory>,
    space: Space,
    form: Form,
    parts: impl Iterator<Item = &'a PartSummary>,
    interrupt: &Interrupt,
) -> Result<()> {
    let kind = PartKind { format: FORMAT, space, form };
    let parts = parts.cloned().map(Part::listed).collect();
    let contents = Contents::new(Arc::new(Parts::new(Arc::clone(directory) as _, kind, parts, 0)))?;
    let checked =
        contents.parts.list.par_iter().with_max_len(1).try_for_each(|part| contents.check(part, interrupt));
    unless_damaged(checked)?.map_err(|damage| {
        let problem =
            damage.worded(|_| "that happened during this run: run the same command again".to_owned());
        Error::new(ErrorKind::Damaged, problem)
    })
}
