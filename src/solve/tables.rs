//! The oracle's use of the table that it was given, and advice on the table that a position needs.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::{Position, Rules};
use crate::rank::{MAX_TOTAL, Space};
use crate::remedy::Remedy;
use crate::solve::oracle::{Answer, Oracle, Source};
use crate::table::Table;

/// Past this total, a table without bounds takes many minutes, and tens of gigabytes of disk while it is made.
const LARGEST_UNBOUNDED: u32 = 90;

/// Every position, under these rules.
pub(super) fn whole_space(rules: &Rules) -> Space {
    if rules.is_misere() { Space::default().misere() } else { Space::default() }
}

/// The answers for the positions that a table holds.
pub(super) fn read(table: &Table, positions: &[Position], source: Source) -> Vec<Option<Result<Answer>>> {
    let outcomes = table.outcomes(positions).into_iter().map(Result::transpose);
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

impl Oracle {
    /// Reads outcomes from this table where it holds them. The table changes no answer, only the reach.
    ///
    /// # Errors
    ///
    /// If the table is for other rules.
    pub fn table(self, table: impl Into<Arc<Table>>) -> Result<Self> {
        let table = table.into();
        table.check_rules(&self.rules)?;
        Ok(Self { table: Some(table), ..self })
    }

    pub(super) fn look_up(&self, positions: &[Position]) -> Vec<Option<Result<Answer>>> {
        match &self.table {
            Some(table) => read(table, positions, Source::Table),
            None => vec![None; positions.len()],
        }
    }

    /// Adds which table would have this reduced position in it.
    pub(super) fn with_table_remedy(&self, error: Error, position: &Position) -> Error {
        let total = position.total();
        if total > MAX_TOTAL.into() {
            return error
                .advise(format_args!("a table would need total {total}, and tables stop at {MAX_TOTAL}"));
        }
        let (max_total, is_small) = (total as u32, total <= LARGEST_UNBOUNDED.into());
        if let Some(table) = &self.table
            && table.can_grow()
            && table.space().contains(position)
            && (is_small || table.space() != whole_space(&self.rules))
        {
            let (dir, reached) = (table.dir().to_owned(), table.max_total());
            return error.mended_by(Remedy::ExtendTable { dir, reached, max_total });
        }
        let longest = |rows: &[u64]| rows.iter().max().map_or(0, |&row| row as u32);
        let (bland, spicy) = (position.bland(), position.spicy());
        let bounds =
            (!is_small).then(|| [bland.len() as u32, spicy.len() as u32, longest(bland), longest(spicy)]);
        let (misere, has_other) = (self.rules.is_misere(), self.table.is_some());
        error.mended_by(Remedy::NewTable { max_total, misere, bounds, has_other })
    }
}
