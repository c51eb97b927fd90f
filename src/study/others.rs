//! Answers about other positions, for the expressions of scans and families.

use std::sync::Arc;

use itertools::Itertools;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::expression::{Ask, Question, Unanswered};
use super::scan::Scan;
use crate::game::{Outcome, Position, Rules};
use crate::machine::cores;
use crate::solve::Oracle;

/// The solver answers any position of this total: `benches/oracle.rs` has the hardest.
const SURELY_IN_REACH: u128 = 60;

/// The oracles for spicy nim with any amount taken.
pub(super) struct Oracles<'a> {
    pub normal: &'a Oracle,
    pub misere: &'a Oracle,
}

impl Ask for Oracles<'_> {
    fn ask(&self, question: Question, positions: &[Position]) -> Result<Vec<u64>, Unanswered> {
        let oracle = if question == Question::MisereNull { self.misere } else { self.normal };
        // It can take a second to find that a position is out of reach, so large ones are asked a few at first.
        let may_fail = positions.iter().any(|position| position.total() > SURELY_IN_REACH);
        let mut size = if may_fail { 1 } else { positions.len() };
        let mut answers = Vec::with_capacity(positions.len());
        while answers.len() < positions.len() {
            let part = &positions[answers.len()..positions.len().min(answers.len() + size)];
            let found = if question == Question::Completion {
                oracle.completions(part)
            } else {
                oracle.answers(part).into_iter().map_ok(|it| u64::from(it.outcome == Outcome::Null)).collect()
            };
            for answer in found {
                answers.push(answer.map_err(|cause| Unanswered { index: answers.len(), cause })?);
            }
            size *= 4;
        }
        Ok(answers)
    }
}

/// The oracles of one pass of a scan.
pub(super) struct ScanOracles {
    normal: Oracle,
    misere: Oracle,
    /// For their parallel loops, unless the system refuses more threads. The global pool would ignore the scan's
    /// number of threads, and hang in a forked process.
    pool: Option<ThreadPool>,
}

impl ScanOracles {
    pub fn new(scan: &Scan) -> Self {
        let oracle = |rules: Rules| {
            let bare = || Oracle::new(rules.clone()).interrupt(scan.interrupt.clone());
            let mut tables = scan.consulted.iter().chain(&scan.table);
            // An oracle refuses a table for other rules.
            tables.find_map(|table| bare().table(Arc::clone(table)).ok()).unwrap_or_else(bare)
        };
        Self {
            normal: oracle(Rules::default()),
            misere: oracle(Rules::default().misere()),
            pool: ThreadPoolBuilder::new().num_threads(scan.threads.min(cores())).build().ok(),
        }
    }
}

impl Ask for ScanOracles {
    fn ask(&self, question: Question, positions: &[Position]) -> Result<Vec<u64>, Unanswered> {
        let ask = || Oracles { normal: &self.normal, misere: &self.misere }.ask(question, positions);
        self.pool.as_ref().map_or_else(ask, |pool| pool.install(ask))
    }
}
