//! Operations on rows. The rows of a lane are its entries in some **slots** that are not zero, in order.

use std::sync::Arc;

use super::column::{Column, Operator};
use super::fault::{Fault, MAX_ROWS};

const ZERO: Column = Column::Same(0);
const ONE: Column = Column::Same(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum RowOperator {
    Add,
    Subtract,
    /// Its right operand is one slot, which holds the number of copies.
    Repeat,
}

/// How many lanes some slots have, unless each holds one value.
pub(super) fn width(left: &[Column], right: &[Column]) -> Option<usize> {
    left.iter().chain(right).find_map(Column::width)
}

/// Puts one lane's rows in `rows`.
pub(super) fn read(slots: &[Column], lane: usize, rows: &mut Vec<u64>) -> Result<(), Fault> {
    rows.clear();
    for slot in slots {
        match slot.lane(lane) {
            0 => {}
            row @ 1.. => rows.push(row as u64),
            row => return Err(Fault::of(row).unwrap_or(Fault::NegativeRow(row))),
        }
    }
    Ok(())
}

impl RowOperator {
    /// Goes lane by lane, so that the result has no more slots than its longest lane needs. `note` is told of
    /// each fault.
    pub fn apply(self, left: &[Column], right: &[Column], mut note: impl FnMut(Fault)) -> Arc<[Column]> {
        let width = width(left, right).unwrap_or(1);
        let mut slots = Vec::<Vec<i64>>::new();
        let mut rows = Vec::new();
        let mut others = Vec::new();
        for lane in 0..width {
            let done = read(left, lane, &mut rows).and_then(|()| match self {
                Self::Add => read(right, lane, &mut others).and_then(|()| add(&mut rows, &others)),
                Self::Subtract => {
                    read(right, lane, &mut others).and_then(|()| take_out(&mut rows, &mut others))
                }
                Self::Repeat => repeat(&mut rows, right[0].lane(lane)),
            });
            let needed = if done.is_ok() { rows.len() } else { 1 };
            slots.resize_with(slots.len().max(needed), || vec![0; width]);
            match done {
                Ok(()) => slots.iter_mut().zip(&rows).for_each(|(slot, &row)| slot[lane] = row as i64),
                Err(fault) => {
                    note(fault);
                    slots[0][lane] = fault.lane();
                }
            }
        }
        slots.into_iter().map(Column::new).collect()
    }
}

fn add(rows: &mut Vec<u64>, more: &[u64]) -> Result<(), Fault> {
    rows.extend(more);
    if rows.len() > MAX_ROWS { Err(Fault::TooManyRows) } else { Ok(()) }
}

/// Of equal rows, the first go.
fn take_out(rows: &mut Vec<u64>, taken: &mut Vec<u64>) -> Result<(), Fault> {
    taken.sort_unstable();
    rows.retain(|row| taken.binary_search(row).map(|at| taken.remove(at)).is_err());
    taken.first().map_or(Ok(()), |&row| Err(Fault::MissingRow(row)))
}

fn repeat(rows: &mut Vec<u64>, copies: i64) -> Result<(), Fault> {
    if copies < 0 {
        return Err(Fault::of(copies).unwrap_or(Fault::NegativeCopies(copies)));
    }
    let length = (rows.len() as u64).saturating_mul(copies as u64);
    if length > MAX_ROWS as u64 {
        return Err(Fault::TooManyRows);
    }
    *rows = rows.iter().copied().cycle().take(length as usize).collect();
    Ok(())
}

/// Groups the slots that hold one length in every lane, so that a function is called once for them all.
pub(super) fn runs(slots: &[Column]) -> impl Iterator<Item = &[Column]> {
    slots.chunk_by(|a, b| matches!(*a, Column::Same(row) if b.is(row)))
}

pub(super) fn length(slots: &[Column]) -> Column {
    slots.iter().fold(ZERO, |count, slot| count.apply(Operator::Add, &slot.select(&ONE, &ZERO)))
}

pub(super) fn row_at(slots: &[Column], index: &Column) -> Column {
    let length = length(slots);
    let from_end = index.apply(Operator::Less, &ZERO);
    let mut ahead = from_end.select(&index.apply(Operator::Add, &length), index);
    // Zero, or the fault of the index or of any row.
    let mut row = ahead.apply(Operator::Equal, &length).select(&ZERO, &ZERO);
    for slot in slots {
        row = row.apply(Operator::Add, &ahead.select(&ZERO, slot));
        // Stopping at -1 keeps a huge negative index from overflowing.
        ahead = ahead.apply(Operator::Max, &Column::Same(-1));
        ahead = ahead.apply(Operator::Subtract, &slot.select(&ONE, &ZERO));
    }
    row
}

/// Equality in any order: as many rows, and each row of one as often in the other.
pub(super) fn same_rows(a: &[Column], b: &[Column]) -> Column {
    let copies = |slots: &[Column], row: &Column| {
        slots.iter().fold(ZERO, |count, slot| count.apply(Operator::Add, &slot.apply(Operator::Equal, row)))
    };
    let fewer = if a.len() <= b.len() { a } else { b };
    fewer.iter().fold(length(a).apply(Operator::Equal, &length(b)), |same, row| {
        let as_often = copies(a, row).apply(Operator::Equal, &copies(b, row));
        same.select(&row.select(&as_often, &ONE), &ZERO)
    })
}
