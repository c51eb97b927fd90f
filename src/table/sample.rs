//! Checking random positions of the top layers against their options, by the rules alone.

use fastrand::Rng;
use itertools::Itertools;

use super::digest::Done;
use super::reader::Table;
use crate::error::Result;
use crate::game::{Heat, Outcome, Position};
use crate::interrupt::Interrupt;
use crate::rank::BlockId;

/// Positions are drawn from this many of the highest layers that have any.
const TOP_LAYERS: usize = 10;
/// About how many options are held at once.
const OPTIONS_AT_ONCE: u64 = 1 << 14;

/// The results of the moves in some rows, with the fewest sticks left first.
fn moves(rows: &[u64]) -> impl DoubleEndedIterator<Item = Vec<u64>> {
    let distinct = rows.iter().enumerate().dedup_by(|a, b| a.1 == b.1);
    let all = distinct
        .flat_map(|(at, &row)| (0..row).map(move |left| [&rows[..at], &[left], &rows[at + 1..]].concat()));
    all.sorted_by_key(|rows| rows.iter().sum::<u64>())
}

// Both come with the likeliest to be null last.
fn bland_options(position: &Position) -> Vec<Position> {
    moves(position.bland())
        .rev()
        .map(|bland| Position::new(bland, position.spicy().to_vec(), Heat::Cold))
        .collect()
}

fn spicy_options(position: &Position) -> Vec<Position> {
    let moves = moves(position.spicy()).filter(|_| position.heat() == Heat::Cold);
    moves.map(|spicy| Position::new(position.bland().to_vec(), spicy, Heat::Hot)).collect()
}

impl Table {
    /// Fails if one of `count` seeded random positions does not have the outcome that its options give it.
    pub(crate) fn check_sample(&self, count: u64, interrupt: &Interrupt, done: Done) -> Result<()> {
        let layers =
            (0..=self.max_total()).rev().filter(|&layer| self.index.layer_pairs(layer) > 0).take(TOP_LAYERS);
        let layers = layers.map(|layer| self.blocks_by_size(layer)).collect_vec();
        let (mut random, mut left) = (Rng::with_seed(self.max_total().into()), count);
        while left > 0 {
            interrupt.check()?;
            let batch = left.min(OPTIONS_AT_ONCE / u64::from(self.max_total() + 1));
            let draw = |_| self.draw(&layers[random.usize(..layers.len())], &mut random);
            self.check_positions(&(0..batch).map(draw).collect_vec())?;
            left -= batch;
            done(batch);
        }
        Ok(())
    }

    /// The blocks of a layer, each with the pairs in it and those before it.
    fn blocks_by_size(&self, layer: u32) -> Vec<(u64, BlockId)> {
        let sized = self.index.stored(layer).scan(0, |pairs, block| {
            *pairs += self.index.pairs(block);
            Some((*pairs, block))
        });
        sized.collect()
    }

    /// A position that cancels would test a lower layer, so those are mostly drawn again.
    fn draw(&self, blocks: &[(u64, BlockId)], random: &mut Rng) -> Position {
        let heat = if self.is_compact() || random.bool() { Heat::Cold } else { Heat::Hot };
        let positions = (0..64).map(|_| {
            let pair = random.u64(..blocks[blocks.len() - 1].0);
            let (_, block) = blocks[blocks.partition_point(|&(end, _)| end <= pair)];
            let sides = [
                (&self.index.bland, block.bland, block.singles),
                (&self.index.spicy, block.spicy, -block.singles),
            ];
            let [bland, spicy]: [Vec<u64>; 2] = sides.map(|(cores, total, singles)| {
                let core = cores.unrank(total, random.u64(..cores.count(total)));
                core.into_iter().map(u64::from).chain((0..singles).map(|_| 1)).collect()
            });
            Position::new(bland, spicy, heat)
        });
        let is_reduced =
            |it: &Position| self.space().misere || !it.bland().iter().any(|row| it.spicy().contains(row));
        positions.into_iter().find_or_last(is_reduced).expect("positions were drawn")
    }

    fn nulls(&self, positions: &[Position]) -> Result<Vec<bool>> {
        let is_null =
            |outcome: Result<Option<_>>| Ok(outcome?.expect("no move leaves a table") == Outcome::Null);
        self.outcomes(positions).into_iter().map(is_null).collect()
    }

    fn check_positions(&self, positions: &[Position]) -> Result<()> {
        let (mut has_move, mut is_won) = (vec![false; positions.len()], vec![false; positions.len()]);
        // One null option decides, and in a large table each costs a frame. Hot ones cost many in a compact table.
        for options_of in [bland_options, spicy_options] {
            let open = positions.iter().enumerate().filter(|&(at, _)| !is_won[at]);
            let mut untried = open.map(|(at, position)| (at, options_of(position))).collect_vec();
            while !untried.is_empty() {
                let (owners, options): (Vec<_>, Vec<_>) =
                    untried.iter_mut().filter_map(|(at, options)| Some((*at, options.pop()?))).unzip();
                for (at, is_null) in owners.into_iter().zip(self.nulls(&options)?) {
                    (has_move[at], is_won[at]) = (true, is_null);
                }
                untried.retain(|(at, options)| !is_won[*at] && !options.is_empty());
            }
        }
        for (at, is_null) in self.nulls(positions)?.into_iter().enumerate() {
            if is_null == (is_won[at] || (self.space().misere && !has_move[at])) {
                return Err(self.against_rules(&positions[at]));
            }
        }
        Ok(())
    }
}
