//! A strip's edges, arranged for going through many bands.
//!
//! The lines that a strip meets lie in a few hundred **segments** of consecutive numbers, each within one page of any
//! band. So only those are looked up for each band, and an edge is a place in one of them.

use crate::engine::recurrence::{Edge, Edges};
use crate::rank::Side;

/// The lines in a segment: those of a page in the widest band.
pub(super) const SEGMENT_LINES: u64 = 64;
/// Neighbouring edges take turns among a few dozen segments. One that is not remembered is only listed again.
const REMEMBERED: usize = 256;
/// No segment has a lane.
const UNKNOWN: (Edge, u32) = (Edge::new(0, 0, 1), 0);

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Segment {
    pub first_line: u64,
    /// As in an edge.
    pub sticks: u32,
}

/// A line, and the lane of the core that meets it.
#[derive(Clone, Copy)]
pub(super) struct Route {
    /// Its segment's place in the list, and its own in that segment.
    pub segment: u32,
    pub place: u16,
    pub lane: u16,
}

/// The routes into one sheet.
pub(super) struct RouteList {
    pub segments: Vec<Segment>,
    pub routes: Vec<Route>,
    /// By a hash: a segment as the edge of its first line and lane, and its place in the list.
    remembered: Box<[(Edge, u32); REMEMBERED]>,
}

impl Default for RouteList {
    fn default() -> Self {
        Self { segments: Vec::new(), routes: Vec::new(), remembered: Box::new([UNKNOWN; REMEMBERED]) }
    }
}

impl RouteList {
    fn clear(&mut self) {
        if !self.routes.is_empty() {
            self.segments.clear();
            self.routes.clear();
            self.remembered.fill(UNKNOWN);
        }
    }

    #[inline(always)]
    fn extend(&mut self, edges: impl Iterator<Item = Edge>) {
        let Self { segments, routes, remembered } = self;
        routes.extend(edges.map(|edge| {
            let first = edge.rounded_down(SEGMENT_LINES);
            let known = &mut remembered[first.hash() % REMEMBERED];
            if known.0 != first {
                *known = (first, segments.len() as u32);
                segments.push(Segment { first_line: first.line(), sticks: first.sticks() });
            }
            Route { segment: known.1, place: (edge.line() % SEGMENT_LINES) as u16, lane: edge.lane() as u16 }
        }));
    }
}

/// Those of one side.
#[derive(Default)]
pub(super) struct SideRoutes {
    /// The lines that are read, and after them those that take in a plane.
    pub lines: RouteList,
    /// The planes that those take in.
    pub planes: RouteList,
    pub own: RouteList,
}

impl SideRoutes {
    /// The routes of the lines that are read, and of those that take in a plane.
    #[inline(always)]
    pub fn reads_and_takers(&self) -> (&[Route], &[Route]) {
        self.lines.routes.split_at(self.lines.routes.len() - self.planes.routes.len())
    }
}

/// By side.
#[derive(Default)]
pub(in crate::engine) struct Routes([SideRoutes; 2]);

impl Routes {
    pub fn fill(&mut self, edges: &Edges) {
        for (side, SideRoutes { lines, planes, own }) in self.0.iter_mut().enumerate() {
            let takes = &edges.takes[side];
            [&mut *lines, &mut *planes, &mut *own].into_iter().for_each(RouteList::clear);
            lines.extend(edges.reads[side].iter().copied());
            lines.extend(takes.iter().map(|&(line, _)| line));
            planes.extend(takes.iter().map(|&(line, plane)| Edge::new(plane, line.sticks(), 0)));
            own.extend(edges.own[side].iter().copied());
        }
    }

    pub(super) fn of(&self, side: Side) -> &SideRoutes {
        &self.0[side as usize]
    }
}
