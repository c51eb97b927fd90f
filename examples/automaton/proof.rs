//! Proves that an automaton gives the right shifts for every S, by induction on |S|.
//!
//! The inductive step for S depends only on its [`View`]. There are finitely many views, and the view of
//! S with one more row follows from the view of S, so all of them can be listed and checked.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::guess::Automaton;
use crate::recurrence::Recurrence;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct View {
    state: u16,
    /// |S|, or |A| if that is less.
    sticks: u8,
    /// Each spicy move that matters: the amount taken, and the state of the rows left.
    moves: Vec<(u8, u16)>,
}

impl View {
    fn with_row(&self, row: u8, automaton: &Automaton, recurrence: &Recurrence) -> Self {
        let after = |state, row: u8| automaton.after(state, row.into());
        let in_old_rows = self.moves.iter().map(|&(take, state)| (take, after(state, row)));
        let takes = 1..=row.min(recurrence.longest_take());
        let in_new_row = takes.map(|take| (take, after(self.state, row - take)));
        Self {
            state: after(self.state, row),
            sticks: (self.sticks + row).min(recurrence.bland_sticks()),
            moves: in_old_rows.chain(in_new_row).sorted().dedup().collect(),
        }
    }

    fn obeys(&self, recurrence: &Recurrence, automaton: &Automaton) -> bool {
        let shifts = |state: u16| &automaton.shifts[usize::from(state)];
        let after_taking = self.moves.iter().map(|&(take, state)| (take, shifts(state))).collect_vec();
        recurrence.step(self.sticks.into(), &after_taking) == *shifts(self.state)
    }
}

/// The number of views checked, or spicy rows at which the step fails.
///
/// The rows may come in any order, so the automaton is not assumed to ignore their order.
pub fn prove(automaton: &Automaton, recurrence: &Recurrence) -> Result<usize, Vec<u8>> {
    // Past this length a row, and all that a move can leave of it, is read as a shorter one is.
    let rows = 1..=automaton.longest + recurrence.longest_take();
    let mut seen = FxHashSet::from_iter([View::default()]);
    let mut queue = VecDeque::from([(View::default(), Vec::new())]);
    while let Some((view, example)) = queue.pop_front() {
        if !view.obeys(recurrence, automaton) {
            return Err(example);
        }
        for row in rows.clone() {
            let longer = view.with_row(row, automaton, recurrence);
            if seen.insert(longer.clone()) {
                queue.push_back((longer, [&example[..], &[row]].concat()));
            }
        }
    }
    Ok(seen.len())
}
