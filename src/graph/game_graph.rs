//! The graph of a small position's own game.

use std::collections::VecDeque;

use crate::error::{Error, Result};
use crate::game::{Position, Rules};
use crate::graph::named::Graph;

const MAX_POSITIONS: usize = 100_000;
/// Each move costs time in proportion to the rows of its position.
const MAX_MOVES_TIMES_ROWS: usize = 5_000_000;

impl Graph {
    /// Every position that play can reach from `start`, named as it prints, nearest first.
    ///
    /// It is meant for teaching, and is out of reach past 100,000 positions or a million moves, and sooner with
    /// more than five rows.
    pub fn of_game(start: &Position, rules: &Rules) -> Result<Self> {
        let mut graph = Self::new();
        let mut pending = VecDeque::from([(graph.vertex(&start.to_string())?, start.clone())]);
        let move_cost = start.rows().count().max(5);
        while let Some((from, position)) = pending.pop_front() {
            for played in rules.moves(&position) {
                let next = position.after(played);
                let known = graph.moves.node_count();
                let to = graph.vertex(&next.to_string())?;
                graph.join(&[from], &[to])?;
                if to.index() == known {
                    pending.push_back((to, next));
                }
                if to.index() == MAX_POSITIONS || graph.moves.edge_count() * move_cost > MAX_MOVES_TIMES_ROWS
                {
                    return Err(Error::out_of_reach(format!(
                        "this game is too large to list: the limit is {MAX_POSITIONS} positions and {} moves",
                        MAX_MOVES_TIMES_ROWS / move_cost
                    )));
                }
            }
        }
        Ok(graph)
    }
}
