//! A whole run: take stock, plan, then compute and commit stage after stage.
//!
//! Every rank goes through all of it. The leader claims the directory, and makes the commits.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;

use super::options::{Event, GenerateOptions};
use super::plan::Plan;
use super::promise::Promise;
use super::request::{Request, stored_kind};
use super::resources::shared_out;
use super::room::check_room;
use super::stage_run::compute_stage;
use super::survey::Stock;
use crate::error::{Error, ErrorKind, Result};
use crate::remedy::Remedy;
use crate::table::{
    CHECKPOINT, CensusFile, Directory, FORMAT, Files, Lease, Lock, Manifest, Part, Table, Tally,
    UNFINISHED_COPY, check_written, is_old_census, unless_damaged,
};

/// Creates, resumes, extends or repairs the table in `dir`, and opens it.
///
/// The directory must be new, empty, or a table. However a run ends, the next one goes on from its last checkpoint.
pub fn generate(dir: impl AsRef<Path>, options: &GenerateOptions) -> Result<Table> {
    fill(dir.as_ref(), options).and_then(|()| Table::open(dir))
}

/// One rank's part in that.
pub(crate) fn fill(dir: &Path, options: &GenerateOptions) -> Result<()> {
    let options = &shared_out(options)?;
    let directory = Arc::new(Directory::new(dir));
    let team = &options.team;
    let interrupt = &options.interrupt;
    Request::new(options)?.thread_pool()?.install(|| {
        let mut claimed = None;
        let start: Option<(Request, Lease)> = team.lead(interrupt, || {
            claimed = claim(&directory, options)?;
            Ok(claimed.as_ref().map(|claim| (claim.request, directory.lease())))
        })?;
        let Some((request, lease)) = start else { return Ok(()) };
        directory.join(lease)?;
        let stock = Stock::take(&directory, request, options)?;
        let known = claimed.as_mut().and_then(|claim| claim.plan_if_new.take()).filter(|_| stock.is_empty());
        let plan = known.map_or_else(|| plan(dir, request, &stock, options), Ok)?;
        let passes: Vec<_> =
            plan.stages.iter().map(|stage| (&stage.schedule.cuts, stage.schedule.threads)).collect();
        team.agree(&passes, interrupt, "run the same spicy-nim on every machine")?;
        Run { directory: &directory, request, options, stock }.follow(&plan)
    })
}

fn plan(dir: &Path, request: Request, stock: &Stock, options: &GenerateOptions) -> Result<Plan> {
    let check = |plan| {
        if options.team.seat.leads() { check_room(dir, request, stock, plan, options) } else { Ok(()) }
    };
    // Planning a hopeless table would take minutes.
    if request.max_total > stock.least_total {
        check(None)?;
    }
    let plan = Plan::new(request, stock, &options.interrupt)?;
    check_restart(request, stock, &plan).map_err(|error| error.at(dir))?;
    check(Some(&plan))?;
    Ok(plan)
}

/// A directory has one checkpoint, which may stand for days of work.
fn check_restart(request: Request, stock: &Stock, plan: &Plan) -> Result<()> {
    let Some(max_total) = stock.unfinished_total else { return Ok(()) };
    let goes_on = plan.stages.iter().any(|stage| stage.max_total == max_total);
    if goes_on || request.restart || plan.stages.is_empty() {
        return Ok(());
    }
    let problem = format!("this run would discard the checkpoint of a stopped run to total {max_total}");
    Err(Error::input(problem).mended_by(Remedy::ResumeOrRestart { max_total }))
}

struct Claim {
    _lock: Lock,
    request: Request,
    plan_if_new: Option<Plan>,
}

/// Gives `None` if the table is to stay as it is.
fn claim(directory: &Directory, options: &GenerateOptions) -> Result<Option<Claim>> {
    let dir = directory.place();
    let stored = stored_kind(directory)?;
    let request = Request::for_table(options, stored, dir)?;
    if stored.is_some_and(|kind| kind.format < FORMAT) && is_good_enough(dir, options)? {
        return Ok(None);
    }
    // A run that is refused leaves nothing behind.
    let plan_if_new = stored.is_none().then(|| plan(dir, request, &Stock::default(), options)).transpose()?;
    let _lock = directory.claim(&options.interrupt, &|time| (options.listener)(Event::Waiting(time)))?;
    let is_other = |kind: crate::table::PartKind| (kind.space, kind.form) != (request.space, request.form);
    if stored.is_none() && stored_kind(directory)?.is_some_and(is_other) {
        return Err(Error::new(ErrorKind::Io, "another run has just made another table here").at(dir));
    }
    // What an unfinished `compact` left is a table from now on.
    directory.remove(UNFINISHED_COPY)?;
    Ok(Some(Claim { _lock, request, plan_if_new }))
}

