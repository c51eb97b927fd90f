//! The oracle's use of the table that it was given, and advice on the table that a position needs.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::{Position, Rules};
use crate::rank::{MAX_TOTAL, Space};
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
    /// Fails, with the flag that would fit, if the table's outcomes are not those of these rules.
    pub(crate) fn check_rules(&self, rules: &Rules) -> Result<()> {
        let problem = match (rules.takes(), self.space().misere, rules.is_misere()) {
            (Some(_), ..) => "the table is for moves that take any amount; leave out --take or --table",
            (None, true, false) => "the table is for misère play; add --misere, or leave out --table",
            (None, false, true) => "the table is for normal play; leave out --misere or --table",
            _ => return Ok(()),
        };
        Err(Error::input(problem).at(self.dir()))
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

    /// The command that makes a table with this reduced position in it.
    pub(super) fn table_advice(&self, position: &Position) -> String {
        let total = position.total();
        if total > MAX_TOTAL.into() {
            return format!("a table would need --max-total {total}, and tables stop at {MAX_TOTAL}");
        }
        let command = format!("spicy-nim generate --max-total {total}");
        let is_small = total <= LARGEST_UNBOUNDED.into();
        if let Some(table) = &self.table
            && table.can_grow()
            && table.space().contains(position)
            && (is_small || table.space() != whole_space(&self.rules))
        {
            let (dir, reached) = (table.dir().display(), table.max_total());
            return format!(
                "the table in {dir} stops at total {reached}, and `{command}` on it would reach it"
            );
        }
        if is_small {
            let place = if self.table.is_some() { " with a new --table" } else { "" };
            return format!("`{command}{}`{place} would reach it", whole_space(&self.rules).flags());
        }
        let longest = |rows: &[u64]| rows.iter().max().map_or(0, |&row| row as u32);
        let (bland, spicy) = (position.bland(), position.spicy());
        let bounded =
            (whole_space(&self.rules).bland_rows(bland.len() as u32).spicy_rows(spicy.len() as u32))
                .longest_bland(longest(bland))
                .longest_spicy(longest(spicy));
        format!(
            "`{command}{}` with a new --table would reach it, if --dry-run says that it fits",
            bounded.flags()
        )
    }
}
