//! Proves the period of F((A,x),S) − x.
//!
//! This is the recurrence of the sweep, in a window that moves with x. With w = |A| + |S|, the completion of
//! any part of (A;S) beside x is within w of x. All that lengths below x leave behind is, for each part, which
//! lengths in the window they have taken. So once that **state** comes back, everything repeats.

use itertools::Itertools;

use crate::error::{Error, ErrorKind, Result};
use crate::game::Position;
use crate::solve::solvers::effort::Effort;
use crate::solve::solvers::memory;
use crate::solve::solvers::shapes::{LinePlace, Shapes};

/// The most sticks in the fixed rows, the most parts of them, and the most differences that are kept.
const MOST_STICKS: u128 = 1000;
const MOST_PARTS: u64 = 1 << 20;
const MOST_DIFFERENCES: usize = 1 << 27;

/// F − x for all x, beside fixed spicy rows and anything that moves can leave of fixed bland rows.
pub(crate) struct ProvedPeriod {
    bland: Shapes,
    /// For each x up to the end of the first cycle, a difference for each bland shape.
    differences: Vec<i16>,
    /// Where the state was first seen to come back, and how soon. The rows may repeat earlier and faster.
    start: u64,
    cycle: u64,
}

impl ProvedPeriod {
    pub fn is_within_limits(fixed: &Position) -> bool {
        shapes(fixed).is_some()
    }

    /// `fixed` must be cold, with one spice.
    pub fn find(fixed: &Position, effort: &mut Effort) -> Result<Self> {
        let mut window = Recurrence::new(fixed)?;
        let mut differences = Vec::new();
        let mut saved = memory::with_capacity(window.state.len())?;
        saved.extend_from_slice(&window.state);
        let mut start = 0;
        // Brent's search for a cycle: the state is compared with that at the last power of two.
        for x in 1u64.. {
            let spent = match differences.len() < MOST_DIFFERENCES {
                true => effort
                    .spend(window.steps)
                    .and_then(|()| memory::reserve(&mut differences, window.bland.len())),
                false => {
                    Err(Error::out_of_reach(format!("{MOST_DIFFERENCES} completions are the most kept")))
                }
            };
            spent.map_err(|error| match error.kind() {
                ErrorKind::OutOfReach => error.about(format_args!("no period is proved by x = {x}")),
                _ => error,
            })?;
            window.advance(&mut differences);
            if window.state == saved {
                return Ok(Self { bland: window.bland_shapes, differences, start, cycle: x - start });
            }
            if x.is_power_of_two() {
                saved.clone_from(&window.state);
                start = x;
            }
        }
        unreachable!("the search ends at a limit")
    }

    /// F − x beside these rows, in any order, which moves must be able to leave of the fixed bland ones.
    pub fn difference(&self, bland: &[u64], x: u64) -> i16 {
        self.difference_at(self.bland.rank(bland.iter().sorted().rev()), x)
    }

    fn difference_at(&self, shape: usize, x: u64) -> i16 {
        let Self { start, cycle, .. } = *self;
        let x = x.checked_sub(start).map_or(x, |past| start + past % cycle);
        self.differences[x as usize * self.bland.count() as usize + shape]
    }

    /// For the whole of the fixed rows: the least period, and the least x from which it holds.
    pub fn least(&self) -> (u64, u64) {
        let whole = |x| self.difference_at(self.bland.count() as usize - 1, x);
        let Self { start, cycle, .. } = *self;
        let repeats = |&period: &u64| {
            cycle.is_multiple_of(period) && (start..start + cycle).all(|x| whole(x) == whole(x + period))
        };
        let period = (1..cycle).find(repeats).unwrap_or(cycle);
        (period, (0..start).rfind(|&x| whole(x) != whole(x + period)).map_or(0, |x| x + 1))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.differences[..])
    }
}

/// The recurrence at one x. Bit i of a set stands for the length x − w + i.
struct Recurrence {
    bland_shapes: Shapes,
    /// The places of each shape, by rank.
    bland: Vec<Vec<LinePlace>>,
    spicy: Vec<Vec<LinePlace>>,
    /// This is w.
    sticks: usize,
    /// Of one set.
    words: usize,
    /// For each part, the completions beside shorter x. Negative lengths count among them.
    state: Vec<u64>,
    /// For each bland line and spicy shape, the completions so far; for each spicy line, the hot null lengths.
    bland_lines: Vec<u64>,
    spicy_lines: Vec<u64>,
    /// What one x costs.
    steps: usize,
}

