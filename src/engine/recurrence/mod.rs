//! One strip of cores against all its columns, a tile at a time.
//!
//! - `task`: what a thread is given, and who hears of the bits.
//! - `edges`: which lines a strip's cores meet, and the trait through which it reaches them.
//! - `strip`: what both layouts do with a tile.
//! - `reduced/` and `sided/`: the equations of each layout.

mod edges;
mod reduced;
mod sided;
mod strip;
mod task;

pub(super) use edges::{Edge, Edges, Lines, Sheet};
pub(super) use strip::{Workspace, band_words};
pub(super) use task::TILE;
pub(crate) use task::{Cells, Sink, Task};

use std::ops::Range;

use super::backing::Backing;
use crate::error::Result;
use crate::rank::{Layout, Scheme, length_of};
use reduced::ReducedRecurrence;
use sided::SidedRecurrence;
use strip::Strip;

/// The lists that all threads share.
pub(super) enum Recurrence<'a> {
    Reduced(ReducedRecurrence<'a>),
    Sided(SidedRecurrence<'a>),
}

/// The memory that a recurrence takes.
#[derive(Clone, Copy)]
pub(super) struct ListSizes {
    pub heap_bytes: u64,
    pub mapped_bytes: u64,
}

impl<'a> Recurrence<'a> {
    /// Lists that only save time take no more than `spare_bytes`.
    pub fn new(layout: &'a Layout, spare_bytes: u64, backing: &dyn Backing) -> Result<Self> {
        Ok(match &layout.scheme {
            Scheme::Reduced(reduced) => {
                Self::Reduced(ReducedRecurrence::new(layout, reduced, spare_bytes, backing)?)
            }
            Scheme::Sided(sides) => Self::Sided(SidedRecurrence::new(layout, sides, spare_bytes)),
        })
    }

    pub fn sizes(layout: &Layout, spare_bytes: u64) -> ListSizes {
        match &layout.scheme {
            Scheme::Reduced(reduced) => ReducedRecurrence::sizes(layout, reduced, spare_bytes),
            Scheme::Sided([_, spicy]) => {
                ListSizes { heap_bytes: SidedRecurrence::list_bytes(spicy, spare_bytes), mapped_bytes: 0 }
            }
        }
    }

    /// How many rows of bits, each as wide as the strip, a thread needs for the cores of a weight.
    pub fn scratch_rows(layout: &Layout, weight: u32) -> u64 {
        let columns = layout.columns_of(weight);
        match &layout.scheme {
            Scheme::Reduced(_) => 2 * (columns + 1),
            Scheme::Sided([_, spicy]) => spicy.lines_before(layout.columns.weight_of(columns - 1) + 1),
        }
    }

    pub fn list_edges(&self, weight: u32, cores: Range<u64>, edges: &mut Edges) {
        edges.clear();
        match self {
            Self::Reduced(recurrence) => recurrence.list_edges(weight, cores, edges),
            Self::Sided(recurrence) => recurrence.list_edges(weight, cores, edges),
        }
    }

    pub fn solve(
        &self,
        task: &Task,
        space: &mut Workspace,
        lines: &mut dyn Lines,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        sink.begin_task(task);
        for cores in task.strips() {
            self.list_edges(task.weight, cores.clone(), &mut space.edges);
            let words = length_of(&cores).div_ceil(64) as usize;
            let strip = &mut Strip { task, cores, words, space, lines, sink };
            match words {
                1 => self.solve_strip::<1>(strip),
                2 => self.solve_strip::<2>(strip),
                3 | 4 => self.solve_strip::<4>(strip),
                _ => self.solve_strip::<8>(strip),
            }?;
        }
        sink.end_task()
    }

    /// `N` is the words of a row of the scratch.
    fn solve_strip<const N: usize>(&self, strip: &mut Strip) -> Result<()> {
        match self {
            Self::Reduced(recurrence) => recurrence.solve::<N>(strip),
            Self::Sided(recurrence) => recurrence.solve::<N>(strip),
        }
    }
}
