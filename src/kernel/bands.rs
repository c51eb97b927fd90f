//! The columns of all bland totals in one row, cut into tiles and bands, and the bands dealt to the ranks.
//!
//! A **tile** is 512 columns, which are transposed together. A **band** is the columns whose lines are kept
//! together: a tile, or in tile 0 a part of it. A band has a line for every bland core that its lightest column
//! meets. So the light columns have by far the most lines, and narrow bands keep them from the heavier ones.
//!
//! A band that is too much for one rank is cut into **pieces**, which take turns to have 512 lines. The pieces of
//! all bands go round the ranks in order, and each rank numbers only the pages that it keeps.

use std::ops::Range;

use super::backing::PAGE_BYTES;
use crate::bits::ROW_BITS;
use crate::rank::Index;
use crate::team::Seat;

pub(super) const TILE: u64 = ROW_BITS as u64;
/// The first word and the words of each band of tile 0.
const NARROW: [(usize, usize); 4] = [(0, 1), (1, 1), (2, 2), (4, 4)];
/// A band has 1, 2, 4 or 8 words. Its **class** is the logarithm of that.
pub(super) const CLASSES: usize = 4;
/// No piece is to be more than this part of a rank's even share. Each further piece of a band adds to the traffic.
const PIECES_A_RANK: u64 = 8;
/// Besides its words, a line costs as much time as this many more.
const LINE_WORDS: u64 = 4;

/// The lines in a page, as a shift.
pub(super) fn page_shift(class: usize) -> u32 {
    (PAGE_BYTES / 8).ilog2() - class as u32
}

#[derive(Clone, Copy, Default)]
pub(super) struct Band {
    pub number: u64,
    /// Its words in the rows of its tile.
    pub first_word: usize,
    pub words: usize,
    /// The last bland total that has any of its columns.
    pub last_total: u32,
    pub pages: u64,
    /// How many pieces it has, as a shift, and which rank keeps the first.
    piece_shift: u32,
    first_keeper: u64,
    /// The piece that this rank keeps. It is past the last if there is none.
    own_piece: u64,
    /// The number of that piece's first page on this rank, and how far apart the next ones are.
    first_page: u64,
    stride: u64,
}

impl Band {
    pub fn class(self) -> usize {
        self.words.ilog2() as usize
    }

    pub fn pieces(self) -> u64 {
        1 << self.piece_shift
    }

    pub fn piece_of(self, line: u64) -> u64 {
        (line >> page_shift(0)) & (self.pieces() - 1)
    }

    pub fn has_own_piece(self) -> bool {
        self.own_piece < self.pieces()
    }

    /// Whether this rank keeps a line.
    pub fn keeps(self, line: u64) -> bool {
        self.piece_of(line) == self.own_piece
    }

    /// Bands that are alike have their pages interleaved, since a step needs the same pages of each.
    pub fn number_of(self, page: u64) -> u64 {
        let (turn, within) = (page >> self.class() >> self.piece_shift, page & (self.words as u64 - 1));
        self.first_page + (turn << self.class() | within) * self.stride
    }
}

fn band_of(column: u64) -> u64 {
    if column < TILE { u64::from((column / 32).max(1).ilog2()) } else { column / TILE + 3 }
}

fn first_column(band: u64) -> u64 {
    NARROW.get(band as usize).map_or_else(|| (band - 3) * TILE, |&(word, _)| 64 * word as u64)
}

/// Consecutive bands that differ only in where their pages are.
#[derive(Clone, Copy)]
struct LikeBands {
    first: Band,
    count: u64,
}

pub(crate) struct Bands {
    seat: Seat,
    /// The first column of each weight, and the end of the last.
    pub(super) starts: Vec<u64>,
    groups: Vec<LikeBands>,
    /// How many page numbers each rank has.
    pub(super) pages: u64,
}

/// The last bland total that has columns of a weight.
fn last_total(index: &Index, weight: u32) -> u32 {
    index.bland.last_total().min(index.max_total - weight)
}

impl Bands {
    pub fn new(index: &Index, seat: Seat) -> Self {
        let mut starts = vec![0];
        for weight in 0..=index.max_total {
            starts.push(starts[weight as usize] + index.width(last_total(index, weight), weight));
        }
        let (mut groups, mut number) = (Vec::new(), 0);
        while first_column(number) < starts[starts.len() - 1] {
            let weight = starts.partition_point(|&start| start <= first_column(number)) - 1;
            let (first_word, words) = NARROW.get(number as usize).copied().unwrap_or((0, 8));
            let last_total = last_total(index, weight as u32);
            let lines =
                index.bland.lines_before((last_total + 1).saturating_sub(index.bland.shortest as u32));
            let pages = lines.div_ceil(1 << page_shift(words.ilog2() as usize));
            let end = if words < 8 { number + 1 } else { band_of(starts[weight + 1] - 1) + 1 };
            let first = Band { number, first_word, words, last_total, pages, ..Band::default() };
            groups.push(LikeBands { first, count: end - number });
            number = end;
        }
        let pages = deal(&mut groups, seat.ranks as u64);
        Self { seat, starts, groups, pages }
    }

