//! Taking stock of a directory before a run: which parts are whole, and which must go.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::options::{Event, GenerateOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::rank::{Index, Space};
use crate::table::{Form, Manifest, Part, PartSummary, part_files};

/// What rank 0 tells the others.
#[derive(Serialize, Deserialize)]
pub(super) struct Survey {
    pub parts: Vec<PartSummary>,
    /// No file and no manifest has used this number, or a higher one.
    pub next_number: u64,
    /// The last layer and the digest that readers have been promised.
    pub committed: Option<(u32, String)>,
}

/// Sets damage aside, since it can be repaired. Other errors stay errors.
fn unless_damaged<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.kind() != ErrorKind::Damaged => Err(error),
        result => Ok(result),
    }
}

/// The space of the table in `dir`, by its manifest or else by its parts. This changes nothing.
pub(crate) fn stored_space(dir: &Path) -> Result<Option<Space>> {
    let mut found =
        unless_damaged(Manifest::read(dir))?.ok().flatten().map(|manifest| (manifest.space, manifest.form));
    if found.is_none() && dir.is_dir() {
        let mut first = None;
        for number in part_files(dir)? {
            let Ok((part, space, form)) = unless_damaged(Part::found(dir, number))? else { continue };
            let first = first.get_or_insert_with(|| part.path.clone());
            if *found.get_or_insert((space, form)) != (space, form) {
                let problem = format!("this part and {} are of different tables", first.display());
                return Err(Error::input(problem).advise("move the stray one away").at(&part.path));
            }
        }
    }
    if let Some((_, Form::Compact)) = found {
        let advice = "extend or repair the full table, then run `compact` again";
        return Err(Error::input("this is a compact copy, which is read-only").advise(advice).at(dir));
    }
    Ok(found.map(|(space, _)| space))
}

/// The space that a run fills: the one asked for, which must be the table's own if there is a table.
pub(super) fn agreed_space(dir: &Path, options: &GenerateOptions) -> Result<Space> {
    match (stored_space(dir)?, options.space) {
        (Some(stored), Some(asked)) if stored != asked => {
            let problem = format!("this is a table of {stored}, not of {asked}");
            Err(Error::input(problem)
                .advise("leave the bounds out to extend it, or name another with --table")
                .at(dir))
        }
        (stored, asked) => Ok(stored.or(asked).unwrap_or_default()),
    }
}

impl Survey {
    /// Tests every byte that the run will build on, and removes the parts that fail. The caller holds
    /// the directory's lock.
    pub fn take(dir: &Path, space: Space, options: &GenerateOptions) -> Result<Self> {
        let tell = &options.listener;
        let manifest = unless_damaged(Manifest::read(dir))?.unwrap_or_else(|damage| {
            tell(Event::Discarded(damage));
            None
        });
        let listed: Vec<_> =
            manifest.iter().flat_map(|manifest| &manifest.parts).map(|part| part.number).collect();
        let numbers = part_files(dir)?;
        for &number in listed.iter().filter(|number| numbers.binary_search(number).is_err()) {
            tell(Event::Discarded(Error::new(ErrorKind::Damaged, "missing").at(&Part::path(dir, number))));
        }
        let discard = |number, damage: Error| {
            // A part that no manifest lists is what a killed run was writing: that is no news.
            if listed.contains(&number) {
                tell(Event::Discarded(damage));
            }
            let path = Part::path(dir, number);
            fs::remove_file(&path).map_err(|cause| Error::io(&path, cause))
        };

        let mut found = Vec::new();
        for &number in &numbers {
            match unless_damaged(Part::found(dir, number))? {
                Ok((part, its_space, Form::Full)) if its_space == space => found.push(part),
                // Whole, so not ours to remove.
                Ok((part, ..)) => tell(Event::Stray(part.path)),
                Err(damage) => discard(number, damage)?,
            }
        }
        let index =
            Index::new(space, found.iter().map(|part| *part.summary.layers.end()).max().unwrap_or(0))?;
        let (done, total) = (AtomicU64::new(0), found.iter().map(|part| part.summary.bytes).sum());
        let check = |part: Part| {
            let verdict = unless_damaged(part.check(&index, Form::Full, &options.interrupt))?;
            tell(Event::Checked {
                done: done.fetch_add(part.summary.bytes, Ordering::Relaxed) + part.summary.bytes,
                total,
            });
            match verdict {
                Ok(()) if listed.contains(&part.summary.number) => Ok(Some(part.summary)),
                // Its run may have been killed before the part reached the disk.
                Ok(()) => part.sync().map(|()| Some(part.summary)),
                Err(damage) => discard(part.summary.number, damage).map(|()| None),
            }
        };
        let parts = found.into_par_iter().map(check).filter_map(Result::transpose).collect::<Result<_>>()?;
        let next_number = listed.iter().chain(&numbers).max().map_or(0, |last| last + 1);
        let committed = manifest.and_then(|manifest| Some((manifest.max_total?, manifest.digest)));
        Ok(Self { parts, next_number, committed })
    }
}
