//! Checking every bit against the rules, move by move. This uses none of the kernel's lines, runs or
//! transposes: each move is made on the unranked rows, and its result is ranked.

use std::cmp::Reverse;
use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::digest::Done;
use super::plane::{Plane, Shape};
use super::reader::Table;
use super::tally::Tally;
use crate::bits::{count_ones, words_for};
use crate::error::{Error, Result, size};
use crate::game::Heat;
use crate::interrupt::Interrupt;
use crate::rank::{BlockId, Cores};
use crate::remedy::Remedy;

/// The side whose moves are checked. Bland moves decide the hot plane, and spicy ones the cold.
#[derive(Clone, Copy, PartialEq)]
enum Mover {
    Bland,
    Spicy,
}

/// A block with a row of bits for each of the mover's cores.
struct Rows {
    cold: Vec<u64>,
    hot: Vec<u64>,
}

/// The stored blocks that share the other side's total. No move of the mover leaves them.
struct MoveGroup {
    mover: Mover,
    blocks: Vec<BlockId>,
}

impl MoveGroup {
    /// The mover's total, and its single sticks less the other side's.
    fn key(&self, block: BlockId) -> (u32, i32) {
        if self.mover == Mover::Bland { (block.bland, block.singles) } else { (block.spicy, -block.singles) }
    }

    /// The mover's cores, and the other side's.
    fn sides(&self, shape: Shape) -> (usize, usize) {
        let (bland, spicy) = (shape.bland as usize, shape.spicy as usize);
        if self.mover == Mover::Bland { (bland, spicy) } else { (spicy, bland) }
    }

    fn rows(&self, plane: &Plane) -> Vec<u64> {
        if self.mover == Mover::Spicy {
            return (0..plane.shape.spicy).flat_map(|spicy| plane.row(spicy)).collect();
        }
        let (cores, width) = self.sides(plane.shape);
        let (stride, mut rows) = (words_for(width), vec![0; cores * words_for(width)]);
        for spicy in 0..width {
            for (at, mut word) in plane.row(spicy as u64).enumerate() {
                while word != 0 {
                    rows[(64 * at + word.trailing_zeros() as usize) * stride + spicy / 64] |=
                        1 << (spicy % 64);
                    word &= word - 1;
                }
            }
        }
        rows
    }
}

