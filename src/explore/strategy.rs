//! How a position is won: a line of best play, and the reply to each move from a null position.

use itertools::Itertools;
use serde::Serialize;

use super::game::Played;
use super::inquiry::Inquiry;
use crate::error::Result;
use crate::game::{Board, Outcome, Position};
use crate::solve::Oracle;

/// As in `explain`.
const LONGEST_LINE: usize = 30;
/// With more moves than this, none has its reply shown. Five rows that are drawn as sticks have no more.
const MOST_REPLIES: usize = 200;

/// As much of it as is in reach.
#[derive(Serialize)]
pub(super) struct Strategy {
    line: Vec<Played>,
    /// Whether the line goes to the end of the game.
    ends: bool,
    replies: Vec<Refutation>,
}

#[derive(Serialize)]
struct Refutation {
    /// The position after a move.
    after: String,
    /// `None` if that move has ended a game of misère.
    reply: Option<Played>,
}

pub(super) fn strategy(oracle: &Oracle, position: &Position) -> Result<Strategy> {
    let mut inquiry = Inquiry::default();
    let mut board = Board::new(position.clone());
    let mut line = Vec::new();
    for played in oracle.best_play(position).take(LONGEST_LINE) {
        let Some(played) = inquiry.known(played)? else { break };
        line.push(Played::of(&board, played));
        board = board.after_move(played);
    }
    let ends = oracle.rules().moves(board.position()).next().is_none();
    Ok(Strategy { line, ends, replies: replies(oracle, position)? })
}

fn replies(oracle: &Oracle, position: &Position) -> Result<Vec<Refutation>> {
    let mut inquiry = Inquiry::default();
    let moves = oracle.rules().moves(position).take(MOST_REPLIES + 1).collect_vec();
    let mut replies = Vec::new();
    if moves.len() > MOST_REPLIES || inquiry.known(oracle.outcome(position))? != Some(Outcome::Null) {
        return Ok(replies);
    }
    for played in moves {
        let after = Board::new(position.after(played));
        // Finding that one is out of reach can take a second, and so would the rest.
        let Some(reply) = inquiry.known(oracle.best_move(after.position()))? else { break };
        let reply = reply.map(|reply| Played::of(&after, reply));
        replies.push(Refutation { after: after.position().to_string(), reply });
    }
    Ok(replies)
}
