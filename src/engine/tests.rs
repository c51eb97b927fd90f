//! However the work is cut, shared and paused, the engine finds the same bits and leaves no line behind.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bitvec::prelude::*;
use itertools::{iproduct, izip};

use super::lines::Room;
use super::{Backing, Cells, Chunk, Cut, Engine, Means, Output, Resources, Schedule, Sink, Stored, Task};
use crate::bits::{Isa, Map};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::rank::{Key, Layout, Row, Space};
use crate::team::{Team, on_ranks};

/// Gives each chunk back only once.
#[derive(Default)]
struct Shelf {
    chunks: Mutex<HashMap<u64, Vec<u8>>>,
    stored: AtomicU64,
    mapped_bytes: AtomicU64,
}

impl Backing for Shelf {
    fn map(&self, bytes: u64) -> Result<Map> {
        self.mapped_bytes.fetch_add(bytes, Relaxed);
        Ok(Map::anonymous(bytes as usize).unwrap())
    }

    fn store(&self, bytes: &[u8]) -> Result<Stored> {
        let checksum = self.stored.fetch_add(1, Relaxed);
        self.chunks.lock().unwrap().insert(checksum, bytes.to_vec());
        Ok(Stored { blocks: Vec::new(), bytes: bytes.len(), checksum })
    }

    fn expect(&self, _: &Stored) {}

    fn recall(&self, stored: &Stored, bytes: &mut Vec<u8>) -> Result<()> {
        *bytes = self.chunks.lock().unwrap().remove(&stored.checksum).unwrap();
        Ok(())
    }
}

/// A hash of all set bits and their places, in any order.
#[derive(Default)]
struct BitsHash {
    weight: u32,
    first_core: u64,
    sum: u64,
}

impl Sink for BitsHash {
    fn begin_task(&mut self, task: &Task) {
        self.weight = task.weight;
    }

    fn begin_strip(&mut self, cores: Range<u64>, _: &[Key]) {
        self.first_core = cores.start;
    }

    fn put(&mut self, cells: Cells) -> Result<()> {
        for (column, cold, hot) in izip!(cells.run.columns.clone(), cells.cold, cells.hot) {
            for lane in hot[..cells.words].view_bits::<Lsb0>().iter_ones() {
                let place =
                    (self.weight, self.first_core + lane as u64, column, cold.view_bits::<Lsb0>()[lane]);
                self.sum = self
                    .sum
                    .wrapping_add(rustc_hash::FxBuildHasher.hash_one(place).rotate_left(31).wrapping_pow(3));
            }
        }
        Ok(())
    }

    fn end_task(&mut self) -> Result<()> {
        Ok(())
    }
}

struct AnyTasks;

impl Output for AnyTasks {
    fn task_end(&self, _: u32, cores: Range<u64>) -> u64 {
        cores.end
    }

    fn solved_elsewhere(&self, _: u32, _: Range<u64>) {}
}

fn layouts() -> [Layout; 5] {
    let all = Space::default();
    [
        (all, 46),
        (all.longest_bland(9).longest_spicy(6), 50),
        (all.longest_spicy(2), 50),
        (all.misere().spicy_rows(3), 38),
        (all.bland_rows(5).spicy_rows(2), 56),
    ]
    .map(|(space, max_total)| Layout::new(space, max_total).unwrap())
}

fn schedule(layout: &Layout, solved: Cut, ranks: usize, threads: usize, memory_bytes: u64) -> Schedule {
    Schedule::new(layout, solved, Resources { ranks, threads, memory_bytes }, &Interrupt::new()).unwrap()
}

/// One that puts every carried line away, after passes of `tops` top rows each.
fn tight_schedule(layout: &Layout, solved: Cut, ranks: usize, threads: usize, tops: usize) -> Schedule {
    let roomy = schedule(layout, solved.clone(), ranks, threads, 1 << 30);
    let mut cuts = vec![solved];
    for top in (0..layout.end_of_tops().0).step_by(tops).chain([layout.end_of_tops().0]) {
        cuts.push(cuts[cuts.len() - 1].extended(layout, Row(top), tops as u64));
    }
    cuts.dedup();
    Schedule { cuts, room: Room { keep_bytes: 0, chunk_bytes: 5000, ..roomy.room }, ..roomy }
}

/// Where a run has stopped.
struct Stop {
    solved: Cut,
    chunks: Vec<Chunk>,
    hash: u64,
}

fn run(layout: &Layout, schedule: &Schedule, means: Means, chunks: Vec<Chunk>, most_steps: usize) -> Stop {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(schedule.threads).build().unwrap();
    threads.install(|| {
        let mut engine = Engine::new(layout, schedule, means, chunks).unwrap();
        let mut sinks: Vec<_> = (0..schedule.threads).map(|_| BitsHash::default()).collect();
        for _ in 0..most_steps {
            if engine.is_done() {
                // What is left is on the threads' lists.
                assert!(engine.line_bytes() <= (schedule.threads as u64) << 20, "{}", layout.space);
                break;
            }
            engine.advance(&AnyTasks, &mut sinks).unwrap();
        }
        let hash = sinks.iter().map(|sink| sink.sum).fold(0, u64::wrapping_add);
        Stop { solved: engine.solved().clone(), chunks: engine.save_lines().unwrap(), hash }
    })
}