    fn group_of(&self, number: u64) -> LikeBands {
        self.groups[self.groups.partition_point(|group| group.first.number <= number) - 1]
    }

    pub(super) fn get(&self, number: u64) -> Band {
        let (first, ranks) = (self.group_of(number).first, self.seat.ranks as u64);
        let before = (number - first.number) << first.piece_shift;
        if ranks == 1 {
            return Band { number, first_page: first.first_page + before, ..first };
        }
        let first_keeper = (first.first_keeper + before) % ranks;
        let own_piece = (self.seat.rank as u64 + ranks - first_keeper) % ranks;
        Band {
            number,
            first_keeper,
            own_piece,
            first_page: first.first_page + (before + own_piece) / ranks,
            ..first
        }
    }

    /// The pieces of a band that other ranks keep, each with its rank.
    pub(super) fn other_keepers(&self, band: Band) -> impl Iterator<Item = (u64, usize)> + use<> {
        let (pieces, ranks) =
            ((0..band.pieces()).filter(move |&piece| piece != band.own_piece), self.seat.ranks);
        pieces.map(move |piece| (piece, (band.first_keeper + piece) as usize % ranks))
    }

    /// This rank's number for a page that `other`'s rank keeps under a number, if this rank keeps it.
    pub fn renumber(&self, other: &Self, other_rank: usize, number: u64) -> Option<u64> {
        let first =
            other.groups[other.groups.partition_point(|group| group.first.first_page <= number) - 1].first;
        let (ranks, class) = (other.seat.ranks as u64, first.class());
        let (own_page, nth) =
            ((number - first.first_page) / first.stride, (number - first.first_page) % first.stride);
        let piece = nth * ranks + (other_rank as u64 + ranks - first.first_keeper) % ranks;
        let turn = (own_page >> class) << first.piece_shift | piece & (first.pieces() - 1);
        let band = self.get(first.number + (piece >> first.piece_shift));
        let page = turn << class | own_page & (first.words as u64 - 1);
        band.keeps(turn << page_shift(0)).then(|| band.number_of(page))
    }

    /// The bands whose lines a bland total may touch, in groups of like ones: the first of each, and how many.
    pub(super) fn of_total(&self, index: &Index, bland: u32) -> impl Iterator<Item = (Band, u64)> {
        self.numbers_of_total(index, bland).into_iter().flat_map(move |mut numbers| {
            std::iter::from_fn(move || {
                let LikeBands { first, count } =
                    (!numbers.is_empty()).then(|| self.group_of(numbers.start))?;
                let end = numbers.end.min(first.number + count);
                let start = std::mem::replace(&mut numbers.start, end);
                Some((self.get(start), end - start))
            })
        })
    }

    /// Those of them of which this rank keeps a piece. The pages of a group have consecutive numbers.
    pub(super) fn kept_of_total(&self, index: &Index, bland: u32) -> impl Iterator<Item = (Band, u64)> {
        let ranks = self.seat.ranks as u64;
        self.of_total(index, bland).flat_map(move |(first, count)| {
            let own = (count << first.piece_shift).saturating_sub(first.own_piece).div_ceil(ranks);
            let (groups, size) = if first.pieces() == 1 { (own.min(1), own) } else { (own, 1) };
            let number = move |nth| first.number + ((first.own_piece + nth * ranks) >> first.piece_shift);
            (0..groups).map(move |nth| (self.get(number(nth)), size))
        })
    }

    /// By class: what one page of each of a total's bands comes to, on the rank that keeps most.
    pub(super) fn page_bytes(&self, index: &Index, bland: u32) -> [u64; CLASSES] {
        let ranks = self.seat.ranks;
        // Odd pieces go to consecutive ranks: this notes where such a run begins and ends, in two turns round them.
        let (mut even, mut changes) = ([0; CLASSES], vec![[0i64; CLASSES]; 2 * ranks]);
        for (band, count) in self.of_total(index, bland) {
            let (pieces, bytes) = (count << band.piece_shift, PAGE_BYTES as u64 >> band.piece_shift);
            even[band.class()] += pieces / ranks as u64 * bytes;
            changes[band.first_keeper as usize][band.class()] += bytes as i64;
            changes[(band.first_keeper + pieces % ranks as u64) as usize][band.class()] -= bytes as i64;
        }
        std::array::from_fn(|class| {
            let (mut odd, mut level) = (vec![0; ranks], 0);
            for (at, change) in changes.iter().enumerate() {
                level += change[class];
                odd[at % ranks] += level as u64;
            }
            even[class] + odd.into_iter().max().unwrap_or(0)
        })
    }

