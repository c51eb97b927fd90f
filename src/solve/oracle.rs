//! The questions about one position. `steps` says how they are answered.

use std::slice::from_ref;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::{Outcome, Position, Rules};
use crate::interrupt::Interrupt;
use crate::solve::answer::{Answer, Source};
use crate::solve::context::Context;
use crate::solve::prove::ProvedAutomaton;
use crate::solve::{remoteness, steps};
use crate::table::Table;

/// Answers questions about positions under one set of rules. It never guesses: what no theorem, table or solver
/// reaches is an error of kind [`OutOfReach`](crate::ErrorKind::OutOfReach).
///
/// It keeps what it has solved, so questions about the positions that follow one are quick. Threads may share it.
///
/// ```
/// use spicy_nim::{Oracle, Outcome, Rules};
///
/// let oracle = Oracle::new(Rules::default());
/// assert_eq!(oracle.outcome(&"(3,8;6,4)".parse()?)?, Outcome::Null);
/// assert_eq!(oracle.completion(&"(7;6,4)".parse()?)?, 5);
/// assert_eq!(oracle.remoteness(&"(2,2;5)".parse()?)?, 5);
/// # Ok::<(), spicy_nim::Error>(())
/// ```
pub struct Oracle {
    pub(super) context: Context,
}

impl Oracle {
    /// An oracle with no table.
    pub fn new(rules: Rules) -> Self {
        Self { context: Context { rules, ..Context::default() } }
    }

    /// Makes long calls watch this flag.
    #[must_use]
    pub fn interrupt(mut self, interrupt: Interrupt) -> Self {
        self.context.interrupt = interrupt;
        self
    }

    /// Leaves only the theorems and the table.
    #[must_use]
    pub fn table_only(mut self) -> Self {
        self.context.is_table_only = true;
        self
    }

    /// Reads outcomes from this table where it holds them. The table changes no answer, only the reach.
    ///
    /// # Errors
    ///
    /// If the table is for other rules.
    pub fn table(mut self, table: impl Into<Arc<Table>>) -> Result<Self> {
        let table = table.into();
        table.check_rules(self.rules())?;
        self.context.table = Some(table);
        Ok(self)
    }

    pub(crate) fn automaton(mut self, automaton: Arc<ProvedAutomaton>) -> Result<Self> {
        if !self.rules().is_standard() {
            return Err(Error::input("the proof is for normal play, with any amount taken"));
        }
        self.context.automata.push(automaton);
        Ok(self)
    }

    /// The rules that it answers under.
    pub fn rules(&self) -> &Rules {
        &self.context.rules
    }

    /// The flag that it watches.
    pub(crate) fn watched(&self) -> &Interrupt {
        &self.context.interrupt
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
        self.answers(from_ref(position)).remove(0)
    }

    /// The answer for each position, in order. Much faster than asking one by one.
    pub fn answers(&self, positions: &[Position]) -> Vec<Result<Answer>> {
        steps::answers(&self.context, positions)
    }

    /// The length of the one bland row, perhaps empty, that makes `others` null when it is added.
    ///
    /// # Errors
    ///
    /// Also where there need not be exactly one: when hot, in a sum, in misère play and with limited takes.
    pub fn completion(&self, others: &Position) -> Result<u64> {
        self.completions(from_ref(others)).remove(0)
    }

    /// The completion of each position, in order. A family with ranges of rows is solved in one go.
    pub fn completions(&self, family: &[Position]) -> Vec<Result<u64>> {
        steps::completions(&self.context, family)
    }

    /// Whether a solver, and not only a search for a formula, reaches the completion. That search can take a
    /// second to fail.
    pub(crate) fn can_tabulate_completion(&self, others: &Position) -> bool {
        steps::can_tabulate_completion(&self.context, others)
    }

    /// The Grundy value: the one row of nim that the position can stand for in any sum. Null means 0.
    ///
    /// # Errors
    ///
    /// Also in misère play, which has no such values.
    pub fn grundy(&self, position: &Position) -> Result<u64> {
        Ok(self.grundy_and_source(position)?.0)
    }

    /// The source is a theorem only if it is one for every term. It can differ from that of the outcome.
    pub(crate) fn grundy_and_source(&self, position: &Position) -> Result<(u64, Source)> {
        self.check_grundy()?;
        steps::grundy(&self.context, position)
    }

    pub(crate) fn check_grundy(&self) -> Result<()> {
        if self.rules().is_misere() {
            return Err(Error::input(
                "misère play has no Grundy values: the outcome of a misère sum is not given by an XOR of one \
                 number for each component; ask for the outcome of the whole sum, which is solved as one game",
            ));
        }
        Ok(())
    }

    /// The moves that are left when the winner hurries and the loser stalls. With no move it is 0.
    ///
    /// Cancelling rows changes it, so it comes from the general solver, except in plain nim.
    pub fn remoteness(&self, position: &Position) -> Result<u64> {
        self.remotenesses(from_ref(position)).remove(0)
    }

    /// The remoteness of each position, in order. Much faster than asking one by one.
    pub fn remotenesses(&self, positions: &[Position]) -> Vec<Result<u64>> {
        remoteness::of_each(&self.context, positions, u64::MAX)
    }

    /// The remoteness if it takes about 0.1 s at most. Then so it does for every position that follows.
    pub fn quick_remoteness(&self, position: &Position) -> Result<Option<u64>> {
        remoteness::if_quick(&self.context, position)
    }
}
