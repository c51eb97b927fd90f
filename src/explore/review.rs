//! The review of a game: the outcome after each move, and the moves that threw away a win.

use itertools::Itertools;
use serde::Serialize;

use super::game::{Played, replay};
use super::inquiry::{Inquiry, letter};
use super::question::{LONGEST_GAME, Question, read_position};
use crate::error::{Error, Result};
use crate::game::{Board, Outcome, Position, PositionFile, Rules, unreadable};
use crate::solve::Oracle;

#[derive(Serialize)]
pub(super) struct Review {
    start: String,
    /// Of the start.
    outcome: &'static str,
    steps: Vec<Reviewed>,
    /// Whether no move is left.
    over: bool,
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

pub(super) fn review(oracle: &Oracle, question: &Question) -> Result<Review> {
    let (start, moves) = game_of(oracle.rules(), question)?;
    let mut inquiry = Inquiry::default();
    let mut board = Board::new(start.clone());
    let first = inquiry.known(oracle.outcome(&start))?;
    let mut was = first;
    let mut steps = Vec::new();
    for step in moves {
        let next = step.after(&board);
        let outcome = match was {
            Some(Outcome::Null) => Some(Outcome::NonNull),
            _ => inquiry.known(oracle.outcome(next.position()))?,
        };
        let mistake = was == Some(Outcome::NonNull) && outcome == was;
        let win = if mistake { inquiry.known(oracle.best_move(board.position()))?.flatten() } else { None };
        let better = win.map(|played| Played::of(&board, played));
        steps.push(Reviewed { step, outcome: letter(outcome), mistake, better });
        board = next;
        was = outcome;
    }
    let over = oracle.rules().moves(board.position()).next().is_none();
    Ok(Review { start: start.to_string(), outcome: letter(first), steps, over, beyond: inquiry.beyond })
}

/// The start and the moves. Of two equal rows, a game that is given as its positions plays the first.
fn game_of(rules: &Rules, question: &Question) -> Result<(Position, Vec<Played>)> {
    let Some(text) = question.game()? else {
        let start = question.position()?;
        let (_, moves) = replay(rules, start.clone(), &question.played)?;
        return Ok((start, moves));
    };
    let positions = read_game(text)?;
    let moves = rules.moves_between(&positions)?.into_iter();
    let placed = moves.scan(Board::new(positions[0].clone()), |board, played| {
        let step = Played::of(board, played);
        *board = step.after(board);
        Some(step)
    });
    Ok((positions[0].clone(), placed.collect()))
}

/// Reads what `explain --file` reads, and also several positions on a line.
fn read_game(text: &str) -> Result<Vec<Position>> {
    let mut positions = Vec::new();
    for entry in PositionFile::decoded(text.trim_start_matches('\u{feff}').as_bytes()) {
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
