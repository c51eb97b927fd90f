//! A whole run: take stock, plan, then sweep and commit stage after stage.

use std::path::Path;
use std::sync::Mutex;

use indicatif::HumanBytes;
use itertools::Itertools;

use super::bundle::Bundle;
use super::estimate::{PILOT_PAIRS, disk_bytes, free_bytes};
use super::options::{Event, GenerateOptions, Resources};
use super::plan::{Plan, Stage};
use super::planes::Planes;
use super::survey::{Survey, agreed_space, stored_space};
use super::sweep::Sweep;
use super::team::{Solo, Team, share};
use crate::bits::{Arena, Isa};
use crate::error::{Error, ErrorKind, Result};
use crate::rank::{Index, Space};
use crate::table::{Form, Lock, Part, PartWriter, Shelf, Table, claim};

/// Creates, resumes, extends or repairs the table in `dir`, and opens it.
///
/// The directory must be new, empty, or a table. However a run ends, the next one goes on from there.
pub fn generate(dir: impl AsRef<Path>, options: &GenerateOptions) -> Result<Table> {
    generate_in_team(dir.as_ref(), options, &Solo)?;
    Table::open(dir)
}

/// One rank's share of a run. After an error the caller must end the other ranks.
pub(crate) fn generate_in_team(dir: &Path, options: &GenerateOptions, team: &dyn Team) -> Result<()> {
    generate_with(dir, options, team, Isa::best())
}

fn generate_with(dir: &Path, options: &GenerateOptions, team: &dyn Team, isa: Isa) -> Result<()> {
    let own = options.resources()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(own.threads).build();
    let pool = pool.map_err(|cause| {
        Error::new(ErrorKind::Io, format!("cannot start {} threads: {cause}", own.threads))
    })?;
    pool.install(|| {
        // Every rank must make the same plan, though their machines may differ.
        let all = share(team, &(own.threads, own.memory)).into_iter();
        let resources = all.fold(own, |most, (threads, memory)| Resources {
            threads: most.threads.max(threads),
            memory: most.memory.min(memory),
        });
        let space = agreed_space(dir, options)?;
        let start = || take_over(dir, space, options, resources, team.size());
        let (_lock, survey) = (team.rank() == 0).then(start).transpose()?.unzip();
        let survey = share(team, &survey).swap_remove(0).expect("rank 0 took the survey");
        // NFS may remember that the directory was missing a moment ago, until it is asked to make it.
        std::fs::create_dir_all(dir).map_err(|cause| Error::io(dir, cause))?;
        Run::new(dir, space, survey, options, team, isa)?.fill(resources)
    })
}

fn take_over(
    dir: &Path,
    space: Space,
    options: &GenerateOptions,
    resources: Resources,
    ranks: usize,
) -> Result<(Lock, Survey)> {
    if stored_space(dir)?.is_none() {
        // A run that is refused leaves nothing behind.
        let (index, nothing) =
            (Index::new(space, options.max_total)?, Shelf::new(dir, Form::Full, Vec::new()));
        check_room(
            &index,
            &nothing,
            &Plan::new(&index, options.max_total, &nothing, resources, ranks, &options.interrupt)?,
            options,
        )?;
    }
    let lock = claim(dir)?;
    if !lock.is_held {
        (options.listener)(Event::Unlocked);
    }
    // Another run may have made the table before the lock was ours.
    agreed_space(dir, &options.clone().space(space))?;
    Ok((lock, Survey::take(dir, space, options)?))
}

/// Refuses a run that the disk clearly cannot hold: the estimate would have to be half too high.
fn check_room(index: &Index, shelf: &Shelf, plan: &Plan, options: &GenerateOptions) -> Result<()> {
    let stored: u64 = shelf.parts().iter().map(|part| part.summary.bytes).sum();
    let raw = plan.sizes.pairs() / 4;
    let is_tight =
        |&free: &u64| !plan.stages.is_empty() && plan.sizes.pairs() > PILOT_PAIRS && raw > stored + free;
    let Some(free) = free_bytes(&shelf.dir).filter(is_tight) else { return Ok(()) };
    // Without room even for the small table behind the estimate, the run itself will say so.
    match disk_bytes(index.space, &plan.sizes, options) {
        Ok(whole) if whole / 3 * 2 > stored + free => {
            let problem = format!(
                "the table needs about {} more, and the disk has {} free",
                HumanBytes(whole - stored),
                HumanBytes(free)
            );
            Err(Error::new(ErrorKind::Io, problem)
                .advise("make room, or choose another --table or a lower --max-total")
                .at(&shelf.dir))
        }
        _ => Ok(()),
    }
}

struct Run<'a> {
    index: Index,
    shelf: Shelf,
    max_total: u32,
    committed: Option<(u32, String)>,
    writer: Mutex<PartWriter>,
    options: &'a GenerateOptions,
    team: &'a dyn Team,
    isa: Isa,
}

