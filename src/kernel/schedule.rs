//! Fitting the kernel into a budget: how wide the strips are, where the passes end, and what memory is for what.
//!
//! With several ranks, every size is that of the rank that has most.

use itertools::{Itertools, izip};

use super::bands::{Bands, CLASSES, page_shift};
use super::chains::{Chains, last_spicy};
use super::cut::Cut;
use super::dealer::shared_width;
use super::lines::Lines;
use super::pass::Pass;
use super::pool::map_bytes;
use super::recurrence::strip_words;
use super::spicy_lengths::SpicyLengths;
use crate::bits::ROW_BITS;
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::rank::Index;
use crate::team::Seat;

/// Lines of this size are not worth cutting into passes.
const SMALL_BYTES: u64 = 48 << 20;
/// A pass is tried with room for each of these shares of the lines that one pass over all would have.
const PASS_SHARES: [u64; 9] = [1, 3, 5, 8, 12, 18, 32, 64, 256];
/// Cuts are rounded to one of these many cores. Whole strips are faster, but more is carried.
const ROUNDINGS: [u64; 4] = [512, 256, 128, 64];
const MOST_PASSES: usize = 300;
/// How often the scratch of a strip is halved before threads are given up.
const MOST_NARROWINGS: u32 = 5;
/// When more lines than this are put away, some threads move them while the others compute.
const PORTERS_FROM_BYTES: u64 = 64 << 20;
const PORTERS: usize = 3;
const PORTER_BYTES: u64 = 1 << 20;

// Rough costs, in that of one word of a cell. They only choose among schedules.
const CELL_COST: u64 = 3;
/// A byte of memory is faulted in, and written at each checkpoint. One that is put away is written and read back.
const MEMORY_BYTES_A_COST: u64 = 12;
const AWAY_BYTES_A_COST: u64 = 3;

pub(crate) struct Schedule {
    /// The cut that is solved already, and the end of each pass.
    pub cuts: Vec<Cut>,
    pub ranks: usize,
    /// On each rank.
    pub threads: usize,
    /// How many more threads only wait for the disk.
    pub(super) porters: usize,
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
    ranks: u64,
    threads: u64,
    /// By bland total.
    page_bytes: Vec<[u64; CLASSES]>,
    scratch_rows: Vec<u64>,
}

/// A way to cut the work into passes.
struct Passes {
    cuts: Vec<Cut>,
    /// The most lines that a step works in, and those carried over each cut.
    working: u64,
    carried: Vec<u64>,
    computing_cost: u64,
}

impl Passes {
    fn most_carried(&self) -> u64 {
        self.carried.iter().copied().max().unwrap_or(0)
    }

    /// The size of the working lines is an estimate, and the next step's are fetched early. So they get some more.
    fn least_working(&self) -> u64 {
        self.working + self.working / 4
    }

    /// With `room` bytes of memory for all lines.
    fn cost(&self, room: u64) -> u64 {
        let away = self.carried.iter().map(|carried| carried.saturating_sub(room - self.least_working()));
        let lines = self.working + self.most_carried();
        self.computing_cost + lines / MEMORY_BYTES_A_COST + away.sum::<u64>() / AWAY_BYTES_A_COST
    }
}

