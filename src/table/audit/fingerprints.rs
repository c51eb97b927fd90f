//! The fingerprints that the stored cold bits give, in any format and layout.

use rayon::prelude::*;

use super::Done;
use super::strips::{Strip, map_columns};
use crate::bits::{BitRow, ROW_BITS, Words, for_each_one};
use crate::error::Result;
use crate::game::Heat;
use crate::interrupt::Interrupt;
use crate::rank::{EqualRows, Key, Layout, Row, Side};
use crate::table::blocks::{BlockId, Index};
use crate::table::read::Table;
use crate::table::write::{add_cancelling, add_spice_alone};

/// The sum of the keys that the set bits choose.
#[inline(always)]
fn sum_of_chosen(words: impl IntoIterator<Item = u64>, keys: &[Key]) -> Key {
    let mut sum = 0;
    for_each_one(words, |at| sum += u128::from(keys[at].value()));
    Key::reduced(sum)
}

impl Table {
    /// How many pairs a pass over the bits up to a total goes through.
    pub(crate) fn pairs_to_read(&self, max_total: u32) -> Result<u64> {
        if let Some(index) = self.index() {
            return Ok(index.stored_pairs(max_total));
        }
        let layout = Layout::new(self.space(), max_total)?;
        Ok((0..=layout.last_weight())
            .map(|weight| layout.cores(weight).end * layout.columns_of(weight))
            .sum())
    }

    /// By total. `done` is told of the pairs that are read.
    pub(crate) fn fingerprints_of_bits(
        &self,
        max_total: u32,
        interrupt: &Interrupt,
        done: Done,
    ) -> Result<Vec<u64>> {
        let keys = match self.index() {
            Some(index) => self.keys_of_blocks(index, max_total, interrupt, done)?,
            None => self.keys_of_strips(&Layout::new(self.space(), max_total)?, interrupt, done)?,
        };
        Ok(keys.into_iter().map(Key::value).collect())
    }

    fn keys_of_blocks(
        &self,
        index: &Index,
        max_total: u32,
        interrupt: &Interrupt,
        done: Done,
    ) -> Result<Vec<Key>> {
        let key_of_layer = |layer| {
            let blocks: Vec<_> = index.stored(layer).collect();
            let key_of_block = |block| {
                interrupt.check()?;
                self.key_of_block(index, block).inspect(|_| done(index.pairs(block)))
            };
            blocks.into_par_iter().map(key_of_block).try_reduce(Key::default, |sum, key| Ok(sum + key))
        };
        let mut keys = (0..=max_total).map(key_of_layer).collect::<Result<Vec<_>>>()?;
        // A plane has the pairs that cancel, but for single sticks where those are folded.
        add_cancelling(&mut keys, index.folds.into());
        if index.settles && index.space.misere {
            add_spice_alone(&mut keys, index.space);
        }
        Ok(keys)
    }

    fn key_of_block(&self, index: &Index, block: BlockId) -> Result<Key> {
        let plane = self.plane(block, Heat::Cold)?;
        let mut bland = Vec::new();
        let mut spicy = Vec::new();
        index.bland.keys(Side::Bland, block.bland, 0..plane.shape.bland, &mut bland);
        index.spicy.keys(Side::Spicy, block.spicy, 0..plane.shape.spicy, &mut spicy);
        let cores: Key =
            (0..).zip(spicy).map(|(core, key)| key * sum_of_chosen(plane.row(core), &bland)).sum();
        let single = Key::of_row(Row::new(if block.singles > 0 { Side::Bland } else { Side::Spicy }, 1));
        Ok(cores * std::iter::repeat_n(single, block.singles.unsigned_abs() as usize).product())
    }

    fn keys_of_strips(&self, layout: &Layout, interrupt: &Interrupt, done: Done) -> Result<Vec<Key>> {
        let columns = map_columns(layout, |rows| (EqualRows::sides_of(rows).weight(), Key::of_rows(rows)));
        let zeros = || vec![Key::default(); layout.max_total as usize + 1];
        let add_strip = |mut keys: Vec<Key>, strip: Strip| {
            // Most heavy cores are null in no column, and need no key.
            let mut cores = [Key::default(); ROW_BITS];
            let mut is_known = BitRow::default();
            self.visit_strip(layout, &strip, Heat::Cold, interrupt, |column, row| {
                for_each_one(row.without(is_known), |lane| {
                    cores[lane] =
                        Key::of_rows(&layout.rows_of_core(strip.weight, strip.cores.start + lane as u64));
                });
                is_known = is_known.or(*row);
                let (weight, key) = columns[column];
                keys[(strip.weight + weight) as usize] += key * sum_of_chosen(*row, &cores);
            })?;
            done(strip.pairs(layout));
            Result::Ok(keys)
        };
        let strips = (0..=layout.last_weight()).into_par_iter().flat_map(|weight| Strip::all(layout, weight));
        let add = |sums: Vec<Key>, keys| Ok(sums.into_iter().zip(keys).map(|(sum, key)| sum + key).collect());
        let mut keys = strips.try_fold(zeros, add_strip).try_reduce(zeros, add)?;
        add_cancelling(&mut keys, layout.space.longest_cancelling());
        Ok(keys)
    }
}
