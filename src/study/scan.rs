//! Which positions to go through.

use std::fmt;
use std::sync::Arc;

use super::expression::{Expression, Measure, Subject};
use crate::error::Result;
use crate::game::{Heat, Outcome, Rules};
use crate::interrupt::Interrupt;
use crate::machine::cores;
use crate::rank::{Partitions, Space};
use crate::table::Table;

const MAX_THREADS: usize = 1024;

/// What a scan tells its [listener](Scan::listener).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ScanEvent {
    /// A temporary table is made, before the scan starts.
    #[non_exhaustive]
    Generated {
        /// In pairs of cores, weighted by their cost. It may come out of order.
        done: u64,
        /// What `done` will reach.
        total: u64,
    },
    /// The solver runs, before the scan starts.
    #[non_exhaustive]
    Solved {
        /// In states.
        done: u64,
        /// What `done` will reach.
        total: u64,
    },
    /// The scan starts.
    #[non_exhaustive]
    Started {
        /// How many it will visit. Those that their totals alone decide are left out.
        positions: u64,
    },
    /// It has gone on.
    #[non_exhaustive]
    Scanned {
        /// How many more it has visited.
        positions: u64,
        /// The number of sticks that it has got to.
        reached_total: u32,
    },
    /// A scan that has started is over, or a temporary table for a count is made.
    Ended,
}

/// A pass over the positions of a table by rising total, to list them or to check a claim.
///
/// It covers every cold position in normal play unless narrowed, whatever else the table holds. A compact
/// table answers hot positions one at a time, which is slow, so a large hot pass over one makes a full table
/// in memory instead, if that takes only seconds.
///
/// ```
/// use spicy_nim::{GenerateOptions, Scan, generate};
///
/// let dir = tempfile::tempdir()?;
/// let scan = Scan::new(generate(dir.path(), &GenerateOptions::new(16))?, 16);
///
/// let verdict = scan.check("!null || (sum(bland) + sum(spicy)) % 2 == 0", 1)?;
/// assert_eq!(verdict.counterexamples[0].to_string(), "(2,5;3,1)");
///
/// for position in scan.filter("spicy == [3,1]")?.null_positions()? {
///     println!("{}", position?);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Scan {
    pub(super) table: Option<Arc<Table>>,
    /// A table for questions about other positions alone, which need not hold the scan's own.
    pub(super) consulted: Option<Arc<Table>>,
    pub(super) min_total: u32,
    pub(super) max_total: u32,
    pub(super) space: Space,
    /// The amounts that a move may take, ascending, if they are limited.
    pub(super) takes: Option<Vec<u64>>,
    pub(super) no_repeat: bool,
    pub(super) heat: Heat,
    pub(super) outcome: Option<Outcome>,
    pub(super) reduced: bool,
    pub(super) filters: Vec<Expression>,
    pub(super) threads: usize,
    pub(super) interrupt: Interrupt,
    pub(super) listener: Arc<dyn Fn(ScanEvent) + Send + Sync>,
}

impl Scan {
    /// The cold positions of at most `max_total` sticks. The table must hold them all.
    pub fn new(table: impl Into<Arc<Table>>, max_total: u32) -> Self {
        Self::without_table(max_total).reading(table)
    }

    /// The same with no table. A pass that reads outcomes computes them first if that takes only seconds, and
    /// is otherwise out of reach.
    pub fn without_table(max_total: u32) -> Self {
        Self {
            table: None,
            consulted: None,
            min_total: 0,
            max_total,
            space: Space::default(),
            takes: None,
            no_repeat: false,
            heat: Heat::Cold,
            outcome: None,
            reduced: false,
            filters: Vec::new(),
            threads: cores().min(MAX_THREADS),
            interrupt: Interrupt::new(),
            listener: Arc::new(drop),
        }
    }

    pub(super) fn table(&self) -> &Table {
        self.table.as_ref().expect("a scan that needs a table has one once it is under way")
    }

