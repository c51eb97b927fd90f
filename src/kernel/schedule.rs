//! Fitting the kernel into a budget: how wide the strips are, where the passes end, and what memory is for what.

use super::bands::{Bands, CLASSES};
use super::chains::{Chains, last_spicy};
use super::cut::Cut;
use super::lines::Lines;
use super::pass::Pass;
use super::pool::map_bytes;
use super::recurrence::strip_words;
use super::spicy_moves::SpicyMoves;
use crate::bits::ROW_BITS;
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::rank::Index;

/// Lines of this size are not worth cutting into passes.
const SMALL_BYTES: u64 = 48 << 20;
/// With memory to spare, a pass still works in only this share of what one pass over all would. Finer passes
/// gain little, since the carried lines are then most of the memory.
const PASS_SHARE: u64 = 8;
const MOST_PASSES: usize = 400;
/// How often the scratch of a strip is halved before threads are given up.
const MOST_NARROWINGS: u32 = 5;

pub(crate) struct Schedule {
    /// The cut that is solved already, and the end of each pass.
    pub cuts: Vec<Cut>,
    pub threads: usize,
    /// By bland total, the cores in a strip.
    pub(super) widths: Vec<u64>,
    pub(super) listed_totals: u32,
    /// Of each thread.
    pub(super) scratch_bytes: u64,
    /// For the lines in memory: about how much they come to, and the most for those that steps are working
    /// in, and for those that rest.
    pub(super) pool_bytes: u64,
    pub(super) working_bytes: u64,
    pub(super) resting_bytes: u64,
    /// The memory that is not mapped.
    pub heap_bytes: u64,
    /// About the most memory that is needed at once. Past the budget, maps must be of a file.
    pub memory_bytes: u64,
    /// About the most that all lines come to at once, and those that are put away.
    pub line_bytes: u64,
    pub away_bytes: u64,
}

/// The sizes that a schedule is worked out from.
struct Planner<'a> {
    index: &'a Index,
    interrupt: &'a Interrupt,
    solved: Cut,
    /// By bland total.
    bands: Vec<[u64; CLASSES]>,
    scratch_rows: Vec<u64>,
}

impl Schedule {
    /// The fastest way found to solve what `solved` lacks with `budget` bytes.
    pub fn new(
        index: &Index,
        solved: Cut,
        threads: usize,
        budget: u64,
        interrupt: &Interrupt,
    ) -> Result<Self> {
        let (all_bands, totals) = (Bands::new(index), 0..=index.bland.last_total());
        let bands = totals.clone().map(|bland| all_bands.count_by_class(index, bland)).collect();
        let scratch_rows = totals.clone().map(|bland| Chains::new(index, bland).rows).collect();
        let planner = Planner { index, interrupt, solved, bands, scratch_rows };

        let most_singles = if index.space.folds() { index.max_total as i32 / 2 } else { 0 };
        let last =
            totals.map(|bland| last_spicy(index, bland, 0).max(last_spicy(index, bland, most_singles))).max();
        let (listed_totals, heap_bytes) = SpicyMoves::fit(&index.spicy, last.unwrap_or(0) as u32, budget / 8);
        let fixed_bytes = heap_bytes + Lines::table_bytes(all_bands.pages);
        let one_pass = planner.working_bytes(&planner.solved, &Cut::everything(&index.bland));
        let preferred = (one_pass / PASS_SHARE).max(SMALL_BYTES);

        let fewer_threads =
            std::iter::successors(Some(threads), |&threads| (threads > 1).then_some(threads / 2));
        let narrower = (0..MOST_NARROWINGS).map(|narrowing| (narrowing, threads));
        let attempts = narrower.chain(fewer_threads.map(|threads| (MOST_NARROWINGS, threads)));
        // When nothing fits, the system pages the excess through a file, and then wide strips are best again.
        let attempts =
            attempts.map(|(narrowing, threads)| (narrowing, threads, budget)).chain([(0, threads, u64::MAX)]);
        for (narrowing, threads, allowed) in attempts {
            let widths = planner.widths(narrowing);
            let scratch_bytes = planner.scratch_bytes(&widths);
            let set_aside = fixed_bytes + threads as u64 * scratch_bytes;
            let room = allowed.saturating_sub(set_aside);
            let room = room.saturating_sub(map_bytes(room.min(one_pass)));
            let Some((cuts, working)) = planner.passes_within(&widths, preferred, room / 8 * 7)? else {
                continue;
            };
            let carried = planner.carried_bytes(&cuts);
            let (least_working, line_bytes) = (working + working / 8, one_pass.min(working + carried));
            // What is left over goes half to each kind, since both sizes are estimates.
            let working_bytes = least_working + room.saturating_sub(least_working + carried) / 2;
            let pool_bytes = room.min(line_bytes);
            return Ok(Self {
                cuts,
                threads,
                widths,
                listed_totals,
                scratch_bytes,
                pool_bytes,
                working_bytes,
                resting_bytes: room - working_bytes,
                heap_bytes,
                memory_bytes: set_aside + pool_bytes,
                line_bytes,
                away_bytes: carried.saturating_sub(room - working_bytes),
            });
        }
        unreachable!("one pass fits an unlimited budget")
    }
}

