//! One pass of a scan, and what can be said of it before any position is visited.

use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::{Arc, OnceLock};

use super::expression::{Ask, Column, Evaluator, Expression, Facts, Fault, Operator, Question, Unanswered};
use super::gather::SlicedTable;
use super::others::ScanOracles;
use super::scan::Scan;
use super::solved::SpaceValues;
use crate::error::Result;
use crate::game::{Outcome, Position};

/// A scan, with the expressions that it evaluates on the positions that it keeps.
pub(super) struct Query {
    pub scan: Scan,
    pub outputs: Vec<Expression>,
    /// There once the pass is under way, if it needs the solver.
    pub solved: Option<SpaceValues>,
    /// There if the scan reads a table of the reduced layout.
    pub sliced: Option<Arc<SlicedTable>>,
    /// No patch of a greater total is cut, until this is raised.
    pub open_to: Arc<AtomicU32>,
    /// The order of the first patch known to fail. The pass ends there, so later ones need not run.
    pub first_failed: AtomicUsize,
    /// Made at the first question, when the scan has its table.
    oracles: OnceLock<ScanOracles>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prospect {
    NoneKept,
    /// Every position is kept, and every output is true of it.
    AllHold,
    Open,
}

impl Query {
    pub fn new(scan: &Scan, outputs: Vec<Expression>) -> Self {
        Self {
            scan: scan.clone(),
            outputs,
            solved: None,
            sliced: None,
            open_to: Arc::new(AtomicU32::new(u32::MAX)),
            first_failed: AtomicUsize::new(usize::MAX),
            oracles: OnceLock::new(),
        }
    }

    /// The filters, then the outputs.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.scan.filters.iter().chain(&self.outputs)
    }

    pub fn needs_table(&self) -> bool {
        self.solved.is_none() && self.scan.needs_table(&self.outputs)
    }

    /// An expression's value at one position, with the exact cause of any fault.
    pub fn evaluate(&self, expression: &Expression, position: &Position, facts: Facts) -> Result<i64> {
        let mut evaluator = Evaluator::at(expression, position, facts).asking(self);
        let result = evaluator.result_for(&Column::Same(1));
        let value = result.map_err(|unanswered| unanswered.error(expression.text(), position))?.lane(0);
        Fault::of(value)
            .map_or(Ok(value), |fault| Err(evaluator.explain(fault).error(expression.text(), position)))
    }

    /// What these bland and spicy totals decide by themselves, with eating the spice.
    pub fn foresee(&self, totals: [u32; 2]) -> Prospect {
        let scan = &self.scan;
        let null = self.scan.settled(totals);
        let blind = |expression| Evaluator::blind(expression, totals, null);
        let wanted = scan.outcome.map_or(Some(true), |wanted| Some(Outcome::null_if(null?) == wanted));
        let filters = scan.filters.iter().map(|filter| blind(filter).terms(None));
        let kept = filters.fold(Column::Same(1), |kept, passes| kept.apply(Operator::Both, &passes));
        let holds = |output| blind(output).result().is(1);
        if wanted == Some(false) || kept.is(0) {
            Prospect::NoneKept
        } else if wanted == Some(true) && kept.is(1) && !scan.reduced && self.outputs.iter().all(holds) {
            Prospect::AllHold
        } else {
            Prospect::Open
        }
    }
}

impl Ask for Query {
    fn ask(&self, question: Question, positions: &[Position]) -> Result<Vec<u64>, Unanswered> {
        self.oracles.get_or_init(|| ScanOracles::new(&self.scan)).ask(question, positions)
    }
}
