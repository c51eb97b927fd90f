//! The checks of `verify`. A compact table has no hot bits, so some compare it with a full one made afresh.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::in_memory::table_in_memory;
use super::options::{Event, GenerateOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::machine::machine_budget;
use crate::remedy::Remedy;
use crate::table::Table;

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
    /// Working out the digest from the bits.
    Digest,
    /// The same by the method of format 1.
    FirstDigest,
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
            Self::FirstDigest => "digest of format 1",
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

    /// Rederives every bit up to a total from the rules, and then the census and the digest from the bits.
    pub fn deep(&self, table: &Table, max_total: u32) -> Result<()> {
        table.check_reaches(max_total)?;
        table.check_room_to_rederive(max_total, machine_budget())?;
        let made = table.is_compact().then(|| self.full_twin(table, max_total)).transpose();
        let made = made.map_err(|error| {
            if error.kind() == ErrorKind::OutOfReach { error.mended_by(Remedy::LowerTotal) } else { error }
        })?;
        let (full, pairs) = (made.as_ref().unwrap_or(table), table.index().stored_pairs(max_total));
        full.rederive(max_total, &self.interrupt, &self.counting(Checking::Rules, 2 * pairs))?;
        let mut is_right = made.is_none() || table.census_by_sides()?.starts_with(&full.census_by_sides()?);
        if let Some(stored) = table.stored_digest(max_total)? {
            is_right &= stored == self.digest(table, max_total)?;
        }
        if max_total == table.max_total()
            && table.stored_digest(max_total)?.as_deref() != Some(table.digest())
        {
            is_right &= self.first_digest_of_full(full)? == table.digest();
        }
        if is_right { Ok(()) } else { Err(table.against_rules("its census or its digest")) }
    }

    /// Fails unless the bits give this digest, by the method of either format.
    pub fn has_digest(&self, table: &Table, digest: &str) -> Result<()> {
        let (digest, found) = (parse_digest(digest)?, self.digest(table, table.max_total())?);
        let first = match found == digest {
            true => return Ok(()),
            false => self.first_digest(table),
        };
        let first = match first {
            Ok(first) if first == digest => return Ok(()),
            Ok(first) => format!("and {first} by the method of format 1"),
            Err(error) if error.kind() == ErrorKind::OutOfReach => {
                format!("and that of format 1 is not known: {error}")
            }
            Err(error) => return Err(error),
        };
        Err(Error::new(
            ErrorKind::Damaged,
            format!("the digest is not {digest}: its bits give {found}, {first}"),
        )
        .at(table.dir()))
    }

    fn digest(&self, table: &Table, max_total: u32) -> Result<String> {
        table.digest_of_bits(
            max_total,
            &self.interrupt,
            &self.counting(Checking::Digest, table.index().stored_pairs(max_total)),
        )
    }

    /// The digest that the bits give by the method of format 1.
    pub(super) fn first_digest(&self, table: &Table) -> Result<String> {
        let made = table.is_compact().then(|| self.full_twin(table, table.max_total())).transpose()?;
        self.first_digest_of_full(made.as_ref().unwrap_or(table))
    }

    fn first_digest_of_full(&self, table: &Table) -> Result<String> {
        let pairs = table.index().stored_pairs(table.max_total());
        table.first_digest_of_bits(&self.interrupt, &self.counting(Checking::FirstDigest, pairs))
    }

    /// A full table with the cold bits of a compact one.
    fn full_twin(&self, table: &Table, max_total: u32) -> Result<Table> {
        let listener = Arc::clone(&self.listener);
        let options = GenerateOptions::new(max_total).space(table.space()).interrupt(self.interrupt.clone());
        let full = table_in_memory(&options.listener(move |event| {
            if let Event::Computed { done, total, .. } = event {
                listener(Checking::FullTable, done, total);
            }
        }))?;
        if self.digest(&full, max_total)? != self.digest(table, max_total)? {
            return Err(table.against_rules("a cold bit"));
        }
        Ok(full)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::super::plan::Stage;
    use super::super::recorder::Recorder;
    use super::super::request::Request;
    use super::*;
    use crate::Space;
    use crate::kernel::{Engine, Output, Sink, StripBits, Task};
    use crate::rank::Index;
    use crate::table::{CensusFile, Coverage, Form, Memory, PartWriter, Tally};

    const TOTAL: u32 = 9;

    /// Flips the bit of one reduced pair before it is counted and checksummed, as a faulty machine would.
    struct Forger<T>(T, u64, bool);

    impl Output for Forger<&Recorder<'_>> {
        fn first_task(&self, cores: Task) -> Task {
            self.0.first_task(cores)
        }

        fn solved_elsewhere(&self, _: u32, _: std::ops::Range<u64>) {}

        fn sink(&self) -> Box<dyn Sink + '_> {
            Box::new(Forger(self.0.sink(), self.1, self.2))
        }
    }

    impl Sink for Forger<Box<dyn Sink + '_>> {
        fn begin(&mut self, task: &Task) {
            self.0.begin(task);
        }

        fn put(&mut self, solved: StripBits) -> Result<()> {
            let (mut planes, pairs_before) =
                ([solved.cold.to_vec(), solved.hot.to_vec()], Cell::from_mut(&mut self.1));
            for (row, reduced) in planes[usize::from(self.2)].iter_mut().zip(solved.reduced) {
                for bit in (0..64).filter(|bit| reduced[0] >> bit & 1 == 1) {
                    row[0] ^= u64::from(pairs_before.replace(pairs_before.get().wrapping_sub(1)) == 0) << bit;
                }
            }
            self.0.put(StripBits { cold: &planes[0], hot: &planes[1], ..solved })
        }

        fn end(&mut self) -> Result<()> {
            self.0.end()
        }
    }

    fn forged(space: Space, form: Form, pair: u64, is_hot: bool) -> Table {
        let options = GenerateOptions::new(TOTAL).space(space).threads(1);
        let Stage { schedule, .. } =
            Stage::new(Request::new(&options).unwrap(), None, &options.interrupt).unwrap();
        let (index, memory, nothing) =
            (Index::new(space, TOTAL).unwrap(), Arc::new(Memory::default()), Coverage::default());
        let writer = PartWriter::new(&*memory, space, form, 0);
        let mut recorder =
            Recorder::new(&index, (&schedule.cuts[0], Tally::new(TOTAL)), &nothing, writer, &options);
        let backing = super::super::in_memory::MemoryOnly;
        let mut engine = Engine::new(&index, &schedule, options.means(&backing)).unwrap();
        engine.advance(&schedule.cuts[1], &Forger(&recorder, pair, is_hot), &|| false).unwrap();
        let (parts, layers) = (recorder.writer.flush().unwrap(), recorder.tally.into_inner().unwrap());
        CensusFile { space, form, first_digest: None, layers }.commit(&*memory, &parts).unwrap();
        Table::read(memory).unwrap().unwrap()
    }

    #[test]
    fn a_wrong_bit_under_good_checksums_is_found() {
        let (mut random, all) = (fastrand::Rng::with_seed(4), Space::default());
        let audit = Audit { interrupt: Interrupt::new(), listener: Arc::new(|_, _, _| ()) };
        for (space, form) in
            itertools::iproduct!([all, all.misere(), all.bland_rows(3)], [Form::Full, Form::Compact])
        {
            let honest = forged(space, form, u64::MAX, false);
            audit.deep(&honest, TOTAL).and(audit.sample(&honest, 5000)).unwrap();
            for _ in 0..6 {
                let is_hot = form == Form::Full && random.bool();
                let forged = forged(space, form, random.u64(..80), is_hot);
                assert!(audit.faults(&forged).unwrap().is_empty());
                assert_eq!(audit.deep(&forged, TOTAL).unwrap_err().kind(), ErrorKind::Damaged);
                assert_eq!(audit.sample(&forged, 20_000).unwrap_err().kind(), ErrorKind::Damaged);
                assert_eq!(audit.has_digest(&forged, honest.digest()).is_ok(), is_hot);
            }
        }
    }
}
