//! Taking stock of a directory before a run: what is whole and can be built on, and what must go.
//!
//! Every rank takes stock alike. They share the testing of checksums, and only the leader removes anything.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::checkpoint::{Checkpoint, Resumption};
use super::options::{Event, GenerateOptions};
use super::promise::Promise;
use super::request::Request;
use crate::engine::Cut;
use crate::error::{Error, ErrorKind, Result};
use crate::rank::Layout;
use crate::table::{
    CensusFile, Coverage, Directory, FORMAT, Files, Manifest, Part, PartKind, PartSummary, Parts, check_part,
    found_part, salvage, unless_damaged,
};

/// What a run has to build on.
#[derive(Default)]
pub(super) struct Stock {
    /// If it is whole.
    pub manifest: Option<Manifest>,
    /// Unless it has no whole layer.
    pub promise: Option<Promise>,
    /// The whole parts of the present format, and what they hold.
    pub parts: Vec<PartSummary>,
    pub coverage: Coverage,
    /// A table never shrinks, so it is to reach at least this.
    pub least_total: u32,
    /// The parts of an older format. They answer until the next commit.
    pub outdated: Vec<u64>,
    /// No file and no manifest has used this number, or a higher one.
    pub next_number: u64,
    pub resumption: Option<Resumption>,
    /// The total of a checkpoint whose work is lost unless this run goes on from it, or computes nothing.
    pub unfinished_total: Option<u32>,
}

/// The numbers of some parts, each with what is wrong with it.
type Damaged = BTreeMap<u64, String>;

struct Survey<'a> {
    directory: &'a Arc<Directory>,
    request: Request,
    options: &'a GenerateOptions,
}