    /// Counts and ranks for the multisets of each side.
    pub(super) fn multisets(&self) -> Result<[Partitions; 2]> {
        let within = |bounds| Partitions::new(bounds, 1, self.max_total);
        Ok([within(self.space.bland)?, within(self.space.spicy)?])
    }

    pub(crate) fn reading(self, table: impl Into<Arc<Table>>) -> Self {
        Self { table: Some(table.into()), ..self }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn consulting(self, table: impl Into<Arc<Table>>) -> Self {
        Self { consulted: Some(table.into()), ..self }
    }

    /// Whether a pass with these outputs has questions about other positions.
    pub(crate) fn asks(&self, outputs: &[Expression]) -> bool {
        self.filters.iter().chain(outputs).any(Expression::asks)
    }

    pub(super) fn measures_read(&self, outputs: &[Expression]) -> Vec<Measure> {
        let is_read =
            |&measure: &Measure| self.filters.iter().chain(outputs).any(|it| it.reads_measure(measure));
        Measure::ALL.into_iter().filter(is_read).collect()
    }

    /// Whether a pass with these outputs reads its outcomes from a table.
    pub(crate) fn needs_table(&self, outputs: &[Expression]) -> bool {
        self.reads_outcome(outputs) && !self.needs_solver(outputs)
    }

    /// Tables hold only outcomes, and nothing about other moves.
    pub(super) fn needs_solver(&self, outputs: &[Expression]) -> bool {
        !self.measures_read(outputs).is_empty() || (self.has_other_moves() && self.reads_outcome(outputs))
    }

    fn reads_outcome(&self, outputs: &[Expression]) -> bool {
        self.outcome.is_some() || self.filters.iter().chain(outputs).any(Expression::reads_outcome)
    }

    fn has_other_moves(&self) -> bool {
        self.takes.is_some() || self.no_repeat
    }

    /// Whether the positions with these bland and spicy totals are null, if eating the spice decides it.
    pub(super) fn settled(&self, [bland, spicy]: [u32; 2]) -> Option<bool> {
        (spicy > bland && !self.space.misere && !self.has_other_moves()).then_some(self.heat == Heat::Hot)
    }

    /// Leaves out the positions with fewer sticks.
    pub fn min_total(self, min_total: u32) -> Self {
        Self { min_total, ..self }
    }

    /// Limits moves to the amounts of these rules and, with `no_repeat`, to rows that were not just played.
    /// Who wins at the end is for the space to say.
    pub fn moves(self, rules: &Rules, no_repeat: bool) -> Self {
        Self { takes: rules.takes().map(<[u64]>::to_vec), no_repeat, ..self }
    }

    /// Keeps to this space, and its rule for who wins.
    pub fn space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// Goes through the hot positions, or the cold ones.
    pub fn heat(self, heat: Heat) -> Self {
        Self { heat, ..self }
    }

    /// Keeps the positions with this outcome.
    pub fn outcome(self, outcome: Outcome) -> Self {
        Self { outcome: Some(outcome), ..self }
    }

    /// Leaves out the positions that have a row length on both sides.
    pub fn reduced(self) -> Self {
        Self { reduced: true, ..self }
    }

    /// Keeps the positions where an expression such as `len(bland) == 2` is true. Filters add up.
    pub fn filter(mut self, condition: &str) -> Result<Self> {
        self.filters.push(Subject::Position.condition(condition)?);
        Ok(self)
    }

    /// Uses this many threads, from 1 to 1024, instead of one a core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MAX_THREADS), ..self }
    }

    /// Stops soon after this flag is raised.
    pub fn interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    pub(crate) fn totals(&self) -> std::ops::RangeInclusive<u32> {
        self.min_total..=self.max_total
    }

    /// Tells `listener` how each pass goes, from any of its threads.
    pub fn listener(self, listener: impl Fn(ScanEvent) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }
}

impl fmt::Debug for Scan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Scan").field("max_total", &self.max_total))
            .field("space", &self.space)
            .field("heat", &self.heat)
            .finish_non_exhaustive()
    }
}
