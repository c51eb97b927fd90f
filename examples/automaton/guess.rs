//! Guesses an automaton from finitely many shifts. Nothing here needs to be right: the proof checks it.

use rustc_hash::FxHashMap;

use crate::recurrence::{Recurrence, Rows, Shifts, sorted};

/// Reads the spicy rows one at a time, starting in state 0.
pub struct Automaton {
    /// A row longer than this is read as one that is `period` shorter.
    pub longest: u8,
    period: u8,
    /// `next[state][row - 1]`, for rows from 1 to `longest`.
    next: Vec<Vec<u16>>,
    pub shifts: Vec<Shifts>,
}

impl Automaton {
    /// Gives two sets of rows the same state when adding any one of `tests` leaves them the same shifts.
    pub fn guess(recurrence: &mut Recurrence, tests: &[Rows], longest: u8, period: u8) -> Self {
        let mut states = FxHashMap::default();
        let mut state_of = |rows: Rows, examples: &mut Vec<Rows>| {
            let with = |test: &Rows| recurrence.shifts(&sorted(rows.iter().chain(test).copied()));
            let behaviour: Shifts = tests.iter().flat_map(with).collect();
            *states.entry(behaviour).or_insert_with(|| {
                examples.push(rows);
                u16::try_from(examples.len() - 1).expect("fewer than 65536 states")
            })
        };
        let (mut examples, mut next) = (Vec::new(), Vec::new());
        state_of(Rows::new(), &mut examples);
        while let Some(rows) = examples.get(next.len()).cloned() {
            let longer = (1..=longest).map(|row| sorted(rows.iter().copied().chain([row])));
            next.push(longer.map(|rows| state_of(rows, &mut examples)).collect());
        }
        let shifts = examples.iter().map(|rows| recurrence.shifts(rows)).collect();
        Self { longest, period, next, shifts }
    }

    pub fn states(&self) -> u16 {
        self.next.len() as u16
    }

    pub fn after(&self, state: u16, row: u64) -> u16 {
        let (longest, period) = (u64::from(self.longest), u64::from(self.period));
        let row = if row > longest { longest - (period - (row - longest) % period) % period } else { row };
        if row == 0 { state } else { self.next[usize::from(state)][row as usize - 1] }
    }

    pub fn read<T: Copy + Into<u64>>(&self, rows: &[T]) -> u16 {
        rows.iter().fold(0, |state, &row| self.after(state, row.into()))
    }

    /// F(A,S) − |S| for every S that leads to this state.
    pub fn shift(&self, state: u16) -> i8 {
        *self.shifts[usize::from(state)].last().expect("A is one of its own parts")
    }
}
