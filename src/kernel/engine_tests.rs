//! However the work is cut, shared and paused, the engine finds the same bits and leaves no page behind.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use itertools::{iproduct, izip};

use super::lines::{Lines, Stash};
use super::{Backing, Cut, Engine, Means, Output, Page, Schedule, Sink, StripBits, Task};
use crate::bits::{Isa, Map};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::rank::{Index, Space};
use crate::team::{Team, on_ranks};

/// Gives each page back only once.
#[derive(Default)]
struct Store {
    pages: Mutex<HashMap<u32, Page>>,
    stored: AtomicU32,
    mapped_bytes: AtomicU64,
}

impl Backing for Store {
    fn map(&self, bytes: usize) -> Result<Map> {
        self.mapped_bytes.fetch_add(bytes as u64, Relaxed);
        Ok(Map::anonymous(bytes).unwrap())
    }

    fn store(&self, pages: &[Page]) -> Result<Vec<u32>> {
        let slots = (self.stored.fetch_add(pages.len() as u32, Relaxed)..).take(pages.len());
        self.pages.lock().unwrap().extend(slots.clone().zip(pages.iter().copied()));
        Ok(slots.collect())
    }

    fn recall(&self, first_slot: u32, pages: &mut [Page]) -> Result<()> {
        for (slot, page) in (first_slot..).zip(pages) {
            *page = self.pages.lock().unwrap().remove(&slot).unwrap();
        }
        Ok(())
    }

    fn forget(&self, slot: u32) {
        self.pages.lock().unwrap().remove(&slot).unwrap();
    }
}

/// A hash of all bits and their places, in any order.
#[derive(Default)]
struct Fingerprint(AtomicU64);

impl Output for Fingerprint {
    fn first_task(&self, task: Task) -> Task {
        Task { cores: task.cores.start..task.cores.end.min(task.cores.start + 2 * task.strip), ..task }
    }

    fn solved_elsewhere(&self, _: u32, _: Range<u64>) {}

    fn sink(&self) -> Box<dyn Sink + '_> {
        Box::new(self)
    }
}

impl Sink for &Fingerprint {
    fn begin(&mut self, _: &Task) {}

    fn put(&mut self, bits: StripBits) -> Result<()> {
        let mut sum = 0u64;
        for (spicy, cold, hot) in izip!(bits.segment.spicy.., bits.cold, bits.hot) {
            for word in (0..bits.words).filter(|&word| cold[word] | hot[word] != 0) {
                let place = (bits.segment.block, spicy, bits.first_core / 64 + word as u64);
                sum = sum.wrapping_add(rustc_hash::FxBuildHasher.hash_one((place, cold[word], hot[word])));
            }
        }
        self.0.fetch_add(sum, Relaxed);
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        Ok(())
    }
}

fn indexes() -> [Index; 3] {
    let all = Space::default();
    [(all, 48), (all.misere().spicy_rows(3), 44), (all.bland_rows(8).spicy_rows(2), 64)]
        .map(|(space, max_total)| Index::new(space, max_total).unwrap())
}

fn schedule(index: &Index, solved: Cut, threads: usize, budget: u64) -> Schedule {
    Schedule::new(index, solved, (1, threads), budget, &Interrupt::new()).unwrap()
}

/// Runs from these pages on, to the end or for some steps. Gives the cut that is reached, and the pages then.
fn run(
    (index, schedule, team): (&Index, &Schedule, &Team),
    (store, found): (&Store, &Fingerprint),
    pages: &[(u64, u32)],
    most_steps: u32,
) -> (Cut, Vec<(u64, u32)>) {
    let (interrupt, steps) = (&Interrupt::new(), AtomicU32::new(0));
    let means = Means { backing: store, isa: Isa::best(), team, interrupt };
    let mut engine = Engine::new(index, schedule, means).unwrap();
    pages.iter().for_each(|&(page, slot)| engine.restore_lines(page, slot));
    let threads = rayon::ThreadPoolBuilder::new().num_threads(schedule.threads).build().unwrap();
    for cut in &schedule.cuts[1..] {
        threads
            .install(|| engine.advance(cut, found, &|| steps.fetch_add(1, Relaxed) >= most_steps))
            .unwrap();
        if engine.solved() != cut {
            break;
        }
    }
    let saved = Mutex::new(Vec::new());
    let note = |pages: &[(u64, u32)]| {
        saved.lock().unwrap().extend(pages);
        Ok(())
    };
    engine.save_lines(50, &note).unwrap();
    (engine.solved().clone(), saved.into_inner().unwrap())
}

/// The fingerprint of a whole run, which must end with no page.
fn whole_run(index: &Index, schedule: &Schedule, store: &Store) -> u64 {
    whole_run_in(&Team::alone(), index, schedule, store)
}

