//! A checkpoint: the cut that a run has reached, with all that the kernel needs to go on from it.
//!
//! It names the slots of the lines file that hold **lists**, and those name the slot of each page of lines. So
//! the checkpoint vouches for the lists, and the lists for the pages. Each rank has its own file and lists.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use itertools::Itertools;
use rangemap::RangeSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lines_file::LinesFile;
use super::options::{Event, GenerateOptions};
use crate::error::{Error, ErrorKind, Result};
use crate::kernel::{Backing, Bands, Cut, Engine, PAGE_BYTES, Page};
use crate::rank::{Index, Space};
use crate::table::{
    CHECKPOINT, Destination, Directory, Files, StoredSpace, Tally, lines_name, seal, unless_damaged, unseal,
};
use crate::team::Seat;

/// Raise this when the kernel numbers its pages or lays out its lines in another way.
const LAYOUT: u32 = 2;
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
    /// By rank.
    lists: Vec<Lists>,
}

/// The slot and the checksum of each list.
type Lists = Vec<(u32, u32)>;

/// Lists as they are written, and all the slots that they and their pages take.
#[derive(Default)]
struct Listing(Mutex<(Lists, RangeSet<u32>)>);

impl Listing {
    /// Lists up to `LISTED_A_PAGE` pages, each with its slot.
    fn add(&self, lines: &LinesFile, pages: &[(u64, u32)]) -> Result<()> {
        let (mut list, checksums) =
            ([Page([UNUSED; _])], lines.checksums(pages.iter().map(|&(_, slot)| slot)));
        for ((listed, &(page, slot)), checksum) in
            cast_slice_mut(&mut list).iter_mut().zip(pages).zip(checksums)
        {
            *listed = Listed { page, slot, checksum };
        }
        let slot = lines.store(&list)?[0];
        let checksum = lines.checksums([slot].into_iter())[0];
        let (lists, frozen) = &mut *self.0.lock().unwrap();
        lists.push((slot, checksum));
        frozen.extend(runs(pages.iter().map(|&(_, slot)| slot).chain([slot])));
        Ok(())
    }
}

/// A checkpoint whose every page has passed its checksum.
pub(super) struct Resumption {
    pub checkpoint: Checkpoint,
    pub lines: LinesFile,
}

impl Checkpoint {
    /// The records of the rank's solved cores must be durable, and `tally` is theirs. The last checkpoint stays
    /// whole until this one is.
    pub fn save(
        directory: &Directory,
        (space, tally): (Space, Tally),
        engine: &mut Engine,
        lines: &LinesFile,
        options: &GenerateOptions,
    ) -> Result<()> {
        let listing = Listing::default();
        engine.save_lines(LISTED_A_PAGE, &|pages| listing.add(lines, pages))?;
        let tally = options.team.merge(tally, Tally::merged, &options.interrupt)?;
        Self { layout: LAYOUT, space, solved: engine.solved().clone(), tally, lists: Vec::new() }
            .commit(directory, listing, lines, options)
    }

    fn commit(
        &mut self,
        directory: &Directory,
        listing: Listing,
        lines: &LinesFile,
        options: &GenerateOptions,
    ) -> Result<()> {
        let (lists, frozen) = listing.0.into_inner().unwrap();
        lines.sync()?;
        self.lists = options.team.share(lists, &options.interrupt)?;
        options.team.lead(&options.interrupt, || directory.replace(CHECKPOINT, &seal(self)))?;
        lines.freeze(frozen);
        Ok(())
    }

    /// Gives `None` if there is none that this kernel can use for this space.
    pub fn read(directory: &Directory, space: Space) -> Result<Option<Self>> {
        let source: &dyn Files = directory;
        let Some(text) = source.read_if_there(CHECKPOINT)? else { return Ok(None) };
        let (_, checkpoint): (_, Self) = unseal(&text, &source.path(CHECKPOINT))?;
        Ok((checkpoint.layout == LAYOUT && checkpoint.space == space).then_some(checkpoint))
    }

    fn list(lines: &LinesFile, (slot, checksum): (u32, u32)) -> Result<Vec<Listed>> {
        let mut list = [Page::ZEROS];
        lines.read_expecting(slot, &mut list, [checksum])?;
        Ok(cast_slice(&list).iter().copied().filter(|listed: &Listed| listed.page != UNUSED).collect())
    }