/// The hash of a whole run, which must end with no line.
fn whole_run(layout: &Layout, schedule: &Schedule, shelf: &Shelf, isa: Isa, team: &Team) -> u64 {
    let means = Means { backing: shelf, isa, team, interrupt: &Interrupt::new() };
    let stop = run(layout, schedule, means, Vec::new(), usize::MAX);
    assert!(stop.solved == Cut::everything(layout) && stop.chunks.is_empty(), "{}", layout.space);
    assert!(shelf.chunks.lock().unwrap().is_empty());
    stop.hash
}

/// In one pass, on one thread.
fn plain_hash(layout: &Layout) -> u64 {
    let shelf = Shelf::default();
    let roomy = schedule(layout, Cut::nothing(layout), 1, 1, 1 << 30);
    let hash = whole_run(layout, &roomy, &shelf, Isa::best(), &Team::alone());
    assert_eq!((roomy.cuts.len(), shelf.stored.into_inner()), (2, 0));
    hash
}

#[test]
fn any_passes_threads_and_instructions_find_the_same_bits_with_every_line_put_away() {
    for layout in &layouts() {
        let plain = plain_hash(layout);
        for (tops, threads, isa) in izip!([1, 2, 5], [1, 3, 2], Isa::all()) {
            let shelf = Shelf::default();
            let tight = tight_schedule(layout, Cut::nothing(layout), 1, threads, tops);
            assert_eq!(
                whole_run(layout, &tight, &shelf, isa, &Team::alone()),
                plain,
                "{} {tops}",
                layout.space
            );
            assert!(shelf.stored.into_inner() > 0, "{}", layout.space);
        }
    }
}

#[test]
fn lines_are_put_away_only_past_the_allowance() {
    let layout = &layouts()[0];
    let plain = plain_hash(layout);
    let stored = [0, 1 << 20, 1 << 30].map(|keep_bytes| {
        let shelf = Shelf::default();
        let mut tight = tight_schedule(layout, Cut::nothing(layout), 1, 1, 2);
        tight.room.keep_bytes = keep_bytes;
        assert_eq!(whole_run(layout, &tight, &shelf, Isa::best(), &Team::alone()), plain);
        shelf.stored.into_inner()
    });
    assert!(stored[0] > stored[1] && stored[1] > 0 && stored[2] == 0, "{stored:?}");
}

#[test]
fn a_run_maps_about_the_memory_that_its_schedule_names() {
    let all = Space::default();
    for ((space, max_total), budget) in iproduct!([(all, 56), (all.misere(), 46)], [16 << 20, 1 << 30]) {
        let layout = &Layout::new(space, max_total).unwrap();
        let shelf = Shelf::default();
        let schedule = schedule(layout, Cut::nothing(layout), 1, 1, budget);
        whole_run(layout, &schedule, &shelf, Isa::best(), &Team::alone());
        let named = schedule.memory_bytes - schedule.heap_bytes;
        let mapped = shelf.mapped_bytes.into_inner();
        assert!((named * 2 / 3..=named * 9 / 8).contains(&mapped), "{space}: {named}, {mapped}");
    }
}

#[test]
fn ranks_share_the_bits() {
    for (layout, ranks) in layouts().iter().zip([5, 2, 3, 4, 3]) {
        let shared = tight_schedule(layout, Cut::nothing(layout), ranks, 1, 7);
        let hashes =
            on_ranks(ranks, |team| whole_run(layout, &shared, &Shelf::default(), Isa::best(), &team));
        assert!(hashes.iter().all(|&hash| hash != 0));
        assert_eq!(hashes.into_iter().fold(0, u64::wrapping_add), plain_hash(layout), "{}", layout.space);
    }
}

#[test]
fn a_new_engine_on_other_ranks_goes_on_from_the_lines_that_others_saved() {
    for layout in &layouts() {
        let shelf = &Shelf::default();
        let mut solved = Cut::nothing(layout);
        let mut chunks: Vec<Chunk> = Vec::new();
        let mut hash = 0u64;
        let mut runs = 0;
        while solved != Cut::everything(layout) {
            let ranks = [1, 4, 2][runs % 3];
            let schedule = tight_schedule(layout, solved, ranks, 1, [9, 4][runs % 2]);
            let stops = on_ranks(ranks, |team| {
                let adopt = Chunk::adopter(layout, team.seat, shelf);
                let bytes = |chunk: &Chunk| shelf.chunks.lock().unwrap()[&chunk.stored.checksum].clone();
                let own =
                    chunks.iter().filter_map(|chunk| adopt(chunk, &mut bytes(chunk)).unwrap()).collect();
                let means =
                    Means { backing: shelf, isa: Isa::best(), team: &team, interrupt: &Interrupt::new() };
                run(layout, &schedule, means, own, 23)
            });
            solved = stops[0].solved.clone();
            hash = stops.iter().map(|stop| stop.hash).fold(hash, u64::wrapping_add);
            chunks = stops.into_iter().flat_map(|stop| stop.chunks).collect();
            runs += 1;
        }
        assert!(runs > 2, "{}", layout.space);
        assert_eq!(hash, plain_hash(layout), "{}", layout.space);
    }
}
