//! The recurrence of the reduced layout.
//!
//! H is a core and c a column. c−k+j is c with a row k cut to j, which cancels a row j of the other side if there is
//! one. A position is null when all the options named are not:
//!
//! ```text
//! hot(H,c)  = none of  cold(H, c−k+j)       for each bland row k of c, and j < k      (1)
//!                      bland line(H−k, c)   for each bland row k of H                 (2)
//! cold(H,c) = hot(H,c), and none of the same with spicy rows, spicy lines and hot bits
//! ```
//!
//! The rows of (1) are in the strip's own scratch. When the row k reads it, the bland line of P holds the OR of
//! cold(P+j, c) for all j < k, which has come in three ways:
//!
//! - For j ≤ K it is the **seed**, the OR of cold(P, c+j), which P's own strip lays.
//! - If P has no spicy row j, the core P+j has ORed its bits in, after reading the line.
//! - If P has one, P+j cancels to a lighter core, which left its bits as a **plane**. The next reader takes that in.
//!
//! Spicy lines mirror all this. `columns` lists the moves of (1), and `walk` finds the lines of (2).

mod columns;
mod tails;
mod walk;

use std::ops::Range;

use itertools::izip;

use super::ListSizes;
use super::edges::{Edges, Sheet};
use super::strip::{Strip, Workspace, rows_of, tile_rows};
use super::task::{Cells, TILE};
use crate::bits::{BitRow, Words, set_bits};
use crate::engine::backing::Backing;
use crate::error::Result;
use crate::rank::{ColumnRun, Layout, MOST_SHORT, Reduced, Side, overlap};
use columns::{ColumnLists, scratch_row, side_of};
use tails::Tails;

pub(in crate::engine) struct ReducedRecurrence<'a> {
    layout: &'a Layout,
    reduced: &'a Reduced,
    columns: ColumnLists,
    tails: Tails<'a>,
}

/// For each number of spicy sticks, the cores of a strip that have no more.
struct LaneMasks {
    weight: u32,
    fewest: u32,
    /// From `fewest` on. The last has all the cores.
    masks: Vec<BitRow>,
}

impl LaneMasks {
    fn new(layout: &Layout, weight: u32, cores: &Range<u64>) -> Self {
        let groups: Vec<_> = layout.groups(weight, cores.clone()).collect();
        let fewest = groups.iter().map(|group| group.class.spicy).min().expect("a strip has cores");
        let mut masks = Vec::new();
        for group in groups {
            let place = (group.class.spicy - fewest) as usize;
            let lanes = (group.cores.start - cores.start) as usize..(group.cores.end - cores.start) as usize;
            masks.resize(masks.len().max(place + 1), BitRow::default());
            set_bits(&mut masks[place], lanes);
        }
        for place in 1..masks.len() {
            masks[place] = masks[place].or(masks[place - 1]);
        }
        Self { weight, fewest, masks }
    }

    /// The cores that are not settled beside a column of some balance, if there are any.
    fn unsettled(&self, balance: i32) -> Option<&BitRow> {
        let place =
            usize::try_from((self.weight as i32 + balance).div_euclid(2) - self.fewest as i32).ok()?;
        self.masks.get(place).or(self.masks.last())
    }
}

impl<'a> ReducedRecurrence<'a> {
    pub(super) fn new(
        layout: &'a Layout,
        reduced: &'a Reduced,
        spare_bytes: u64,
        backing: &dyn Backing,
    ) -> Result<Self> {
        let columns = ColumnLists::new(layout, reduced, backing)?;
        Ok(Self { layout, reduced, columns, tails: Tails::new(layout, reduced, spare_bytes) })
    }

    pub(super) fn sizes(layout: &Layout, reduced: &Reduced, spare_bytes: u64) -> ListSizes {
        ListSizes {
            heap_bytes: Tails::bytes(layout, spare_bytes),
            mapped_bytes: ColumnLists::bytes(layout, reduced),
        }
    }

