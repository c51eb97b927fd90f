//! An automaton that reads the spicy rows one at a time, and ends in a state that gives the shift.

use std::hash::Hash;

use indexmap::IndexSet;
use itertools::Itertools;

use crate::solve::prove::shifts::Label;

pub(super) type State = u16;

/// It starts in state 0.
pub(super) struct Automaton {
    /// A longer row is read as one that is `modulus` shorter.
    pub longest: u8,
    pub modulus: u8,
    /// `next[state][row - 1]`, for rows from 1 to `longest`.
    pub next: Vec<Vec<State>>,
    pub labels: Vec<Label>,
}

impl Automaton {
    /// The row that this one is read as.
    pub fn fold(&self, row: u64) -> u8 {
        let longest = u64::from(self.longest);
        let modulus = u64::from(self.modulus);
        (if row > longest { longest - modulus + 1 + (row - longest - 1) % modulus } else { row }) as u8
    }

    pub fn after(&self, state: State, row: u64) -> State {
        if row == 0 { state } else { self.next[usize::from(state)][usize::from(self.fold(row) - 1)] }
    }

    pub fn after_all<Row: Copy + Into<u64>>(&self, state: State, rows: &[Row]) -> State {
        rows.iter().fold(state, |state, &row| self.after(state, row.into()))
    }

    /// Where a row leads from each state.
    pub fn targets(&self, row: u8) -> impl Iterator<Item = State> {
        (0..self.next.len() as State).map(move |state| self.after(state, row.into()))
    }

    pub fn label(&self, state: State) -> Label {
        self.labels[usize::from(state)]
    }

    pub fn read<Row: Copy + Into<u64>>(&self, rows: &[Row]) -> Label {
        self.label(self.after_all(0, rows))
    }

    /// The states of the least automaton with the same `output` for all rows. It is Moore's method: states are told
    /// apart by their output, and then by the classes that rows lead to, until no class splits.
    pub fn least_states<T: Eq + Hash>(&self, output: impl Fn(Label) -> T) -> usize {
        let mut classes = classes_of(self.labels.iter().map(|&label| output(label)));
        loop {
            let after = |next: &[State]| next.iter().map(|&state| classes[usize::from(state)]).collect_vec();
            let finer = classes_of(classes.iter().zip(&self.next).map(|(class, next)| (class, after(next))));
            if finer == classes {
                return classes.into_iter().max().map_or(0, |last| last + 1);
            }
            classes = finer;
        }
    }

    /// Each state shows `shift` of its label, and each edge the rows that follow it.
    pub fn dot(&self, title: &str, shift: impl Fn(Label) -> i8) -> String {
        let mut dot =
            format!("digraph shift {{\n  label=\"{title}\";\n  rankdir=LR;\n  node [shape=circle];\n");
        for (state, next) in self.next.iter().enumerate() {
            let start = if state == 0 { ", style=filled, fillcolor=gold" } else { "" };
            dot += &format!("  {state} [label=\"{:+}\"{start}];\n", shift(self.labels[state]));
            for &target in next.iter().unique() {
                dot += &format!(
                    "  {state} -> {target} [label=\"{}\"];\n",
                    rows_in_words(next, target, self.modulus.into())
                );
            }
        }
        dot + "}\n"
    }
}

/// Numbers the different keys in the order that they first come.
fn classes_of<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut seen = IndexSet::new();
    keys.map(|key| seen.insert_full(key).0).collect()
}

/// The rows that lead to `target`. "5+4n" stands for 5, 9, 13 and so on.
fn rows_in_words(next: &[State], target: State, modulus: usize) -> String {
    let is_endless = |at: usize| next[at..].iter().step_by(modulus).all(|&state| state == target);
    let words = next.iter().positions(|&state| state == target).filter_map(|at| match is_endless(at) {
        false => Some((at + 1).to_string()),
        true => (at < modulus || !is_endless(at - modulus)).then(|| format!("{}+{modulus}n", at + 1)),
    });
    if next.iter().all(|&state| state == target) { "any".into() } else { words.format(", ").to_string() }
}
