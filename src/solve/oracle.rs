//! The one place that decides outcomes: by theorem, else from a table, else by a solver.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use rayon::prelude::*;

use crate::error::{Error, ErrorKind, Result};
use crate::game::theorems::Theorem;
use crate::game::{Outcome, Position, Rules, closed_forms, theorems};
use crate::interrupt::Interrupt;
use crate::remedy::Remedy;
use crate::solve::one_spice::OneSpice;
use crate::solve::searches::{QUICK_STEPS, Searches, allowance, found};
use crate::solve::solutions::Solutions;
use crate::solve::states::{self, States};
use crate::solve::subtraction::Subtraction;
use crate::solve::valuation::{Grundy, Remoteness};
use crate::table::Table;

/// Smaller batches are not worth starting threads for.
pub(crate) const PARALLEL_BATCH: usize = 1024;

/// What took the last step to an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Source {
    /// A proved rule.
    Theorem,
    /// The oracle's table.
    Table,
    /// A search made for this question or an earlier one.
    Solver,
}

impl Source {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Theorem => "theorem",
            Self::Table => "table",
            Self::Solver => "solver",
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// An outcome, and where it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Who wins.
    pub outcome: Outcome,
    /// What decided it.
    pub source: Source,
}

impl Source {
    pub(super) fn says(self, outcome: Outcome) -> Answer {
        Answer { outcome, source: self }
    }
}

/// Answers questions about positions under one set of rules. It never guesses: what no theorem, table or solver
/// reaches is an error of kind [`ErrorKind::OutOfReach`].
///
/// It keeps what it has solved, so questions about the positions that follow one are quick. Threads may share it.
///
/// ```
/// use spicy_nim::{Oracle, Outcome, Rules};
///
/// let oracle = Oracle::new(Rules::default());
/// assert_eq!(oracle.outcome(&"(3,8;6,4)".parse()?)?, Outcome::Null);
/// assert_eq!(oracle.completion(&"(7;6,4)".parse()?)?, 5);
/// # Ok::<(), spicy_nim::Error>(())
/// ```
pub struct Oracle {
    pub(super) rules: Rules,
    pub(super) interrupt: Interrupt,
    pub(super) may_solve: bool,
    pub(super) table: Option<Arc<Table>>,
    pub(super) temporary_table: Mutex<Option<Arc<Table>>>,
    pub(super) one_spice: Solutions<OneSpice>,
    pub(super) searches: Searches,
    pub(super) states: Solutions<States<Grundy>>,
    pub(super) remote: Solutions<States<Remoteness>>,
    pub(super) subtraction: Mutex<Subtraction>,
}

/// The positions of a batch that have no answer yet, reduced, each with its index in the batch.
#[derive(Default)]
pub(super) struct Open {
    pub indexes: Vec<usize>,
    pub positions: Vec<Position>,
}

impl Open {
    fn push(&mut self, index: usize, position: Position) {
        self.indexes.push(index);
        self.positions.push(position);
    }

    /// Puts the positions to `step`, and keeps those that it leaves open.
    fn settle(
        &mut self,
        answers: &mut [Option<Result<Answer>>],
        step: impl FnOnce(&[Position]) -> Vec<Option<Result<Answer>>>,
    ) {
        if self.positions.is_empty() {
            return;
        }
        let Self { indexes, positions } = std::mem::take(self);
        for ((answer, index), position) in step(&positions).into_iter().zip(indexes).zip(positions) {
            match answer {
                None => self.push(index, position),
                answer => answers[index] = answer,
            }
        }
    }
}

