//! When lines are read.
//!
//! A line is started by its own core, and then read by that core with one more row of each length in turn. So its
//! readers come by rising weight, and their top rows never fall. Of the lines of one weight, those that a cut has
//! read at some higher weight are therefore the first ones: those below some top row. Planes are much the same.
//!
//! A line whose next reader lies beyond the pass is **carried**, and only in the bands that this reader has.

use std::ops::{Range, RangeInclusive};

use super::cut::{Cut, Pass};
use crate::engine::recurrence::Sheet;
use crate::rank::{Layout, Row};

/// A plane's reader may have a top row that is one longer than the plane's own, and of the other side.
const PLANE_SLACK: u32 = 3;

/// Of the lines of one sheet. `weight` is always that of the lines' own cores.
#[derive(Clone)]
pub(in crate::engine) struct Lifetime<'a> {
    layout: &'a Layout,
    pub sheet: Sheet,
    /// How much heavier a reader can be.
    added: RangeInclusive<u32>,
}

impl<'a> Lifetime<'a> {
    /// Those of the sheets that a layout uses.
    pub fn all(layout: &'a Layout) -> impl Iterator<Item = Self> {
        let all = Sheet::ALL.into_iter().map(move |sheet| Self {
            layout,
            sheet,
            added: sheet.added_weights(layout),
        });
        all.filter(|lifetime| !lifetime.added.is_empty())
    }

    pub fn first_reader(&self, weight: u32) -> u32 {
        weight + self.added.start()
    }

    /// The weights that read the lines of a weight, in a band that ends at `last`.
    pub fn readers(&self, weight: u32, last: u32) -> RangeInclusive<u32> {
        self.first_reader(weight)..=last.min(weight + self.added.end())
    }

    /// The weights whose lines a step may start, hold or read.
    pub fn weights_in_use(&self, step: u32) -> RangeInclusive<u32> {
        step.saturating_sub(*self.added.end())..=step
    }

    pub fn lines(&self, weight: u32, tops: Range<Row>) -> Range<u64> {
        self.layout.first_line(weight, tops.start.min(tops.end))..self.layout.first_line(weight, tops.end)
    }

    /// The lines below this top row are those that some core of the cut with the weight `reader` may read.
    fn reached(&self, cut: &Cut, weight: u32, reader: u32) -> Row {
        let added = reader - weight;
        let shortest = if let Sheet::Lines(_) = self.sheet { added } else { added / 2 + 1 };
        if Row::new(self.sheet.side(), shortest) < cut.top(reader) { cut.top(reader) } else { Row::NONE }
    }

    /// The lines below this top row have all their readers up to that weight in the cut.
    pub fn read(&self, cut: &Cut, weight: u32, reader: u32) -> Row {
        let reached = self.reached(cut, weight, reader);
        let (Sheet::Planes(side), Some(reduced)) = (self.sheet, self.layout.reduced()) else {
            return reached;
        };
        let longest = (reader - weight - reduced.cores.shortest).min(reduced.cores.longest[side as usize]);
        if Row::new(side, longest) < reached { reached } else { Row(reached.0.saturating_sub(PLANE_SLACK)) }
    }

    /// The lines below this top row have no reader beyond the cut, in a band that ends at `last` and has them.
    pub fn dead(&self, cut: &Cut, weight: u32, last: u32) -> Row {
        self.read(cut, weight, *self.readers(weight, last).end())
    }

    /// The top rows of the lines that a step reads.
    pub fn touched(&self, pass: Pass, weight: u32, step: u32) -> Range<Row> {
        if !self.readers(weight, step).contains(&step) || pass.from.top(step) == pass.to.top(step) {
            return Row::NONE..Row::NONE;
        }
        self.read(pass.from, weight, step)..self.reached(pass.to, weight, step)
    }

    /// The pass is done with the lines from this top row on when a step is over.
    pub fn held_after(&self, pass: Pass, weight: u32, step: u32) -> Row {
        let next = self.first_reader(weight).max(step + 1);
        let has_reader = self.readers(weight, self.layout.last_weight()).contains(&next);
        if has_reader { self.reached(pass.to, weight, next) } else { Row::NONE }
    }

    /// The same while the step is under way.
    pub fn held_during(&self, pass: Pass, weight: u32, step: u32) -> Row {
        if step == weight { pass.to.top(weight) } else { self.held_after(pass, weight, step - 1) }
    }
}