    pub(super) fn list_edges(&self, weight: u32, cores: Range<u64>, edges: &mut Edges) {
        walk::list_edges(self.layout, self.reduced, &self.tails, weight, cores, edges);
    }

    /// The columns that a core has if it is heavier by `added` than the strip's.
    fn columns_left(&self, strip: &Strip, added: u32) -> Range<u64> {
        0..self.layout.columns_of(strip.task.weight + added)
    }

    /// Those in which the strip starts its own lines or planes.
    fn own_columns(&self, strip: &Strip, sheet: Sheet) -> Range<u64> {
        let added = sheet.added_weights(self.layout);
        if added.is_empty() { 0..0 } else { self.columns_left(strip, *added.start()) }
    }

    pub(super) fn solve<const N: usize>(&self, strip: &mut Strip) -> Result<()> {
        let masks = LaneMasks::new(self.layout, strip.task.weight, &strip.cores);
        let mut solved = 0;
        let mut seeded = 0;
        strip.begin();
        rows_of::<N>(&mut strip.space.scratch)[0] = [0; N];
        for (nth, columns) in strip.task.tiles.iter().enumerate() {
            clear_settled::<N>(strip.space, solved..columns.start);
            strip.gather(nth, &Side::BOTH)?;
            for run in self.layout.columns.runs(columns.clone()) {
                self.solve_run::<N>(strip, &run, &masks)?;
            }
            self.spread(strip, columns)?;
            solved = columns.end;
            seeded = self.lay_seeds::<N>(strip, seeded, solved)?;
        }
        let end = self.columns_left(strip, 0).end;
        clear_settled::<N>(strip.space, solved..end);
        self.lay_seeds::<N>(strip, seeded, end).map(drop)
    }

    /// Turns the wins in the tiles into cold and hot bits, and hands those on.
    #[inline(always)]
    fn solve_run<const N: usize>(&self, strip: &mut Strip, run: &ColumnRun, masks: &LaneMasks) -> Result<()> {
        let rows = tile_rows(run);
        let balance = run.class.balance();
        match masks.unsettled(balance) {
            Some(lanes) => strip.space.isa.run(
                #[inline(always)]
                || self.walk_columns::<N>(strip.space, run, rows.clone(), Words::of(lanes)),
            ),
            None => {
                clear_settled::<N>(strip.space, run.columns.clone());
                strip.space.tiles.iter_mut().for_each(|tile| tile.0[rows.clone()].fill(BitRow::default()));
            }
        }
        if strip.task.balance + balance < 0 {
            return Ok(());
        }
        let [cold, hot] = strip.space.tiles.each_ref().map(|tile| &tile.0[rows.clone()]);
        strip.sink.put(Cells { run, words: N, cold, hot, kept: None, keys: self.columns.keys(run) })
    }

    /// Equation (1). A slot with no move points at a row of zeros, so nothing here branches.
    #[inline(always)]
    fn walk_columns<const N: usize>(
        &self,
        space: &mut Workspace,
        run: &ColumnRun,
        rows: Range<usize>,
        unsettled: [u64; N],
    ) {
        let scratch = rows_of::<N>(&mut space.scratch);
        let [bland_tile, spicy_tile] = &mut *space.tiles;
        let rows = izip!(&mut bland_tile.0[rows.clone()], &mut spicy_tile.0[rows]);
        for (column, moves, (bland_row, spicy_row)) in
            izip!(run.columns.clone(), self.columns.moves(run), rows)
        {
            if column % 4 == 0 {
                space.ahead.step();
            }
            let mut bland_wins = <[u64; N]>::of(bland_row);
            let mut any_wins = <[u64; N]>::of(spicy_row);
            for length in 1..=MOST_SHORT as usize {
                let slots = &moves[columns::slots(length)];
                let wins = slots.iter().fold([0; N], |wins, &slot| wins.or(scratch[slot as usize]));
                let if_spicy = (side_of(slots[0]) as u64).wrapping_neg();
                bland_wins = bland_wins.or(wins.without([if_spicy; N]));
                any_wins = any_wins.or(wins);
            }
            let hot = unsettled.without(bland_wins);
            let cold = hot.without(any_wins);
            scratch[scratch_row(column, Side::Bland)] = cold;
            scratch[scratch_row(column, Side::Spicy)] = hot;
            cold.store_in(bland_row);
            hot.store_in(spicy_row);
        }
    }

