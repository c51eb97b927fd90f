//! One pass of a scan, and what can be said of it before any position is visited.

use super::expression::{Column, Evaluator, Expression, Operator};
use super::scan::Scan;
use super::solved::SpaceValues;
use crate::game::Outcome;

/// A scan, with the expressions that it evaluates on the positions that it keeps.
pub(super) struct Query {
    pub scan: Scan,
    pub outputs: Vec<Expression>,
    /// There once the pass is under way, if it needs the solver.
    pub solved: Option<SpaceValues>,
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
        Self { scan: scan.clone(), outputs, solved: None }
    }

    /// The filters, then the outputs.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.scan.filters.iter().chain(&self.outputs)
    }

    pub fn needs_table(&self) -> bool {
        self.solved.is_none() && self.scan.needs_table(&self.outputs)
    }

    /// What these bland and spicy totals decide by themselves, with eating the spice.
    pub fn foresee(&self, totals: [u32; 2]) -> Prospect {
        let (scan, null) = (&self.scan, self.scan.settled(totals));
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
