//! The solver for one spice with any amount taken, in normal or misère play.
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
use crate::solve::shapes::{LineSlots, Shapes};
use crate::solve::solutions::{Cost, Extent, MEMORY, Solution};

const MOST_STEPS: u64 = 8_000_000_000;
const MOST_CELLS: u64 = MEMORY / 4;
const LONGEST_ROW: u64 = 1 << 31;
/// The cell of rows whose null length is past the extent.
const BEYOND: u32 = u32::MAX;

pub(super) struct OneSpice {
    bland: Shapes,
    spicy: Shapes,
    cells: Vec<u32>,
}

impl OneSpice {
    /// The extent for these rows, as a position lists them, and one more bland row of up to `longest`.
    pub fn extent(bland: &[u64], spicy: &[u64], longest: u64) -> Extent {
        let groups = vec![bland.iter().rev().copied().collect(), spicy.to_vec(), vec![longest]];
        Extent { layout: Vec::new(), groups }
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
    let shapes = |group: usize| Shapes::new(&extent.groups[group]).ok_or_else(too_large);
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

impl Solution for OneSpice {
    fn cost(extent: &Extent, _: &Rules) -> Result<Cost> {
        let (bland, spicy, words) = dimensions(extent)?;
        let cells = bland.count().saturating_mul(spicy.count());
        if cells > MOST_CELLS {
            return Err(too_large());
        }
        let (bland_rows, spicy_rows) = (&extent.groups[0], &extent.groups[1]);
        let slack: u64 = bland_rows.iter().skip(1).chain(spicy_rows).sum();
        let window = (words as u64).min(slack / 32 + 2);
        let places = bland.most_places() + spicy.most_places();
        let walks = bland.count() * (30 + 2 * bland_rows.len() as u64)
            + spicy.count() * (30 + 2 * spicy_rows.len() as u64);
        let clearing = bland.lines().count() * spicy.count() * words as u64 / 2;
        let steps = 2000 + walks + clearing + cells * (places + 2) * (4 + window) / 3;
        let indexes = spicy.count() * 4 * (spicy.most_places() + 4) + bland.lines().count() * 4;
        let bytes = cells * 4 + indexes + spicy.count() * window * 8;
        if steps > MOST_STEPS || bytes > MEMORY { Err(too_large()) } else { Ok(Cost { steps, bytes }) }
    }

    fn solve(extent: &Extent, rules: &Rules, interrupt: &Interrupt) -> Result<Self> {
        let (bland, spicy, words) = dimensions(extent)?;
        let spicy_sticks = extent.groups[1].iter().sum();
        let mut spice = SpicyWalk::new(&spicy, interrupt)?;
        let columns = spicy.count() as usize;
        let mut cells = Vec::with_capacity(bland.count() as usize * columns);
        let mut slots = LineSlots::new(&bland);
        // For each bland line and spicy shape, the null lengths met so far.
        let mut lines: Vec<Vec<u64>> = Vec::new();
        let (mut continued, mut taken) = (Vec::new(), Vec::new());
        bland.walk(|rows, places| {
            interrupt.check()?;
            continued.clear();
            let started = slots.assign(places, &mut continued);
            let window = window(rows, spicy_sticks, words, rules);
            if (slots.count() * columns * words + spice.slots * window.len()) as u64 * 8 > MEMORY {
                return Err(too_large());
            }
            match started.map(|slot| lines.get_mut(slot as usize)) {
                Some(Some(reused)) => reused.fill(0),
                Some(None) => lines.push(vec![0; columns * words]),
                None => {}
            }
            taken.clear();
            taken.resize(columns * window.len(), 0);
            for &slot in &continued {
                or_window(&mut taken, &lines[slot as usize], words, &window);
            }
            let first_cell = cells.len();
            let stuck_wins = rules.is_misere() && first_cell == 0;
            match window.len() {
                0 => cells.resize(first_cell + columns, BEYOND),
                // A constant width lets the compiler drop the loops over words.
                1 => spice.pass(&mut taken, 1, window.start, stuck_wins, &mut cells),
                2 => spice.pass(&mut taken, 2, window.start, stuck_wins, &mut cells),
                width => spice.pass(&mut taken, width, window.start, stuck_wins, &mut cells),
            }
            let unfinished = continued.iter().zip(places).filter(|(_, place)| !place.last);
            for &slot in unfinished.map(|(slot, _)| slot).chain(&started) {
                for (line, &cell) in lines[slot as usize].chunks_exact_mut(words).zip(&cells[first_cell..]) {
                    if cell != BEYOND {
                        line[cell as usize / 64] |= 1 << (cell % 64);
                    }
                }
            }
            Ok(())
        })?;
        Ok(Self { bland, spicy, cells })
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
    continued: Vec<u32>,
    slots: usize,
    /// For each slot, the lengths that were null when hot somewhere on its line.
    lines: Vec<u64>,
}

impl SpicyWalk {
    fn new(shapes: &Shapes, interrupt: &Interrupt) -> Result<Self> {
        let (mut slots, mut steps, mut continued) = (LineSlots::new(shapes), Vec::new(), Vec::new());
        shapes.walk(|_, places| {
            let started = slots.assign(places, &mut continued);
            steps.push((continued.len() as u32, started));
            interrupt.check()
        })?;
        Ok(Self { steps, continued, slots: slots.count(), lines: Vec::new() })
    }

    /// Appends the cells of one bland shape. Each set of `taken` is `width` words, from word `first_word` on.
    /// With `stuck_wins`, length 0 leaves no bland move, and having no move wins.
    #[inline(always)]
    fn pass(
        &mut self,
        taken: &mut [u64],
        width: usize,
        first_word: usize,
        stuck_wins: bool,
        cells: &mut Vec<u32>,
    ) {
        self.lines.resize(self.slots * width, 0);
        taken[0] |= u64::from(stuck_wins);
        let mut begin = 0;
        for (set, &(end, started)) in taken.chunks_exact_mut(width).zip(&self.steps) {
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
