//! A whole run: take stock, plan, then compute and commit stage after stage.
//!
//! Every rank goes through all of it. The leader claims the directory, and makes the commits.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use itertools::Itertools;

use super::audit::Audit;
use super::checkpoint::{Checkpoint, Resumption};
use super::clock::Clock;
use super::lines_file::LinesFile;
use super::options::{Event, GenerateOptions};
use super::plan::{Plan, Stage};
use super::recorder::Recorder;
use super::request::{Request, stored_kind};
use super::resources::shared_out;
use super::room::check_room;
use super::survey::Stock;
use crate::error::{Error, ErrorKind, Result};
use crate::kernel::Engine;
use crate::rank::Index;
use crate::remedy::Remedy;
use crate::table::{
    CHECKPOINT, CensusFile, Directory, FORMAT, Files, Lease, Lock, Manifest, Part, PartSummary, PartWriter,
    Table, Tally, UNFINISHED_COPY, check_written, lines_name, unless_damaged,
};

/// Creates, resumes, extends or repairs the table in `dir`, and opens it.
///
/// The directory must be new, empty, or a table. However a run ends, the next one goes on from its last checkpoint.
pub fn generate(dir: impl AsRef<Path>, options: &GenerateOptions) -> Result<Table> {
    fill(dir.as_ref(), options).and_then(|()| Table::open(dir))
}