    /// The bands of a tile, as far as one of its columns.
    pub(super) fn of_tile(
        &self,
        tile: u64,
        last_column: usize,
    ) -> impl DoubleEndedIterator<Item = Band> + Clone {
        (band_of(tile * TILE)..=band_of(tile * TILE + last_column as u64)).map(|number| self.get(number))
    }

    fn numbers_of_total(&self, index: &Index, bland: u32) -> Vec<Range<u64>> {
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
}

/// Cuts the bands into pieces and gives them their ranks and pages. Gives the number of pages on a rank.
fn deal(groups: &mut [LikeBands], ranks: u64) -> u64 {
    let turns = |band: Band| band.pages.div_ceil(band.words as u64);
    let cost = |band: Band| turns(band) * (band.words as u64 + LINE_WORDS);
    let all: u64 = groups.iter().map(|group| group.count * cost(group.first)).sum();
    let (largest, mut next_keeper, mut next_page) = ((all / ranks / PIECES_A_RANK).max(1), 0, 0);
    for LikeBands { first, count } in groups {
        let most = ranks.min(turns(*first).max(1)).min(PAGE_BYTES as u64).ilog2();
        first.piece_shift = cost(*first).div_ceil(largest).next_power_of_two().ilog2().min(most);
        let pieces = *count << first.piece_shift;
        (first.first_keeper, first.first_page, first.stride) =
            (next_keeper, next_page, pieces.div_ceil(ranks));
        next_keeper = (next_keeper + pieces) % ranks;
        next_page += first.stride * turns(*first).div_ceil(first.pieces()) * first.words as u64;
    }
    next_page
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;
    use crate::rank::Space;

    /// Each band's number and page that a rank keeps, with its number there.
    fn kept_pages(bands: &Bands) -> impl Iterator<Item = ((u64, u64), u64)> {
        let all = bands.groups.iter().flat_map(|group| (group.first.number..).take(group.count as usize));
        all.map(|number| bands.get(number)).flat_map(|band| {
            let kept = (0..band.pages).filter(move |page| band.keeps(page << page_shift(band.class())));
            kept.map(move |page| ((band.number, page), band.number_of(page)))
        })
    }

    /// Only many ranks cut several like bands into pieces, and no test runs so many.
    #[test]
    fn each_page_has_one_rank_and_a_number_of_its_own_there() {
        let index = Index::new(Space::default(), 60).unwrap();
        let alone = Bands::new(&index, Seat::ALONE);
        let all = kept_pages(&alone).sorted().collect_vec();
        let mut has_like_pieces = false;
        for ranks in [3, 50, 256] {
            let mut found = Vec::new();
            for rank in 0..ranks {
                let bands = Bands::new(&index, Seat { rank, ranks });
                has_like_pieces |=
                    bands.groups.iter().any(|group| group.count > 1 && group.first.pieces() > 1);
                assert!(kept_pages(&bands).map(|(_, number)| number).all_unique());
                for (page, number) in kept_pages(&bands) {
                    assert!(number < bands.pages);
                    found.push((page, alone.renumber(&bands, rank, number).unwrap()));
                }
            }
            assert!(found.into_iter().sorted().eq(all.iter().copied()), "{ranks} ranks");
        }
        assert!(has_like_pieces);
    }

    #[test]
    fn a_rank_lists_just_the_bands_of_a_total_of_which_it_keeps_a_piece() {
        let index = Index::new(Space::default(), 60).unwrap();
        for (ranks, rank, bland, piece_shift) in iproduct!([4, 5, 9], 0..4, [20, 30, 40], 0..3) {
            let mut bands = Bands::new(&index, Seat { rank, ranks });
            // Only a very large job has more pieces of like bands than ranks.
            for LikeBands { first, count } in &mut bands.groups {
                (first.piece_shift, first.stride) =
                    (piece_shift, (*count << piece_shift).div_ceil(ranks as u64));
            }
            let all =
                bands.of_total(&index, bland).flat_map(|(first, count)| first.number..first.number + count);
            let own =
                all.map(|number| bands.get(number)).filter(|band| band.has_own_piece() && band.pages > 0);
            let listed = bands.kept_of_total(&index, bland).filter(|(band, _)| band.pages > 0);
            let listed = listed.flat_map(|(band, count)| band.number_of(0)..band.number_of(0) + count);
            assert_eq!(listed.collect_vec(), own.map(|band| band.number_of(0)).collect_vec());
        }
    }
}
