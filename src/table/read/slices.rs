//! The reduced layout, rearranged for scans.
//!
//! Rows cancel without changing the balance, so all the positions with given bland and spicy totals are found among
//! the pairs of one balance: a **slice**. Beside one core it has only the columns of one balance, in the order of
//! their `places`. A slice is decoded a **shelf** of cores at a time, each core's bits together.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::contents::Bits;
use super::places::Places;
use super::reduced::Cursor;
use super::table::Table;
use crate::bits::{Isa, ROW_BITS};
use crate::error::Result;
use crate::game::Heat;
use crate::rank::{Group, Layout, Reduced, Sides, length_of, overlap};
use crate::table::format::Cache;

/// The cores on a shelf, which have consecutive numbers.
pub(crate) const SHELF_CORES: u64 = ROW_BITS as u64;
/// The memory for shelves. It holds every slice to about total 68, and the largest to about 85.
const CACHE_BYTES: u64 = 256 << 20;
/// Slices of fewer cores than this are decoded in a moment.
const FEW_CORES: u64 = 1 << 14;

/// The pairs of one balance, up to a total.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Slice {
    balance: i32,
    reach: u32,
}

/// Some cores' bits in a slice.
pub(crate) struct Shelf {
    /// Where each core's bytes begin.
    starts: [u32; SHELF_CORES as usize],
    bits: Vec<u8>,
}

impl Shelf {
    /// From a core on, given its number. It has a bit for each place, set if the pair is null.
    #[inline]
    pub fn bits_from(&self, core: u64) -> &[u8] {
        &self.bits[self.starts[(core % SHELF_CORES) as usize] as usize..]
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.bits.len()
    }
}

/// The slices of a table's bits of one heat.
pub(crate) struct Slices {
    table: Arc<Table>,
    heat: Heat,
    max_total: u32,
    pub places: Places,
    shelves: Cache<(Slice, u64), Shelf>,
}

impl Table {
    /// Its layout, if that is the reduced one.
    pub(crate) fn reduced_layout(&self) -> Option<(&Layout, &Reduced)> {
        match &self.opened.contents.bits {
            Bits::Reduced(records) => Some((&records.layout, records.layout.reduced()?)),
            Bits::Blocks(_) => None,
        }
    }
}

impl Slices {
    /// Gives `None` unless the table has the reduced layout, and stores this heat.
    pub fn new(table: &Arc<Table>, heat: Heat, max_total: u32) -> Option<Self> {
        let (_, reduced) = table.reduced_layout().filter(|_| table.stores(heat))?;
        let shelves = Cache::new(CACHE_BYTES, 4, Shelf::bytes);
        Some(Self {
            table: Arc::clone(table),
            heat,
            max_total,
            places: Places::new(reduced, max_total),
            shelves,
        })
    }

    pub fn layout(&self) -> (&Layout, &Reduced) {
        self.table.reduced_layout().expect("only the reduced layout has slices")
    }

    /// The slice that has the positions of a class, which is not settled. Totals with about as many cores share
    /// their slices, so a scan neither decodes one for each total, nor begins with the largest.
    pub fn slice_of(&self, class: Sides) -> Slice {
        let (layout, _) = self.layout();
        let stage = |total: u32| layout.lighter_cores(total + 1).max(FEW_CORES).ilog(4);
        let alike =
            (class.weight()..=self.max_total).take_while(|&total| stage(total) == stage(class.weight()));
        Slice { balance: class.balance(), reach: alike.last().expect("the class is within the total") }
    }

    /// About how many pairs are decompressed for a whole slice. Most frames have some columns of each balance.
    pub fn pairs_around(&self, slice: Slice) -> f64 {
        let (layout, _) = self.layout();
        let pairs =
            |weight| length_of(&layout.cores(weight)) as f64 * layout.columns_to(weight, slice.reach) as f64;
        (0..=slice.reach).map(pairs).sum::<f64>() / 2.0
    }

    pub fn shelf(&self, slice: Slice, nth: u64) -> Result<Arc<Shelf>> {
        self.shelves.get_or_try((slice, nth), || {
            self.table.consult(|edition| match &edition.contents.bits {
                Bits::Reduced(records) => self.decode(&mut records.cursor(), slice, nth).map(Arc::new),
                Bits::Blocks(_) => Err(self.table.converted()),
            })
        })
    }

    fn decode(&self, cursor: &mut Cursor, slice: Slice, nth: u64) -> Result<Shelf> {
        let (layout, reduced) = self.layout();
        let isa = Isa::best();
        let numbers = nth * SHELF_CORES..(nth + 1) * SHELF_CORES;
        let mut shelf = Shelf { starts: [0; _], bits: Vec::new() };
        let mut groups = groups_of(layout, numbers.clone(), slice.reach).collect_vec();
        // The groups of a class have the same columns in the slice, so they are read together.
        groups.sort_by_key(|group| group.class.place());
        for groups in groups.chunk_by(|a, b| a.class == b.class) {
            let class = groups[0].class;
            let Some(last) = column_classes(slice, class).next_back() else { continue };
            let core_bytes = (self.places.first_of(last) + reduced.column_count(last) as usize).div_ceil(8);
            let lighter = layout.lighter_cores(class.weight());
            let lane = |core: u64| (lighter + core - numbers.start) as usize;
            let mut end = shelf.bits.len();
            for Group { cores, .. } in groups {
                for start in &mut shelf.starts[lane(cores.start)..lane(cores.end)] {
                    *start = end as u32;
                    end += core_bytes;
                }
            }
            shelf.bits.resize(end, 0);
            for columns in column_classes(slice, class).filter(|&class| reduced.column_count(class) > 0) {
                let first_place = self.places.first_of(columns);
                let set = |core: u64, column: usize| {
                    let place = first_place + column;
                    shelf.bits[shelf.starts[lane(core)] as usize + place / 8] |= 1 << (place % 8);
                };
                isa.run(
                    #[inline(always)]
                    || cursor.for_each_null(groups, columns, reduced.column_count(columns), self.heat, set),
                )?;
            }
        }
        shelf.bits.shrink_to_fit();
        Ok(shelf)
    }
}

/// The groups of the cores with these numbers, up to a weight.
fn groups_of(layout: &Layout, numbers: Range<u64>, max_weight: u32) -> impl Iterator<Item = Group> {
    let ranks = move |weight| {
        let lighter = layout.lighter_cores(weight);
        let own = overlap(&(lighter..layout.lighter_cores(weight + 1)), &numbers);
        (!own.is_empty()).then(|| (weight, own.start - lighter..own.end - lighter))
    };
    (0..=max_weight).filter_map(ranks).flat_map(|(weight, ranks)| layout.groups(weight, ranks))
}

/// The classes of the columns that a slice has beside a core of some class, by rising weight.
fn column_classes(slice: Slice, core: Sides) -> impl DoubleEndedIterator<Item = Sides> {
    let balance = slice.balance - core.balance();
    let lightest = Sides { bland: balance.max(0).unsigned_abs(), spicy: balance.min(0).unsigned_abs() };
    let classes = (slice.reach + 2).saturating_sub(core.weight() + lightest.weight()) / 2;
    (0..classes).map(move |more| lightest.plus(Sides { bland: more, spicy: more }))
}
