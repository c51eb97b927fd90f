//! A strip's way to its lines: their addresses in one band at a time, and the bits that pass to and from a tile.
//!
//! Threads need no locks here. Only one step is under way, its strips all have different lines, and the planes that
//! they share are only read.

use std::ops::Range;

use itertools::iproduct;

use super::bands::Band;
use super::pages::{Pages, SheetPages};
use super::pool::{FreeList, PAGE_WORDS, Page};
use super::routes::{Route, RouteList, Routes, SideRoutes};
use crate::bits::{BitRow, Isa, Prefetcher, ROW_BITS, Tile, Words};
use crate::engine::recurrence::{Edges, Lines, Sheet};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::rank::Side;

/// What happens between a band's lines and the rows of a tile, as in `Lines`.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Flow {
    Gather(Side),
    Scatter(Side),
    Start(Sheet),
}

impl Flow {
    fn side(self) -> Side {
        match self {
            Self::Gather(side) | Self::Scatter(side) => side,
            Self::Start(sheet) => sheet.side(),
        }
    }
}

/// The way to the lines that other ranks keep.
pub(in crate::engine) trait Remote {
    /// Waits until the strip's next tile can be gathered.
    fn await_tile(&mut self) -> Result<()>;
    fn relay(&mut self, flow: Flow, band: &Band, cores: &Range<u64>, tile: &mut Tile);
}

/// The first word of a segment in a band, or null if this rank does not have it. It is valid until the step is over.
#[derive(Clone, Copy)]
struct Address(*mut u64);

// SAFETY: it points into the pool, which all threads share.
#[allow(unsafe_code)]
unsafe impl Send for Address {}

/// Where the segments of one side's routes are in one band.
#[derive(Default)]
struct Addresses {
    lines: Vec<Address>,
    planes: Vec<Address>,
}

/// Gives each segment its address. With a free list, pages that are absent are made.
fn find(
    pages: SheetPages,
    band: &Band,
    list: &RouteList,
    mut free: Option<&mut FreeList>,
    addresses: &mut Vec<Address>,
) -> Result<()> {
    addresses.clear();
    for segment in &list.segments {
        let word = segment.first_line * band.words as u64;
        let page = match &mut free {
            _ if !band.keeps(segment.sticks) => None,
            Some(free) => Some(pages.find_or_make(word / PAGE_WORDS as u64, free)?),
            None => pages.find(word / PAGE_WORDS as u64),
        };
        let within = |page: *mut Page| page.cast::<u64>().wrapping_add(word as usize % PAGE_WORDS);
        addresses.push(Address(page.map_or(std::ptr::null_mut(), within)));
    }
    Ok(())
}

/// The line that a route leads to, in a band of `W` words.
#[inline(always)]
fn line_of<const W: usize>(addresses: &[Address], route: Route) -> Option<*mut [u64; W]> {
    let Address(first) = addresses[route.segment as usize];
    (!first.is_null()).then_some(first.cast::<[u64; W]>().wrapping_add(usize::from(route.place)))
}

/// Shows `pass` the line of each route that this rank has, and the band's words of its lane's row.
#[inline(always)]
#[allow(unsafe_code)]
fn for_each_line<const FIRST: usize, const W: usize>(
    addresses: &[Address],
    routes: &[Route],
    tile: &mut Tile,
    pass: impl Fn(&mut [u64; W], &mut [u64; W]),
) {
    for &route in routes {
        if let Some(line) = line_of::<W>(addresses, route) {
            // SAFETY: no other strip of the step touches a line that this one reads or starts.
            pass(
                unsafe { &mut *line },
                &mut tile.0[usize::from(route.lane) % ROW_BITS].as_chunks_mut().0[FIRST / W],
            );
        }
    }
}

