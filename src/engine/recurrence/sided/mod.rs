//! The recurrence of the sided layout, where the core is the bland rows B and the column the spicy rows S.
//!
//! B−k+j is B with a row k cut to j. A position is null when all the options named are not:
//!
//! ```text
//! hot(B,S)  = none of  cold(B−k+j, S)                (1)
//! cold(B,S) = hot(B,S) and none of  hot(B, S−k+j)    (2)
//! ```
//!
//! The line of B−k holds the OR of the options of (1) for all j solved so far, which are exactly those below k. It
//! starts as the cold bits of B−k itself. Spicy lines do the same for (2), within the strip's scratch.

mod columns;

use std::ops::Range;

use itertools::izip;

use super::edges::{Edge, Edges, Sheet};
use super::strip::{Strip, Workspace, rows_of, tile_rows};
use super::task::Cells;
use crate::bits::{BitRow, Words, first_bits, prefetch, set_bits};
use crate::error::Result;
use crate::rank::{ColumnRun, Layout, Partitions, RowKeys, Side, length_of, overlap};
use columns::ColumnLists;

/// The spicy lines of one row length are read in order, and fetched this many bytes before they are.
const SPICY_LOOKAHEAD: usize = 1024;
const EDGES_AT_ONCE: usize = 8;

pub(in crate::engine) struct SidedRecurrence<'a> {
    layout: &'a Layout,
    bland: &'a Partitions,
    spicy: &'a Partitions,
    /// Of the bland rows.
    row_keys: RowKeys,
    columns: ColumnLists,
}

impl<'a> SidedRecurrence<'a> {
    pub(super) fn new(layout: &'a Layout, [bland, spicy]: &'a [Partitions; 2], spare_bytes: u64) -> Self {
        Self {
            layout,
            bland,
            spicy,
            row_keys: RowKeys::new(bland, Side::Bland, layout.max_total),
            columns: ColumnLists::new(spicy, spare_bytes),
        }
    }

    pub(super) fn list_bytes(spicy: &Partitions, spare_bytes: u64) -> u64 {
        ColumnLists::fit(spicy, spare_bytes).1
    }

    /// The nth core that has a row of some length reads the nth line of the weight that is left.
    pub(super) fn list_edges(&self, weight: u32, cores: Range<u64>, edges: &mut Edges) {
        let first = |(left, before): (u32, u64)| Edge::new(self.bland.lines_before(left) + before, left, 0);
        let mut next: Vec<_> =
            (0..=weight).rev().zip(self.bland.rows_before(weight, cores.start)).map(first).collect();
        let Edges { reads: [reads, _], own: [own, _], keys, with_row, .. } = edges;
        with_row.resize(
            self.spicy.longest.min(weight.min(self.layout.max_total - weight) as usize) + 1,
            BitRow::default(),
        );
        let cancelling = 1..if self.layout.space.misere { 0 } else { with_row.len() };
        self.bland.walk_with_keys(
            weight,
            cores,
            Some((&self.row_keys, keys)),
            #[inline(always)]
            |length, lanes| {
                let list = if length == 0 { &mut *own } else { &mut *reads };
                let end = list.len() + lanes.len();
                // Most runs are short, and a loop of one length is not mispredicted.
                for nth in (0..lanes.len() as u64).step_by(EDGES_AT_ONCE) {
                    let first = next[length].plus(nth, lanes.start as u64 + nth);
                    list.extend_from_slice(&std::array::from_fn::<_, EDGES_AT_ONCE, _>(|nth| {
                        first.plus(nth as u64, nth as u64)
                    }));
                }
                list.truncate(end);
                next[length] = next[length].plus(lanes.len() as u64, 0);
                if cancelling.contains(&length) {
                    set_bits(&mut with_row[length], lanes);
                }
            },
        );
    }

