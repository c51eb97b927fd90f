//! The table that the oracle was given, and advice on the table that a position needs.

use std::borrow::{Borrow, Cow};

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::game::{Position, Rules, theorems};
use crate::rank::{MAX_TOTAL, Space};
use crate::remedy::Remedy;
use crate::solve::answer::{Answer, Source};
use crate::solve::context::Context;
use crate::solve::steps::step::Attempts;
use crate::table::Table;

/// Past this total, a table without bounds takes minutes and gigabytes.
const LARGEST_UNBOUNDED: u32 = 90;

/// Gives the positions that have no answer yet the one of the oracle's table, if it holds them.
pub(super) fn answer_open(context: &Context, positions: &[Position], answers: &mut Attempts<Answer>) {
    let Some(table) = &context.table else { return };
    let open = answers.iter().positions(Option::is_none).collect_vec();
    let as_asked = |&index: &usize| match &positions[index] {
        // The table cancels these rows itself. Copying them would take a fifth of the time of a long file.
        position if position.is_simple() && !context.rules.is_misere() => Cow::Borrowed(position),
        position => theorems::reduce(position, &context.rules),
    };
    let found = read(table, &open.iter().map(as_asked).collect_vec(), Source::Table);
    open.into_iter().zip(found).for_each(|(index, found)| answers[index] = found);
}

/// Every position, under these rules.
pub(super) fn whole_space(rules: &Rules) -> Space {
    if rules.is_misere() { Space::default().misere() } else { Space::default() }
}

/// The answers for the positions that a table holds.
pub(super) fn read(
    table: &Table,
    positions: &[impl Borrow<Position> + Sync],
    source: Source,
) -> Attempts<Answer> {
    let outcomes = table.outcomes_in_parallel(positions).into_iter().map(Result::transpose);
    outcomes.map(|outcome| Some(outcome?.map(|outcome| source.says(outcome)))).collect()
}

impl Table {
    /// Fails if the table's outcomes are not those of these rules.
    pub(crate) fn check_rules(&self, rules: &Rules) -> Result<()> {
        let problem = match (rules.takes(), self.space().misere, rules.is_misere()) {
            (Some(_), ..) => "the table is for moves that take any amount",
            (None, true, false) => "the table is for misère play",
            (None, false, true) => "the table is for normal play",
            _ => return Ok(()),
        };
        let remedy = Remedy::MatchRules { misere: self.space().misere, takes: rules.takes().is_some() };
        Err(Error::input(problem).mended_by(remedy).at(self.dir()))
    }
}

/// Adds which table would have this reduced position in it.
pub(super) fn with_table_remedy(context: &Context, error: Error, position: &Position) -> Error {
    let total = position.total();
    if total > MAX_TOTAL.into() {
        return error
            .advise(format_args!("a table would need total {total}, and tables stop at {MAX_TOTAL}"));
    }
    let max_total = total as u32;
    let is_small = max_total <= LARGEST_UNBOUNDED;
    if let Some(table) = &context.table
        && table.space().contains(position)
        && (is_small || table.space() != whole_space(&context.rules))
    {
        let dir = table.dir().to_owned();
        return error.mended_by(Remedy::ExtendTable { dir, reached: table.max_total(), max_total });
    }
    let longest = |rows: &[u64]| rows.iter().max().map_or(0, |&row| row as u32);
    let bland = position.bland();
    let spicy = position.spicy();
    error.mended_by(Remedy::NewTable {
        max_total,
        misere: context.rules.is_misere(),
        bounds: (!is_small).then(|| [bland.len() as u32, spicy.len() as u32, longest(bland), longest(spicy)]),
        has_other: context.table.is_some(),
    })
}
