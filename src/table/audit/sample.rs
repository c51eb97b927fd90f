//! Checking random positions of the top layers against their options, by the rules alone.

use std::ops::Range;

use fastrand::Rng;
use itertools::Itertools;

use super::Done;
use crate::error::Result;
use crate::game::{Heat, Outcome, Position};
use crate::interrupt::Interrupt;
use crate::rank::{Group, Layout, Pair, length_of};
use crate::table::read::Table;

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

/// The pairs of one total that are not settled.
struct Layer {
    /// Groups of cores with their columns, each after the count of the pairs before it.
    rectangles: Vec<(u64, Group, Range<u64>)>,
    pairs: u64,
}

impl Layer {
    fn new(layout: &Layout, total: u32) -> Self {
        let mut layer = Self { rectangles: Vec::new(), pairs: 0 };
        for weight in 0..=layout.last_weight().min(total) {
            let columns = layout.columns.below(total - weight)..layout.columns_to(weight, total);
            for group in layout.groups(weight, layout.cores(weight)).filter(|_| !columns.is_empty()) {
                let unsettled = layout.columns.unsettled(total - weight, group.class.balance());
                let pairs = length_of(&group.cores) * length_of(&unsettled);
                layer.rectangles.extend((pairs > 0).then_some((layer.pairs, group, unsettled)));
                layer.pairs += pairs;
            }
        }
        layer
    }

    fn draw(&self, random: &mut Rng) -> Pair {
        let nth = random.u64(..self.pairs);
        let (_, group, columns) = &self.rectangles[self.rectangles.partition_point(|it| it.0 <= nth) - 1];
        Pair {
            weight: group.class.weight(),
            core: random.u64(group.cores.clone()),
            column: random.u64(columns.clone()),
        }
    }
}

impl Table {
    /// Fails if one of `count` seeded random positions does not have the outcome that its options give it.
    pub(crate) fn check_sample(&self, count: u64, interrupt: &Interrupt, done: Done) -> Result<()> {
        let layout = Layout::new(self.space(), self.max_total())?;
        let layers = (0..=self.max_total()).rev().map(|total| Layer::new(&layout, total));
        let layers = layers.filter(|layer| layer.pairs > 0).take(TOP_LAYERS).collect_vec();
        let mut random = Rng::with_seed(self.max_total().into());
        let mut left = count;
        while left > 0 {
            interrupt.check()?;
            let batch = left.min(OPTIONS_AT_ONCE / u64::from(self.max_total() + 1));
            let draw = |_| self.draw(&layout, &layers[random.usize(..layers.len())], &mut random);
            self.check_positions(&(0..batch).map(draw).collect_vec())?;
            left -= batch;
            done(batch);
        }
        Ok(())
    }

    /// A position that cancels would test a lower layer, so those are mostly drawn again.
    fn draw(&self, layout: &Layout, layer: &Layer, random: &mut Rng) -> Position {
        let heat = if self.is_compact() || random.bool() { Heat::Cold } else { Heat::Hot };
        let positions = (0..64).map(|_| {
            let [bland, spicy] = layout.rows_of(layer.draw(random));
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
        let mut has_move = vec![false; positions.len()];
        let mut is_won = vec![false; positions.len()];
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