    /// Tests every page, and deals the pages anew if another number of ranks saved them. Damage that any rank
    /// finds is an error on all.
    pub fn resumption(mut self, directory: &Directory, options: &GenerateOptions) -> Result<Resumption> {
        let (team, interrupt) = (&options.team, &options.interrupt);
        let (mut lines, listing) = (LinesFile::new(directory, team.seat), Listing::default());
        let saving_ranks = self.lists.len();
        let tested = if saving_ranks == team.seat.ranks {
            self.verify(&mut lines, options)
        } else {
            self.copy_own_pages(directory, &lines, &listing, options)
        };
        let damage = team.share(unless_damaged(tested)?.err().map(|damage| damage.to_string()), interrupt)?;
        if let Some(damage) = damage.into_iter().flatten().next() {
            return Err(Error::new(ErrorKind::Damaged, damage));
        } else if saving_ranks != team.seat.ranks {
            self.commit(directory, listing, &lines, options)?;
            let mut old = (0..saving_ranks).map(|rank| lines_name(Seat { rank, ranks: saving_ranks }));
            team.lead(interrupt, || old.try_for_each(|name| directory.remove(&name)))?;
        }
        Ok(Resumption { checkpoint: self, lines })
    }

    /// Copies the pages that are now this rank's from the files of all the ranks that saved them.
    fn copy_own_pages(
        &self,
        directory: &Directory,
        lines: &LinesFile,
        listing: &Listing,
        options: &GenerateOptions,
    ) -> Result<()> {
        let (index, ranks) = (Index::new(self.space, self.tally.max_total())?, self.lists.len());
        let [old_bands, bands] =
            [Seat { rank: 0, ranks }, options.team.seat].map(|seat| Bands::new(&index, seat));
        let list_bytes = (LISTED_A_PAGE * PAGE_BYTES) as u64;
        let (done, total) = (AtomicU64::new(0), self.lists.iter().flatten().count() as u64 * list_bytes);
        // Ranks begin at different files, so as not to queue for one.
        for rank in (0..ranks).map(|nth| (options.team.seat.rank + nth) % ranks) {
            let old = LinesFile::new(directory, Seat { rank, ranks });
            self.lists[rank].par_chunks(options.team.seat.ranks).try_for_each(|lists| {
                options.interrupt.check()?;
                let mut own = Vec::new();
                for &list in lists {
                    let renumbered = |listed: Listed| {
                        Some(Listed { page: bands.renumber(&old_bands, rank, listed.page)?, ..listed })
                    };
                    own.extend(Self::list(&old, list)?.into_iter().filter_map(renumbered));
                }
                for own in own.chunks(LISTED_A_PAGE) {
                    let mut pages = vec![Page::ZEROS; own.len()];
                    let mut unread = &mut pages[..];
                    for run in own.chunk_by(|listed, next| listed.slot + 1 == next.slot) {
                        let pages = unread.split_off_mut(..run.len()).expect("there is room for each");
                        old.read_expecting(run[0].slot, pages, run.iter().map(|listed| listed.checksum))?;
                    }
                    listing.add(
                        lines,
                        &own.iter().map(|listed| listed.page).zip(lines.store(&pages)?).collect_vec(),
                    )?;
                }
                let bytes = lists.len() as u64 * list_bytes;
                (options.listener)(Event::Checked {
                    done: done.fetch_add(bytes, Ordering::Relaxed) + bytes,
                    total,
                });
                Ok::<_, Error>(())
            })?;
        }
        Ok(())
    }

    fn verify(&self, lines: &mut LinesFile, options: &GenerateOptions) -> Result<()> {
        let mut frozen = RangeSet::new();
        for &(slot, checksum) in &self.lists[options.team.seat.rank] {
            lines.expect(slot, checksum);
            let list = Self::list(lines, (slot, checksum))?;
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
        Ok(())
    }

    /// Tells the engine where its lines are.
    pub fn restore(&self, engine: &mut Engine, lines: &LinesFile, seat: Seat) -> Result<()> {
        for &list in &self.lists[seat.rank] {
            Self::list(lines, list)?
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