impl Stock {
    /// Tests every byte that the run will build on, and removes the parts that fail. The caller holds the lock.
    pub fn take(directory: &Arc<Directory>, request: Request, options: &GenerateOptions) -> Result<Self> {
        let survey = Survey { directory, request, options };
        let manifest = survey.or_discard(Manifest::read(&**directory))?.flatten();
        // Both are read before anything is removed, since they may be a newer program's.
        let checkpoint = survey.or_discard(Checkpoint::read(directory, request.space))?.flatten();
        let census = survey.census(manifest.as_ref())?;
        let listed: Vec<_> =
            manifest.iter().flat_map(|manifest| &manifest.parts).map(|part| part.number).collect();
        let numbers = directory.part_numbers()?;
        let team = &options.team;
        let interrupt = &options.interrupt;
        let ([first, second, present], mut damaged) = survey.sort_parts(&numbers, &listed)?;
        let seen = (&manifest, &checkpoint, census.is_some(), &numbers, Vec::from_iter(damaged.keys()));
        team.agree(&seen, interrupt, "they see different files; wait a minute, and run the job again")?;
        damaged.extend(team.share(survey.test_share(&present, &listed)?, interrupt)?.into_iter().flatten());
        team.lead(interrupt, || {
            damaged.iter().try_for_each(|(&number, why)| survey.remove_part(number, why, &listed))
        })?;
        let parts: Vec<_> =
            present.list.iter().filter(|part| !damaged.contains_key(&part.summary.number)).collect();
        let mut coverage = Coverage::default();
        parts.iter().try_for_each(|part| coverage.add(&**directory, part))?;

        let promise = match (&manifest, census) {
            (_, Some(census)) => Some(Promise::Census(census)),
            (Some(Manifest { format: FORMAT, max_total, digest, .. }), None) => {
                max_total.map(|max_total| Promise::Digest { max_total, digest: digest.clone() })
            }
            (Some(manifest), None) => {
                let parts = if manifest.format == 1 { &first } else { &second };
                salvage(parts, Some(manifest), &[])?.map(Promise::Old)
            }
            (None, None) => {
                let names = directory.names()?;
                salvage(&second, None, &names)?.or(salvage(&first, None, &names)?).map(Promise::Old)
            }
        };
        let missing_layers = |total| {
            let layout = Layout::new(request.space, total)?;
            Ok::<_, Error>(coverage.missing_layers(&layout, &Cut::everything(&layout)))
        };
        let promised_total = promise.as_ref().map(Promise::max_total);
        let least_total = match promised_total {
            Some(total) => total,
            None => {
                missing_layers(present.reach)?.map_or(present.reach, |(lowest, _)| lowest.saturating_sub(1))
            }
        };
        let max_total = least_total.max(request.max_total);
        let is_unfinished = |&total: &u32| match promised_total {
            // It is of a repair, which only an extension abandons, or of a run that was killed after its commit.
            Some(promised) if total <= promised => {
                max_total > promised && missing_layers(total).is_ok_and(|layers| layers.is_some())
            }
            _ => true,
        };
        Ok(Self {
            unfinished_total: checkpoint.as_ref().map(|it| it.tally.max_total()).filter(is_unfinished),
            resumption: checkpoint
                .map(|it| survey.resumption(it, &coverage, max_total))
                .transpose()?
                .flatten(),
            parts: parts.iter().map(|part| part.summary.clone()).collect(),
            outdated: first.list.iter().chain(&second.list).map(|part| part.summary.number).collect(),
            next_number: listed.iter().chain(&numbers).max().map_or(0, |last| last + 1),
            manifest,
            promise,
            coverage,
            least_total,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.promise.is_none() && self.parts.is_empty()
    }
}

impl Survey<'_> {
    fn or_discard<T>(&self, result: Result<T>) -> Result<Option<T>> {
        Ok(unless_damaged(result)?.map_err(|damage| (self.options.listener)(Event::Discarded(damage))).ok())
    }

    /// The one that the manifest lists, or without a manifest the highest.
    fn census(&self, manifest: Option<&Manifest>) -> Result<Option<CensusFile>> {
        let source = &**self.directory;
        let census = match manifest {
            Some(Manifest { format: FORMAT, max_total: Some(total), census: Some(listed), .. }) => {
                CensusFile::read(source, *total, Some(listed))
            }
            Some(_) => return Ok(None),
            None => match source.census_totals()?.last() {
                Some(&total) => CensusFile::read(source, total, None),
                None => return Ok(None),
            },
        };
        Ok(self
            .or_discard(census)?
            .filter(|census| (census.space, census.form) == (self.request.space, self.request.form)))
    }

    fn remove_part(&self, number: u64, why: &str, listed: &[u64]) -> Result<()> {
        // A part that no manifest lists is what a killed run was writing: that is no news.
        if listed.contains(&number) {
            (self.options.listener)(Event::Discarded(Error::new(ErrorKind::Damaged, why)));
        }
        self.directory.remove(&Part::name_of(number))
    }

    /// The parts of this table whose ends are whole, by format, and those whose ends are not.
    fn sort_parts(
        &self,
        numbers: &[u64],
        listed: &[u64],
    ) -> Result<([Arc<Parts>; FORMAT as usize], Damaged)> {
        let Request { space, form, .. } = self.request;
        let tell = &self.options.listener;
        let path = |number| self.directory.place().join(Part::name_of(number));
        for &number in listed.iter().filter(|number| numbers.binary_search(number).is_err()) {
            tell(Event::Discarded(Error::new(ErrorKind::Damaged, "missing").at(&path(number))));
        }
        let found = numbers.iter().map(|&number| unless_damaged(found_part(&**self.directory, number)));
        let mut by_format = <[Vec<Part>; FORMAT as usize]>::default();
        let mut damaged = Damaged::new();
        for (&number, found) in numbers.iter().zip(found.collect::<Result<Vec<_>>>()?) {
            match found {
                Ok((part, kind)) if (kind.space, kind.form) == (space, form) => {
                    by_format[kind.format as usize - 1].push(part)
                }
                // Whole, so not ours to remove.
                Ok(_) => tell(Event::Stray(path(number))),
                Err(damage) => drop(damaged.insert(number, damage.to_string())),
            }
        }
        let mut formats = 1..;
        let parts = by_format.map(|parts| {
            let kind = PartKind { format: formats.next().expect("it has no end"), space, form };
            Arc::new(Parts::new(Arc::clone(self.directory) as _, kind, parts, 0))
        });
        Ok((parts, damaged))
    }

    /// Tests this rank's share of the parts.
    fn test_share(&self, parts: &Arc<Parts>, listed: &[u64]) -> Result<Damaged> {
        let seat = self.options.team.seat;
        let own: Vec<_> = parts.list.iter().skip(seat.rank).step_by(seat.ranks).collect();
        let done = AtomicU64::new(0);
        let total = own.iter().map(|part| part.summary.bytes).sum();
        let check_part = check_part(parts)?;
        let check = |part: &Part| {
            let PartSummary { number, bytes, .. } = part.summary;
            let verdict = unless_damaged(check_part(part, &self.options.interrupt))?;
            (self.options.listener)(Event::Checked {
                done: done.fetch_add(bytes, Ordering::Relaxed) + bytes,
                total,
            });
            match verdict {
                Ok(()) if listed.contains(&number) => Ok(None),
                // Its run may have been killed before the part reached the disk.
                Ok(()) => self.directory.sync_file(&part.name).map(|()| None),
                Err(damage) => Ok(Some((number, damage.to_string()))),
            }
        };
        own.into_par_iter().with_max_len(1).map(check).filter_map(Result::transpose).collect()
    }

    /// The engine does not go back to solved cores, so a checkpoint serves only if all that it has solved is stored.
    fn resumption(
        &self,
        checkpoint: Checkpoint,
        coverage: &Coverage,
        max_total: u32,
    ) -> Result<Option<Resumption>> {
        let total = checkpoint.tally.max_total();
        if total > max_total
            || coverage.missing_layers(&Layout::new(self.request.space, total)?, &checkpoint.solved).is_some()
        {
            return Ok(None);
        }
        self.or_discard(checkpoint.resumption(self.directory, self.options))
    }
}
