//! The **sweep**: the solver for one spice with any amount taken, in normal or misère play.
//!
//! It is fast because the longest bland row is no part of the state. For the other bland rows A and the spicy
//! rows S, at most one length F(A,S) of that row is null when cold, and a **cell** stores it. The lengths are
//! the bits of words, so 64 positions are decided at once:
//!
//! ```text
//! taken(A,S) = { F(A',S) : A' is a move from A }
//! F(A,S)     = the least length in neither taken(A,S) nor any hot(A,S'), S' a move from S
//! hot(A,S)   = the lengths up to F(A,S) that are not in taken(A,S)
//! ```
//!
//! The unions are running ORs along lines, so no move is enumerated.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::game::theorems::longest_null_row;
use crate::game::{Heat, Outcome, Position, Rules};
use crate::interrupt::Interrupt;
use crate::solve::solvers::memory;
use crate::solve::solvers::shapes::{LineSlots, Shapes};
use crate::solve::solvers::solutions::{Cost, Extent, MEMORY, Solution};

/// Enough for every position of total 60; `benches/oracle.rs` has the hardest.
const MOST_STEPS: u64 = 8_000_000_000;
/// A cell takes 4 bytes.
const MOST_CELLS: u64 = MEMORY / 4;
/// A cell holds a length in 32 bits.
const LONGEST_ROW: u64 = 1 << 31;
/// The cell of rows whose null length is past the extent.
const BEYOND: u32 = u32::MAX;
/// The spicy shapes are taken in batches whose sets have so many words, which stay in the second-level cache.
const BATCH_WORDS: usize = 1 << 14;

pub struct OneSpice {
    /// Of all bland rows but the longest.
    bland: Shapes,
    spicy: Shapes,
    /// F, by bland shape and then by spicy shape.
    cells: Vec<u32>,
}

impl OneSpice {
    /// The extent for these rows, as a position lists them, and one more bland row of up to `longest`.
    pub fn extent(bland: &[u64], spicy: &[u64], longest: u64) -> Extent {
        let groups = vec![bland.iter().rev().copied().collect(), spicy.to_vec(), vec![longest]];
        Extent { spices: Vec::new(), groups }
    }

    pub fn extent_of(position: &Position) -> Extent {
        let (&longest, others) = position.bland().split_last().unwrap_or((&0, &[]));
        Self::extent(others, position.spicy(), longest)
    }

    /// The null length of one more bland row; if that is past the extent, some length that also is.
    pub fn completion(&self, bland: &[u64], spicy: &[u64]) -> u64 {
        self.cell(self.bland.rank(bland.iter().rev()), self.spicy.rank(spicy))
    }

    fn cell(&self, bland: usize, spicy: usize) -> u64 {
        self.cells[bland * self.spicy.count() as usize + spicy].into()
    }

    /// The position must have a move.
    pub fn outcome(&self, position: &Position) -> Outcome {
        let (&longest, others) = position.bland().split_last().unwrap_or((&0, &[]));
        let null_at = self.completion(others, position.spicy());
        if position.heat() == Heat::Cold || longest >= null_at {
            return Outcome::null_if(longest == null_at);
        }
        let spicy = self.spicy.rank(position.spicy());
        let mut rows = others.to_vec();
        for first in (0..others.len()).filter(|&i| i == 0 || others[i] != others[i - 1]) {
            rows.copy_from_slice(others);
            let mut at = first;
            for length in (0..others[first]).rev() {
                rows[at] = length;
                while at > 0 && rows[at - 1] > length {
                    rows.swap(at - 1, at);
                    at -= 1;
                }
                if self.cell(self.bland.rank(rows.iter().rev()), spicy) == longest {
                    return Outcome::NonNull;
                }
            }
        }
        Outcome::Null
    }
}

fn too_large() -> Error {
    Error::out_of_reach("the rows are too long or too many for the solver")
}

/// The bland shapes, the spicy shapes, and the words that hold all lengths of the longest row.
fn dimensions(extent: &Extent) -> Result<(Shapes, Shapes, usize)> {
    // Indexing long rows takes milliseconds, too long for each of a batch that is out of reach.
    if Shapes::at_least(&extent.groups[0]).saturating_mul(Shapes::at_least(&extent.groups[1])) > MOST_CELLS {
        return Err(too_large());
    }
    let shapes = |group: usize| Shapes::new(&extent.groups[group]);
    let longest = Some(extent.groups[2][0]).filter(|&row| row < LONGEST_ROW).ok_or_else(too_large)?;
    Ok((shapes(0)?, shapes(1)?, longest as usize / 64 + 1))
}

