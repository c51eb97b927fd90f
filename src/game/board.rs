//! A position as it lies on the table: its rows keep their places while they shrink.

use crate::game::moves::{Move, Row};
use crate::game::position::Position;

#[derive(Clone)]
pub(crate) struct Board {
    position: Position,
    /// Emptied rows stay, with length 0.
    rows: Vec<Row>,
}

impl Board {
    pub fn new(position: Position) -> Self {
        Self { rows: position.rows().collect(), position }
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The first place where a legal move can be played.
    pub fn place_of(&self, played: Move) -> usize {
        self.rows.iter().position(|&row| row == played.row).expect("the move is legal here")
    }

    /// The board after a legal move.
    pub fn after(&self, place: usize, taken: u64) -> Self {
        let mut rows = self.rows.clone();
        rows[place].length -= taken;
        Self { position: self.position.after(self.rows[place].take(taken)), rows }
    }

    /// The board after a legal move, at the first place where it can be played.
    pub fn after_move(&self, played: Move) -> Self {
        self.after(self.place_of(played), played.taken())
    }
}
