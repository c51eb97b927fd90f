//! Bland rows with limited takes, by the Grundy value of each row.

use crate::error::Result;
use crate::game::Position;
use crate::solve::answer::{Answer, Source};
use crate::solve::context::{Context, lock, needs_solver};
use crate::solve::solvers::subtraction::Subtraction;
use crate::solve::steps::step::{Attempts, Step};

pub(super) struct RowValues;

impl Step for RowValues {
    fn outcomes(&self, context: &Context, positions: &[Position]) -> Attempts<Answer> {
        let attempt = |position: &Position| {
            let answer = |rows: &Subtraction| source_of(rows).says(rows.outcome(position, &context.rules));
            position.is_bland().then(|| with_row_values(context, position, answer))
        };
        positions.iter().map(attempt).collect()
    }
}

pub(super) fn source_of(rows: &Subtraction) -> Source {
    if rows.is_periodic() { Source::Theorem } else { Source::Solver }
}

/// Reads the Grundy values of the rows of a position with no spice. The takes must be limited.
pub(in crate::solve) fn with_row_values<T>(
    context: &Context,
    position: &Position,
    read: impl FnOnce(&Subtraction) -> T,
) -> Result<T> {
    let takes = context.rules.takes().expect("nim is decided by theorem");
    let longest = position.rows().map(|row| row.length).max().unwrap_or(0);
    let mut rows = lock(&context.row_values);
    rows.reach(if context.is_table_only { 0 } else { longest }, takes, &context.interrupt)?;
    if context.is_table_only && !rows.is_periodic() { Err(needs_solver()) } else { Ok(read(&rows)) }
}
