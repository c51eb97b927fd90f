//! The distinct row lengths and the key of each column. Every strip goes through them, so they are listed once for
//! as many weights as memory allows, and walked again and again only for the others.

use rayon::prelude::*;

use crate::rank::{ColumnRun, Key, Partitions, RowKeys, RowLists, Side};

pub(super) struct ColumnLists {
    row_keys: RowKeys,
    /// By weight.
    listed: Vec<(RowLists, Vec<Key>)>,
}

impl ColumnLists {
    /// How many weights can be listed within `most` bytes, and the bytes that they take.
    pub fn fit(spicy: &Partitions, most: u64) -> (u32, u64) {
        let mut bytes = 0;
        for weight in 0..=spicy.last_total() {
            let lengths: u64 = spicy.rows_before(weight, spicy.count(weight)).iter().sum();
            let more = (size_of::<u32>() + size_of::<Key>()) as u64 * spicy.count(weight) + 2 * lengths;
            if bytes + more > most || u32::try_from(lengths).is_err() {
                return (weight, bytes);
            }
            bytes += more;
        }
        (spicy.last_total() + 1, bytes)
    }

    pub fn new(spicy: &Partitions, most: u64) -> Self {
        let row_keys = RowKeys::new(spicy, Side::Spicy, spicy.last_total());
        let list = |weight| {
            let mut lists = RowLists::default();
            let mut keys = Vec::with_capacity(spicy.count(weight) as usize);
            lists.fill(spicy, weight, 0..spicy.count(weight));
            spicy.walk_with_keys(weight, 0..spicy.count(weight), Some((&row_keys, &mut keys)), |_, _| ());
            (lists, keys)
        };
        let listed = (0..Self::fit(spicy, most).0).into_par_iter().with_max_len(1).map(list).collect();
        Self { row_keys, listed }
    }

    /// The lengths of each column of a run, and the keys. The spare lists are for a weight that is not listed.
    #[inline(always)]
    pub fn of<'a>(
        &'a self,
        spicy: &Partitions,
        run: &ColumnRun,
        spare_lists: &'a mut RowLists,
        spare_keys: &'a mut Vec<Key>,
    ) -> (impl Iterator<Item = &'a [u16]> + use<'a>, &'a [Key]) {
        let ranks = run.ranks();
        let (lists, keys, places) = match self.listed.get(run.class.spicy as usize) {
            Some((lists, keys)) => (lists, keys, ranks.start as usize..ranks.end as usize),
            None => {
                spare_lists.fill(spicy, run.class.spicy, ranks.clone());
                spicy.walk_with_keys(run.class.spicy, ranks, Some((&self.row_keys, spare_keys)), |_, _| ());
                (&*spare_lists, &*spare_keys, 0..spare_keys.len())
            }
        };
        (lists.of(places.clone()), &keys[places])
    }
}