impl Recurrence {
    fn new(fixed: &Position) -> Result<Self> {
        let (bland_shapes, spicy_shapes) = shapes(fixed).ok_or_else(|| {
            Error::out_of_reach(format!(
                "the fixed rows may have {MOST_STICKS} sticks, and be cut in {MOST_PARTS} ways, at most"
            ))
        })?;
        let bland = places(&bland_shapes)?;
        let spicy = places(&spicy_shapes)?;
        let sticks = fixed.total() as usize;
        let words = 2 * sticks / 64 + 1;
        let parts = bland.len() * spicy.len();
        let mut negative = vec![0; words];
        (0..sticks).for_each(|bit| negative[bit / 64] |= 1 << (bit % 64));
        let mut state = memory::with_capacity(parts * words)?;
        state.extend(negative.iter().cycle().take(parts * words));
        let places = (bland_shapes.most_places() + spicy_shapes.most_places()) as usize;
        Ok(Self {
            state,
            bland_lines: memory::zeroed(bland_shapes.line_count() as usize * spicy.len() * words)?,
            spicy_lines: memory::zeroed(spicy_shapes.line_count() as usize * words)?,
            steps: parts * words * (8 + 2 * places),
            bland_shapes,
            bland,
            spicy,
            sticks,
            words,
        })
    }

    /// Appends the differences beside the whole spicy rows, and moves on to the next x.
    fn advance(&mut self, differences: &mut Vec<i16>) {
        let words = self.words;
        let columns = self.spicy.len();
        self.bland_lines.fill(0);
        let mut states = self.state.chunks_exact_mut(words);
        for bland in &self.bland {
            self.spicy_lines.fill(0);
            let mut completion = 0;
            for (column, (spicy, state)) in self.spicy.iter().zip(&mut states).enumerate() {
                for (word, earlier) in state.iter_mut().enumerate() {
                    let in_bland = |place: &LinePlace| (place.line * columns + column) * words + word;
                    let in_spicy = |place: &LinePlace| place.line * words + word;
                    let taken = bland.iter().fold(*earlier, |all, at| all | self.bland_lines[in_bland(at)]);
                    let free = !spicy.iter().fold(taken, |all, at| all | self.spicy_lines[in_spicy(at)]);
                    // With no free bit, this mask is the whole word.
                    let hot_null = !taken & (free ^ free.wrapping_sub(1));
                    spicy.iter().for_each(|at| self.spicy_lines[in_spicy(at)] |= hot_null);
                    if free != 0 {
                        let bit = 1 << free.trailing_zeros();
                        bland.iter().for_each(|at| self.bland_lines[in_bland(at)] |= bit);
                        *earlier |= bit;
                        completion = word * 64 + free.trailing_zeros() as usize;
                        break;
                    }
                }
                for word in 0..words {
                    state[word] = state[word] >> 1 | state.get(word + 1).map_or(0, |next| next << 63);
                }
            }
            differences.push(completion as i16 - self.sticks as i16);
        }
    }
}

/// What moves can leave of the bland rows and of the spicy ones, within the limits.
fn shapes(fixed: &Position) -> Option<(Shapes, Shapes)> {
    if fixed.total() > MOST_STICKS {
        return None;
    }
    let bland = Shapes::new(&fixed.bland().iter().rev().copied().collect_vec()).ok()?;
    let spicy = Shapes::new(fixed.spicy()).ok()?;
    (bland.count().saturating_mul(spicy.count()) <= MOST_PARTS).then_some((bland, spicy))
}

fn places(shapes: &Shapes) -> Result<Vec<Vec<LinePlace>>> {
    let mut all = memory::with_capacity(shapes.count() as usize)?;
    shapes.walk(|_, places| {
        all.push(places.to_vec());
        // Each has 43 places at most, of 24 bytes.
        if all.len().is_multiple_of(1 << 13) { memory::check_headroom() } else { Ok(()) }
    })?;
    Ok(all)
}