/// The words in which the null length beside these bland rows can lie, by the completion theorem.
fn window(bland: &[u64], spicy_sticks: u64, words: usize, rules: &Rules) -> Range<usize> {
    let limit = |others: u64| longest_null_row(others.into(), rules) as usize;
    let longest = bland.first().copied().unwrap_or(0);
    let total = bland.iter().sum::<u64>() + spicy_sticks;
    let start = (longest as usize).saturating_sub(limit(total - longest)) / 64;
    start.min(words)..(limit(total) / 64 + 1).min(words)
}

/// A bound on the length of every [`window`] within the extent.
fn widest_window(extent: &Extent, words: usize) -> usize {
    let slack: u64 = extent.groups[0].iter().skip(1).chain(&extent.groups[1]).sum();
    words.min((slack as usize + 1) / 32 + 2)
}

impl Solution for OneSpice {
    fn cost(extent: &Extent, _: &Rules) -> Result<Cost> {
        let (bland, spicy, words) = dimensions(extent)?;
        let cells = bland.count().saturating_mul(spicy.count());
        if cells > MOST_CELLS {
            return Err(too_large());
        }
        let window = widest_window(extent, words) as u64;
        let words = words as u64;
        // The factors are fitted to the times of `benches/oracle.rs`.
        let places = bland.most_places() + spicy.most_places();
        let walks = bland.count() * (30 + 2 * extent.groups[0].len() as u64)
            + spicy.count() * (30 + 2 * extent.groups[1].len() as u64);
        let clearing = bland.line_count() * spicy.count() * words / 2;
        let steps = 2000 + walks + clearing + cells * (places + 2) * (4 + window) / 3;

        let sets = bland.most_open_lines() * spicy.count() * words + (spicy.most_open_lines() + 1) * window;
        let spicy_walk = spicy.count() * (3 + spicy.most_places());
        let slots = |shapes: &Shapes| shapes.line_count() + shapes.most_open_lines();
        let indexes = 2 * (bland.bytes() + spicy.bytes());
        let bytes = 8 * sets + 4 * (cells + spicy_walk + slots(&bland) + slots(&spicy)) + indexes;
        if steps > MOST_STEPS || bytes > MEMORY { Err(too_large()) } else { Ok(Cost { steps, bytes }) }
    }

    fn solve(extent: &Extent, rules: &Rules, interrupt: &Interrupt) -> Result<Self> {
        let (bland, spicy, words) = dimensions(extent)?;
        let spicy_sticks = extent.groups[1].iter().sum();
        let columns = spicy.count() as usize;
        let widest = widest_window(extent, words);
        let batch = (BATCH_WORDS / widest).clamp(1, columns);
        // All memory is taken before any work is done, so that a refusal comes at once.
        let line_words = columns * words;
        // For each open bland line and each spicy shape, the null lengths met so far.
        let mut lines = memory::zeroed::<u64>(bland.most_open_lines() as usize * line_words)?;
        let mut cells = memory::with_capacity(bland.count() as usize * columns)?;
        let mut taken = memory::with_capacity(batch * widest)?;
        let mut slots = LineSlots::new(&bland)?;
        let mut spice = SpicyWalk::new(&spicy, widest, interrupt)?;
        let line = |slot: u32| slot as usize * line_words..(slot as usize + 1) * line_words;
        let mut continued = Vec::new();
        bland.walk(|rows, places| {
            continued.clear();
            let used_before = slots.count();
            let started = slots.assign(places, &mut continued);
            if let Some(reused) = started.filter(|&slot| (slot as usize) < used_before) {
                lines[line(reused)].fill(0);
            }
            let window = window(rows, spicy_sticks, words, rules);
            let first_cell = cells.len();
            let stuck_wins = rules.is_misere() && first_cell == 0;
            while cells.len() < first_cell + columns {
                interrupt.check()?;
                let first_column = cells.len() - first_cell;
                let count = batch.min(columns - first_column);
                taken.clear();
                taken.resize(count * window.len(), 0);
                for &slot in &continued {
                    or_window(&mut taken, &lines[line(slot)][first_column * words..], words, &window);
                }
                let batch = Batch { first_column, first_word: window.start, stuck_wins };
                match window.len() {
                    0 => cells.resize(cells.len() + count, BEYOND),
                    // A constant width lets the compiler drop the loops over words.
                    1 => spice.pass(&mut taken, 1, batch, &mut cells),
                    2 => spice.pass(&mut taken, 2, batch, &mut cells),
                    width => spice.pass(&mut taken, width, batch, &mut cells),
                }
            }
            let unfinished = continued.iter().zip(places).filter(|(_, place)| !place.last);
            for &slot in unfinished.map(|(slot, _)| slot).chain(&started) {
                for (set, &cell) in lines[line(slot)].chunks_exact_mut(words).zip(&cells[first_cell..]) {
                    if cell != BEYOND {
                        set[cell as usize / 64] |= 1 << (cell % 64);
                    }
                }
            }
            Ok(())
        })?;
        Ok(Self { bland, spicy, cells })
    }

