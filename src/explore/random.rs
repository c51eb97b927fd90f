//! Random starts for a game: one that the visitor can win, or a puzzle.

use fastrand::Rng;
use itertools::Itertools;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::game::{Component, Outcome, Position, sticks};
use crate::solve::Oracle;

const MOST_TRIES: usize = 2000;
/// Of each kind, so that the game is short and quick to solve.
const MOST_ROWS: usize = 4;
/// A puzzle is the longest win of this many. More would make the same few positions come up each time.
const CONTENDERS: usize = 8;
/// The fewest moves of a puzzle's game: the winner has to find three.
const SHORTEST_PUZZLE: u64 = 5;

#[derive(Serialize)]
pub(super) struct Start {
    position: String,
}

/// Cold positions that have a move, with the kinds of rows that `model` has.
fn like(oracle: &Oracle, model: &Position, seed: u32) -> impl Iterator<Item = Position> {
    let mut random = Rng::with_seed(seed.into());
    let lengths = if model.rows().count() == 1 { 12..=30 } else { 1..=9 };
    let mut redraw =
        move |rows: &[u64]| rows.iter().take(MOST_ROWS).map(|_| random.u64(lengths.clone())).collect_vec();
    let model = &model.components()[0];
    let draw = move || {
        let bland = redraw(model.bland());
        let spices = model.spices().iter().take(MOST_ROWS).map(|rows| redraw(rows)).collect_vec();
        Position::of(Component::new(bland, spices, None))
    };
    std::iter::repeat_with(draw).take(MOST_TRIES).filter(|position| {
        // With more spicy sticks than bland ones, eating them one by one wins, and that is no challenge.
        let is_dull = position.is_simple() && sticks(position.spicy()) > sticks(position.bland());
        !is_dull && oracle.rules().moves(position).next().is_some()
    })
}

pub(super) fn start(oracle: &Oracle, model: &Position, wanted: Outcome, seed: u32) -> Result<Start> {
    for position in like(oracle, model, seed) {
        if oracle.outcome(&position)? == wanted {
            return Ok(Start { position: position.to_string() });
        }
    }
    Err(Error::input("no small start with such rows can be won under these rules; add a bland row"))
}

/// A position with one winning move, and a long win.
pub(super) fn puzzle(oracle: &Oracle, model: &Position, seed: u32) -> Result<Start> {
    let mut contenders = Vec::new();
    for position in like(oracle, model, seed) {
        if oracle.judged_wins(&position)?.len() == 1
            && let Some(remoteness @ SHORTEST_PUZZLE..) = oracle.quick_remoteness(&position)?
        {
            contenders.push((remoteness, position));
        }
        if contenders.len() == CONTENDERS {
            break;
        }
    }
    let none =
        || Error::input("no puzzle was found with such rows under these rules; try two or three of a kind");
    let (_, longest) = contenders.into_iter().max_by_key(|(remoteness, _)| *remoteness).ok_or_else(none)?;
    Ok(Start { position: longest.to_string() })
}