    /// Passes a solved tile on to the lines that it read, and keeps it as planes, as far as heavier cores need them.
    fn spread(&self, strip: &mut Strip, columns: &Range<u64>) -> Result<()> {
        let read_again = overlap(columns, &self.columns_left(strip, 1));
        for side in Side::BOTH {
            let in_planes = overlap(columns, &self.own_columns(strip, Sheet::Planes(side)));
            let has_lines = !read_again.is_empty() && !strip.space.edges.reads[side as usize].is_empty();
            if has_lines || !in_planes.is_empty() {
                strip.turn_to_cores(side, &read_again);
            }
            let tile = &mut strip.space.tiles[side as usize];
            if has_lines {
                strip.lines.scatter(side, read_again.clone(), tile);
            }
            if !in_planes.is_empty() {
                strip.lines.start(Sheet::Planes(side), in_planes, tile)?;
            }
        }
        Ok(())
    }

    /// Starts the strip's own lines from the column `seeded` on, and gives how far it came. A seed needs the K
    /// weights above its column, so it waits until those are among the `solved`.
    fn lay_seeds<const N: usize>(&self, strip: &mut Strip, mut seeded: u64, solved: u64) -> Result<u64> {
        let order = &self.layout.columns;
        let short = self.reduced.short;
        let end = self.columns_left(strip, short + 1).end;
        while seeded < end {
            let columns = seeded..end.min(seeded + TILE);
            if order.below(order.weight_of(columns.end - 1) + short + 1) > solved {
                break;
            }
            // Bland seeds are zero where even one more row of K is settled, and spicy ones have no reader where one
            // more long row is.
            for (side, change) in [(Side::Bland, short as i32), (Side::Spicy, -1 - short as i32)] {
                let balance = strip.task.balance + change;
                let mut needed = order.unsettled_among(columns.clone(), balance);
                if Sheet::Lines(side).is_used(self.layout) && needed.next().is_some() {
                    strip.space.isa.run(
                        #[inline(always)]
                        || self.fill_seeds::<N>(strip.space, side, &columns, balance),
                    );
                    strip.turn_to_cores(side, &columns);
                    let tile = &mut strip.space.tiles[side as usize];
                    strip.lines.start(Sheet::Lines(side), columns.clone(), tile)?;
                }
            }
            seeded = columns.end;
        }
        Ok(seeded)
    }

    #[inline(always)]
    fn fill_seeds<const N: usize>(
        &self,
        space: &mut Workspace,
        side: Side,
        columns: &Range<u64>,
        balance: i32,
    ) {
        let scratch = rows_of::<N>(&mut space.scratch);
        for run in self.layout.columns.runs(columns.clone()) {
            let rows = &mut space.tiles[side as usize].0[tile_rows(&run)];
            if balance + run.class.balance() < 0 {
                rows.fill(BitRow::default());
                continue;
            }
            for (column, seeds, row) in izip!(run.columns.clone(), self.columns.seeds(&run), rows) {
                let own = scratch[scratch_row(column, side)];
                seeds[side as usize]
                    .iter()
                    .fold(own, |seed, &slot| seed.or(scratch[slot as usize]))
                    .store_in(row);
            }
        }
    }
}

/// Later columns read the cold rows of settled ones, and seeds their hot rows too.
fn clear_settled<const N: usize>(space: &mut Workspace, columns: Range<u64>) {
    let rows = scratch_row(columns.start, Side::Bland)..scratch_row(columns.end, Side::Bland);
    rows_of::<N>(&mut space.scratch)[rows].fill([0; N]);
}