    fn bytes(&self) -> u64 {
        size_of_val(&self.cells[..]) as u64 + self.bland.bytes() + self.spicy.bytes()
    }
}

/// ORs the same words of each set in `line` into the narrower sets of `taken`.
fn or_window(taken: &mut [u64], line: &[u64], words: usize, window: &Range<usize>) {
    if window.len() == words {
        or_into(taken, line);
    } else if !window.is_empty() {
        for (taken, line) in taken.chunks_exact_mut(window.len()).zip(line.chunks_exact(words)) {
            or_into(taken, &line[window.clone()]);
        }
    }
}

#[inline(always)]
fn or_into(target: &mut [u64], source: &[u64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target |= source);
}

/// The walk over the spicy shapes, recorded once and replayed for each bland shape.
struct SpicyWalk {
    /// For each shape: where its part of `continued` ends, and the slot of the line that it starts.
    steps: Vec<(u32, Option<u32>)>,
    /// The slots of the lines that each shape continues.
    continued: Vec<u32>,
    /// For each slot, the lengths that were null when hot somewhere on its line.
    lines: Vec<u64>,
}

/// Some consecutive spicy shapes, beside one bland shape.
#[derive(Clone, Copy)]
struct Batch {
    /// The rank of the first.
    first_column: usize,
    /// Where the window of each set starts.
    first_word: usize,
    /// Whether length 0 leaves no bland move, and having no move wins.
    stuck_wins: bool,
}

impl SpicyWalk {
    /// No set will have more than `widest` words.
    fn new(shapes: &Shapes, widest: usize, interrupt: &Interrupt) -> Result<Self> {
        let lines = memory::zeroed(shapes.most_open_lines() as usize * widest)?;
        let mut steps = memory::with_capacity(shapes.count() as usize)?;
        let mut continued = memory::with_capacity((shapes.count() * shapes.most_places()) as usize)?;
        let mut slots = LineSlots::new(shapes)?;
        shapes.walk(|_, places| {
            let started = slots.assign(places, &mut continued);
            steps.push((continued.len() as u32, started));
            interrupt.check()
        })?;
        Ok(Self { steps, continued, lines })
    }

    /// Appends the cells of a batch. Each set of `taken` is `width` words.
    #[inline(always)]
    fn pass(&mut self, taken: &mut [u64], width: usize, batch: Batch, cells: &mut Vec<u32>) {
        let Batch { first_column, first_word, stuck_wins } = batch;
        taken[0] |= u64::from(stuck_wins && first_column == 0);
        let mut begin = first_column.checked_sub(1).map_or(0, |before| self.steps[before].0 as usize);
        for (set, &(end, started)) in taken.chunks_exact_mut(width).zip(&self.steps[first_column..]) {
            let continued = &self.continued[begin..end as usize];
            begin = end as usize;
            let mut cell = BEYOND;
            // This turns `set` from the taken lengths into the hot null ones.
            for word in 0..width {
                let lines = continued.iter().map(|&slot| self.lines[slot as usize * width + word]);
                let free = !lines.fold(set[word], |all, line| all | line);
                set[word] = !set[word];
                if free != 0 {
                    cell = (first_word + word) as u32 * 64 + free.trailing_zeros();
                    set[word] &= free ^ (free - 1);
                    set[word + 1..].fill(0);
                    break;
                }
            }
            set[0] &= !u64::from(stuck_wins);
            cells.push(cell);
            for &slot in continued {
                or_into(&mut self.lines[slot as usize * width..][..width], set);
            }
            if let Some(slot) = started {
                self.lines[slot as usize * width..][..width].copy_from_slice(set);
            }
        }
    }
}
