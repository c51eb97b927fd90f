//! Fitting the engine into a budget: how wide the strips are, where the passes end, and what memory is for what.
//!
//! With several ranks, every size is that of the rank that has most.

use itertools::Itertools;

use super::footprint::Footprint;
use crate::bits::ROW_BITS;
use crate::engine::lines::{Bands, Cut, Pages, Pass, Room, map_bytes};
use crate::engine::recurrence::Recurrence;
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::rank::{Layout, Row};
use crate::team::Seat;

/// Lines of this size are not worth cutting into passes.
const SMALL_BYTES: u64 = 64 << 20;
/// With memory to spare, a pass works in this part of the lines that one pass over all would have. Fresh memory
/// costs time, and so do the narrow strips of many passes: total 90 is quickest near here.
const PASS_SHARE: u64 = 8;
/// The fewest cores that a step is to have, in the order in which they are tried. Fewer take less memory.
const LEAST_STEPS: [u64; 2] = [256, 32];
/// The parts of the budget that the threads' scratch, and the lists that only save time, may take.
const SCRATCH_SHARE: u64 = 6;
const LISTS_SHARE: u64 = 8;
/// Large enough for a disk's full speed.
const MOST_CHUNK_BYTES: u64 = 1 << 20;
const LEAST_CHUNK_BYTES: u64 = 16 << 10;

/// What a run has to work with. All but `ranks` is for each rank.
#[derive(Clone, Copy)]
pub(crate) struct Resources {
    /// The processes of the job: 1 without MPI.
    pub ranks: usize,
    /// Those that compute.
    pub threads: usize,
    /// The engine's part of the budget.
    pub memory_bytes: u64,
}

pub(crate) struct Schedule {
    /// The cut that is solved already, and the end of each pass.
    pub cuts: Vec<Cut>,
    pub ranks: usize,
    /// On each rank.
    pub threads: usize,
    /// By weight, the most cores in a strip.
    pub(in crate::engine) widths: Vec<u64>,
    /// Of each thread.
    pub(in crate::engine) scratch_bytes: u64,
    /// For the lists that only save time.
    pub(in crate::engine) spare_bytes: u64,
    pub(in crate::engine) room: Room,
    /// The memory that is not mapped.
    pub heap_bytes: u64,
    /// About the most memory that is needed at once. Past the budget, maps must be of a file.
    pub memory_bytes: u64,
    /// By pass, about the most that a checkpoint takes on disk.
    pub saved_bytes: Vec<u64>,
    /// About the most that the lines that are put away take there.
    pub away_bytes: u64,
}

/// A way to cut the work into passes.
struct Passes {
    cuts: Vec<Cut>,
    /// The most lines that a step works in, and that are carried over a cut.
    working: u64,
    carried: u64,
    /// By pass, the most that there are at once.
    at_once: Vec<u64>,
}

impl Passes {
    fn peak(&self) -> u64 {
        self.at_once.iter().copied().max().unwrap_or(0)
    }
}

struct Planner<'a> {
    layout: &'a Layout,
    footprint: Footprint<'a>,
    solved: Cut,
    interrupt: &'a Interrupt,
}

impl Schedule {
    /// The fastest way found to solve what `solved` lacks.
    pub fn new(layout: &Layout, solved: Cut, resources: Resources, interrupt: &Interrupt) -> Result<Self> {
        let Resources { ranks, threads, memory_bytes: budget } = resources;
        let bands = Bands::new(layout, Seat { rank: 0, ranks });
        let widths = widths(layout, budget / SCRATCH_SHARE / threads as u64);
        let scratch_bytes =
            (0..).zip(&widths).map(|(weight, &width)| scratch_bytes(layout, weight, width)).max();
        let scratch_bytes = scratch_bytes.unwrap_or(0).next_multiple_of(64);
        let spare_bytes = budget / LISTS_SHARE;
        let lists = Recurrence::sizes(layout, spare_bytes);
        let chunk_bytes = (budget / 64 / threads as u64).clamp(LEAST_CHUNK_BYTES, MOST_CHUNK_BYTES);
        let heap_bytes = lists.heap_bytes + size_of_val(&bands.all[..]) as u64 + threads as u64 * chunk_bytes;
        let table_bytes = Pages::table_bytes(bands.places_by_rank(layout).into_iter().max().unwrap_or(0));
        let set_aside = heap_bytes + lists.mapped_bytes + table_bytes + threads as u64 * scratch_bytes;

        let room = budget.saturating_sub(set_aside);
        let room = room.saturating_sub(map_bytes(room));
        let planner = Planner { layout, footprint: Footprint::new(layout, &bands, ranks), solved, interrupt };
        let passes = planner.best_passes(room)?;
        let keep_bytes =
            if passes.peak() <= room { room } else { room.saturating_sub(with_margin(passes.working)) };
        // Lines are kept only between steps that work in few, so the largest step finds just those beside it.
        let crowded = passes.working.max(keep_bytes + fresh(passes.working));
        let expected_bytes = passes.peak().min(crowded);
        Ok(Self {
            cuts: passes.cuts,
            ranks,
            threads,
            widths,
            scratch_bytes,
            spare_bytes,
            room: Room { expected_bytes, keep_bytes, chunk_bytes: chunk_bytes as usize },
            heap_bytes,
            memory_bytes: set_aside + expected_bytes,
            saved_bytes: passes.at_once.into_iter().map(squeezed).collect(),
            away_bytes: squeezed(passes.carried.saturating_sub(keep_bytes)),
        })
    }
}