impl Schedule {
    /// The fastest way found to solve what `solved` lacks with `budget` bytes.
    pub fn new(
        index: &Index,
        solved: Cut,
        (ranks, threads): (usize, usize),
        budget: u64,
        interrupt: &Interrupt,
    ) -> Result<Self> {
        let (all_bands, totals) = (Bands::new(index, Seat { rank: 0, ranks }), 0..=index.bland.last_total());
        let page_bytes = totals.clone().map(|bland| all_bands.page_bytes(index, bland)).collect();
        let scratch_rows = totals.clone().map(|bland| Chains::new(index, bland).rows).collect();
        let planner = Planner {
            index,
            interrupt,
            solved,
            ranks: ranks as u64,
            threads: threads as u64,
            page_bytes,
            scratch_rows,
        };

        let most_singles = if index.space.folds() { index.max_total as i32 / 2 } else { 0 };
        let last =
            totals.map(|bland| last_spicy(index, bland, 0).max(last_spicy(index, bland, most_singles))).max();
        let (listed_totals, heap_bytes) =
            SpicyLengths::fit(&index.spicy, last.unwrap_or(0) as u32, budget / 8);
        let fixed_bytes = heap_bytes + Lines::table_bytes(all_bands.pages);
        let one_pass = planner.working_bytes(&planner.solved, &Cut::everything(&index.bland));

        let fewer_threads =
            std::iter::successors(Some(threads), |&threads| (threads > 1).then_some(threads / 2));
        let narrower = (0..MOST_NARROWINGS).map(|narrowing| (narrowing, threads));
        let attempts = narrower.chain(fewer_threads.map(|threads| (MOST_NARROWINGS, threads)));
        // When nothing fits, the system pages the excess through a file, and then wide strips are best again.
        let attempts = attempts.map(|(narrowing, threads)| (narrowing, threads, budget)).chain([(
            0,
            threads,
            u64::MAX / 2,
        )]);
        for (narrowing, threads, allowed) in attempts {
            let widths = planner.widths(narrowing);
            let scratch_bytes = planner.scratch_bytes(&widths);
            let set_aside = fixed_bytes + threads as u64 * scratch_bytes;
            let room = allowed.saturating_sub(set_aside);
            let room = room.saturating_sub(map_bytes(room.min(one_pass)));
            let Some(passes) = planner.best_passes(&widths, one_pass, room)? else { continue };
            let (carried, least_working) = (passes.most_carried(), passes.least_working());
            let line_bytes = one_pass.min(passes.working + carried);
            // What is left over goes half to each kind, since both sizes are estimates.
            let working_bytes = least_working + room.saturating_sub(least_working + carried) / 2;
            let pool_bytes = room.min(line_bytes);
            let away_bytes = carried.saturating_sub(room - working_bytes);
            let porters = if away_bytes > PORTERS_FROM_BYTES && ranks == 1 { PORTERS } else { 0 };
            return Ok(Self {
                porters,
                cuts: passes.cuts,
                ranks,
                threads,
                widths,
                listed_totals,
                scratch_bytes,
                pool_bytes,
                working_bytes,
                resting_bytes: (room - working_bytes).saturating_sub(porters as u64 * PORTER_BYTES),
                heap_bytes,
                memory_bytes: set_aside + pool_bytes,
                line_bytes,
                away_bytes,
            });
        }
        unreachable!("one pass fits an unlimited budget")
    }
}

