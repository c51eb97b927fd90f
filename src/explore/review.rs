//! The review of a pasted game: the outcome after each move, and the moves that threw away a win.

use itertools::Itertools;
use serde::Serialize;

use super::game::Played;
use super::inquiry::{Inquiry, letter};
use super::question::{LONGEST_GAME, read_position};
use crate::error::{Error, Result};
use crate::game::{Board, Outcome, Position, PositionFile, unreadable};
use crate::solve::Oracle;

#[derive(Serialize)]
pub(super) struct Review {
    start: String,
    /// Of the start.
    outcome: &'static str,
    steps: Vec<Reviewed>,
    beyond: Option<String>,
}

#[derive(Serialize)]
struct Reviewed {
    #[serde(flatten)]
    step: Played,
    outcome: &'static str,
    mistake: bool,
    /// A move that would have kept the win.
    better: Option<Played>,
}

pub(super) fn review(oracle: &Oracle, text: &str) -> Result<Review> {
    let positions = read_game(text)?;
    let moves = oracle.rules().moves_between(&positions)?;
    let (mut inquiry, mut board) = (Inquiry::new(oracle), Board::new(positions[0].clone()));
    let first = inquiry.known(oracle.outcome(board.position()))?;
    let (mut was, mut steps) = (first, Vec::new());
    for played in moves {
        let next = board.after_move(played);
        let outcome = match was {
            Some(Outcome::Null) => Some(Outcome::NonNull),
            _ => inquiry.known(oracle.outcome(next.position()))?,
        };
        let mistake = was == Some(Outcome::NonNull) && outcome == was;
        let win =
            if mistake { inquiry.known(oracle.winning_move(board.position()))?.flatten() } else { None };
        let better = win.map(|reply| Played::of(&board, reply.played));
        steps.push(Reviewed { step: Played::of(&board, played), outcome: letter(outcome), mistake, better });
        (board, was) = (next, outcome);
    }
    Ok(Review { start: positions[0].to_string(), outcome: letter(first), steps, beyond: inquiry.beyond })
}

/// Reads what `explain --file` reads, and also several positions on a line.
fn read_game(text: &str) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    for entry in PositionFile::new(text.as_bytes()) {
        let entry = entry.map_err(unreadable)?;
        let read = entry.text.and_then(|line| match read_position(&line) {
            Ok(position) => Ok(vec![position]),
            Err(_) => split(&line).iter().map(|text| read_position(text)).try_collect(),
        });
        let on_line: Vec<_> = read.map_err(|error| error.at_line(entry.line))?;
        positions.extend(on_line);
    }
    match positions.len() {
        0 | 1 => Err(Error::input("a game needs two positions or more: write one on each line")),
        count if count > LONGEST_GAME + 1 => {
            Err(Error::input(format!("a game may have at most {LONGEST_GAME} moves")))
        }
        _ => Ok(positions),
    }
}

/// A position ends at an arrow, or where a bracket opens that no `+` joins to it.
fn split(line: &str) -> Vec<String> {
    let mut apart = String::new();
    for character in line.replace("->", "→").chars() {
        if character == '(' && !apart.trim_end().ends_with('+') {
            apart.push('→');
        }
        apart.push(character);
    }
    let pieces = apart.split('→').map(|piece| piece.trim().trim_end_matches(','));
    pieces.filter(|piece| !piece.is_empty()).map(str::to_owned).collect()
}
