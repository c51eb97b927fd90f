//! The general solver: any rules, any number of spices, and sums played as one game.
//!
//! A state is a number with a digit for each component's heat and one for each group's shape. Every move lowers
//! it, so one pass fills an array, and its size is known before any work is done.

use crate::error::{Error, Result};
use crate::game::{Component, Position, Rules};
use crate::interrupt::Interrupt;
use crate::solve::solvers::memory;
use crate::solve::solvers::shapes::Shapes;
use crate::solve::solvers::solutions::{Cost, Extent, MEMORY, Solution};
use crate::solve::solvers::valuation::Valuation;

/// Each move then reads far outside the cache.
const MOST_STATES: u64 = 50_000_000;
/// A Grundy value of v needs v²/2 moves below it, so this also keeps the values within 16 bits.
const MOST_MOVES: u64 = 2_000_000_000;
/// As timed by `benches/oracle.rs`.
const STEPS_A_MOVE: u64 = 2;

/// The bland rows of a component, or the rows of one of its spices.
struct Group {
    shapes: Shapes,
    component: usize,
    /// The heat digit that a move here leaves: 0 for bland rows, and for a spice with no rows.
    heat: usize,
}

/// The digits of a state, lowest first: the components' heats, then the groups' shapes.
struct Numbering {
    groups: Vec<Group>,
    components: usize,
    /// How many values each digit has.
    radixes: Vec<u64>,
}

impl Numbering {
    fn new(extent: &Extent) -> Result<Self> {
        let mut groups = Vec::new();
        let mut radixes = Vec::new();
        let mut bounds = extent.groups.iter();
        let mut states = 1u64;
        for (component, &spices) in extent.spices.iter().enumerate() {
            let mut heats = 1;
            for (index, bound) in bounds.by_ref().take(spices + 1).enumerate() {
                let heat = if index == 0 || bound.is_empty() { 0 } else { heats };
                heats += usize::from(heat > 0);
                let shapes = Shapes::new(bound)?;
                states = states.saturating_mul(shapes.count());
                if states.saturating_mul(heats as u64) > MOST_STATES {
                    return Err(too_large());
                }
                groups.push(Group { shapes, component, heat });
            }
            states *= heats as u64;
            radixes.push(heats as u64);
        }
        radixes.extend(groups.iter().map(|group| group.shapes.count()));
        Ok(Self { groups, components: extent.spices.len(), radixes })
    }

    fn strides(&self) -> Vec<usize> {
        let next =
            |stride: &mut usize, &radix: &u64| Some(std::mem::replace(stride, *stride * radix as usize));
        self.radixes.iter().scan(1, next).collect()
    }
}

fn too_large() -> Error {
    Error::out_of_reach(format!(
        "too large for the general solver, which stops at {} million states or {} billion moves",
        MOST_STATES / 1_000_000,
        MOST_MOVES / 1_000_000_000
    ))
}

/// The moves between the shapes of one group.
struct ShapeMoves {
    /// Where each shape's part of `rows` starts, and the last one ends.
    starts: Vec<u32>,
    /// For each distinct row of a shape: its place in `lines`, and its length.
    rows: Vec<(u32, u32)>,
    /// The shapes of each line by rising length, so that taking t sticks is t places back.
    lines: Vec<u32>,
}

impl ShapeMoves {
    fn new(shapes: &Shapes, interrupt: &Interrupt) -> Result<Self> {
        let mut offsets = memory::zeroed::<u32>(shapes.line_count() as usize)?;
        let mut size = 0;
        shapes.walk(|_, places| {
            for place in places.iter().filter(|place| place.last) {
                offsets[place.line] = size;
                size += place.length as u32 + 1;
            }
            interrupt.check()
        })?;
        let mut moves = Self {
            starts: memory::with_capacity(shapes.count() as usize + 1)?,
            rows: memory::with_capacity(size as usize)?,
            lines: memory::zeroed(size as usize)?,
        };
        moves.starts.push(0);
        shapes.walk(|_, places| {
            for place in places {
                let at = offsets[place.line] + place.length as u32;
                moves.lines[at as usize] = moves.starts.len() as u32 - 1;
                moves.rows.extend((place.length > 0).then_some((at, place.length as u32)));
            }
            moves.starts.push(moves.rows.len() as u32);
            interrupt.check()
        })?;
        Ok(moves)
    }

    fn for_each_result(&self, shape: usize, takes: Option<&[u64]>, mut visit: impl FnMut(usize)) {
        for &(at, length) in &self.rows[self.starts[shape] as usize..self.starts[shape + 1] as usize] {
            let shorter = &self.lines[(at - length) as usize..at as usize];
            match takes {
                None => shorter.iter().for_each(|&result| visit(result as usize)),
                Some(takes) => (takes.iter())
                    .map_while(|&taken| shorter.len().checked_sub(taken as usize))
                    .for_each(|left| visit(shorter[left] as usize)),
            }
        }
    }
}

