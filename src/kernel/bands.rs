//! The columns of all bland totals in one row, cut into tiles and bands.
//!
//! A **tile** is 512 columns, which are transposed together. A **band** is the columns whose lines are kept
//! together: a tile, or in tile 0 a part of it. A band has a line for every bland core that its lightest column
//! meets. So the light columns have by far the most lines, and narrow bands keep them from the heavier ones.

use std::ops::Range;

use super::backing::PAGE_BYTES;
use crate::bits::ROW_BITS;
use crate::rank::{Index, Segment, Segments};

const TILE: u64 = ROW_BITS as u64;
/// The first word and the words of each band of tile 0.
const NARROW: [(usize, usize); 4] = [(0, 1), (1, 1), (2, 2), (4, 4)];
/// A band has 1, 2, 4 or 8 words. Its **class** is the logarithm of that.
pub(super) const CLASSES: usize = 4;

/// The lines in a page, as a shift.
pub(super) fn page_shift(class: usize) -> u32 {
    (PAGE_BYTES / 8).ilog2() - class as u32
}

#[derive(Clone, Copy)]
pub(super) struct Band {
    /// Its words in the rows of its tile.
    pub first_word: usize,
    pub words: usize,
    /// The last bland total that has any of its columns.
    pub last_total: u32,
    pub pages: u64,
    /// The number of its first page among those of all bands, and how far apart the next ones are.
    first_page: u64,
    stride: u64,
}

impl Band {
    /// Bands that are alike have their pages interleaved, since a step needs the same pages of each.
    pub fn number_of(self, page: u64) -> u64 {
        self.first_page + page * self.stride
    }

    pub fn class(self) -> usize {
        self.words.ilog2() as usize
    }
}

fn band_of(column: u64) -> u64 {
    if column < TILE { u64::from((column / 32).max(1).ilog2()) } else { column / TILE + 3 }
}

fn first_column(band: u64) -> u64 {
    NARROW.get(band as usize).map_or_else(|| (band - 3) * TILE, |&(word, _)| 64 * word as u64)
}

pub(super) struct Bands {
    /// The first column of each weight, and the end of the last.
    starts: Vec<u64>,
    /// Runs of bands that differ only in their pages, with the number of the first.
    runs: Vec<(u64, Band)>,
    pub pages: u64,
}

/// The last bland total that has columns of a weight.
fn last_total(index: &Index, weight: u32) -> u32 {
    index.bland.last_total().min(index.max_total - weight)
}

impl Bands {
    pub fn new(index: &Index) -> Self {
        let mut starts = vec![0];
        for weight in 0..=index.max_total {
            starts.push(starts[weight as usize] + index.width(last_total(index, weight), weight));
        }
        let (mut runs, mut number, mut first_page) = (Vec::new(), 0, 0);
        while first_column(number) < starts[starts.len() - 1] {
            let weight = starts.partition_point(|&start| start <= first_column(number)) - 1;
            let (first_word, words) = NARROW.get(number as usize).copied().unwrap_or((0, 8));
            let last_total = last_total(index, weight as u32);
            let lines =
                index.bland.lines_before((last_total + 1).saturating_sub(index.bland.shortest as u32));
            let pages = lines.div_ceil(1 << page_shift(words.ilog2() as usize));
            let end = if words < 8 { number + 1 } else { band_of(starts[weight + 1] - 1) + 1 };
            runs.push((
                number,
                Band { first_word, words, last_total, pages, first_page, stride: end - number },
            ));
            (first_page, number) = (first_page + (end - number) * pages, end);
        }
        Self { starts, runs, pages: first_page }
    }

    /// A band, and how many from it on are alike.
    fn get_alike(&self, number: u64) -> (Band, u64) {
        let (first, band) = self.runs[self.runs.partition_point(|&(first, _)| first <= number) - 1];
        (Band { first_page: band.first_page + number - first, ..band }, first + band.stride - number)
    }

    fn get(&self, number: u64) -> Band {
        self.get_alike(number).0
    }