impl<'a> Run<'a> {
    fn new(
        dir: &Path,
        space: Space,
        survey: Survey,
        options: &'a GenerateOptions,
        team: &'a dyn Team,
        isa: Isa,
    ) -> Result<Self> {
        let Survey { parts, next_number, committed } = survey;
        // A table never shrinks: what it had is repaired, and layers that happen to be whole are kept.
        let asked = options.max_total.max(committed.as_ref().map_or(0, |(total, _)| *total));
        let index = Index::new(space, parts.iter().map(|part| *part.layers.end()).fold(asked, u32::max))?;
        let shelf =
            Shelf::new(dir, Form::Full, parts.into_iter().map(|part| Part::listed(dir, part)).collect());
        let is_whole = |&layer: &u32| index.stored(layer).all(|block| shelf.holds(block));
        let max_total = (asked + 1..=index.max_total).take_while(is_whole).last().unwrap_or(asked);
        let numbers = (next_number + team.rank() as u64..).step_by(team.size());
        let writer = Mutex::new(PartWriter::new(dir, space, Form::Full, numbers));
        Ok(Self { index, shelf, max_total, committed, writer, options, team, isa })
    }

    fn fill(mut self, resources: Resources) -> Result<()> {
        let (ranks, interrupt) = (self.team.size(), &self.options.interrupt);
        let plan = Plan::new(&self.index, self.max_total, &self.shelf, resources, ranks, interrupt)?;
        if !share(self.team, &(self.index.space.flags(), plan.outline())).iter().all_equal() {
            let error = Error::new(ErrorKind::Io, "the ranks do not all see the same table");
            return Err(error.advise("put it on a file system that they share").at(&self.shelf.dir));
        }
        let idle = plan.owners.loads.iter().filter(|&&load| load == 0).count();
        if idle > 0 {
            (self.options.listener)(Event::Idle { idle, ranks });
        }
        if self.team.rank() == 0 {
            check_room(&self.index, &self.shelf, &plan, self.options)?;
        }
        let (mut done, total) = (0, plan.stages.iter().map(|stage| stage.pairs(&self.index)).sum());
        for stage in &plan.stages {
            self.commit(stage.first.checked_sub(1))?;
            let swept = self.sweep(stage, &plan, &mut |pairs| {
                done += pairs;
                (self.options.listener)(Event::Computed { done, total, layers: stage.first..=stage.last });
            });
            // Whatever stopped the sweep, the blocks before it are worth keeping.
            let flushed = self.writer.get_mut().unwrap().flush();
            let parts = share(self.team, &swept.and(flushed)?).into_iter().flatten();
            parts.for_each(|part| self.shelf.add(Part::listed(&self.shelf.dir, part)));
        }
        self.commit(Some(self.max_total))
    }

    fn sweep(&self, stage: &Stage, plan: &Plan, done: &mut dyn FnMut(u64)) -> Result<()> {
        let arena = Arena::new(stage.footprint.arena).map_err(|cause| {
            let problem =
                format!("cannot map {} of memory: {cause}", HumanBytes(stage.footprint.arena as u64));
            Error::new(ErrorKind::Io, problem).advise("try a lower --memory")
        })?;
        let Self { index, shelf, writer, team, isa, options: GenerateOptions { interrupt, .. }, .. } = self;
        let bundles = &Bundle::all(index, stage.last, &plan.owners, team.rank());
        let planes = Planes::new(index, &arena, shelf, interrupt);
        Sweep { stage, bundles, planes, writer, team: *team, owners: &plan.owners, interrupt, isa: *isa }
            .run(done)
    }

    /// Shows readers the layers up to `complete`. Until a repair is done, they keep the old manifest.
    fn commit(&mut self, complete: Option<u32>) -> Result<()> {
        if self.team.rank() != 0 || complete < self.committed.as_ref().map(|(total, _)| *total) {
            return Ok(());
        }
        if let Some((total, digest)) = self.committed.take()
            && self.shelf.digest(&self.index, total)? != digest
        {
            let problem =
                format!("the parts up to total {total} do not have the digest that the manifest names");
            return Err(Error::new(ErrorKind::Damaged, problem)
                .advise("generate a new table")
                .at(&self.shelf.dir));
        }
        self.shelf.commit(&self.index, complete)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_kernel_gives_the_bits_of_the_baseline_one() {
        let [baseline, best] = [Isa::BASELINE, Isa::best()].map(|isa| {
            let dir = tempfile::tempdir().unwrap();
            generate_with(dir.path(), &GenerateOptions::new(44), &Solo, isa).unwrap();
            Table::open(dir.path()).unwrap().digest().to_owned()
        });
        assert_eq!(baseline, best);
    }
}
