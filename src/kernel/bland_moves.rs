//! The moves of a strip's cores: which lines each reads, and which it starts.

use std::ops::Range;

use super::bands::{Band, CLASSES, page_shift};
use super::lines::{Lines, Stash};
use crate::bits::{BitRow, Isa, ROW_BITS, Tile, Words, set_bits};
use crate::error::Result;
use crate::rank::Index;

/// Most runs of cores are short, so they are listed this many at a time, and each list has room to spare.
const CORES_A_STORE: usize = 8;

/// Consecutive lines that lie in one page of any band, with the cores that meet them.
struct LineSpan {
    lines: Range<u64>,
    first_core: usize,
}

/// What happens between a line and a core's row of a tile.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    /// The row takes in the lines of the core less each of its rows.
    Gather,
    /// Those lines take in the row.
    Scatter,
    /// The core's own line takes in the row.
    Start,
}

#[derive(Default)]
pub(super) struct BlandMoves {
    pub strip: Range<u64>,
    /// By row length, the cores that have such a row.
    cores: Vec<u16>,
    starts: Vec<LineSpan>,
    reads: Vec<LineSpan>,
    /// The same as bits, for the lengths that cancel against a spicy row. The others are empty.
    pub cancelling: Vec<BitRow>,
}

impl BlandMoves {
    pub fn list(&mut self, index: &Index, bland: u32, strip: Range<u64>) {
        let [before, after] = [strip.start, strip.end].map(|rank| index.bland.rows_before(bland, rank));
        let (mut next, mut listed) = (Vec::with_capacity(before.len()), 0);
        self.strip = strip.clone();
        self.starts.clear();
        self.reads.clear();
        for (row, (before, after)) in before.into_iter().zip(after).enumerate() {
            next.push(listed);
            let first = index.bland.lines_before(bland - row as u32);
            let mut line = first + before;
            while line < first + after {
                let end = (first + after).min((line + 1).next_multiple_of(1 << page_shift(CLASSES - 1)));
                let runs = if row == 0 { &mut self.starts } else { &mut self.reads };
                runs.push(LineSpan { lines: line..end, first_core: listed });
                (listed, line) = (listed + (end - line) as usize, end);
            }
            listed += if before < after { CORES_A_STORE } else { 0 };
        }
        self.cores.resize(listed, 0);
        self.cancelling.clear();
        self.cancelling
            .resize(index.spicy.longest.min((index.max_total - bland) as usize) + 1, BitRow::default());
        let cancelling = 1..if index.space.misere { 0 } else { self.cancelling.len() };
        let (cores, sets) = (&mut self.cores[..], &mut self.cancelling[..]);
        index.bland.walk(
            bland,
            strip,
            #[inline(always)]
            |row, run| {
                for first in (0..run.len()).step_by(CORES_A_STORE) {
                    let listed: [u16; CORES_A_STORE] =
                        std::array::from_fn(|nth| (run.start + first + nth) as u16);
                    cores[next[row] + first..][..CORES_A_STORE].copy_from_slice(&listed);
                }
                next[row] += run.len();
                if cancelling.contains(&row) {
                    set_bits(&mut sets[row], run);
                }
            },
        );
    }

    /// Whether the strip starts any line in a piece of a band.
    pub fn starts_in(&self, band: Band, piece: u64) -> bool {
        self.starts.iter().any(|run| band.piece_of(run.lines.start) == piece)
    }

    /// Where this rank has the lines that the strip reads in a band.
    pub fn addresses(&self, lines: &Lines, band: Band) -> impl DoubleEndedIterator<Item = Range<usize>> {
        let kept = self.reads.iter().filter(move |run| band.keeps(run.lines.start));
        kept.filter_map(move |run| lines.addresses(band, run.lines.clone()))
    }

    /// Moves bits between this rank's lines of a band and its words of a tile that has a row for each core.
    ///
    /// # Safety
    ///
    /// Nothing else may be touching the strip's lines in the band.
    #[allow(unsafe_code)]
    pub unsafe fn transfer(
        &self,
        isa: Isa,
        flow: Flow,
        (lines, stash): (&Lines, &mut Stash),
        band: Band,
        tile: &mut Tile,
    ) -> Result<()> {
        let transfer = match (band.first_word, band.words) {
            (0, 1) => Self::transfer_words::<0, 1>,
            (1, _) => Self::transfer_words::<1, 1>,
            (2, _) => Self::transfer_words::<2, 2>,
            (4, _) => Self::transfer_words::<4, 4>,
            _ => Self::transfer_words::<0, 8>,
        };
        // SAFETY: the caller vouches for the band.
        unsafe { transfer(self, isa, flow, (lines, stash), band, tile) }
    }

    /// As `transfer`, for the band of `W` words from word `FIRST` on.
    #[allow(unsafe_code)]
    unsafe fn transfer_words<const FIRST: usize, const W: usize>(
        &self,
        isa: Isa,
        flow: Flow,
        (lines, stash): (&Lines, &mut Stash),
        band: Band,
        tile: &mut Tile,
    ) -> Result<()> {
        isa.run(
            #[inline(always)]
            || {
                let runs = if flow == Flow::Start { &self.starts } else { &self.reads };
                for run in runs.iter().filter(|run| band.keeps(run.lines.start)) {
                    // SAFETY: these are the strip's lines, and the caller vouches for the band.
                    let lines = unsafe { lines.get::<W>(band, run.lines.clone(), stash)? };
                    let cores = self.cores[run.first_core..].iter().map(|&core| usize::from(core) % ROW_BITS);
                    if flow == Flow::Gather {
                        for (line, core) in lines.iter().zip(cores) {
                            let words = &mut tile.0[core].as_chunks_mut::<W>().0[FIRST / W];
                            *words = words.or(*line);
                        }
                    } else {
                        for (line, core) in lines.iter_mut().zip(cores) {
                            *line = line.or(tile.0[core].as_chunks::<W>().0[FIRST / W]);
                        }
                    }
                }
                Ok(())
            },
        )
    }
}
