//! The columns, cut into bands, and the bands dealt to the ranks.
//!
//! A **band** is the columns whose lines are kept together: a tile, or in the first tile a part of it. A band has a
//! line for every core that its lightest column meets. So the light columns have by far the most lines, and narrow
//! bands keep them from the heavier ones.
//!
//! A band that is too much for one rank is cut into **pieces**, which take its lines in turn by their sticks. The
//! pieces of all bands go round the ranks in order.

use std::ops::Range;

use super::lifetime::Lifetime;
use super::pool::PAGE_WORDS;
use crate::engine::recurrence::{Sheet, TILE, band_words};
use crate::rank::Layout;
use crate::team::Seat;

/// The words of each band of the first tile.
const NARROW: [usize; 4] = [1, 1, 2, 4];
/// No piece is to be more than this part of a rank's even share. Each further piece of a band adds to the traffic.
const PIECES_A_RANK: u64 = 4;
/// Most lines of a band lie within about this many numbers of sticks, so more pieces would not be even.
const MOST_PIECES: u64 = 16;
/// Besides its words, a line costs as much time as this many more.
const LINE_WORDS: u64 = 4;

#[derive(Clone, Copy)]
pub(in crate::engine) struct Band {
    pub number: u32,
    /// Its words in the rows of its tile.
    pub first_word: usize,
    pub words: usize,
    /// The heaviest core that has any of its columns.
    pub last_weight: u32,
    /// The highest balance of its columns.
    pub balance: i32,
    /// A power of two.
    pub pieces: u32,
    /// The rank that keeps the first piece.
    first_keeper: usize,
    /// The piece that this rank keeps, if any.
    pub own_piece: Option<u32>,
    /// By sheet, its places in this rank's table of pages: where they start, and the end of the last.
    page_starts: [u64; Sheet::ALL.len() + 1],
}

impl Band {
    pub fn lines_a_page(&self) -> u64 {
        (PAGE_WORDS / self.words) as u64
    }

    /// Whether this rank keeps the lines with these sticks.
    #[inline(always)]
    pub fn keeps(&self, sticks: u32) -> bool {
        self.own_piece == Some(sticks & (self.pieces - 1))
    }

    pub fn places(&self, sheet: Sheet) -> Range<usize> {
        self.page_starts[sheet.index()] as usize..self.page_starts[sheet.index() + 1] as usize
    }

    /// How many pages a sheet has in the whole band.
    fn pages(&self, layout: &Layout, sheet: Sheet) -> u64 {
        let added = sheet.added_weights(layout);
        let weight = self.last_weight.checked_sub(*added.start()).filter(|_| !added.is_empty());
        weight
            .map_or(0, |weight| layout.first_line(weight, layout.end_of_tops()).div_ceil(self.lines_a_page()))
    }

    /// How many lines it could have, in all sheets.
    fn lines(&self, layout: &Layout) -> u64 {
        Lifetime::all(layout).map(|it| self.pages(layout, it.sheet)).sum::<u64>() * self.lines_a_page()
    }
}

pub(in crate::engine) struct Bands {
    seat: Seat,
    /// By number, and so by falling `last_weight`.
    pub all: Vec<Band>,
    /// The size of this rank's table of pages.
    pub places: u64,
}

impl Bands {
    pub fn new(layout: &Layout, seat: Seat) -> Self {
        let mut all = Vec::new();
        let mut column = 0;
        while column < layout.columns.count() {
            let words = NARROW.get(all.len()).copied().unwrap_or(8);
            let columns = column..column + 64 * words as u64;
            let runs = layout.columns.runs(columns.clone());
            all.push(Band {
                number: all.len() as u32,
                first_word: (column % TILE / 64) as usize,
                words,
                last_weight: layout.last_weight().min(layout.max_total - layout.columns.weight_of(column)),
                balance: runs.map(|run| run.class.balance()).max().expect("a band has columns"),
                pieces: 1,
                first_keeper: 0,
                own_piece: None,
                page_starts: [0; _],
            });
            column = columns.end;
        }
        let mut bands = Self { seat, all, places: 0 };
        bands.deal(layout);
        bands
    }

    fn deal(&mut self, layout: &Layout) {
        let Seat { rank, ranks } = self.seat;
        let cost = |band: &Band| band.lines(layout) * (band.words as u64 + LINE_WORDS);
        let largest = (self.all.iter().map(cost).sum::<u64>() / ranks as u64 / PIECES_A_RANK).max(1);
        let mut next_keeper = 0;
        for band in &mut self.all {
            let pieces = cost(band).div_ceil(largest).next_power_of_two().min(MOST_PIECES);
            band.pieces = pieces.min(1 << ranks.ilog2()) as u32;
            band.first_keeper = next_keeper;
            band.own_piece =
                Some(((rank + ranks - next_keeper) % ranks) as u32).filter(|&it| it < band.pieces);
            next_keeper = (next_keeper + band.pieces as usize) % ranks;
            band.page_starts[0] = self.places;
            for sheet in Sheet::ALL {
                self.places += band.own_piece.map_or(0, |_| band.pages(layout, sheet));
                band.page_starts[sheet.index() + 1] = self.places;
            }
        }
    }

    /// The rank of each piece of a band.
    pub fn keepers(&self, band: &Band) -> impl Iterator<Item = usize> + use<> {
        let ranks = self.seat.ranks;
        (band.first_keeper..band.first_keeper + band.pieces as usize).map(move |rank| rank % ranks)
    }

    pub fn other_keepers(&self, band: &Band) -> impl Iterator<Item = usize> + use<> {
        let own = self.seat.rank;
        self.keepers(band).filter(move |&rank| rank != own)
    }

    /// By rank, the size of its table of pages.
    pub fn places_by_rank(&self, layout: &Layout) -> Vec<u64> {
        let mut places = vec![0; self.seat.ranks];
        for band in &self.all {
            let pages: u64 = Sheet::ALL.into_iter().map(|sheet| band.pages(layout, sheet)).sum();
            self.keepers(band).for_each(|rank| places[rank] += pages);
        }
        places
    }

    /// The bands that have some columns, which begin a tile.
    pub fn of(&self, columns: &Range<u64>) -> &[Band] {
        match (columns.start / TILE) as usize {
            0 => &self.all[..=band_words(columns).ilog2() as usize],
            tile => &self.all[tile + NARROW.len() - 1..][..1],
        }
    }

    /// The bands that the cores of a weight have.
    pub fn reaching(&self, weight: u32) -> &[Band] {
        &self.all[..self.all.partition_point(|band| band.last_weight >= weight)]
    }
}