/// Whether a table of an older format is large enough and whole. Only then can it stay as it is.
fn is_good_enough(dir: &Path, options: &GenerateOptions) -> Result<bool> {
    let is_large = |manifest: &Manifest| manifest.max_total >= Some(options.max_total);
    if !unless_damaged(Manifest::read(&Directory::new(dir)))?
        .is_ok_and(|manifest| manifest.as_ref().is_some_and(is_large))
    {
        return Ok(false);
    }
    let Ok(table) = unless_damaged(Table::open(dir))? else { return Ok(false) };
    let done = AtomicU64::new(0);
    let checked = |bytes| {
        (options.listener)(Event::Checked {
            done: done.fetch_add(bytes, Ordering::Relaxed) + bytes,
            total: table.bytes(),
        })
    };
    let faults = table.faults(&options.interrupt, &checked)?;
    let is_whole = faults.is_empty();
    for fault in faults {
        (options.listener)(Event::Discarded(unless_damaged::<()>(Err(fault))?.unwrap_err()));
    }
    Ok(is_whole)
}

struct Run<'a> {
    directory: &'a Arc<Directory>,
    request: Request,
    options: &'a GenerateOptions,
    stock: Stock,
}

impl Run<'_> {
    fn follow(mut self, plan: &Plan) -> Result<()> {
        let GenerateOptions { team, interrupt, .. } = self.options;
        if self.stock.promise.is_none() {
            team.lead(interrupt, || {
                Manifest::unborn(self.request.space, self.request.form).commit(&**self.directory)
            })?;
        }
        for (nth, stage) in (1..).zip(&plan.stages) {
            let resumption = self.stock.resumption.take().filter(|_| stage.resumes);
            if resumption.is_none() {
                self.remove_checkpoint()?;
            }
            let (tally, parts) =
                compute_stage(self.directory, self.request, stage, &self.stock, resumption, self.options)?;
            for summary in parts.into_iter().sorted_by_key(|part| part.number) {
                // This reads the part, which only a later stage needs.
                if nth < plan.stages.len() {
                    self.stock.coverage.add(&**self.directory, &Part::listed(summary.clone()))?;
                }
                self.stock.next_number = summary.number + 1;
                self.stock.parts.push(summary);
            }
            self.check_parts()?;
            team.lead(interrupt, || self.commit(Some(tally)))?;
            self.remove_checkpoint()?;
        }
        if plan.stages.is_empty() {
            team.lead(interrupt, || self.commit(None))?;
            if self.stock.unfinished_total.is_none() {
                self.remove_checkpoint()?;
            }
        }
        Ok(())
    }

    /// A part may have been harmed since it was tested or written. Each rank reads its share again.
    fn check_parts(&self) -> Result<()> {
        let GenerateOptions { team, interrupt, .. } = self.options;
        let own = self.stock.parts.iter().skip(team.seat.rank).step_by(team.seat.ranks);
        let checked = check_written(self.directory, self.request.space, self.request.form, own, interrupt);
        let damage = unless_damaged(checked)?.err().map(|damage| damage.to_string());
        match team.share(damage, interrupt)?.into_iter().flatten().next() {
            Some(damage) => Err(Error::new(ErrorKind::Damaged, damage)),
            None => Ok(()),
        }
    }

    fn remove_checkpoint(&self) -> Result<()> {
        self.options.team.lead(&self.options.interrupt, || {
            self.directory.remove(CHECKPOINT)?;
            self.directory.lines_names()?.iter().try_for_each(|name| self.directory.remove(name))
        })
    }

    /// Shows readers all that is whole, given the tally of what was just computed. What they were promised must
    /// still hold. Only then are the files that this replaces removed.
    fn commit(&mut self, computed: Option<Tally>) -> Result<()> {
        let stock = &mut self.stock;
        let computed = computed.map(|tally| tally.census(self.request.space, self.request.form));
        if let (Some(promise), Some(computed)) = (&stock.promise, &computed)
            && !promise.is_kept_by(computed)?
        {
            let problem =
                format!("the outcomes up to total {} are not those that the table had", promise.max_total());
            return Err(Error::new(ErrorKind::Damaged, problem)
                .advise("generate a new table")
                .at(self.directory.place()));
        }
        let had_census = matches!(stock.promise, Some(Promise::Census(_)));
        let census = match (stock.promise.take(), computed) {
            (Some(Promise::Census(old)), new) => {
                new.filter(|new| new.max_total() > old.max_total()).unwrap_or(old)
            }
            (_, new) => new.expect("only a table with a census lacks nothing"),
        };
        let manifest = census.manifest(&stock.parts);
        if stock.manifest.as_ref() != Some(&manifest) || !had_census {
            census.commit(&**self.directory, &stock.parts)?;
        }
        let lower = self.directory.census_totals()?.into_iter().filter(|&total| total < census.max_total());
        let replaced = stock.outdated.drain(..).map(Part::name_of).chain(lower.map(CensusFile::name_of));
        let old_censuses = self.directory.names()?.into_iter().filter(|name| is_old_census(name));
        replaced.chain(old_censuses).try_for_each(|name| self.directory.remove(&name))?;
        stock.promise = Some(Promise::Census(census));
        stock.manifest = Some(manifest);
        Ok(())
    }
}