/// What squeezing leaves of lines, as measured at totals 80 to 120.
fn squeezed(bytes: u64) -> u64 {
    bytes / 10 * 3
}

/// The size of the working lines is an estimate.
fn with_margin(working: u64) -> u64 {
    working + working / 8
}

/// The part of the working lines that were not carried, as measured at totals 80 to 100.
fn fresh(working: u64) -> u64 {
    working / 5 * 4
}

fn scratch_bytes(layout: &Layout, weight: u32, width: u64) -> u64 {
    match layout.cores(weight).end.min(width) {
        0 => 0,
        cores => Recurrence::scratch_rows(layout, weight) * 8 * cores.div_ceil(64).next_power_of_two(),
    }
}

/// Narrow strips take less scratch but more time, so only the weights that would take more than `most` get them.
fn widths(layout: &Layout, most: u64) -> Vec<u64> {
    let widths = [1, 2, 4].map(|part| ROW_BITS as u64 / part);
    let width = |weight| widths.into_iter().find(|&width| scratch_bytes(layout, weight, width) <= most);
    (0..=layout.last_weight()).map(|weight| width(weight).unwrap_or(64)).collect()
}

impl Planner<'_> {
    /// The passes for `room` bytes of lines: with all of them in memory if that can be, and else with few passes,
    /// since each puts the carried lines away again.
    fn best_passes(&self, room: u64) -> Result<Passes> {
        let one_pass = self.footprint.working(Pass { from: &self.solved, to: &Cut::everything(self.layout) });
        let roomy = (one_pass / PASS_SHARE).max(SMALL_BYTES);
        for limit in [roomy, roomy / 2, roomy / 4] {
            let passes = self.passes(limit.min(room), LEAST_STEPS[0])?;
            if with_margin(passes.peak()) <= room {
                return Ok(passes);
            }
        }
        let limit = room / 4 * 3;
        let passes = self.passes(limit, LEAST_STEPS[0])?;
        if passes.working <= limit { Ok(passes) } else { self.passes(limit, LEAST_STEPS[1]) }
    }

    /// Passes that each work in at most `limit` bytes, or else take only one top row.
    fn passes(&self, limit: u64, least_step: u64) -> Result<Passes> {
        let everything = Cut::everything(self.layout);
        let mut cuts = vec![self.solved.clone()];
        let mut working = Vec::new();
        while let Some(from) = cuts.last().filter(|&cut| *cut != everything) {
            self.interrupt.check()?;
            let to = self.furthest(from, limit, least_step);
            working.push(self.footprint.working(Pass { from, to: &to }));
            cuts.push(to);
        }
        let carried = cuts.iter().map(|cut| self.footprint.carried(cut)).collect_vec();
        let at_once = |(&working, ends): (&u64, &[u64])| working.max(ends[0].max(ends[1]) + fresh(working));
        Ok(Passes {
            working: working.iter().copied().max().unwrap_or(0),
            carried: carried.iter().copied().max().unwrap_or(0),
            at_once: working.iter().zip(carried.windows(2)).map(at_once).collect(),
            cuts,
        })
    }

    fn furthest(&self, from: &Cut, limit: u64, least_step: u64) -> Cut {
        let through = |top: u32| from.extended(self.layout, Row(top), least_step);
        let fits = |&top: &u32| self.footprint.working(Pass { from, to: &through(top) }) <= limit;
        let tops = (from.top(self.layout.last_weight()).0 + 1..=self.layout.end_of_tops().0).collect_vec();
        if tops.last().is_some_and(fits) {
            return Cut::everything(self.layout);
        }
        // A pass that ends between two lengths reads the carried lines of both sides at once.
        let top = tops[tops.partition_point(fits).saturating_sub(1)];
        through(if top % 2 == 1 && top > tops[0] { top - 1 } else { top })
    }
}
