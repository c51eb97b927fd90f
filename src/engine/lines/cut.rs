//! Cuts: the sets of cores that can be solved before all others.
//!
//! No move raises a core's top row, and every move in a core lowers its weight. So a cut takes the cores below some
//! top row at each weight, and a lower weight goes at least as far as a higher one.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::rank::{Layout, Row};

/// By weight, the first top row that is not solved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cut(Vec<Row>);

/// The cores between two cuts, which are solved by rising weight. Each weight is a **step**.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Pass<'a> {
    pub from: &'a Cut,
    pub to: &'a Cut,
}

impl Cut {
    pub fn nothing(layout: &Layout) -> Self {
        Self(vec![Row::NONE; layout.last_weight() as usize + 1])
    }

    pub fn everything(layout: &Layout) -> Self {
        Self(vec![layout.end_of_tops(); layout.last_weight() as usize + 1])
    }

    #[inline]
    pub(in crate::engine) fn top(&self, weight: u32) -> Row {
        self.0[weight as usize]
    }

    /// The solved cores of a weight.
    pub fn cores(&self, layout: &Layout, weight: u32) -> Range<u64> {
        0..layout.cores_below(weight, self.top(weight))
    }

    /// Goes as far as another cut at one weight, which is the lowest at which they differ.
    pub(in crate::engine) fn catch_up(&mut self, other: &Self, weight: u32) {
        self.0[weight as usize] = other.0[weight as usize];
    }

    /// This cut with all the cores below a top row. A weight that gains any gains at least `least`, or all that it
    /// has, because a narrow strip takes much of the time of a wide one.
    pub(in crate::engine) fn extended(&self, layout: &Layout, mut top: Row, least: u64) -> Self {
        let mut cut = self.clone();
        for weight in (0..=layout.last_weight()).rev() {
            top = top.max(self.top(weight));
            let gain = |top| layout.cores_below(weight, top) - self.cores(layout, weight).end;
            while (1..least).contains(&gain(top)) && top < layout.end_of_tops() {
                top.0 += 1;
            }
            cut.0[weight as usize] = top;
        }
        cut
    }
}

impl Pass<'_> {
    pub fn step(self, layout: &Layout, weight: u32) -> Range<u64> {
        self.from.cores(layout, weight).end..self.to.cores(layout, weight).end
    }
}
