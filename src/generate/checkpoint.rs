//! A checkpoint: the cut that a run has reached, with all that the kernel needs to go on from it.
//!
//! It names the slots of the lines file that hold **lists**, and those name the slot of each page of lines. So
//! the checkpoint vouches for the lists, and the lists for the pages.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use itertools::Itertools;
use rangemap::RangeSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lines_file::LinesFile;
use super::options::{Event, GenerateOptions};
use crate::error::Result;
use crate::kernel::{Backing, Cut, Engine, PAGE_BYTES, Page};
use crate::rank::Space;
use crate::table::{CHECKPOINT, Destination, Directory, Source, StoredSpace, Tally, seal, unseal};

/// Raise this when the kernel numbers its pages or lays out its lines in another way.
const LAYOUT: u32 = 1;
const LISTED_A_PAGE: usize = PAGE_BYTES / size_of::<Listed>();
const UNUSED: u64 = u64::MAX;
const PAGES_A_READ: usize = 128;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Listed {
    page: u64,
    slot: u32,
    checksum: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    layout: u32,
    #[serde(with = "StoredSpace")]
    space: Space,
    pub solved: Cut,
    /// Of the solved cores. It tells the total that the run is for.
    pub tally: Tally,
    /// The slot and the checksum of each list.
    lists: Vec<(u32, u32)>,
}

/// A checkpoint whose every page has passed its checksum.
pub(super) struct Resumption {
    pub checkpoint: Checkpoint,
    pub lines: LinesFile,
}

impl Checkpoint {
    /// The records of all solved cores must be durable. The last checkpoint stays whole until this one is.
    pub fn save(
        directory: &Directory,
        space: Space,
        engine: &mut Engine,
        tally: Tally,
        lines: &LinesFile,
    ) -> Result<()> {
        let saved = Mutex::new((Vec::new(), RangeSet::new()));
        engine.save_lines(LISTED_A_PAGE, &|pages| {
            let (mut list, checksums) =
                ([Page([UNUSED; _])], lines.checksums(pages.iter().map(|&(_, slot)| slot)));
            for ((listed, &(page, slot)), checksum) in
                cast_slice_mut(&mut list).iter_mut().zip(pages).zip(checksums)
            {
                *listed = Listed { page, slot, checksum };
            }
            let slot = lines.store(&list)?[0];
            let checksum = lines.checksums([slot].into_iter())[0];
            let (lists, frozen) = &mut *saved.lock().unwrap();
            lists.push((slot, checksum));
            frozen.extend(runs(pages.iter().map(|&(_, slot)| slot).chain([slot])));
            Ok(())
        })?;
        lines.sync()?;
        let (lists, frozen) = saved.into_inner().unwrap();
        directory.replace(
            CHECKPOINT,
            &seal(&Self { layout: LAYOUT, space, solved: engine.solved().clone(), tally, lists }),
        )?;
        lines.freeze(frozen);
        Ok(())
    }

    /// Gives `None` if there is none that this kernel can use for this space.
    pub fn read(directory: &Directory, space: Space) -> Result<Option<Self>> {
        let source: &dyn Source = directory;
        let Some(text) = source.read_if_there(CHECKPOINT)? else { return Ok(None) };
        let (_, checkpoint): (_, Self) = unseal(&text, &source.path(CHECKPOINT))?;
        Ok((checkpoint.layout == LAYOUT && checkpoint.space == space).then_some(checkpoint))
    }

    fn list(lines: &LinesFile, slot: u32) -> Result<Vec<Listed>> {
        let mut list = [Page::ZEROS];
        lines.read(slot, &mut list)?;
        Ok(cast_slice(&list).iter().copied().filter(|listed: &Listed| listed.page != UNUSED).collect())
    }

    /// Tests every page.
    pub fn verified(self, directory: &Directory, options: &GenerateOptions) -> Result<Resumption> {
        let (mut lines, mut frozen) = (LinesFile::new(directory.place()), RangeSet::new());
        for &(slot, checksum) in &self.lists {
            lines.expect(slot, checksum);
            let list = Self::list(&lines, slot)?;
            list.iter().for_each(|listed| lines.expect(listed.slot, listed.checksum));
            frozen.extend(runs(list.iter().map(|listed| listed.slot).chain([slot])));
        }
        let (done, total) =
            (AtomicU64::new(0), frozen.iter().map(|run| (run.len() * PAGE_BYTES) as u64).sum());
        let reads =
            frozen.iter().flat_map(|run| run.clone().step_by(PAGES_A_READ).map(|first| (first, run.end)));
        reads.collect_vec().into_par_iter().try_for_each_init(Vec::new, |pages, (first, end)| {
            options.interrupt.check()?;
            pages.resize(PAGES_A_READ.min((end - first) as usize), Page::ZEROS);
            let bytes = size_of_val(&pages[..]) as u64;
            (options.listener)(Event::Checked {
                done: done.fetch_add(bytes, Ordering::Relaxed) + bytes,
                total,
            });
            lines.read(first, pages)
        })?;
        lines.freeze(frozen);
        Ok(Resumption { checkpoint: self, lines })
    }

    /// Tells the engine where its lines are.
    pub fn restore(&self, engine: &mut Engine, lines: &LinesFile) -> Result<()> {
        for &(slot, _) in &self.lists {
            Self::list(lines, slot)?
                .into_iter()
                .for_each(|listed| engine.restore_lines(listed.page, listed.slot));
        }
        Ok(())
    }
}

fn runs(slots: impl Iterator<Item = u32>) -> impl Iterator<Item = std::ops::Range<u32>> {
    let singles = slots.map(|slot| slot..slot + 1);
    singles
        .coalesce(|run, next| if run.end == next.start { Ok(run.start..next.end) } else { Err((run, next)) })
}
