//! The small read-only copy: cold planes only, with the positions that cancel left as zeros.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use bitvec::prelude::*;
use rayon::prelude::*;

use super::directory::{claim, part_files};
use super::frames::EncodedBlock;
use super::manifest::{Form, Manifest};
use super::part::Part;
use super::reader::Table;
use super::shelf::Shelf;
use super::writer::PartWriter;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Heat;
use crate::interrupt::Interrupt;
use crate::rank::{BlockId, Runs, STRIP, Space};

impl Table {
    /// Writes the compact copy of a full table into a new directory. `done` is told the pairs of each
    /// finished block.
    pub(crate) fn compact(
        &self,
        to: &Path,
        interrupt: &Interrupt,
        done: &(dyn Fn(u64) + Sync),
    ) -> Result<Self> {
        if self.is_compact() {
            return Err(
                Error::input("this table is compact already; copy its directory instead").at(self.dir())
            );
        }
        self.check_sizes()?;
        refuse_table(to, self.space())?;
        let _lock = claim(to)?;
        refuse_table(to, self.space())?;
        for unfinished in part_files(to)?.into_iter().map(|number| Part::path(to, number)) {
            fs::remove_file(&unfinished).map_err(|cause| Error::io(&unfinished, cause))?;
        }
        let writer = Mutex::new(PartWriter::new(to, self.space(), Form::Compact, (0..).step_by(1)));
        self.for_each_compact_plane(self.max_total(), interrupt, &|block, cold| {
            let encoded = EncodedBlock::of_planes(Form::Compact, self.shelf.find(block)?.1, &[cold]);
            done(self.index.pairs(block));
            writer.lock().unwrap().add(&encoded)
        })?;
        let parts = writer.into_inner().unwrap().flush()?.into_iter().map(|part| Part::listed(to, part));
        Shelf::new(to, Form::Compact, parts.collect()).commit(&self.index, Some(self.max_total()))?;
        Self::open(to)
    }

    /// Fails unless this compact table has the counts, hashes and bits of `full`, as far as that goes.
    pub(crate) fn check_copy_of(&self, full: &Self, interrupt: &Interrupt) -> Result<()> {
        full.for_each_compact_plane(full.max_total(), interrupt, &|block, cold| {
            let ((part, own), (_, original)) = (self.shelf.find(block)?, full.shelf.find(block)?);
            let same_entry = (own.cold_null, own.hot_null, own.hash)
                == (original.cold_null, original.hot_null, original.hash);
            if same_entry && self.stored_plane(block, Heat::Cold)?.words == cold {
                return Ok(());
            }
            Err(super::rederive::against_rules(block, &part.path))
        })
    }

    fn for_each_compact_plane(
        &self,
        max_total: u32,
        interrupt: &Interrupt,
        visit: &(dyn Fn(BlockId, &[u64]) -> Result<()> + Sync),
    ) -> Result<()> {
        let index = &self.index;
        (0..=max_total).try_for_each(|bland| {
            let blocks = (bland..=max_total).flat_map(|layer| index.step(bland, layer));
            let blocks: Vec<_> = blocks.filter(|&block| index.is_stored(block)).collect();
            let bland_runs =
                (!blocks.is_empty() && !index.space.misere).then(|| Runs::new(&index.bland, bland));
            blocks.into_par_iter().with_max_len(1).try_for_each(|block| {
                interrupt.check()?;
                let mut cold = self.plane(block, Heat::Cold)?;
                if let Some(bland_runs) = &bland_runs {
                    clear_cancelling(&mut cold, bland_runs, &Runs::new(&index.spicy, block.spicy));
                }
                visit(block, &cold.words)
            })
        })
    }
}

/// Only what an unfinished `compact` left may be overwritten.
fn refuse_table(dir: &Path, space: Space) -> Result<()> {
    if !dir.is_dir() {
        return Ok(());
    }
    let is_unfinished = |number| match Part::found(dir, number) {
        Ok((_, its_space, form)) => (its_space, form) == (space, Form::Compact),
        Err(error) => error.kind() == ErrorKind::Damaged,
    };
    if matches!(Manifest::read(dir), Ok(None)) && part_files(dir)?.into_iter().all(is_unfinished) {
        return Ok(());
    }
    Err(Error::input("there is a table here already; name a new or empty directory").at(dir))
}

/// Zeroes the positions that have a row length on both sides.
fn clear_cancelling(plane: &mut super::Plane, bland: &Runs, spicy: &Runs) {
    let longest = spicy.0[0].lines.len();
    for (strip, cores) in bland.0.iter().enumerate() {
        let mut has_row = vec![[0u64; STRIP / 64]; longest];
        for run in cores.runs.iter().filter(|run| usize::from(run.row) < longest) {
            has_row[usize::from(run.row)].view_bits_mut::<Lsb0>()[run.core.into()..][..run.len.into()]
                .fill(true);
        }
        for (at, spicy_cores) in spicy.0.iter().enumerate() {
            for run in &spicy_cores.runs {
                for core in run.core..run.core + run.len {
                    let row = &mut plane.words[plane.shape.row(strip, at * STRIP + usize::from(core))];
                    row.iter_mut().zip(has_row[usize::from(run.row)]).for_each(|(word, has)| *word &= !has);
                }
            }
        }
    }
}
