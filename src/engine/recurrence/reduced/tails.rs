//! The edges of all light cores, listed once.
//!
//! A heavy core is a **head** of a few long rows, and then a light **tail**. Cores with one head are in the order of
//! their tails, so their edges are the tails' own, with an offset for each row.

use std::ops::Range;
use std::sync::OnceLock;

use crate::rank::{EqualRows, Key, Layout, Reduced, Row, Side, Sides, length_of};

/// Lists of this many tails take a few megabytes. More of them fall out of the cache, and gain nothing.
const MOST_TAILS: u64 = 150_000;
/// Listing a tail takes as long as using it this many times.
const USES_A_TAIL: u64 = 32;
const BYTES_A_TAIL: u64 = 128;

/// A tail and one of its rows.
#[derive(Clone, Copy)]
pub(super) struct TailRead {
    pub rank: u16,
    pub row: u16,
    /// The rank of the tail without that row.
    pub without: u32,
}

/// A row of a tail whose line takes in a plane, because a shorter row of the other side cancels on the way.
#[derive(Clone, Copy)]
pub(super) struct TailTake {
    pub row: u16,
    pub cancelled: u16,
    /// The ranks of the tail without the row, and without both.
    pub line: u16,
    pub plane: u16,
}

/// Items that are listed tail by tail.
pub(super) struct ByTail<T> {
    items: Vec<T>,
    starts: Vec<u32>,
}

impl<T> Default for ByTail<T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: vec![0] }
    }
}

impl<T> ByTail<T> {
    fn end_tail(&mut self) {
        self.starts.push(self.items.len() as u32);
    }

    #[inline(always)]
    pub fn of(&self, ranks: &Range<u64>) -> &[T] {
        &self.items[self.starts[ranks.start as usize] as usize..self.starts[ranks.end as usize] as usize]
    }
}

/// The tails of one class, by rank. Lists are by side.
#[derive(Default)]
pub(super) struct ClassTails {
    pub keys: Vec<Key>,
    /// Each tail's number as a whole core.
    pub numbers: Vec<u32>,
    pub reads: [ByTail<TailRead>; 2],
    pub takes: [ByTail<TailTake>; 2],
    /// The rows from which consecutive lengths of one side lead up to the tail's top, so that a row of the head may
    /// cancel them. Each is given with the number of the tail without it.
    pub leading: [ByTail<(TailRead, u32)>; 2],
}

pub(super) struct Tails<'a> {
    layout: &'a Layout,
    reduced: &'a Reduced,
    /// No tail is heavier.
    pub weight: u32,
    /// By class. Each is listed by the first thread that needs it.
    classes: Vec<OnceLock<ClassTails>>,
}

/// The row that passes `rows[at]` when it is cut, and whose line must therefore take in a plane: the first above it
/// of the other side, if all the lengths between them are there.
#[inline(always)]
pub(super) fn canceller(rows: &[EqualRows], at: usize, row: Row) -> Option<usize> {
    let consecutive =
        (0..at).rev().take_while(|&above| rows[above].row.length() == row.length() + (at - above) as u32);
    consecutive.into_iter().find(|&above| rows[above].row.side() != row.side())
}

/// Copies some rows but for one at each of two places, which may lie past their end.
#[inline(always)]
pub(super) fn copy_without(rows: &[EqualRows], places: [usize; 2], copy: &mut Vec<EqualRows>) {
    let fewer = |(at, rows): (usize, &EqualRows)| EqualRows {
        count: rows.count - u32::from(places.contains(&at)),
        ..*rows
    };
    copy.clear();
    copy.extend(rows.iter().enumerate().map(fewer).filter(|rows| rows.count > 0));
}

fn last_weight(layout: &Layout, spare_bytes: u64) -> u32 {
    let all = layout.lighter_cores(layout.last_weight() + 1);
    let most = MOST_TAILS.min(all / USES_A_TAIL).min(spare_bytes / BYTES_A_TAIL);
    let fits = |&weight: &u32| {
        let bytes = (Sides::count_below(weight + 1) * size_of::<OnceLock<ClassTails>>()) as u64;
        layout.lighter_cores(weight + 1) + 2 * bytes / BYTES_A_TAIL <= most
            && length_of(&layout.cores(weight)) <= u16::MAX.into()
    };
    (1..layout.last_weight()).take_while(fits).last().unwrap_or(0)
}

impl<'a> Tails<'a> {
    pub fn new(layout: &'a Layout, reduced: &'a Reduced, spare_bytes: u64) -> Self {
        let weight = last_weight(layout, spare_bytes);
        let classes = (0..Sides::count_below(weight + 1)).map(|_| OnceLock::new()).collect();
        Self { layout, reduced, weight, classes }
    }

    pub fn bytes(layout: &Layout, spare_bytes: u64) -> u64 {
        let weight = last_weight(layout, spare_bytes);
        layout.lighter_cores(weight + 1) * BYTES_A_TAIL
            + (2 * Sides::count_below(weight + 1) * size_of::<OnceLock<ClassTails>>()) as u64
    }

    #[inline(always)]
    pub fn of(&self, class: Sides) -> &ClassTails {
        self.classes[class.place()].get_or_init(|| self.list(class))
    }

    #[cold]
    fn list(&self, class: Sides) -> ClassTails {
        let sets = &self.reduced.cores;
        let mut tails = ClassTails::default();
        let mut copy = Vec::new();
        // A head has a longer row, within the total.
        let below = sets.top_length().min(self.layout.max_total - class.weight());
        sets.for_each(class, below, &mut Vec::new(), &mut |rows| {
            let mut rank_and_number = |places| {
                copy_without(rows, places, &mut copy);
                let class = EqualRows::sides_of(&copy);
                let number = self.layout.lighter_cores(class.weight())
                    + self.layout.rank_of(self.reduced, &copy, class);
                (sets.rank(&copy, class) as u32, number as u32)
            };
            let mut is_leading = true;
            for (at, &EqualRows { row, .. }) in rows.iter().enumerate() {
                let (without, number) = rank_and_number([at; 2]);
                let read = TailRead { rank: tails.keys.len() as u16, row: row.0 as u16, without };
                tails.reads[row.side() as usize].items.push(read);
                is_leading &= row.0 + 2 * at as u32 == rows[0].row.0;
                if is_leading {
                    tails.leading[row.side() as usize].items.push((read, number));
                }
                if let Some(above) = canceller(rows, at, row) {
                    tails.takes[row.side().other() as usize].items.push(TailTake {
                        row: rows[above].row.0 as u16,
                        cancelled: row.0 as u16,
                        line: rank_and_number([above; 2]).0 as u16,
                        plane: rank_and_number([above, at]).0 as u16,
                    });
                }
            }
            tails.numbers.push(rank_and_number([usize::MAX; 2]).1);
            tails.keys.push(Key::of_rows(rows));
            for side in Side::BOTH.map(|side| side as usize) {
                tails.reads[side].end_tail();
                tails.takes[side].end_tail();
                tails.leading[side].end_tail();
            }
        });
        tails
    }
}
