//! The stored bits of the reduced layout, and the rows that they are about.

use std::ops::Range;

use smallvec::SmallVec;

use crate::bits::{BitRow, ROW_BITS};
use crate::error::Result;
use crate::game::Heat;
use crate::interrupt::Interrupt;
use crate::rank::{EqualRows, Layout, Reduced, length_of};
use crate::table::read::{Bits, Table};

/// The rows of so many columns fit the second cache.
const COLUMNS_AT_ONCE: u64 = 2048;

/// The rows of a core or of a column.
pub(super) type Rows = SmallVec<[EqualRows; 12]>;

/// Up to 512 cores of one weight.
pub(super) struct Strip {
    pub weight: u32,
    pub cores: Range<u64>,
}

impl Strip {
    pub fn all(layout: &Layout, weight: u32) -> Vec<Self> {
        let end = layout.cores(weight).end;
        let strip = |first| Self { weight, cores: first..end.min(first + ROW_BITS as u64) };
        (0..end).step_by(ROW_BITS).map(strip).collect()
    }

    /// With the settled ones.
    pub fn pairs(&self, layout: &Layout) -> u64 {
        length_of(&self.cores) * layout.columns_of(self.weight)
    }
}

/// Something about each column in order, from its rows.
pub(super) fn map_columns<T>(layout: &Layout, map: impl Fn(&[EqualRows]) -> T) -> Vec<T> {
    let Reduced { columns, short, .. } = layout.reduced().expect("the layout is the reduced one");
    let mut mapped = Vec::with_capacity(layout.columns.count() as usize);
    for run in layout.columns.runs(0..layout.columns.count()) {
        columns.for_each(run.class, short + 1, &mut Vec::new(), &mut |rows| mapped.push(map(rows)));
    }
    mapped
}

impl Table {
    /// Shows `visit` each column in which some cores of a strip are null, with a bit for each core.
    pub(super) fn visit_strip(
        &self,
        layout: &Layout,
        strip: &Strip,
        heat: Heat,
        interrupt: &Interrupt,
        mut visit: impl FnMut(usize, &BitRow),
    ) -> Result<()> {
        let end = layout.columns_of(strip.weight);
        let mut rows = vec![BitRow::default(); end.min(COLUMNS_AT_ONCE) as usize];
        for first in (0..end).step_by(COLUMNS_AT_ONCE as usize) {
            interrupt.check()?;
            let columns = first..end.min(first + COLUMNS_AT_ONCE);
            let rows = &mut rows[..length_of(&columns) as usize];
            self.consult(|edition| {
                let Bits::Reduced(records) = &edition.contents.bits else {
                    unreachable!("no run takes the reduced layout from a table")
                };
                records.cursor().cells(strip.weight, strip.cores.clone(), columns.clone(), heat, rows)
            })?;
            for (column, row) in
                (first as usize..).zip(&*rows).filter(|(_, row)| row.iter().any(|&it| it != 0))
            {
                visit(column, row);
            }
        }
        Ok(())
    }
}