pub struct States<V: Valuation> {
    numbering: Numbering,
    /// What each digit is worth.
    strides: Vec<usize>,
    /// By state.
    values: Vec<V::Value>,
}

fn longest_first(spice: Option<usize>, rows: &[u64]) -> Vec<u64> {
    if spice.is_some() { rows.to_vec() } else { rows.iter().rev().copied().collect() }
}

pub fn extent_of(position: &Position) -> Extent {
    let components = position.components().iter();
    let groups = components.clone().flat_map(Component::groups);
    Extent {
        spices: components.map(|component| component.spices().len()).collect(),
        groups: groups.map(|(spice, rows)| longest_first(spice, rows)).collect(),
    }
}

/// The moves from a state, on average: a row is then half its length.
fn moves_each(extent: &Extent, rules: &Rules) -> u64 {
    let moves_in = |&row: &u64| match rules.takes() {
        None => row.div_ceil(2),
        Some(takes) => takes.partition_point(|&taken| taken <= row) as u64,
    };
    let digits = extent.spices.len() + extent.groups.len();
    extent.groups.iter().flatten().map(moves_in).fold(digits as u64, u64::saturating_add)
}

fn least_states(extent: &Extent) -> u64 {
    extent.groups.iter().map(|bound| Shapes::at_least(bound)).fold(1, u64::saturating_mul)
}

/// A bound found without indexing the rows, which takes milliseconds if they are long.
pub fn least_steps(extent: &Extent, rules: &Rules) -> u64 {
    least_states(extent).saturating_mul(moves_each(extent, rules)).saturating_mul(STEPS_A_MOVE)
}

impl<V: Valuation> States<V> {
    pub fn value(&self, position: &Position) -> V::Value {
        let Numbering { groups, components, .. } = &self.numbering;
        let rows = position.components().iter().flat_map(Component::groups);
        let mut state = 0;
        for ((group, stride), (spice, rows)) in groups.iter().zip(&self.strides[*components..]).zip(rows) {
            state += stride * group.shapes.rank(&longest_first(spice, rows));
            if spice == position.components()[group.component].hot() {
                state += group.heat * self.strides[group.component];
            }
        }
        self.values[state]
    }
}

impl<V: Valuation> Solution for States<V> {
    fn cost(extent: &Extent, rules: &Rules) -> Result<Cost> {
        if least_states(extent) > MOST_STATES || least_steps(extent, rules) > STEPS_A_MOVE * MOST_MOVES {
            return Err(too_large());
        }
        let Numbering { groups, radixes, .. } = Numbering::new(extent)?;
        let states: u64 = radixes.iter().product();
        let moves = states * moves_each(extent, rules);
        let indexes = groups.iter().map(|group| {
            group.shapes.count() * (8 + 12 * group.shapes.most_places()) + 2 * group.shapes.bytes()
        });
        let bytes = states * size_of::<V::Value>() as u64 + indexes.sum::<u64>();
        if moves > MOST_MOVES || bytes > MEMORY {
            return Err(too_large());
        }
        Ok(Cost { steps: 2000 + STEPS_A_MOVE * moves, bytes })
    }

    fn solve(extent: &Extent, rules: &Rules, interrupt: &Interrupt) -> Result<Self> {
        let numbering = Numbering::new(extent)?;
        let Numbering { groups, components, radixes } = &numbering;
        let strides = numbering.strides();
        let moves = groups
            .iter()
            .map(|group| ShapeMoves::new(&group.shapes, interrupt))
            .collect::<Result<Vec<_>>>()?;
        let mut values = memory::zeroed::<V::Value>(radixes.iter().product::<u64>() as usize)?;
        let mut digits = vec![0; radixes.len()];
        let mut valuation = V::default();
        for state in 0..values.len() {
            interrupt.check()?;
            for (digit, (group, moves)) in (*components..).zip(groups.iter().zip(&moves)) {
                let heat = digits[group.component];
                let heat_stride = strides[group.component];
                if heat > 0 && heat == group.heat {
                    continue;
                }
                let shape = digits[digit];
                let stride = strides[digit];
                let rest = state - shape * stride - heat * heat_stride + group.heat * heat_stride;
                moves.for_each_result(shape, rules.takes(), |result| {
                    valuation.see(values[rest + result * stride]);
                });
            }
            values[state] = valuation.finish(rules);
            for (digit, &radix) in digits.iter_mut().zip(radixes) {
                *digit += 1;
                if *digit < radix as usize {
                    break;
                }
                *digit = 0;
            }
        }
        Ok(Self { numbering, strides, values })
    }

    fn bytes(&self) -> u64 {
        let indexes = self.numbering.groups.iter().map(|group| group.shapes.bytes());
        size_of_val(&self.values[..]) as u64 + indexes.sum::<u64>()
    }
}
