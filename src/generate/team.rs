//! The processes that fill one table, and which blocks are whose.

use std::cmp::Reverse;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::rank::Index;

/// Every rank makes the same calls in the same order, from one thread at a time.
pub(crate) trait Team: Sync {
    fn rank(&self) -> usize;
    fn size(&self) -> usize;
    /// Gives every rank's bytes to all of them.
    fn gather(&self, own: Vec<u8>) -> Vec<Vec<u8>>;
    /// Sends and receives planes. Two ranks list what passes between them in the same order.
    fn exchange(&self, outgoing: &[(usize, &[u64])], incoming: Vec<(usize, &mut [u64])>);
}

pub(super) fn share<T: Serialize + DeserializeOwned>(team: &dyn Team, own: &T) -> Vec<T> {
    let all = team.gather(serde_json::to_vec(own).expect("plain data serialises"));
    all.iter().map(|bytes| serde_json::from_slice(bytes).expect("all ranks run one program")).collect()
}

/// A plain run.
pub(crate) struct Solo;

impl Team for Solo {
    fn rank(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn gather(&self, own: Vec<u8>) -> Vec<Vec<u8>> {
        vec![own]
    }

    fn exchange(&self, outgoing: &[(usize, &[u64])], incoming: Vec<(usize, &mut [u64])>) {
        assert!(outgoing.is_empty() && incoming.is_empty(), "one rank owns every block");
    }
}

/// A rank owns whole values of `singles`, because no chain crosses from one value to another.
pub(super) struct Owners {
    max_total: i32,
    by_singles: Vec<usize>,
    /// The pairs of cores that each rank computes.
    pub loads: Vec<u64>,
}

impl Owners {
    /// Gives the costliest value that is left to the rank with the least work.
    pub fn new(index: &Index, max_total: u32, ranks: usize) -> Self {
        let mut costs = vec![0u64; 2 * max_total as usize + 1];
        for block in (0..=max_total).flat_map(|layer| index.stored(layer)) {
            let cost = &mut costs[(block.singles + max_total as i32) as usize];
            *cost = cost.saturating_add(index.pairs(block));
        }
        let mut order: Vec<_> = (0..costs.len()).collect();
        order.sort_by_key(|&at| Reverse(costs[at]));
        let (mut by_singles, mut loads) = (vec![0; costs.len()], vec![0u64; ranks]);
        for at in order {
            let rank = (0..ranks).min_by_key(|&rank| loads[rank]).expect("a team has a rank");
            by_singles[at] = rank;
            loads[rank] = loads[rank].saturating_add(costs[at]);
        }
        Self { max_total: max_total as i32, by_singles, loads }
    }

    pub fn of(&self, singles: i32) -> usize {
        self.by_singles[(singles + self.max_total) as usize]
    }
}