fn whole_run_in(team: &Team, index: &Index, schedule: &Schedule, store: &Store) -> u64 {
    let found = Fingerprint::default();
    let (cut, pages) = run((index, schedule, team), (store, &found), &[], u32::MAX);
    assert!(cut == Cut::everything(&index.bland) && pages.is_empty(), "{} pages are left", pages.len());
    assert!(store.pages.lock().unwrap().is_empty());
    found.0.into_inner()
}

/// The fingerprint in one pass, and the memory that it is planned to take.
fn plain_run(index: &Index) -> (u64, u64) {
    let (store, roomy) = (Store::default(), schedule(index, Cut::nothing(&index.bland), 1, 1 << 30));
    let found = whole_run(index, &roomy, &store);
    assert_eq!((roomy.cuts.len(), store.stored.into_inner()), (2, 0));
    (found, roomy.memory_bytes)
}

#[test]
fn threads_and_porters_that_put_every_page_away_find_the_same_bits() {
    for index in &indexes() {
        let (plain, bytes) = plain_run(index);
        for (threads, porters) in [(1, 0), (1, 2), (3, 0), (3, 2)] {
            let (store, tight) = (Store::default(), schedule(index, Cut::nothing(&index.bland), 1, bytes));
            assert_eq!(
                whole_run(index, &Schedule { threads, porters, resting_bytes: 0, ..tight }, &store),
                plain
            );
            assert!(store.stored.into_inner() > 0, "{}", index.space);
        }
    }
}

#[test]
fn a_run_maps_about_the_memory_that_its_schedule_names() {
    for (index, quarters) in iproduct!(&indexes(), [3, 4, 6]) {
        let (plain, bytes) = plain_run(index);
        let (store, budget) = (Store::default(), bytes * quarters / 4);
        let schedule = schedule(index, Cut::nothing(&index.bland), 1, budget);
        assert_eq!(whole_run(index, &schedule, &store), plain);
        let (named, mapped) = (schedule.memory_bytes - schedule.heap_bytes, store.mapped_bytes.into_inner());
        assert!(schedule.memory_bytes <= budget, "{}: {budget}", index.space);
        assert!((named * 2 / 3..=named * 9 / 8).contains(&mapped), "{}: {named}, {mapped}", index.space);
    }
}

#[test]
fn ranks_share_the_bits_and_the_memory() {
    for (index, ranks) in indexes().iter().zip([2, 3, 5]) {
        let ((plain, bytes), nothing) = (plain_run(index), Cut::nothing(&index.bland));
        let roomy = Schedule::new(index, nothing.clone(), (ranks, 1), 1 << 30, &Interrupt::new()).unwrap();
        // The passes of one process with little memory, so that lines are carried and put away.
        let cuts = schedule(index, nothing, 1, bytes).cuts;
        let shared = Schedule { cuts, resting_bytes: 0, ..roomy };
        let found = on_ranks(ranks, |team| {
            let store = Store::default();
            let found = whole_run_in(&team, index, &shared, &store);
            assert!(store.stored.into_inner() > 0 && store.mapped_bytes.into_inner() <= shared.memory_bytes);
            found
        });
        assert_eq!(found.into_iter().fold(0, u64::wrapping_add), plain);
    }
}

#[test]
fn pages_are_put_away_only_past_the_allowance() {
    let (index, bytes) = (&indexes()[0], plain_run(&indexes()[0]).1);
    let stored = [0, bytes / 4, bytes].map(|resting_bytes| {
        let (store, tight) = (Store::default(), schedule(index, Cut::nothing(&index.bland), 1, bytes));
        whole_run(index, &Schedule { resting_bytes, ..tight }, &store);
        store.stored.into_inner()
    });
    assert!(stored[0] > stored[1] && stored[1] > 0 && stored[2] == 0, "{stored:?}");
}

#[test]
fn a_new_engine_goes_on_from_the_pages_that_another_saved() {
    for index in &indexes() {
        let ((plain, bytes), store, found) = (plain_run(index), Store::default(), Fingerprint::default());
        let (mut solved, mut pages, mut runs) = (Cut::nothing(&index.bland), Vec::new(), 0);
        while solved != Cut::everything(&index.bland) {
            let schedule = schedule(index, solved, 2, bytes * [1, 4][runs % 2]);
            (solved, pages) = run((index, &schedule, &Team::alone()), (&store, &found), &pages, 12);
            runs += 1;
        }
        assert!(runs > 2 && pages.is_empty() && store.pages.into_inner().unwrap().is_empty());
        assert_eq!(found.0.into_inner(), plain);
    }
}

#[test]
fn any_number_of_pages_is_fetched() {
    let (store, pages) = (Store::default(), 9000);
    let mut lines = Lines::new(&store, pages, pages << 12, 0).unwrap();
    (0..pages).for_each(|page| lines.restore(page, store.store(&[Page::ZEROS]).unwrap()[0]));
    lines.fetch(0..pages, &mut Stash::default()).unwrap();
    assert!(store.pages.lock().unwrap().is_empty());
}