#[allow(unsafe_code)]
impl Addresses {
    fn find(
        &mut self,
        pages: &Pages,
        band: &Band,
        side: Side,
        routes: &Routes,
        free: &mut FreeList,
    ) -> Result<()> {
        let routes = routes.of(side);
        find(pages.of(band, Sheet::Lines(side)), band, &routes.lines, Some(free), &mut self.lines)?;
        find(pages.of(band, Sheet::Planes(side)), band, &routes.planes, None, &mut self.planes)
    }

    /// For a start, `lines` are those of the cores' own routes.
    fn transfer(&self, isa: Isa, flow: Flow, band: &Band, routes: &Routes, tile: &mut Tile) {
        isa.run(
            #[inline(always)]
            || match (band.first_word, band.words) {
                (0, 1) => self.transfer_words::<0, 1>(flow, routes, tile),
                (1, _) => self.transfer_words::<1, 1>(flow, routes, tile),
                (2, _) => self.transfer_words::<2, 2>(flow, routes, tile),
                (4, _) => self.transfer_words::<4, 4>(flow, routes, tile),
                _ => self.transfer_words::<0, 8>(flow, routes, tile),
            },
        );
    }

    /// For the band of `W` words from the word `FIRST` on.
    #[inline(always)]
    fn transfer_words<const FIRST: usize, const W: usize>(
        &self,
        flow: Flow,
        routes: &Routes,
        tile: &mut Tile,
    ) {
        let routes = routes.of(flow.side());
        let (reads, takers) = routes.reads_and_takers();
        let lines = &self.lines[..];
        if let Flow::Gather(_) = flow {
            for (&taker, &plane) in takers.iter().zip(&routes.planes.routes) {
                if let (Some(line), Some(plane)) =
                    (line_of::<W>(lines, taker), line_of::<W>(&self.planes, plane))
                {
                    // SAFETY: the line is this strip's own during the step, and nothing writes to the plane.
                    unsafe { *line = (*line).or(*plane) };
                }
            }
        }
        let routes = if let Flow::Start(_) = flow { &routes.own.routes } else { reads };
        match flow {
            Flow::Gather(_) => {
                for_each_line::<FIRST, W>(lines, routes, tile, |line, row| *row = row.or(*line))
            }
            Flow::Scatter(_) => {
                for_each_line::<FIRST, W>(lines, routes, tile, |line, row| *line = line.or(*row))
            }
            Flow::Start(_) => for_each_line::<FIRST, W>(lines, routes, tile, |line, row| *line = *row),
        }
    }

    /// In a band of whole rows.
    fn aim(&self, routes: &SideRoutes, ahead: &mut Prefetcher) {
        for (addresses, routes) in
            [(&self.lines, routes.reads_and_takers().0), (&self.planes, &routes.planes.routes)]
        {
            let address = |route: &Route| {
                addresses[route.segment as usize].0.addr() + usize::from(route.place) * size_of::<BitRow>()
            };
            ahead.add(routes.iter().map(address));
        }
    }
}

/// What one thread keeps for reaching this rank's lines.
pub(in crate::engine) struct Access {
    isa: Isa,
    pub(super) free: FreeList,
    /// These are of the present strip.
    routes: Routes,
    /// By band of the present tile, then by side. Only the first tile has more than one.
    present: [[Addresses; 2]; 4],
    /// Those of the next tile, which are found early so that its lines can be prefetched.
    next: [Addresses; 2],
    has_next: bool,
    /// For starts, and for other ranks' strips.
    spare: Addresses,
}

impl Access {
    pub fn new(isa: Isa) -> Self {
        Self {
            isa,
            free: FreeList::default(),
            routes: Routes::default(),
            present: Default::default(),
            next: Default::default(),
            has_next: false,
            spare: Addresses::default(),
        }
    }

