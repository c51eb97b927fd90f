//! Guesses an automaton from finitely many shifts. Nothing here needs to be right: the proof checks it.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::solve::prove::automaton::{Automaton, State};
use crate::solve::prove::shifts::{Label, Shifts, SpicyMove};
use crate::solve::solvers::effort::Effort;
use crate::solve::solvers::memory;

/// The first guess is that a row above 20 matters only modulo 4. Each time that fails, 8 more rows are tried.
const FIRST_LONGEST: u8 = 20;
const FIRST_MODULUS: u8 = 4;
const MORE_ROWS: u8 = 8;
/// The search gives up at a guess with longer rows, as `docs/provers.md` states.
const LONGEST: u8 = 100;
/// The most wrong labels that are mended before all are compared again.
const LESSONS: usize = 5000;
/// So many bytes make the key of a known label.
const MOST_ROWS: usize = 16;
/// Well within a `State`, and more than the default steps can learn.
const MOST_STATES: usize = 20_000;
/// About 500 MB.
const MOST_KNOWN: usize = 14_000_000;

/// Longest first, then zeros.
type Rows = [u8; MOST_ROWS];

fn rows_of(rows: impl IntoIterator<Item = u8>) -> Result<Rows> {
    let mut all = [0; MOST_ROWS];
    for (at, row) in rows.into_iter().filter(|&row| row > 0).enumerate() {
        *all.get_mut(at)
            .ok_or_else(|| Error::out_of_reach(format!("over {MOST_ROWS} rows would be needed")))? = row;
    }
    all.sort_unstable_by(|a, b| b.cmp(a));
    Ok(all)
}

/// The true labels that have been needed so far.
struct Truth {
    shifts: Shifts,
    known: FxHashMap<u128, Label>,
}

impl Truth {
    /// By recursion on the moves.
    fn label(&mut self, rows: Rows, effort: &mut Effort) -> Result<Label> {
        if let Some(&label) = self.known.get(&u128::from_le_bytes(rows)) {
            return Ok(label);
        }
        if self.known.len() >= MOST_KNOWN {
            return Err(Error::out_of_reach(format!("{MOST_KNOWN} shifts are the most kept")));
        }
        let mut moves = SmallVec::<[SpicyMove; 64]>::new();
        for first in (0..MOST_ROWS).filter(|&at| rows[at] > rows.get(at + 1).copied().unwrap_or(0)) {
            let mut left = rows;
            let mut at = first;
            for taken in 1..=rows[first].min(self.shifts.longest_take()) {
                left[at] -= 1;
                while left.get(at + 1).is_some_and(|&next| next > left[at]) {
                    left.swap(at, at + 1);
                    at += 1;
                }
                moves.push((taken, self.label(left, effort)?));
            }
        }
        effort.spend(300 + 80 * moves.len())?;
        let label = self.shifts.step(rows.iter().map(|&row| u64::from(row)).sum(), moves);
        self.known.try_reserve(1).map_err(|_| memory::refused())?;
        self.known.insert(u128::from_le_bytes(rows), label);
        Ok(label)
    }

    fn label_of_both(&mut self, rows: Rows, more: &[u8], effort: &mut Effort) -> Result<Label> {
        effort.spend(100)?;
        self.label(rows_of(rows.iter().chain(more).copied())?, effort)
    }
}

enum Node {
    Leaf(State),
    /// Adding these rows gives a label, which chooses the next node.
    Test(Vec<u8>, Vec<(Label, usize)>),
}

/// The method of Kearns and Vazirani: rows share a state until adding some test gives them different labels.
pub(super) struct Learner {
    truth: Truth,
    /// The tests that tell states apart. The root is first.
    tree: Vec<Node>,
    /// For each state, the rows that first reached it, and its leaf.
    examples: Vec<(Rows, usize)>,
    guess: Automaton,
}

