//! A pass: the bland cores between two cuts, solved by rising total. Each total is one **step**.
//!
//! Lines are numbered by total, then rank. A line is started by its own core, and then read by that core with
//! one more row of each length in turn. So it is in use at consecutive steps of a pass, until its next reader
//! lies beyond the cut. From then on it is **carried**, and only in the bands that its next reader has.

use std::ops::Range;

use itertools::Itertools;
use rangemap::RangeSet;

use super::bands::{Band, CLASSES, page_shift};
use super::cut::Cut;
use crate::rank::Cores;

/// How many totals a step may be ahead of the oldest one under way.
pub(super) const STEPS_AHEAD: u32 = 8;

pub(super) struct Pass<'a> {
    cores: &'a Cores,
    pub from: &'a Cut,
    pub to: &'a Cut,
    /// The reads of the two cuts.
    reads: [Vec<Vec<u64>>; 2],
}

/// The pages that hold these rising ranges of lines.
fn pages(lines: impl Iterator<Item = Range<u64>>, class: usize) -> impl Iterator<Item = Range<u64>> {
    let pages =
        lines.map(move |lines| lines.start >> page_shift(class)..lines.end.div_ceil(1 << page_shift(class)));
    pages.coalesce(|low, high| if high.start <= low.end { Ok(low.start..high.end) } else { Err((low, high)) })
}

impl<'a> Pass<'a> {
    pub fn new(cores: &'a Cores, from: &'a Cut, to: &'a Cut) -> Self {
        Self { cores, from, to, reads: [from.reads(cores), to.reads(cores)] }
    }

    pub fn last_total(&self) -> u32 {
        self.from.0.len() as u32 - 1
    }

    pub fn step(&self, bland: u32) -> Range<u64> {
        self.from.0[bland as usize]..self.to.0[bland as usize]
    }

    /// The lines that the cores of a step meet through a row of one length.
    fn lines(&self, bland: u32, row: usize) -> Range<u64> {
        let [from, to] = self.reads.each_ref().map(|reads| reads[bland as usize][row]);
        let first = self.cores.lines_before(bland - row as u32);
        first + from..first + to
    }

    /// All the lines of a step, in rising order. Those that the step before started may still be waiting.
    fn touched(&self, bland: u32, with_waiting: bool) -> impl Iterator<Item = Range<u64>> {
        let read = (self.cores.shortest..self.reads[0][bland as usize].len()).rev();
        let waiting =
            (with_waiting && self.cores.shortest > 1 && bland > 0).then(|| self.lines(bland - 1, 0));
        let lines = read.map(move |row| self.lines(bland, row)).chain(waiting).chain([self.lines(bland, 0)]);
        lines.filter(|lines| !lines.is_empty())
    }

    /// The pages that a step touches in a band of one class.
    pub fn pages(&self, bland: u32, class: usize) -> impl Iterator<Item = Range<u64>> {
        pages(self.touched(bland, false), class)
    }

    /// The memory that a step's lines take if one page of each band of a class comes to this many bytes.
    pub fn working_bytes(&self, bland: u32, page_bytes: [u64; CLASSES]) -> u64 {
        if self.step(bland).is_empty() {
            return 0;
        }
        let lines = self.touched(bland, true).collect_vec();
        let count =
            |class| pages(lines.iter().cloned(), class).map(|pages| pages.end - pages.start).sum::<u64>();
        (0..CLASSES).map(|class| page_bytes[class] * count(class)).sum()
    }

    /// The part of that which the step before works in too.
    pub fn bytes_taken_over(&self, bland: u32, page_bytes: [u64; CLASSES]) -> u64 {
        let count = |class| {
            let [before, own] = [bland - 1, bland].map(|bland| RangeSet::from_iter(self.pages(bland, class)));
            before.intersection(&own).map(|pages| pages.end - pages.start).sum::<u64>()
        };
        (0..CLASSES).map(|class| page_bytes[class] * count(class)).sum()
    }

    /// How many lines are carried beyond the pass to a reader of this total.
    pub fn carried_to(&self, bland: u32) -> u64 {
        let (reads, bland, shortest) = (&self.reads[1], bland as usize, self.cores.shortest);
        let offered =
            |row: usize| if row == shortest { reads[bland - row][0] } else { reads[bland - 1][row - 1] };
        (shortest..reads[bland].len()).map(|row| offered(row) - reads[bland][row]).sum()
    }

    /// The pages of a step in bands of one class, each with the next step that touches it. A step that cannot
    /// begin before these pages are put away does not count.
    pub fn next_uses(&self, bland: u32, class: usize) -> Vec<(Range<u64>, Option<u32>)> {
        let (mut left, mut uses) = (RangeSet::from_iter(self.pages(bland, class)), Vec::new());
        for next in bland + 1..=self.last_total().min(bland + STEPS_AHEAD) {
            for again in self.pages(next, class) {
                let shared = |pages: &Range<u64>| pages.start.max(again.start)..pages.end.min(again.end);
                uses.extend(left.overlapping(&again).map(|pages| (shared(pages), Some(next))));
                left.remove(again);
            }
        }
        uses.extend(left.into_iter().map(|pages| (pages, None)));
        uses
    }

    /// Whether, after a step, a page has a line that is started and has a reader to come.
    pub fn is_alive(&self, after: u32, band: Band, page: u64) -> bool {
        let (cores, shift) = (self.cores, page_shift(band.class()));
        let reads =
            |total: u32, row: u32| self.reads[usize::from(total <= after)][total as usize][row as usize];
        let (start, end) = (page << shift, (page + 1) << shift);
        let totals = cores.total_of_line(start)..(band.last_total + 1).saturating_sub(cores.shortest as u32);
        totals.take_while(|&total| cores.lines_before(total) < end).any(|total| {
            let (first, last_row) =
                (cores.lines_before(total), (band.last_total - total).min(cores.longest as u32));
            start.max(first + reads(total + last_row, last_row)) < end.min(first + reads(total, 0))
        })
    }
}