/// One rank's part in that.
pub(crate) fn fill(dir: &Path, options: &GenerateOptions) -> Result<()> {
    let (options, directory) = (&shared_out(options)?, Arc::new(Directory::new(dir)));
    let (team, interrupt) = (&options.team, &options.interrupt);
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
    let (dir, stored) = (directory.place(), stored_kind(directory)?);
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
        if self.stock.promised.is_none() {
            team.lead(interrupt, || {
                Manifest::unborn(self.request.space, self.request.form).commit(&**self.directory)
            })?;
        }
        for (nth, stage) in (1..).zip(&plan.stages) {
            let (tally, parts) = self.compute(stage)?;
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

    /// Runs the kernel. Gives the tally, which is whole on the leader, and the new parts of all ranks.
    fn compute(&mut self, stage: &Stage) -> Result<(Tally, Vec<PartSummary>)> {
        let (Request { space, form, .. }, options, directory) =
            (self.request, self.options, &**self.directory);
        let (team, interrupt) = (&options.team, &options.interrupt);
        let (checkpoint, lines) = match self.stock.resumption.take().filter(|_| stage.resumes) {
            Some(Resumption { checkpoint, lines }) => (Some(checkpoint), lines),
            None => self.remove_checkpoint().map(|()| (None, LinesFile::new(directory, team.seat)))?,
        };
        lines.allow_memory(stage.mapped_bytes);
        let (index, schedule) = (Index::new(space, stage.max_total)?, &stage.schedule);
        let mut engine = Engine::new(&index, schedule, options.means(&lines))?;
        checkpoint.iter().try_for_each(|checkpoint| checkpoint.restore(&mut engine, &lines, team.seat))?;
        let mut has_checkpoint = checkpoint.is_some();
        let tally = checkpoint
            .filter(|_| team.seat.leads())
            .map_or_else(|| Tally::new(stage.max_total), |checkpoint| checkpoint.tally);
        let writer = PartWriter::new(directory, space, form, self.stock.next_number).for_seat(team.seat);
        let mut recorder =
            Recorder::new(&index, (&schedule.cuts[0], tally), &self.stock.coverage, writer, options);
        let mut clock = Clock::start(options.checkpoint_every, recorder.share_done(), schedule.line_bytes);

        let solved = schedule.cuts.iter().enumerate().try_for_each(|(nth, cut)| {
            while engine.solved() != cut {
                engine.advance(cut, &recorder, &|| clock.is_due(recorder.share_done(), false))?;
                let is_paused = engine.solved() != cut;
                let is_due =
                    || Ok(nth + 1 < schedule.cuts.len() && clock.is_due(recorder.share_done(), true));
                if is_paused || team.lead(interrupt, is_due)? {
                    clock.time(|| {
                        recorder.writer.sync()?;
                        let tally = recorder.tally.get_mut().unwrap().clone();
                        Checkpoint::save(directory, (space, tally), &mut engine, &lines, options)
                    })?;
                    has_checkpoint = true;
                }
            }
            Ok(())
        });
        if let Err(error) = solved {
            let error: Error = error;
            // The error matters more than a failure to tidy up after it.
            if error.kind() == ErrorKind::Interrupted {
                let _ = recorder.writer.close_part();
            }
            if !has_checkpoint {
                let _ = directory.remove(&lines_name(team.seat));
            }
            return Err(error);
        }
        let (parts, tally) = (recorder.writer.flush()?, recorder.tally.into_inner().unwrap());
        let own = (parts, recorder.own_pairs.into_inner(), engine.sent_bytes());
        let (parts, pairs, sent): (Vec<_>, Vec<u64>, Vec<u64>) =
            team.share(own, interrupt)?.into_iter().collect();
        if let Some(&busiest) = pairs.iter().max().filter(|_| team.seat.ranks > 1) {
            (options.listener)(Event::Shared {
                busiest,
                pairs: pairs.iter().sum(),
                traffic: sent.iter().sum(),
            });
        }
        Ok((team.merge(tally, Tally::merged, interrupt)?, parts.concat()))
    }

    /// Shows readers all that is whole, given the tally of what was just computed. What they were promised must
    /// still hold. Only then are the files that this replaces removed.
    fn commit(&mut self, computed: Option<Tally>) -> Result<()> {
        let (Request { space, form, .. }, stock) = (self.request, &mut self.stock);
        let changed = |total: u32| {
            let problem =
                format!("the outcomes up to total {total} do not have the digest that the table had");
            Error::new(ErrorKind::Damaged, problem).advise("generate a new table").at(self.directory.place())
        };
        let had_census = stock.census.is_some();
        let mut census = match (stock.census.take(), computed) {
            (Some(old), Some(layers)) => {
                let shared = old.layers.max_total().min(layers.max_total());
                if old.layers.truncated(shared) != layers.truncated(shared) {
                    return Err(changed(shared));
                }
                if layers.max_total() > shared {
                    CensusFile { space, form, first_digest: None, layers }
                } else {
                    old
                }
            }
            (None, Some(layers)) => CensusFile { space, form, first_digest: None, layers },
            (old, None) => old.expect("only a table with a census lacks nothing"),
        };
        let max_total = census.layers.max_total();
        if let Some((_, digest)) =
            stock.promised.take().filter(|(total, digest)| *total == max_total && *digest != census.digest())
        {
            // It began in format 1, and people may have published that digest.
            let table = Table::listed(Arc::clone(self.directory) as _, census.manifest(&stock.parts))?;
            let tell = Arc::clone(&self.options.listener);
            let listener = move |_, done, total| tell(Event::Compared { done, total });
            let audit = Audit::new().interrupt(self.options.interrupt.clone()).listener(listener);
            if audit.first_digest(&table)? != digest {
                return Err(changed(max_total));
            }
            census.first_digest = Some(digest);
        }
        let manifest = census.manifest(&stock.parts);
        if stock.manifest.as_ref() != Some(&manifest) || !had_census {
            census.commit(&**self.directory, &stock.parts)?;
        }
        stock.outdated.drain(..).try_for_each(|number| self.directory.remove(&Part::name_of(number)))?;
        for total in self.directory.census_totals()?.into_iter().filter(|&total| total < max_total) {
            self.directory.remove(&CensusFile::name_of(total))?;
        }
        (stock.promised, stock.census, stock.manifest) =
            (Some((max_total, census.digest())), Some(census), Some(manifest));
        Ok(())
    }
}