    /// The cores that can be null beside some spicy sticks. In misère play the player who cannot move wins, and so
    /// does one who removes a last bland row and leaves spice: those options are settled, so no line has them.
    fn may_be_null(&self, strip: &Strip, spicy: u32) -> BitRow {
        let weight = strip.task.weight;
        let ends_in_one_row =
            weight as usize <= self.bland.longest && strip.cores.end == self.bland.count(weight);
        let is_won = self.layout.space.misere && ends_in_one_row && (weight == 0 || spicy > 0);
        first_bits(length_of(&strip.cores) as usize - usize::from(is_won))
    }

    pub(super) fn solve<const N: usize>(&self, strip: &mut Strip) -> Result<()> {
        // By the length of a spicy row, the row of the scratch that has its next line.
        let mut next_lines = vec![0; strip.space.edges.with_row.len()];
        let heavier = self.layout.columns.below(self.layout.max_total - strip.task.weight);
        let has_readers = strip.task.weight < self.layout.last_weight();
        strip.begin();
        for (nth, columns) in strip.task.tiles.iter().enumerate() {
            strip.gather(nth, &[Side::Bland])?;
            for run in self.layout.columns.runs(columns.clone()) {
                self.solve_run::<N>(strip, &run, &mut next_lines)?;
            }
            let read_again = overlap(columns, &(0..heavier));
            if has_readers && !read_again.is_empty() {
                strip.turn_to_cores(Side::Bland, &read_again);
                let tile = &mut strip.space.tiles[0];
                strip.lines.scatter(Side::Bland, read_again.clone(), tile);
                strip.lines.start(Sheet::Lines(Side::Bland), read_again, tile)?;
            }
        }
        Ok(())
    }

    /// Equation (2): turns the bland wins in the tile into cold bits, finds the hot ones, and hands both on.
    fn solve_run<const N: usize>(
        &self,
        strip: &mut Strip,
        run: &ColumnRun,
        next_lines: &mut [usize],
    ) -> Result<()> {
        let spicy = run.class.spicy;
        let may_be_null = <[u64; N]>::of(&self.may_be_null(strip, spicy));
        let all = <[u64; N]>::of(&first_bits(length_of(&strip.cores) as usize));
        let is_read_again = self.layout.columns.below(spicy + 1) < self.layout.columns_of(strip.task.weight);
        let Workspace { isa, edges, tiles, scratch, ahead, kept, spare_lists, .. } = strip.space;
        let scratch = rows_of::<N>(scratch);
        let cancelling = &edges.with_row[..];
        if run.ranks().start == 0 {
            for (left, next) in (0..=spicy).rev().zip(next_lines.iter_mut()) {
                *next = self.spicy.lines_before(left) as usize;
            }
            scratch[next_lines[0]..][..self.spicy.lines(spicy) as usize].fill([0; N]);
        }
        let len = length_of(&run.columns) as usize;
        let [cold_tile, hot_tile] = &mut **tiles;
        let cold = &mut cold_tile.0[tile_rows(run)];
        let hot = &mut hot_tile.0[..len];
        let kept = &mut kept.0[..len];
        let mut spare_keys = Vec::new();
        let (lengths, keys) = self.columns.of(self.spicy, run, spare_lists, &mut spare_keys);
        let next_lines = &mut next_lines[..cancelling.len()];
        isa.run(
            #[inline(always)]
            || {
                for (row, hot_row, kept_row, lengths) in izip!(&mut *cold, &mut *hot, &mut *kept, lengths) {
                    ahead.step();
                    let hot = may_be_null.without(Words::of(row));
                    let mut cold = hot;
                    let mut kept = all;
                    for length in lengths.iter().map(|&length| usize::from(length)) {
                        let line = &mut scratch[next_lines[length]];
                        next_lines[length] += 1;
                        prefetch(std::ptr::from_ref(line).addr() + SPICY_LOOKAHEAD);
                        cold = cold.without(*line);
                        if is_read_again {
                            *line = line.or(hot);
                        }
                        kept = kept.without(Words::of(&cancelling[length]));
                    }
                    cold.store_in(row);
                    hot.store_in(hot_row);
                    kept.store_in(kept_row);
                }
            },
        );
        strip.sink.put(Cells { run, words: N, cold, hot, kept: Some(kept), keys })
    }
}