    /// Does a flow in this rank's lines of a band: for another rank's strip of the present step, which no other thread
    /// serves, or without `routes` for its own.
    pub fn serve(
        &mut self,
        pages: &Pages,
        flow: Flow,
        band: &Band,
        routes: Option<&Routes>,
        tile: &mut Tile,
    ) -> Result<()> {
        let routes = routes.unwrap_or(&self.routes);
        match flow {
            Flow::Gather(side) | Flow::Scatter(side) => {
                self.spare.find(pages, band, side, routes, &mut self.free)
            }
            Flow::Start(sheet) => find(
                pages.of(band, sheet),
                band,
                &routes.of(sheet.side()).own,
                Some(&mut self.free),
                &mut self.spare.lines,
            ),
        }?;
        self.spare.transfer(self.isa, flow, band, routes, tile);
        Ok(())
    }
}

/// The lines of one task's strips, on whichever ranks they are.
pub(in crate::engine) struct StripLines<'a> {
    pub pages: &'a Pages<'a>,
    pub access: &'a mut Access,
    pub remote: Option<&'a mut dyn Remote>,
    /// The sides that have lines.
    pub sides: &'a [Side],
    pub interrupt: &'a Interrupt,
    /// Of the present strip.
    pub cores: Range<u64>,
}

impl StripLines<'_> {
    fn relay(&mut self, flow: Flow, band: &Band, tile: &mut Tile) {
        if let Some(remote) = &mut self.remote {
            remote.relay(flow, band, &self.cores, tile);
        }
    }

    /// A gather or a scatter in the nth band of the present tile.
    fn transfer(&mut self, flow: Flow, nth: usize, band: &Band, tile: &mut Tile) {
        let Access { isa, routes, present, .. } = &*self.access;
        if band.own_piece.is_some() {
            present[nth][flow.side() as usize].transfer(*isa, flow, band, routes, tile);
        }
        self.relay(flow, band, tile);
    }
}

impl Lines for StripLines<'_> {
    fn begin_strip(&mut self, cores: Range<u64>, edges: &Edges) {
        self.cores = cores;
        self.access.routes.fill(edges);
        self.access.has_next = false;
    }

    fn gather(
        &mut self,
        columns: Range<u64>,
        next: Option<Range<u64>>,
        tiles: &mut [Tile; 2],
        ahead: &mut Prefetcher,
    ) -> Result<()> {
        self.interrupt.check()?;
        self.remote.as_mut().map_or(Ok(()), |remote| remote.await_tile())?;
        let pages = self.pages;
        for ((nth, band), &side) in iproduct!(pages.bands.of(&columns).iter().enumerate(), self.sides) {
            let Access { free, routes, present, next, has_next, .. } = &mut *self.access;
            if *has_next {
                std::mem::swap(&mut present[nth][side as usize], &mut next[side as usize]);
            } else if band.own_piece.is_some() {
                present[nth][side as usize].find(pages, band, side, routes, free)?;
            }
            self.transfer(Flow::Gather(side), nth, band, &mut tiles[side as usize]);
        }
        let Access { free, routes, next: addresses, has_next, .. } = &mut *self.access;
        let next = next.map(|columns| &pages.bands.of(&columns)[0]).filter(|band| band.own_piece.is_some());
        *has_next = next.is_some();
        ahead.clear();
        for (band, &side) in iproduct!(next, self.sides) {
            addresses[side as usize].find(pages, band, side, routes, free)?;
            addresses[side as usize].aim(routes.of(side), ahead);
        }
        Ok(())
    }

    fn scatter(&mut self, side: Side, columns: Range<u64>, tile: &mut Tile) {
        for (nth, band) in self.pages.bands.of(&columns).iter().enumerate() {
            self.transfer(Flow::Scatter(side), nth, band, tile);
        }
    }

    fn start(&mut self, sheet: Sheet, columns: Range<u64>, tile: &mut Tile) -> Result<()> {
        for band in self.pages.bands.of(&columns) {
            if band.own_piece.is_some() {
                self.access.serve(self.pages, Flow::Start(sheet), band, None, tile)?;
            }
            self.relay(Flow::Start(sheet), band, tile);
        }
        Ok(())
    }
}