impl Planner<'_> {
    /// Narrow strips take less scratch and fewer lines, but more time. So only the totals with the most
    /// columns get them.
    fn widths(&self, narrowing: u32) -> Vec<u64> {
        let columns = |bands: &[u64; CLASSES]| bands.iter().sum::<u64>();
        let most = (self.bands.iter().map(columns).max().unwrap_or(0) * ROW_BITS as u64) >> narrowing;
        let width =
            |bands| [512, 256, 128].into_iter().find(|width| columns(bands) * width <= most).unwrap_or(64);
        self.bands.iter().map(width).collect()
    }

    fn scratch_bytes(&self, widths: &[u64]) -> u64 {
        let bytes = |(bland, (rows, &width)): (u32, (&u64, &u64))| {
            let cores = self.index.bland.count(bland).min(width);
            if cores == 0 { 0 } else { rows * 8 * strip_words(cores) as u64 }
        };
        (0..).zip(self.scratch_rows.iter().zip(widths)).map(bytes).max().unwrap_or(0).next_multiple_of(64)
    }

    fn working_bytes(&self, from: &Cut, to: &Cut) -> u64 {
        let pass = Pass::new(&self.index.bland, from, to);
        (0..).zip(&self.bands).map(|(bland, &bands)| pass.working_bytes(bland, bands)).max().unwrap_or(0)
    }

    /// The most that is carried from one pass to the next.
    fn carried_bytes(&self, cuts: &[Cut]) -> u64 {
        let carried = |cut: &Cut| {
            let pass = Pass::new(&self.index.bland, cut, cut);
            let line_bytes =
                |bands: &[u64; CLASSES]| (0..CLASSES).map(|class| bands[class] * (8 << class)).sum::<u64>();
            (0..)
                .zip(&self.bands)
                .map(|(bland, bands)| pass.carried_to(bland) * line_bytes(bands))
                .sum::<u64>()
        };
        cuts.iter().map(carried).max().unwrap_or(0)
    }

    /// Passes that work in about `preferred` bytes, or if need be in up to `most`; and what the largest takes.
    fn passes_within(&self, widths: &[u64], preferred: u64, most: u64) -> Result<Option<(Vec<Cut>, u64)>> {
        let everything = Cut::everything(&self.index.bland);
        // Leaving room for resting lines spares the disk.
        let mut limit = preferred.min(most / 2).max(1);
        loop {
            let (mut cuts, mut working) = (vec![self.solved.clone()], 0);
            while cuts.len() <= MOST_PASSES {
                self.interrupt.check()?;
                let from = &cuts[cuts.len() - 1];
                if *from == everything {
                    return Ok(Some((cuts, working)));
                }
                let Some(to) = self.furthest(from, &everything, widths, limit) else { break };
                working = working.max(self.working_bytes(from, &to));
                cuts.push(to);
            }
            if limit >= most {
                return Ok(None);
            }
            limit = most.min(limit.saturating_add(limit.div_ceil(2)));
        }
    }

    /// About the furthest cut that a pass within `limit` bytes reaches.
    fn furthest(&self, from: &Cut, everything: &Cut, widths: &[u64], limit: u64) -> Option<Cut> {
        let (cores, fits) = (&self.index.bland, |to: &Cut| self.working_bytes(from, to) <= limit);
        if fits(everything) {
            return Some(everything.clone());
        }
        // The ranks of the total with the most cores left measure the way.
        let total = (0..from.0.len()).max_by_key(|&total| everything.0[total] - from.0[total])?;
        let (start, rows) = (from.0[total], |rank| cores.unrank(total as u32, rank));
        // A last row of 1 makes the bound take in the core itself.
        let through = |rank| from.extended(cores, [rows(rank), vec![1]].concat(), widths);
        let (mut low, mut high) = (start, everything.0[total]);
        if !fits(&through(low)) {
            return None;
        }
        while high - low > 1 + (low - start) / 16 {
            let middle = low.midpoint(high);
            if fits(&through(middle)) { low = middle } else { high = middle }
        }
        // The fewest lines are carried over a cut where a long row changes.
        let reached = rows(low);
        let mut prefixes = (1..=reached.len()).map(|depth| &reached[..depth]);
        let rounded = prefixes.find(|prefix| cores.count_below(total as u32, prefix) > start.midpoint(low));
        Some(rounded.map_or_else(|| through(low), |prefix| from.extended(cores, prefix.to_vec(), widths)))
    }
}
