//! Checking every bit of some blocks against the rules, move by move. Each move is made on the unranked rows, and its
//! result is ranked. Bland moves decide the hot plane, and spicy ones the cold.

use std::cmp::Reverse;
use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Done;
use crate::bits::{count_ones, for_each_one, words_for};
use crate::error::Result;
use crate::game::{Heat, Outcome};
use crate::interrupt::Interrupt;
use crate::rank::{Partitions, Side, Sides};
use crate::table::blocks::{BlockId, Index, Plane, Shape};
use crate::table::format::Counts;
use crate::table::read::Table;

/// A block with a row of bits for each of the mover's cores.
struct Rows {
    cold: Vec<u64>,
    hot: Vec<u64>,
}

/// The stored blocks that share the other side's total. No move of the mover leaves them.
struct MoveGroup {
    mover: Side,
    blocks: Vec<BlockId>,
}

impl MoveGroup {
    /// The mover's total, and its single sticks less the other side's.
    fn key(&self, block: BlockId) -> (u32, i32) {
        if self.mover == Side::Bland { (block.bland, block.singles) } else { (block.spicy, -block.singles) }
    }

    /// The mover's cores, and the other side's.
    fn sides(&self, shape: Shape) -> (usize, usize) {
        let bland = shape.bland as usize;
        let spicy = shape.spicy as usize;
        if self.mover == Side::Bland { (bland, spicy) } else { (spicy, bland) }
    }

    fn rows(&self, plane: &Plane) -> Vec<u64> {
        if self.mover == Side::Spicy {
            return (0..plane.shape.spicy).flat_map(|spicy| plane.row(spicy)).collect();
        }
        let (cores, width) = self.sides(plane.shape);
        let stride = words_for(width);
        let mut rows = vec![0; cores * stride];
        for spicy in 0..width {
            for_each_one(plane.row(spicy as u64), |bland| {
                rows[bland * stride + spicy / 64] |= 1 << (spicy % 64)
            });
        }
        rows
    }
}

/// For each move in a core: the total and the rank of the core that is left, and the single sticks made.
fn moves(cores: &Partitions, total: u32, rank: usize) -> Vec<(u32, usize, i32)> {
    let rows = cores.unrank(total, rank as u64);
    let mut after = Vec::new();
    let mut moves = Vec::new();
    for (at, &row) in rows.iter().enumerate().dedup_by(|a, b| a.1 == b.1) {
        for left in 0..row {
            after.clone_from(&rows);
            after[at] = left;
            after.retain(|&row| row as usize >= cores.shortest);
            after.sort_unstable_by_key(|&row| Reverse(row));
            let total = after.iter().sum();
            moves.push((
                total,
                cores.rank(total, after.iter().copied()) as usize,
                i32::from(left == 1 && cores.shortest == 2),
            ));
        }
    }
    moves
}

fn groups(index: &Index, max_total: u32) -> impl Iterator<Item = MoveGroup> {
    let [bland, spicy] = Side::BOTH.map(|mover| {
        let blocks = (0..=max_total).flat_map(|layer| index.stored(layer));
        let groups =
            blocks.into_group_map_by(|block| if mover == Side::Bland { block.spicy } else { block.bland });
        groups.into_iter().sorted().map(move |(_, blocks)| MoveGroup { mover, blocks })
    });
    // Bland moves take far longer to check, so taking turns keeps the time left honest.
    spicy.interleave(bland)
}

/// The memory that the check takes.
pub(super) fn bytes(index: &Index, max_total: u32) -> u64 {
    let bytes = |group: MoveGroup| {
        let sides = group.blocks.iter().map(|&block| group.sides(Shape::of(index, block)));
        sides.map(|(own, other)| 16 * (own * words_for(other)) as u64).sum()
    };
    groups(index, max_total).map(bytes).max().unwrap_or(0)
}

impl Table {
    /// Checks the bits of a full table up to a layer, and counts the null ones. `done` is told of each pair twice.
    pub(super) fn rederive_blocks(
        &self,
        index: &Index,
        max_total: u32,
        interrupt: &Interrupt,
        done: Done,
    ) -> Result<Counts> {
        let counted = Mutex::new(Counts::new(max_total));
        groups(index, max_total)
            .try_for_each(|group| self.rederive_group(index, &group, &counted, interrupt, done))?;
        Ok(counted.into_inner().unwrap())
    }

