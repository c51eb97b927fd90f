//! What a run is asked for: its options, with the defaults filled in from the table and the machine.

use std::path::Path;

use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};

use super::options::GenerateOptions;
use crate::error::{Error, ErrorKind, Result};
use crate::machine::{cores, machine_budget};
use crate::rank::Space;
use crate::remedy::Remedy;
use crate::table::{Directory, Files, Form, Manifest, PartKind, StoredSpace, found_part, unless_damaged};

const MAX_THREADS: usize = 1024;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Request {
    #[serde(with = "StoredSpace")]
    pub space: Space,
    pub form: Form,
    pub max_total: u32,
    /// Whether the checkpoint of a run to another total may be discarded.
    pub restart: bool,
    pub ranks: usize,
    /// Of each rank.
    pub threads: usize,
    pub memory: u64,
}

/// Which table a directory holds, by its manifest or else by its parts. This changes nothing.
pub(super) fn stored_kind(directory: &Directory) -> Result<Option<PartKind>> {
    if let Ok(Some(Manifest { format, space, form, .. })) = unless_damaged(Manifest::read(directory))? {
        return Ok(Some(PartKind { format, space, form }));
    }
    let mut found: Option<(String, PartKind)> = None;
    for number in directory.part_numbers()? {
        let Ok((part, kind)) = unless_damaged(found_part(directory, number))? else { continue };
        let (first, known) = found.get_or_insert_with(|| (part.name.clone(), kind));
        if (known.space, known.form) != (kind.space, kind.form) {
            let problem = format!("this part and {first} are of different tables");
            return Err(Error::input(problem)
                .advise("move the stray one away")
                .at(&directory.place().join(part.name)));
        }
        known.format = known.format.max(kind.format);
    }
    Ok(found.map(|(_, kind)| kind))
}

/// The space of the table in `dir`, if there is one.
#[cfg(feature = "cli")]
pub(crate) fn stored_space(dir: &Path) -> Result<Option<Space>> {
    Ok(stored_kind(&Directory::new(dir))?.map(|kind| kind.space))
}

impl Request {
    /// For a new table.
    pub fn new(options: &GenerateOptions) -> Result<Self> {
        let threads = options.threads.unwrap_or_else(|| cores().min(MAX_THREADS));
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::input(format!("{threads} threads cannot run: ask for 1 to {MAX_THREADS}")));
        }
        Ok(Self {
            space: options.space.unwrap_or_default(),
            form: if options.compact { Form::Compact } else { Form::Full },
            max_total: options.max_total,
            restart: options.restart,
            ranks: options.team.seat.ranks,
            // Threads wait for one another, so one that has no core holds up all.
            threads: threads.min(cores()),
            memory: options.memory.unwrap_or_else(machine_budget),
        })
    }

    /// For whatever table is in `dir`. It keeps its space and its form.
    pub fn for_table(options: &GenerateOptions, stored: Option<PartKind>, dir: &Path) -> Result<Self> {
        let asked = Self::new(options)?;
        let Some(PartKind { space, form, .. }) = stored else { return Ok(asked) };
        let (problem, remedy) = if options.space.is_some_and(|asked| asked != space) {
            (format!("this is a table of {space}, not of {}", asked.space), Remedy::KeepSpace)
        } else if options.compact && form == Form::Full {
            ("this is a full table, and a table keeps its form".to_owned(), Remedy::KeepForm)
        } else {
            return Ok(Self { space, form, ..asked });
        };
        Err(Error::input(problem).mended_by(remedy).at(dir))
    }

    pub fn thread_pool(&self) -> Result<ThreadPool> {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
        pool.map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot start {} threads: {cause}", self.threads))
        })
    }
}
