//! A random start for a game, with the outcome that lets the visitor win it.

use fastrand::Rng;
use itertools::Itertools;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::game::{Component, Outcome, Position, sticks};
use crate::solve::Oracle;

const MOST_TRIES: usize = 2000;
/// Of each kind, so that the game is short and quick to solve.
const MOST_ROWS: usize = 4;

#[derive(Serialize)]
pub(super) struct Start {
    position: String,
}

/// A cold position with the kinds of rows that `model` has.
pub(super) fn start(oracle: &Oracle, model: &Position, wanted: Outcome, seed: u32) -> Result<Start> {
    let mut random = Rng::with_seed(seed.into());
    let lengths = if model.rows().count() == 1 { 12..=30 } else { 1..=9 };
    let mut like =
        |rows: &[u64]| rows.iter().take(MOST_ROWS).map(|_| random.u64(lengths.clone())).collect_vec();
    let model = &model.components()[0];
    for _ in 0..MOST_TRIES {
        let bland = like(model.bland());
        let spices = model.spices().iter().take(MOST_ROWS).map(|rows| like(rows)).collect_vec();
        let position = Position::of(Component::new(bland, spices, None));
        // With more spicy sticks than bland ones, eating them one by one wins, and that is no puzzle.
        let is_dull = position.is_simple() && sticks(position.spicy()) > sticks(position.bland());
        if !is_dull
            && oracle.rules().moves(&position).next().is_some()
            && oracle.outcome(&position)? == wanted
        {
            return Ok(Start { position: position.to_string() });
        }
    }
    Err(Error::input("no small start with such rows can be won under these rules; add a bland row"))
}