    fn load(&self, group: &MoveGroup, block: BlockId, counted: &Mutex<Counts>) -> Result<Rows> {
        let cold = self.plane(block, Heat::Cold)?;
        let hot = self.plane(block, Heat::Hot)?;
        if group.mover == Side::Bland {
            let nulls = [&cold, &hot].map(|plane| count_ones(&plane.words));
            let (bland, spicy) = block.sides();
            counted.lock().unwrap().add(Sides { bland, spicy }, nulls);
        }
        Ok(Rows { cold: group.rows(&cold), hot: group.rows(&hot) })
    }

    fn rederive_group(
        &self,
        index: &Index,
        group: &MoveGroup,
        counted: &Mutex<Counts>,
        interrupt: &Interrupt,
        done: Done,
    ) -> Result<()> {
        let loaded = group.blocks.par_iter().map(|&block| {
            Ok((group.key(block), interrupt.check().and_then(|()| self.load(group, block, counted))?))
        });
        let loaded: FxHashMap<_, _> = loaded.collect::<Result<_>>()?;
        let cores = if group.mover == Side::Bland { &index.bland } else { &index.spicy };
        for (total, blocks) in
            group.blocks.iter().copied().into_group_map_by(|&block| group.key(block).0).into_iter().sorted()
        {
            let wrong = (0..cores.count(total) as usize)
                .into_par_iter()
                .take_any_while(|_| interrupt.check().is_ok());
            let wrong = wrong.find_map_any(|rank| {
                let moves = moves(cores, total, rank);
                blocks.iter().find(|&&block| !obeys_rules(index, group, &loaded, block, rank, &moves))
            });
            interrupt.check()?;
            if let Some(&block) = wrong {
                return Err(self.against_rules(block));
            }
            done(blocks.iter().map(|&block| index.pairs(block)).sum());
        }
        Ok(())
    }
}

/// Whether one core's row is null exactly where no move of the mover reaches a null position.
fn obeys_rules(
    index: &Index,
    group: &MoveGroup,
    loaded: &FxHashMap<(u32, i32), Rows>,
    block: BlockId,
    rank: usize,
    moves: &[(u32, usize, i32)],
) -> bool {
    let (total, singles) = group.key(block);
    let (_, width) = group.sides(Shape::of(index, block));
    let own = &loaded[&(total, singles)];
    let stride = words_for(width);
    let row = |rank: usize| rank * stride..(rank + 1) * stride;
    let mut null = vec![u64::MAX; stride];
    null[stride - 1] >>= 64 * stride - width;
    // In misère play, having no move wins. Otherwise a cold null position must be null when hot.
    let has_no_bland_move = index.space.misere && block.bland == 0;
    if has_no_bland_move && (group.mover == Side::Bland || block.spicy == 0) {
        null.fill(0);
    } else if !has_no_bland_move && group.mover == Side::Spicy {
        null.iter_mut().zip(&own.hot[row(rank)]).for_each(|(null, hot)| *null &= hot);
    }
    let single_taken = (singles > 0).then_some((total, rank, -1));
    for &(total, rank, made) in moves.iter().chain(&single_taken) {
        let reached = match (loaded.get(&(total, singles + made)), group.mover) {
            (Some(rows), Side::Bland) => &rows.cold,
            (Some(rows), Side::Spicy) => &rows.hot,
            (None, Side::Bland) => {
                // It is settled. When cold, all that counts is whether a bland row is left.
                if index.space.settled_outcome(usize::from(total > 0), Heat::Cold) == Outcome::Null {
                    null.fill(0);
                }
                continue;
            }
            (None, Side::Spicy) => unreachable!("less spice does not settle a block"),
        };
        null.iter_mut().zip(&reached[row(rank)]).for_each(|(null, reached)| *null &= !reached);
    }
    null == (if group.mover == Side::Bland { &own.hot } else { &own.cold })[row(rank)]
}