impl Oracle {
    /// An oracle with no table.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            interrupt: Interrupt::new(),
            may_solve: true,
            table: None,
            temporary_table: Mutex::default(),
            one_spice: Solutions::new(),
            searches: Searches::default(),
            states: Solutions::new(),
            remote: Solutions::new(),
            subtraction: Mutex::default(),
        }
    }

    /// Makes long calls watch this flag.
    #[must_use]
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    /// Leaves only the theorems and the table.
    #[must_use]
    pub fn table_only(self) -> Self {
        Self { may_solve: false, ..self }
    }

    /// The rules that it answers under.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The table that it reads, if it has one.
    pub fn get_table(&self) -> Option<&Table> {
        self.table.as_deref()
    }

    pub(crate) fn get_interrupt(&self) -> &Interrupt {
        &self.interrupt
    }

    /// Whether it keeps to the theorems and the table.
    pub fn is_table_only(&self) -> bool {
        !self.may_solve
    }

    /// Who wins.
    ///
    /// # Errors
    ///
    /// If the position is out of reach, the part of the table that holds it is damaged, or the call is
    /// interrupted. So for every question below.
    pub fn outcome(&self, position: &Position) -> Result<Outcome> {
        Ok(self.answer(position)?.outcome)
    }

    /// Who wins, and what decided it.
    pub fn answer(&self, position: &Position) -> Result<Answer> {
        self.answers(std::slice::from_ref(position)).remove(0)
    }

    /// The answer for each position, in order. Much faster than asking one by one.
    pub fn answers(&self, positions: &[Position]) -> Vec<Result<Answer>> {
        let by_theorem = |position: &Position| {
            let reduced = theorems::reduce(position, &self.rules);
            match theorems::decide(&reduced, &self.rules) {
                Some((outcome, _)) => Ok(Source::Theorem.says(outcome)),
                None => Err(reduced.into_owned()),
            }
        };
        let decided: Vec<_> = if positions.len() < PARALLEL_BATCH {
            positions.iter().map(by_theorem).collect()
        } else {
            positions.par_iter().map(by_theorem).collect()
        };
        let mut answers = Vec::with_capacity(positions.len());
        let (mut spicy, mut variants) = (Open::default(), Open::default());
        for (index, decided) in decided.into_iter().enumerate() {
            answers.push(decided.as_ref().ok().copied().map(Ok));
            match decided {
                Ok(_) => {}
                Err(reduced) if reduced.is_simple() && self.rules.takes().is_none() => {
                    spicy.push(index, reduced)
                }
                // With its empty spices, a position is still within the solution of the one it came from.
                Err(_) => variants.push(index, positions[index].clone()),
            }
        }
        spicy.settle(&mut answers, |open| self.look_up(open));
        spicy
            .settle(&mut answers, |open| open.iter().map(|open| self.by_closed_form(open).map(Ok)).collect());
        #[cfg(not(target_family = "wasm"))]
        spicy.settle(&mut answers, |open| self.tabulate(open));
        spicy.settle(&mut answers, |open| {
            self.sweep(open, QUICK_STEPS).into_iter().map(|answer| found(answer).transpose()).collect()
        });
        spicy.settle(&mut answers, |open| {
            let answer = |(outcome, _)| Source::Theorem.says(outcome);
            self.by_search(open).map(|decided| Some(decided?.map(answer))).collect()
        });
        spicy.settle(&mut answers, |open| self.sweep_or_advise(open).into_iter().map(Some).collect());
        variants.settle(&mut answers, |open| open.iter().map(|open| self.by_parts(open)).collect());
        variants.settle(&mut answers, |open| {
            let outcomes = self.search(open, States::outcome).into_iter();
            outcomes.map(|outcome| Some(outcome.map(|outcome| Source::Solver.says(outcome)))).collect()
        });
        answers.into_iter().map(|answer| answer.expect("the last step of each kind answers all")).collect()
    }

    /// Why the position has its outcome, in words, where a theorem says.
    pub fn reason(&self, position: &Position) -> Option<String> {
        self.reason_by(self.theorem(position), position)
    }

    pub(super) fn reason_by(&self, theorem: Option<Theorem>, position: &Position) -> Option<String> {
        let reduced = theorems::reduce(position, &self.rules);
        let reason = match theorem {
            Some(theorem) => Some(theorem.to_string()),
            None if position.is_bland() => {
                self.with_row_values(position, |rows| rows.reason(position, &self.rules)).ok().flatten()
            }
            None => self.reason_for_sum(position),
        };
        match reduced {
            Cow::Owned(reduced) if reduced.total() < position.total() => {
                let cancelled = format!("equal bland and spicy rows cancel, which leaves {reduced}");
                Some(std::iter::once(cancelled).chain(reason).join("; "))
            }
            _ => reason,
        }
    }

    /// The theorem that decides what is left of the position when equal rows are cancelled.
    pub(crate) fn theorem(&self, position: &Position) -> Option<Theorem> {
        self.theorem_without_search(position).or_else(|| {
            let reduced = theorems::reduce(position, &self.rules);
            Some(self.by_search(std::slice::from_ref(&reduced)).next()??.ok()?.1)
        })
    }

    pub(super) fn theorem_without_search(&self, position: &Position) -> Option<Theorem> {
        let reduced = theorems::reduce(position, &self.rules);
        let decided =
            theorems::decide(&reduced, &self.rules).or_else(|| closed_forms::decide(&reduced, &self.rules));
        decided.map(|(_, theorem)| theorem)
    }

    fn by_closed_form(&self, position: &Position) -> Option<Answer> {
        closed_forms::decide(position, &self.rules).map(|(outcome, _)| Source::Theorem.says(outcome))
    }

    fn by_search(&self, positions: &[Position]) -> impl Iterator<Item = Option<Result<(Outcome, Theorem)>>> {
        let mut search = self.searches.batch(&self.interrupt);
        positions.iter().map(move |position| {
            let applies = self.rules.is_standard() && position.is_simple();
            let steps = applies.then(|| allowance(&OneSpice::extent_of(position)))??;
            search.outcome(position, steps).transpose()
        })
    }

    fn sweep(&self, positions: &[Position], most_steps: u64) -> Vec<Result<Answer>> {
        if !self.may_solve {
            return vec![
                Err(Error::out_of_reach("neither a theorem nor a table settles it"));
                positions.len()
            ];
        }
        let extents = positions.iter().map(OneSpice::extent_of).collect_vec();
        let read = |sweep: &OneSpice, i: usize| Source::Solver.says(sweep.outcome(&positions[i]));
        self.one_spice.answer_within(most_steps, &extents, &self.rules, &self.interrupt, read)
    }

    fn sweep_or_advise(&self, positions: &[Position]) -> Vec<Result<Answer>> {
        let advised = |(answer, position): (Result<Answer>, _)| match answer {
            Err(error) if error.kind() == ErrorKind::OutOfReach => {
                Err(self.with_table_remedy(error, position))
            }
            answer => answer,
        };
        self.sweep(positions, u64::MAX).into_iter().zip(positions).map(advised).collect()
    }

    /// Puts positions to the general solver.
    pub(super) fn search<T>(
        &self,
        positions: &[Position],
        read: fn(&States<Grundy>, &Position) -> T,
    ) -> Vec<Result<T>> {
        if !self.may_solve {
            return positions.iter().map(|_| Err(needs_solver())).collect();
        }
        let extents = positions.iter().map(states::extent_of).collect_vec();
        self.states.answer(&extents, &self.rules, &self.interrupt, |states, i| read(states, &positions[i]))
    }

    /// The answer for a position made of independent parts: bland rows with limited takes, or a sum.
    fn by_parts(&self, position: &Position) -> Option<Result<Answer>> {
        if position.is_bland() {
            let answer = |rows: &Subtraction| Self::source_of(rows).says(rows.outcome(position, &self.rules));
            return Some(self.with_row_values(position, answer));
        }
        (position.components().len() > 1 && !self.rules.is_misere()).then(|| self.answer_sum(position))
    }

    pub(super) fn source_of(rows: &Subtraction) -> Source {
        if rows.is_periodic() { Source::Theorem } else { Source::Solver }
    }

    /// Reads the Grundy values of the rows of a position with no spice. The takes must be limited.
    pub(super) fn with_row_values<T>(
        &self,
        position: &Position,
        read: impl FnOnce(&Subtraction) -> T,
    ) -> Result<T> {
        let takes = self.rules.takes().expect("nim is decided by theorem");
        let longest = position.rows().map(|row| row.length).max().unwrap_or(0);
        let mut rows = self.subtraction.lock().unwrap_or_else(PoisonError::into_inner);
        rows.reach(if self.may_solve { longest } else { 0 }, takes, &self.interrupt)?;
        if self.may_solve || rows.is_periodic() { Ok(read(&rows)) } else { Err(needs_solver()) }
    }
}

pub(super) fn needs_solver() -> Error {
    Error::out_of_reach("no theorem settles it and no table can hold it").mended_by(Remedy::AllowSolver)
}
