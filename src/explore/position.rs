//! Who wins a position, why, and by which moves.

use itertools::Itertools;
use serde::Serialize;

use super::inquiry::{Inquiry, letter};
use crate::error::Result;
use crate::game::{Board, Move, Outcome, Position};
use crate::solve::Oracle;

/// With more moves than this, only one winning move is listed.
const MOST_LISTED: usize = 5000;
/// Or with more than fit in this many bytes, since each names a whole position.
const MOST_LISTED_BYTES: usize = 1 << 20;

#[derive(Serialize)]
pub(super) struct Report {
    position: String,
    outcome: &'static str,
    source: Option<&'static str>,
    moves: Vec<ListedMove>,
    /// Whether `moves` has every move.
    all_moves: bool,
    reason: Option<String>,
    beyond: Option<String>,
}

#[derive(Serialize)]
struct ListedMove {
    position: String,
    outcome: &'static str,
    #[serde(rename = "move")]
    words: String,
    /// The first of the rows that it can be played in, counted from 1.
    row: usize,
    taken: String,
}

pub(super) fn report(oracle: &Oracle, position: Position, is_brief: bool) -> Result<Report> {
    let mut inquiry = Inquiry::new(oracle);
    let answer = inquiry.known(oracle.answer(&position))?;
    let outcome = answer.map(|answer| answer.outcome);
    let most_listed = MOST_LISTED.min(MOST_LISTED_BYTES / position.to_string().len());
    let legal = oracle.rules().moves(&position).take(most_listed + 1).collect_vec();
    let all_moves = !is_brief && legal.len() <= most_listed;
    let judged = if all_moves {
        judge(&mut inquiry, &position, outcome, legal)?
    } else if !is_brief && outcome.is_some() {
        let win = inquiry.known(oracle.winning_move(&position))?.flatten();
        Vec::from_iter(win.map(|reply| (reply.played, Some(Outcome::Null))))
    } else {
        Vec::new()
    };
    let board = Board::new(position);
    let position = board.position();
    let listed = |(played, outcome): (Move, _)| ListedMove {
        position: position.after(played).to_string(),
        outcome: letter(outcome),
        words: played.in_words(position),
        row: board.place_of(played) + 1,
        taken: played.taken().to_string(),
    };
    Ok(Report {
        position: position.to_string(),
        outcome: letter(outcome),
        source: answer.map(|answer| answer.source.name()),
        moves: judged.into_iter().map(listed).collect(),
        all_moves,
        reason: answer.map(|answer| oracle.why(position, answer)),
        beyond: inquiry.beyond,
    })
}

/// The outcome after each move.
fn judge(
    inquiry: &mut Inquiry,
    position: &Position,
    outcome: Option<Outcome>,
    moves: Vec<Move>,
) -> Result<Vec<(Move, Option<Outcome>)>> {
    // The theorems rule out many moves as winning ones, and each of those would cost a frame of the table.
    if outcome.is_some()
        && let Some(wins) = inquiry.known(inquiry.oracle.judged_wins(position))?
    {
        let after = |played| Some(Outcome::null_if(wins.iter().any(|win| win.played == played)));
        return Ok(moves.into_iter().map(|played| (played, after(played))).collect());
    }
    let answers = inquiry.oracle.answers(&moves.iter().map(|&played| position.after(played)).collect_vec());
    let outcomes = answers.into_iter().map(|answer| inquiry.known(answer.map(|answer| answer.outcome)));
    moves.into_iter().zip(outcomes).map(|(played, outcome)| Ok((played, outcome?))).collect()
}
