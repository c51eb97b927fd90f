//! Counting from a table's census, where totals and outcomes are all that the expressions need.

use std::collections::BTreeMap;

use super::expression::{Column, Evaluator, Expression, Fault, Operator};
use super::scan::{Scan, ScanEvent};
use super::temporary_table;
use crate::error::Result;
use crate::game::{Heat, Outcome};
use crate::rank::MAX_TOTAL;
use crate::table::SidesCensus;

/// How many positions give each combination of values, by rising values.
pub(super) type Counts = Vec<(Vec<i64>, u64)>;

/// What a count does with all the positions that have some bland and spicy totals, and one outcome.
enum Fate {
    LeftOut,
    CountedUnder(Vec<i64>),
}

impl Scan {
    /// As [`count_by`](Self::count_by), if no position has to be visited. Otherwise the scan keeps any table that
    /// was made for it.
    pub(super) fn count_by_census(&mut self, keys: &[Expression]) -> Result<Option<Counts>> {
        let is_valid = self.min_total <= self.max_total && self.max_total <= MAX_TOTAL;
        if !is_valid || self.reduced || !self.needs_table(keys) || !self.is_decided_by_totals(keys) {
            return Ok(None);
        }
        self.interrupt.check()?;
        if self.table.is_none()
            && !temporary_table::solver_is_quicker(self)?
            && temporary_table::is_quick(self.space, self.max_total)
        {
            let made = temporary_table::provide(self, 0);
            (self.listener)(ScanEvent::Ended);
            made?;
        }
        let table =
            self.table.as_ref().filter(|it| it.space() == self.space && it.max_total() >= self.max_total);
        // The census is of the whole table, so it may fail where a scan of a part does not.
        let census = table.and_then(|table| table.census_by_sides().ok());
        Ok(census.and_then(|census| self.add_up(&census, keys)))
    }

    fn is_decided_by_totals(&self, keys: &[Expression]) -> bool {
        let mut rectangles = self.totals().flat_map(|total| (0..=total).map(move |own| [own, total - own]));
        rectangles.all(|totals| [false, true].into_iter().all(|null| self.fate(totals, null, keys).is_some()))
    }

    /// Gives `None` if a count is past 64 bits.
    fn add_up(&self, census: &[SidesCensus], keys: &[Expression]) -> Option<Counts> {
        let mut counts = BTreeMap::<_, u64>::new();
        for sides in census.iter().filter(|sides| self.totals().contains(&(sides.bland + sides.spicy))) {
            let nulls = if self.heat == Heat::Hot { sides.hot_null } else { sides.cold_null };
            for (null, count) in [(true, nulls), (false, sides.positions - nulls)] {
                if let Fate::CountedUnder(key) = self.fate([sides.bland, sides.spicy], null, keys)?
                    && count > 0
                {
                    let so_far = counts.entry(key).or_default();
                    *so_far = so_far.checked_add(count.try_into().ok()?)?;
                }
            }
        }
        Some(counts.into_iter().collect())
    }

    /// Gives `None` if those positions may differ.
    fn fate(&self, totals: [u32; 2], null: bool, keys: &[Expression]) -> Option<Fate> {
        if self.outcome.is_some_and(|wanted| wanted != Outcome::null_if(null)) {
            return Some(Fate::LeftOut);
        }
        let blind = |expression| Evaluator::blind(expression, totals, Some(null));
        let decided = |column: Column| Some(column.lane(0)).filter(|&value| Fault::of(value).is_none());
        let passes = self.filters.iter().map(|filter| blind(filter).terms(None));
        if decided(passes.fold(Column::Same(1), |kept, passes| kept.apply(Operator::Both, &passes)))? == 0 {
            return Some(Fate::LeftOut);
        }
        keys.iter().map(|key| decided(blind(key).result())).collect::<Option<_>>().map(Fate::CountedUnder)
    }
}