    /// Cuts these bands into runs of like ones: the first of each, and how many.
    pub fn alike(&self, numbers: Vec<Range<u64>>) -> impl Iterator<Item = (Band, u64)> {
        numbers.into_iter().flat_map(move |mut numbers| {
            std::iter::from_fn(move || {
                let (band, alike) = (!numbers.is_empty()).then(|| self.get_alike(numbers.start))?;
                let count = alike.min(numbers.end - numbers.start);
                numbers.start += count;
                Some((band, count))
            })
        })
    }

    /// The bands of a tile, as far as one of its columns.
    pub fn of_tile(&self, tile: u64, last_column: usize) -> impl DoubleEndedIterator<Item = Band> + Clone {
        (band_of(tile * TILE)..=band_of(tile * TILE + last_column as u64)).map(|number| self.get(number))
    }

    /// The numbers of the bands whose lines a bland total may touch.
    pub fn of_total(&self, index: &Index, bland: u32) -> Vec<Range<u64>> {
        let top = index.max_total - bland;
        let mut numbers = Vec::new();
        numbers.push(0..band_of(self.starts[top as usize + 1].min(TILE) - 1) + 1);
        for weight in 0..=top {
            // A line is seeded from the block with one more single stick, which the next total settles first.
            let reach = (bland + u32::from(index.space.folds())).min(last_total(index, weight));
            let (start, width) = (self.starts[weight as usize], index.width(reach, weight));
            let known = numbers[numbers.len() - 1].end;
            if width > 0 && band_of(start + width - 1) >= known {
                numbers.push(band_of(start).max(known)..band_of(start + width - 1) + 1);
            }
        }
        numbers
    }

    /// How many of those are in each class.
    pub fn count_by_class(&self, index: &Index, bland: u32) -> [u64; CLASSES] {
        let (numbers, mut counts) = (self.of_total(index, bland), [0; CLASSES]);
        numbers[0].clone().for_each(|number| counts[self.get(number).class()] += 1);
        counts[CLASSES - 1] = numbers[1..].iter().map(|run| run.end - run.start).sum();
        counts
    }

    /// The columns that a bland total has up to a layer, a tile at a time.
    pub fn tiles<'a>(&'a self, index: &'a Index, bland: u32, layer: u32) -> TileWalk<'a> {
        let segments = index.segments(bland, 0..index.columns_to(bland, layer));
        TileWalk { all_starts: &self.starts, own_starts: index.column_starts(bland), segments, rest: None }
    }
}

/// The columns of a bland total that lie in one tile. The tile's other columns are settled, or too heavy.
#[derive(Default)]
pub(super) struct TileColumns {
    pub tile: u64,
    /// Each with its place in the tile. There are none once a walk is over.
    pub segments: Vec<(usize, Segment)>,
}

impl TileColumns {
    pub fn last_column(&self) -> usize {
        self.segments.last().map_or(0, |(at, segment)| at + segment.len as usize - 1)
    }

    pub fn last_weight(&self) -> Option<u32> {
        self.segments.last().map(|(_, segment)| segment.block.weight())
    }
}

pub(super) struct TileWalk<'a> {
    all_starts: &'a [u64],
    own_starts: &'a [u64],
    segments: Segments<'a>,
    rest: Option<Segment>,
}

impl TileWalk<'_> {
    /// Replaces `columns` by those of the next tile.
    pub fn advance(&mut self, columns: &mut TileColumns) {
        columns.segments.clear();
        columns.tile = u64::MAX;
        while let Some(segment) = self.rest.take().or_else(|| self.segments.next()) {
            let weight = segment.block.weight() as usize;
            let column = self.all_starts[weight] + segment.column - self.own_starts[weight];
            if column / TILE > columns.tile {
                self.rest = Some(segment);
                return;
            }
            let (inside, rest) = segment.split(TILE - column % TILE);
            columns.segments.push(((column % TILE) as usize, inside));
            (columns.tile, self.rest) = (column / TILE, rest);
        }
    }
}