impl Planner<'_> {
    /// Narrow strips take less scratch and fewer lines, but more time. So only the totals with the most
    /// columns get them.
    fn widths(&self, narrowing: u32) -> Vec<u64> {
        let tiles = |bland| {
            self.index.columns_to(bland, self.index.max_total).div_ceil(ROW_BITS as u64) + CLASSES as u64
        };
        let totals = 0..=self.index.bland.last_total();
        let most = (totals.clone().map(tiles).max().unwrap_or(0) * ROW_BITS as u64) >> narrowing;
        let width =
            |bland| [512, 256, 128].into_iter().find(|width| tiles(bland) * width <= most).unwrap_or(64);
        totals.map(width).collect()
    }

    /// The cores in a strip, when a step has this many.
    fn strip(&self, widest: u64, cores: u64) -> u64 {
        if self.ranks == 1 { widest } else { shared_width(widest, cores, self.ranks * self.threads) }
    }

    fn scratch_bytes(&self, widths: &[u64]) -> u64 {
        let bytes = |(bland, (rows, &width)): (u32, (&u64, &u64))| {
            let cores = self.index.bland.count(bland);
            let cores = cores.min(self.strip(width, cores));
            if cores == 0 { 0 } else { rows * 8 * strip_words(cores) as u64 }
        };
        (0..).zip(self.scratch_rows.iter().zip(widths)).map(bytes).max().unwrap_or(0).next_multiple_of(64)
    }

    fn working_bytes(&self, from: &Cut, to: &Cut) -> u64 {
        let pass = Pass::new(&self.index.bland, from, to);
        (0..).zip(&self.page_bytes).map(|(bland, &bytes)| pass.working_bytes(bland, bytes)).max().unwrap_or(0)
    }

    fn carried_bytes(&self, cut: &Cut) -> u64 {
        let pass = Pass::new(&self.index.bland, cut, cut);
        let bytes = |(bland, page_bytes): (u32, &[u64; CLASSES])| {
            let lines = u128::from(pass.carried_to(bland));
            (0..CLASSES)
                .map(|class| ((lines * u128::from(page_bytes[class])) >> page_shift(class)) as u64)
                .sum::<u64>()
        };
        (0..).zip(&self.page_bytes).map(bytes).sum()
    }

    fn computing_cost(&self, from: &Cut, to: &Cut, widths: &[u64]) -> u64 {
        let step = |(bland, (from, to, &width)): (u32, (&u64, &u64, &u64))| {
            let strip = |cores: u64| if cores == 0 { 0 } else { CELL_COST + strip_words(cores) as u64 };
            let (cores, width) = (to - from, self.strip(width, to - from));
            let strips = if self.ranks == 1 {
                cores / width * strip(width) + strip(cores % width)
            } else {
                // Steps do not overlap, so all wait for the thread that has most.
                cores.div_ceil(width * self.ranks * self.threads) * strip(width.min(cores)) * self.threads
            };
            strips * self.index.columns_to(bland, self.index.max_total)
        };
        (0..).zip(izip!(&from.0, &to.0, widths)).map(step).sum()
    }

    /// The cheapest passes found whose working lines fit in `room` bytes.
    fn best_passes(&self, widths: &[u64], one_pass: u64, room: u64) -> Result<Option<Passes>> {
        let (most, mut best) = (room / 5 * 4, None::<Passes>);
        let limits = PASS_SHARES.map(|share| (one_pass / share).max(SMALL_BYTES.min(room / 2)).min(most));
        for rounding in ROUNDINGS {
            let roundings = widths.iter().map(|&width| width.min(rounding)).collect_vec();
            let mut last_cost = u64::MAX;
            for limit in limits.into_iter().dedup() {
                let Some(passes) = self.passes(widths, &roundings, limit)? else { break };
                let cost = passes.cost(room);
                if one_pass <= SMALL_BYTES.min(room / 2) {
                    return Ok(Some(passes));
                }
                best = best.filter(|best| best.cost(room) <= cost).or(Some(passes));
                // Finer passes only get worse from here.
                if cost > std::mem::replace(&mut last_cost, cost) {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// Passes that each work in at most `limit` bytes.
    fn passes(&self, widths: &[u64], roundings: &[u64], limit: u64) -> Result<Option<Passes>> {
        let (everything, mut cuts) = (Cut::everything(&self.index.bland), vec![self.solved.clone()]);
        while let Some(from) = cuts.last().filter(|&cut| *cut != everything) {
            self.interrupt.check()?;
            match self.furthest(from, &everything, roundings, limit) {
                Some(to) if cuts.len() <= MOST_PASSES => cuts.push(to),
                _ => return Ok(None),
            }
        }
        let passes = || cuts.iter().tuple_windows();
        Ok(Some(Passes {
            working: passes().map(|(from, to)| self.working_bytes(from, to)).max().unwrap_or(0),
            carried: cuts.iter().map(|cut| self.carried_bytes(cut)).collect(),
            computing_cost: passes().map(|(from, to)| self.computing_cost(from, to, widths)).sum(),
            cuts,
        }))
    }

    /// About the furthest cut that a pass within `limit` bytes reaches.
    fn furthest(&self, from: &Cut, everything: &Cut, roundings: &[u64], limit: u64) -> Option<Cut> {
        let (cores, fits) = (&self.index.bland, |to: &Cut| self.working_bytes(from, to) <= limit);
        if fits(everything) {
            return Some(everything.clone());
        }
        // The ranks of the total with the most cores left measure the way.
        let total = (0..from.0.len()).max_by_key(|&total| everything.0[total] - from.0[total])?;
        let (start, rows) = (from.0[total], |rank| cores.unrank(total as u32, rank));
        // A last row of 1 makes the bound take in the core itself.
        let through = |rank| from.extended(cores, [rows(rank), vec![1]].concat(), roundings);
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
        Some(rounded.map_or_else(|| through(low), |prefix| from.extended(cores, prefix.to_vec(), roundings)))
    }
}
