//! Proves that an automaton gives the right shifts for every S, by induction on |S|.
//!
//! The inductive step for S depends only on its [`View`]. There are finitely many views, and the view of
//! S with one more row follows from the view of S, so all of them can be listed and checked.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::error::{Error, ErrorKind, Result};
use crate::game::sticks;
use crate::solve::prove::automaton::{Automaton, State};
use crate::solve::prove::learn::Learner;
use crate::solve::prove::shifts::{Shifts, is_part};
use crate::solve::solvers::effort::Effort;
use crate::solve::solvers::memory;

/// About 500 MB.
const MOST_VIEWS: usize = 2_000_000;
/// A failed proof goes on until it has so many cases to learn from.
const MOST_FAILURES: usize = 64;

/// An automaton that is right for all spicy rows, beside some bland rows and all that moves can leave of them.
pub(crate) struct ProvedAutomaton {
    pub(super) automaton: Automaton,
    /// What the automaton's labels stand for.
    pub(super) shifts: Shifts,
    /// Every view that occurs. The recurrence holds at each.
    pub(super) views: Views,
}

impl ProvedAutomaton {
    /// Guesses, tries the proof, and learns from where it fails.
    pub fn find(bland: &[u64], effort: &mut Effort) -> Result<Self> {
        let mut search = || {
            if bland.iter().any(|&row| row >= 4) {
                return Err(Error::out_of_reach(
                    "it would also give the shift beside a row of 4, which no finite automaton does",
                ));
            }
            if sticks(bland) > Shifts::MOST_STICKS.into() {
                return Err(Error::out_of_reach(format!(
                    "the limit is {} bland sticks",
                    Shifts::MOST_STICKS
                )));
            }
            let mut learner = Learner::new(Shifts::new(bland), effort)?;
            loop {
                learner.learn_known(effort)?;
                learner.learn_order(effort)?;
                let (guess, shifts) = learner.guess();
                let Checked { views, failures } = check(guess, shifts, effort)?;
                if failures.is_empty() {
                    let (automaton, shifts) = learner.finish();
                    return Ok(Self { automaton, shifts, views });
                }
                failures.iter().try_for_each(|rows| learner.learn_near(rows, effort))?;
            }
        };
        search().map_err(|error| match error.kind() {
            ErrorKind::OutOfReach => error.about("no automaton is found"),
            _ => error,
        })
    }

    /// The bland rows, shortest first.
    pub fn rows(&self) -> &[u64] {
        self.shifts.rows()
    }

    pub fn states(&self) -> usize {
        self.automaton.next.len()
    }

    pub fn views(&self) -> usize {
        self.views.len()
    }

    /// The states of the least automaton that gives the shift beside its own rows, and not beside their parts.
    pub fn least_states(&self) -> usize {
        self.automaton.least_states(|label| self.shifts.shift(label, self.rows()))
    }

    /// Whether moves can leave these rows, shortest first, of its own.
    pub fn covers(&self, bland: &[u64]) -> bool {
        is_part(bland.iter(), self.rows().iter())
    }

    /// F(A,S) − |S|, if moves can leave `bland` of its own rows.
    pub fn shift(&self, bland: &[u64], spicy: &[u64]) -> Option<i8> {
        self.shifts.shift(self.automaton.read(spicy), bland)
    }