impl Learner {
    pub fn new(shifts: Shifts, effort: &mut Effort) -> Result<Self> {
        let mut learner = Self {
            truth: Truth { shifts, known: FxHashMap::default() },
            tree: vec![Node::Test(Vec::new(), Vec::new())],
            examples: Vec::new(),
            guess: Automaton {
                longest: FIRST_LONGEST,
                modulus: FIRST_MODULUS,
                next: Vec::new(),
                labels: Vec::new(),
            },
        };
        learner.state_of(Rows::default(), 0, effort)?;
        learner.add_edges(effort)?;
        Ok(learner)
    }

    pub fn guess(&mut self) -> (&Automaton, &mut Shifts) {
        (&self.guess, &mut self.truth.shifts)
    }

    pub fn finish(self) -> (Automaton, Shifts) {
        (self.guess, self.truth.shifts)
    }

    /// Follows the tree down from `node`. Rows that fall off it make a new state.
    fn state_of(&mut self, rows: Rows, mut node: usize, effort: &mut Effort) -> Result<State> {
        loop {
            let fresh = self.tree.len();
            let (test, children) = match &mut self.tree[node] {
                Node::Leaf(state) => return Ok(*state),
                Node::Test(test, children) => (test, children),
            };
            let label = self.truth.label_of_both(rows, test, effort)?;
            node = children.iter().find(|child| child.0 == label).map_or(fresh, |child| child.1);
            if node == fresh {
                if self.examples.len() == MOST_STATES {
                    return Err(Error::out_of_reach(format!("it would need over {MOST_STATES} states")));
                }
                children.push((label, fresh));
                self.tree.push(Node::Leaf(self.examples.len() as State));
                self.examples.push((rows, fresh));
                self.guess.labels.push(self.truth.label(rows, effort)?);
                self.guess.next.push(Vec::new());
            }
        }
    }

    fn target(&mut self, state: usize, row: u8, node: usize, effort: &mut Effort) -> Result<State> {
        self.state_of(rows_of(self.examples[state].0.into_iter().chain([row]))?, node, effort)
    }

    /// Gives every state an edge for every row.
    fn add_edges(&mut self, effort: &mut Effort) -> Result<()> {
        let mut state = 0;
        while state < self.examples.len() {
            for row in self.guess.next[state].len() as u8 + 1..=self.guess.longest {
                let target = self.target(state, row, 0, effort)?;
                self.guess.next[state].push(target);
            }
            state += 1;
        }
        Ok(())
    }

    fn split(&mut self, state: State, test: &[u8], effort: &mut Effort) -> Result<()> {
        let (rows, node) = self.examples[usize::from(state)];
        let leaf = self.tree.len();
        let label = self.truth.label_of_both(rows, test, effort)?;
        self.tree[node] = Node::Test(test.to_vec(), vec![(label, leaf)]);
        self.tree.push(Node::Leaf(state));
        self.examples[usize::from(state)].1 = leaf;
        effort.spend(self.examples.len() * usize::from(self.guess.longest))?;
        for (from, row) in iproduct!(0..self.examples.len(), 1..=self.guess.longest) {
            if self.guess.next[from][usize::from(row - 1)] == state {
                self.guess.next[from][usize::from(row - 1)] = self.target(from, row, node, effort)?;
            }
        }
        Ok(())
    }

    /// Learns from rows, in the order that they were read, at which the guess broke the recurrence. It was wrong
    /// at these rows, or one move away.
    pub fn learn_near(&mut self, failure: &[u8], effort: &mut Effort) -> Result<()> {
        iproduct!(0..failure.len(), 0..=self.truth.shifts.longest_take()).try_for_each(|(at, taken)| {
            let mut rows = failure.to_vec();
            rows[at] = rows[at].saturating_sub(taken);
            self.learn(0, &rows, effort)
        })
    }