/// For each move in a core: the total and the rank of the core that is left, and the single sticks made.
fn moves(cores: &Cores, total: u32, rank: usize) -> Vec<(u32, usize, i32)> {
    let (rows, mut after, mut moves) = (cores.unrank(total, rank as u64), Vec::new(), Vec::new());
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

impl Table {
    fn groups(&self, max_total: u32) -> Vec<MoveGroup> {
        let [spicy, bland] = [Mover::Spicy, Mover::Bland].map(|mover| {
            let blocks = (0..=max_total).flat_map(|layer| self.index.stored(layer));
            let groups = blocks
                .into_group_map_by(|block| if mover == Mover::Bland { block.spicy } else { block.bland });
            groups.into_iter().sorted().map(move |(_, blocks)| MoveGroup { mover, blocks })
        });
        // Bland moves take far longer to check, so taking turns keeps the time left honest.
        spicy.interleave(bland).collect()
    }

    /// Fails if rederiving up to a layer would take more than `memory` bytes.
    pub(crate) fn check_room_to_rederive(&self, max_total: u32, memory: u64) -> Result<()> {
        let bytes = |group: &MoveGroup| {
            let sides = group.blocks.iter().map(|&block| group.sides(Shape::of(&self.index, block)));
            sides.map(|(own, other)| 16 * (own * words_for(other)) as u64).sum::<u64>()
        };
        let needed = self.groups(max_total).iter().map(bytes).max().unwrap_or(0);
        if needed > memory {
            let problem = format!(
                "rederiving total {max_total} needs {} of memory, and {} is safe here",
                size(needed),
                size(memory)
            );
            return Err(Error::out_of_reach(problem).mended_by(Remedy::LowerTotal));
        }
        Ok(())
    }

    /// Checks the bits and the census of a full table up to a layer. `done` is told the pairs of each block
    /// twice, once for each side's moves.
    pub(crate) fn rederive(&self, max_total: u32, interrupt: &Interrupt, done: Done) -> Result<()> {
        let (groups, counted) = (self.groups(max_total), Mutex::new(Tally::new(max_total)));
        groups.iter().try_for_each(|group| self.rederive_group(group, &counted, interrupt, done))?;
        let stored = self.consult(|edition| edition.tally(max_total))?;
        if counted.into_inner().unwrap().with_sums_of(&stored) != stored {
            return Err(self.against_rules("the census"));
        }
        Ok(())
    }

    fn load(&self, group: &MoveGroup, block: BlockId, counted: &Mutex<Tally>) -> Result<Rows> {
        let (cold, hot) = (self.plane(block, Heat::Cold)?, self.plane(block, Heat::Hot)?);
        if group.mover == Mover::Bland {
            let nulls = [&cold, &hot].map(|plane| count_ones(&plane.words));
            counted.lock().unwrap().add_block(block, nulls, 0);
        }
        Ok(Rows { cold: group.rows(&cold), hot: group.rows(&hot) })
    }

    fn rederive_group(
        &self,
        group: &MoveGroup,
        counted: &Mutex<Tally>,
        interrupt: &Interrupt,
        done: Done,
    ) -> Result<()> {
        let loaded = group.blocks.par_iter().map(|&block| {
            Ok((group.key(block), interrupt.check().and_then(|()| self.load(group, block, counted))?))
        });
        let loaded: FxHashMap<_, _> = loaded.collect::<Result<_>>()?;
        let cores = if group.mover == Mover::Bland { &self.index.bland } else { &self.index.spicy };
        for (total, blocks) in
            group.blocks.iter().copied().into_group_map_by(|&block| group.key(block).0).into_iter().sorted()
        {
            let wrong = (0..cores.count(total) as usize)
                .into_par_iter()
                .take_any_while(|_| interrupt.check().is_ok());
            let wrong = wrong.find_map_any(|rank| {
                let moves = moves(cores, total, rank);
                blocks.iter().find(|&&block| !self.obeys_rules(group, &loaded, block, rank, &moves))
            });
            interrupt.check()?;
            if let Some(&block) = wrong {
                return Err(self.against_rules(block));
            }
            done(blocks.iter().map(|&block| self.index.pairs(block)).sum());
        }
        Ok(())
    }

    /// Whether one core's row is null exactly where no move of the mover reaches a null position.
    fn obeys_rules(
        &self,
        group: &MoveGroup,
        loaded: &FxHashMap<(u32, i32), Rows>,
        block: BlockId,
        rank: usize,
        moves: &[(u32, usize, i32)],
    ) -> bool {
        let ((total, singles), (_, width)) = (group.key(block), group.sides(Shape::of(&self.index, block)));
        let (own, stride) = (&loaded[&(total, singles)], words_for(width));
        let row = |rank: usize| rank * stride..(rank + 1) * stride;
        let mut null = vec![u64::MAX; stride];
        null[stride - 1] >>= 64 * stride - width;
        // In misère play, having no move wins. Otherwise a cold null position must be null when hot.
        let has_no_bland_move = self.space().misere && block.bland == 0;
        if has_no_bland_move && (group.mover == Mover::Bland || block.spicy == 0) {
            null.fill(0);
        } else if !has_no_bland_move && group.mover == Mover::Spicy {
            null.iter_mut().zip(&own.hot[row(rank)]).for_each(|(null, hot)| *null &= hot);
        }
        let single_taken = (singles > 0).then_some((total, rank, -1));
        for &(total, rank, made) in moves.iter().chain(&single_taken) {
            let reached = match (loaded.get(&(total, singles + made)), group.mover) {
                (Some(rows), Mover::Bland) => &rows.cold,
                (Some(rows), Mover::Spicy) => &rows.hot,
                (None, Mover::Bland) => continue, // Settled, so not null when cold.
                (None, Mover::Spicy) => unreachable!("less spice does not settle a block"),
            };
            null.iter_mut().zip(&reached[row(rank)]).for_each(|(null, reached)| *null &= !reached);
        }
        null == (if group.mover == Mover::Bland { &own.hot } else { &own.cold })[row(rank)]
    }
}