    /// The automaton in Graphviz's language.
    pub fn dot(&self) -> String {
        let title = format!(
            "The shift beside ({}): read the spicy rows from the gold state",
            self.rows().iter().join(",")
        );
        let shift = |label| self.shifts.shift(label, self.rows()).expect("the rows are a part of themselves");
        self.automaton.dot(&title, shift)
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct View {
    pub state: State,
    /// |S|, or |A| if that is less.
    pub sticks: u8,
    /// Each state that a spicy move can leave, in order, with a bit for each amount that does and that matters.
    pub moves: Vec<(State, u32)>,
}

pub(super) type Views = IndexSet<View, FxBuildHasher>;

/// All that a row does to a view: for each amount from 0 that matters, where the rest leads from each state.
type Action = Vec<Vec<State>>;

impl View {
    /// Writes the view with one more row into `longer`.
    fn with_row(&self, row: &Action, most_sticks: u8, longer: &mut Self) {
        let in_old_rows = self.moves.iter().map(|&(state, takes)| (row[0][usize::from(state)], takes));
        let in_new_row = (1..row.len()).map(|taken| (row[taken][usize::from(self.state)], 1 << taken));
        longer.state = row[0][usize::from(self.state)];
        longer.sticks = (self.sticks + row.len() as u8 - 1).min(most_sticks);
        longer.moves.clear();
        longer.moves.extend(in_old_rows.chain(in_new_row));
        longer.merge_moves();
    }

    /// Leaves one entry for each state, in order.
    pub fn merge_moves(&mut self) {
        self.moves.sort_unstable_by_key(|&(state, _)| state);
        self.moves.dedup_by(|next, kept| {
            kept.1 |= if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
    }

    fn obeys(&self, automaton: &Automaton, shifts: &mut Shifts) -> bool {
        let amounts = 1..=shifts.longest_take();
        let moves = self.moves.iter().flat_map(|&(state, takes)| {
            let taken = amounts.clone().filter(move |taken| takes >> taken & 1 == 1);
            taken.map(move |taken| (taken, automaton.label(state)))
        });
        shifts.step(self.sticks.into(), moves) == automaton.label(self.state)
    }
}

pub(super) struct Checked {
    pub views: Views,
    /// Rows at which the step fails. With none, the proof is whole.
    pub failures: Vec<Vec<u8>>,
}

/// The rows may come in any order, so the automaton is not assumed to ignore their order.
pub(super) fn check(automaton: &Automaton, shifts: &mut Shifts, effort: &mut Effort) -> Result<Checked> {
    // Past this length a row, and all that a move can leave of it, is read as a shorter one is.
    let rows = 1..=automaton.longest + shifts.longest_take();
    let action = |row: u8| -> Action {
        (0..=row.min(shifts.longest_take())).map(|taken| automaton.targets(row - taken).collect()).collect()
    };
    let rows = rows.map(|row| (row, action(row))).unique_by(|(_, action)| action.clone()).collect_vec();
    let mut longer = View::default();
    let mut views = Views::from_iter([View::default()]);
    // For each view but the first: the view that it was first reached from, and by which row.
    let mut origins: Vec<(u32, u8)> = Vec::new();
    let mut failures = Vec::new();
    let mut done = 0;
    while let Some(view) = views.get_index(done).filter(|_| failures.len() < MOST_FAILURES).cloned() {
        let at = done;
        done += 1;
        if !view.obeys(automaton, shifts) {
            failures.push(example(&origins, at));
            continue;
        }
        if views.len() > MOST_VIEWS {
            return Err(Error::out_of_reach(format!("the proof has over {MOST_VIEWS} views")));
        }
        effort.spend(rows.len() * (80 + 10 * view.moves.len()))?;
        views.try_reserve(rows.len()).map_err(|_| memory::refused())?;
        memory::reserve(&mut origins, rows.len())?;
        for (row, action) in &rows {
            view.with_row(action, shifts.sticks(), &mut longer);
            if !views.contains(&longer) {
                views.insert(longer.clone());
                origins.push((at as u32, *row));
            }
        }
    }
    Ok(Checked { views, failures })
}

/// The first rows that had this view, in the order that they were read.
fn example(origins: &[(u32, u8)], view: usize) -> Vec<u8> {
    let origin = |view: usize| Some(origins[view.checked_sub(1)?]);
    let path = std::iter::successors(origin(view), |&(from, _)| origin(from as usize));
    path.map(|(_, row)| row).collect_vec().into_iter().rev().collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use itertools::iproduct;

    use super::*;
    use crate::interrupt::Interrupt;

    fn proved(bland: &[u64]) -> ProvedAutomaton {
        ProvedAutomaton::find(bland, &mut Effort::new(u64::MAX, &Interrupt::new())).unwrap()
    }

    /// The shifts of all S that have at least `fewest` rows, each one allowed.
    fn shifts_among(proved: &ProvedAutomaton, fewest: usize, allowed: impl Fn(u64) -> bool) -> Vec<i8> {
        let automaton = &proved.automaton;
        // So many rows stand for all, if `allowed` has period 4 past the longest.
        let last = u64::from(automaton.longest) + 4 * u64::from(automaton.modulus);
        let rows = (1..=last).filter(|&row| allowed(row)).collect_vec();
        let with_one_more = |states: &BTreeSet<State>| -> BTreeSet<State> {
            iproduct!(states, &rows).map(|(&state, &row)| automaton.after(state, row)).collect()
        };
        let mut states = (0..fewest).fold(BTreeSet::from([0]), |states, _| with_one_more(&states));
        for _ in 0..proved.states() {
            states.extend(with_one_more(&states));
        }
        let shift = |&state| proved.shifts.shift(automaton.label(state), proved.rows()).unwrap();
        states.iter().map(shift).sorted().dedup().collect()
    }

    /// This is the proof of the formula `RuleOfThree`.
    #[test]
    fn beside_3_multiples_of_4_and_three_long_rows_have_shift_3() {
        let three = proved(&[3]);
        assert_eq!(shifts_among(&three, 0, |row| row % 4 == 0), [3]);
        assert_eq!(shifts_among(&three, 3, |row| row >= 9), [3]);
        assert_ne!(shifts_among(&three, 2, |row| row >= 9), [3]);
    }

    #[test]
    fn the_proof_fails_for_an_automaton_with_any_one_wrong_edge() {
        let ProvedAutomaton { mut automaton, mut shifts, .. } = proved(&[2]);
        let interrupt = Interrupt::new();
        for (state, row) in iproduct!(0..automaton.next.len(), 0..usize::from(automaton.longest)) {
            let right = automaton.next[state][row];
            automaton.next[state][row] = (right + 1) % automaton.next.len() as State;
            let checked = check(&automaton, &mut shifts, &mut Effort::new(u64::MAX, &interrupt));
            assert!(!checked.unwrap().failures.is_empty(), "state {state}, row {row}");
            automaton.next[state][row] = right;
        }
    }
}