    /// Makes the guess fit every label that is known, which costs far less than a proof that fails.
    pub fn learn_known(&mut self, effort: &mut Effort) -> Result<()> {
        loop {
            effort.spend(30 * self.truth.known.len())?;
            let known = self.truth.known.iter().map(|(rows, &label)| (rows.to_le_bytes(), label));
            let wrong = known.filter(|(rows, label)| self.guess.read(rows) != *label).map(|(rows, _)| rows);
            // Short rows make cheap tests.
            let parts = |rows: &Rows| rows.iter().map(|&row| f32::from(row + 1)).product::<f32>().to_bits();
            let wrong = wrong.map(|rows| (parts(&rows), rows)).k_smallest(LESSONS);
            if wrong.len() == 0 {
                return Ok(());
            }
            wrong.into_iter().try_for_each(|(_, rows)| self.learn(0, &rows, effort))?;
        }
    }

    /// Makes the guess ignore the order of the rows, as the truth does. This too is cheaper than a proof.
    pub fn learn_order(&mut self, effort: &mut Effort) -> Result<()> {
        for (second, first) in (1..=self.guess.longest).flat_map(|row| (1..row).map(move |less| (row, less)))
        {
            effort.spend(20 * self.examples.len())?;
            for state in 0..self.examples.len() as State {
                let orders = [[first, second], [second, first]];
                let [one, other] = orders.map(|rows| self.guess.after_all(state, &rows));
                if one != other {
                    let test = self.test_between(one, other, effort)?;
                    orders
                        .iter()
                        .try_for_each(|rows| self.learn(state, &[rows, &test[..]].concat(), effort))?;
                }
            }
        }
        Ok(())
    }

    fn test_between(&mut self, one: State, other: State, effort: &mut Effort) -> Result<Vec<u8>> {
        let mut node = 0;
        while let Node::Test(test, children) = &self.tree[node] {
            let mut label =
                |state| self.truth.label_of_both(self.examples[usize::from(state)].0, test, effort);
            let own = label(one)?;
            if own != label(other)? {
                return Ok(test.clone());
            }
            node = children.iter().find(|child| child.0 == own).expect("an example has a leaf").1;
        }
        unreachable!("two states have different leaves")
    }

    /// Makes the guess right for these rows, read after the example of a state.
    fn learn(&mut self, state: State, rows: &[u8], effort: &mut Effort) -> Result<()> {
        let rows = rows.iter().copied().filter(|&row| row > 0).collect_vec();
        let label = self.truth.label_of_both(self.examples[usize::from(state)].0, &rows, effort)?;
        while self.guess.label(self.guess.after_all(state, &rows)) != label {
            self.mend(state, &rows, label, effort)?;
            self.add_edges(effort)?;
        }
        Ok(())
    }

    /// The new modulus is the one under which the longest rows repeat best.
    fn read_longer_rows(&mut self, effort: &mut Effort) -> Result<()> {
        if self.guess.longest >= LONGEST {
            return Err(Error::out_of_reach(format!("spicy rows of up to {LONGEST} do not repeat")));
        }
        self.guess.longest += MORE_ROWS;
        self.add_edges(effort)?;
        let guess = &mut self.guess;
        let repeats = |&modulus: &u8| {
            let rows = (modulus + 1..=guess.longest).rev();
            rows.take_while(|&row| guess.targets(row).eq(guess.targets(row - modulus))).count()
        };
        guess.modulus = (1..=guess.longest).rev().max_by_key(repeats).unwrap_or(FIRST_MODULUS);
        Ok(())
    }

    /// Puts the examples of states for ever more of the rows, which changes their true `label` at a wrong edge.
    fn mend(&mut self, mut state: State, rows: &[u8], label: Label, effort: &mut Effort) -> Result<()> {
        for (at, &row) in rows.iter().enumerate() {
            let before = self.examples[usize::from(state)].0;
            let rest = &rows[at + 1..];
            state = self.guess.after(state, row.into());
            if self.truth.label_of_both(self.examples[usize::from(state)].0, rest, effort)? == label {
                continue;
            }
            let folded = [&[self.guess.fold(row.into())], rest].concat();
            if self.truth.label_of_both(before, &folded, effort)? == label {
                return self.split(state, rest, effort);
            }
            return self.read_longer_rows(effort);
        }
        unreachable!("the last example has the guessed label, which is wrong")
    }
}
