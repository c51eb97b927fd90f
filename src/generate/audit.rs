//! The checks of a table.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::in_memory::table_in_memory;
use super::options::{Event, GenerateOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::machine::machine_budget;
use crate::remedy::Remedy;
use crate::table::{FORMAT, Table, digest_of};

/// What a check is doing. Each has its own unit of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Checking {
    /// Testing checksums, in bytes.
    Checksums,
    /// Making a full table to compare a compact one with.
    FullTable,
    /// Rederiving bits from the rules.
    Rules,
    /// Working out the fingerprints, and so the digest, from the bits.
    Digest,
    /// Rederiving random positions, in positions.
    Sample,
}

impl fmt::Display for Checking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Checksums => "checksums",
            Self::FullTable => "a full table to compare with",
            Self::Rules => "rederiving",
            Self::Digest => "digest",
            Self::Sample => "sample",
        })
    }
}

/// A digest as people copy it.
pub(crate) fn parse_digest(text: &str) -> Result<String> {
    let text = text.trim();
    let is_digest = text.len() == 32 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    is_digest
        .then(|| text.to_ascii_lowercase())
        .ok_or_else(|| Error::input("a digest is 32 hexadecimal digits"))
}

/// Checks tables. Each check fails with [`ErrorKind::Damaged`] if the table does not pass.
///
/// ```
/// use spicy_nim::{Audit, GenerateOptions, Interrupt, generate};
///
/// let dirs = [tempfile::tempdir()?, tempfile::tempdir()?];
/// let table = generate(&dirs[0], &GenerateOptions::new(20))?;
/// let copy = table.compact(&dirs[1], 20, &Interrupt::new(), |_, _| ())?;
/// assert!(copy.is_compact() && Audit::new().faults(&copy)?.is_empty());
/// Audit::new().has_digest(&copy, table.digest())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Audit {
    interrupt: Interrupt,
    listener: Arc<dyn Fn(Checking, u64, u64) + Send + Sync>,
}

impl Default for Audit {
    fn default() -> Self {
        Self::new()
    }
}

impl Audit {
    /// One that runs to its end in silence.
    pub fn new() -> Self {
        Self { interrupt: Interrupt::new(), listener: Arc::new(|_, _, _| ()) }
    }

    /// Stops soon after this flag is raised.
    #[must_use]
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    /// Tells `listener`, from any thread, what is being done, how much is done, and of how much.
    #[must_use]
    pub fn listener(self, listener: impl Fn(Checking, u64, u64) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    fn counting(&self, checking: Checking, total: u64) -> impl Fn(u64) + Sync {
        let done = AtomicU64::new(0);
        (self.listener)(checking, 0, total);
        move |more| (self.listener)(checking, done.fetch_add(more, Ordering::Relaxed) + more, total)
    }

    /// Tests every stored byte, and gives one error for each file at fault.
    pub fn faults(&self, table: &Table) -> Result<Vec<Error>> {
        table.faults(&self.interrupt, &self.counting(Checking::Checksums, table.bytes()))
    }

    /// Rederives this many random positions of the top ten totals from their moves.
    pub fn sample(&self, table: &Table, count: u64) -> Result<()> {
        table.check_sample(count, &self.interrupt, &self.counting(Checking::Sample, count))
    }

    /// Rederives every bit up to a total from the rules, and then the census and the fingerprints from the bits.
    pub fn deep(&self, table: &Table, max_total: u32) -> Result<()> {
        check_depth(table, max_total)?;
        let twin = (!table.can_be_rederived()).then(|| self.full_twin(table, max_total)).transpose()?;
        let full = twin.as_ref().unwrap_or(table);
        full.check_room_to_rederive(
            max_total,
            machine_budget().saturating_sub(twin.as_ref().map_or(0, Table::bytes)),
        )?;
        let rederived = self.counting(Checking::Rules, 2 * full.pairs_to_read(max_total)?);
        full.rederive(max_total, &self.interrupt, &rederived)?;
        if let Some(twin) = &twin {
            if self.fingerprints_of_bits(twin, max_total)? != self.fingerprints_of_bits(table, max_total)? {
                return Err(table.against_rules("a cold bit"));
            }
            if !table.census_by_sides()?.starts_with(&twin.census_by_sides()?) {
                return Err(table.against_rules("its census"));
            }
        }
        match table.census_file()? {
            Some(census)
                if !census.fingerprints.starts_with(&self.fingerprints_of_bits(full, max_total)?) =>
            {
                Err(table.against_rules("a fingerprint"))
            }
            _ => Ok(()),
        }
    }

    /// Fails unless the bits give this digest. A table of format 1 or 2 also passes with the digest that it has
    /// recorded, if its checksums match.
    pub fn has_digest(&self, table: &Table, digest: &str) -> Result<()> {
        let digest = parse_digest(digest)?;
        if has_old_digest(table, &digest) {
            return self.faults(table)?.into_iter().next().map_or(Ok(()), Err);
        }
        let found = digest_of(table.space(), &self.fingerprints_of_bits(table, table.max_total())?);
        if found == digest {
            return Ok(());
        }
        let old = match table.format() {
            FORMAT => "a digest of format 1 or 2 fits only a table of that format".to_owned(),
            format => format!("in format {format} it has recorded {}", table.digest()),
        };
        let problem = format!("the digest is not {digest}: its bits give {found} ({old})");
        Err(Error::new(ErrorKind::Damaged, problem).at(table.dir()))
    }

    /// As [`Table::fingerprints`], with this audit's interrupt and listener.
    pub fn fingerprints(&self, table: &Table) -> Result<Vec<u64>> {
        match table.census_file()? {
            Some(census) => Ok(census.fingerprints),
            None => self.fingerprints_of_bits(table, table.max_total()),
        }
    }

    fn fingerprints_of_bits(&self, table: &Table, max_total: u32) -> Result<Vec<u64>> {
        let read = self.counting(Checking::Digest, table.pairs_to_read(max_total)?);
        table.fingerprints_of_bits(max_total, &self.interrupt, &read)
    }

    /// A full table of the same space, made afresh in memory.
    fn full_twin(&self, table: &Table, max_total: u32) -> Result<Table> {
        let listener = Arc::clone(&self.listener);
        let options = GenerateOptions::new(max_total).space(table.space()).interrupt(self.interrupt.clone());
        let twin = table_in_memory(&options.listener(move |event| {
            if let Event::Computed { done, total, .. } = event {
                listener(Checking::FullTable, done, total);
            }
        }));
        twin.map_err(|error| match error.kind() {
            ErrorKind::OutOfReach => error.mended_by(Remedy::LowerTotal),
            _ => error,
        })
    }
}

/// Refuses at once what cannot be rederived.
pub(super) fn check_depth(table: &Table, max_total: u32) -> Result<()> {
    table.check_reaches(max_total)?;
    if table.can_be_rederived() { table.check_room_to_rederive(max_total, machine_budget()) } else { Ok(()) }
}

/// Whether this is the digest that a table of format 1 or 2 has recorded. Those are not worked out from the bits.
pub(crate) fn has_old_digest(table: &Table, digest: &str) -> bool {
    table.format() < FORMAT && table.digest() == digest
}

impl Table {
    /// By total, a hash of the positions that are null when cold. It depends on the space alone, so it compares
    /// tables of any formats, forms and totals.
    ///
    /// A table of format 1 or 2 has not recorded them, so all its cold bits are read.
    pub fn fingerprints(&self) -> Result<Vec<u64>> {
        Audit::new().fingerprints(self)
    }
}
