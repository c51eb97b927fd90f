//! Who wins a position, why, how fast, and by which moves.

use itertools::{Itertools, izip};
use serde::Serialize;

use super::inquiry::{Inquiry, letter};
use crate::error::Result;
use crate::game::{Board, Move, Outcome, Position};
use crate::solve::{Answer, Oracle};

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
    /// Where it is quick to find. Then so is that of each move.
    remoteness: Option<u64>,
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
    remoteness: Option<u64>,
}

pub(super) fn report(oracle: &Oracle, position: Position, is_brief: bool) -> Result<Report> {
    let mut direct = Inquiry::default();
    let answer = direct.known(oracle.answer(&position))?;
    let mut inquiry = Inquiry::default();
    let outcome = answer.map(|answer| answer.outcome);
    let most_listed = MOST_LISTED.min(MOST_LISTED_BYTES / position.to_string().len());
    let legal = oracle.rules().moves(&position).take(most_listed + 1).collect_vec();
    let all_moves = !is_brief && legal.len() <= most_listed;
    let judged = if all_moves {
        judge(oracle, &mut inquiry, &position, outcome, legal)?
    } else if !is_brief && outcome.is_some() {
        let win = inquiry.known(oracle.winning_move(&position))?.flatten();
        Vec::from_iter(win.map(|reply| (reply.played, Some(Outcome::Null))))
    } else {
        Vec::new()
    };
    let verdict = match answer {
        Some(answer) => Some((answer, oracle.why(&position, answer))),
        None if all_moves => by_moves(oracle, &position, &judged)?,
        None => None,
    };
    let (answer, reason) = verdict.unzip();
    // `beyond` is about outcomes alone.
    let mut aside = Inquiry::default();
    let remoteness = aside.known(oracle.quick_remoteness(&position))?.flatten();
    let results = judged.iter().map(|&(played, _)| position.after(played)).collect_vec();
    let left: Vec<_> = match remoteness {
        Some(_) => oracle.remotenesses(&results).into_iter().map(|left| aside.known(left)).try_collect()?,
        None => vec![None; results.len()],
    };
    let board = Board::new(position);
    let position = board.position();
    let listed = |((played, outcome), result, remoteness): ((Move, _), Position, _)| ListedMove {
        position: result.to_string(),
        outcome: letter(outcome),
        words: played.in_words(position),
        row: board.place_of(played) + 1,
        taken: played.taken().to_string(),
        remoteness,
    };
    Ok(Report {
        position: position.to_string(),
        outcome: letter(answer.map(|answer| answer.outcome)),
        source: answer.map(|answer| answer.source.name()),
        moves: izip!(judged, results, left).map(listed).collect(),
        all_moves,
        reason,
        beyond: if answer.is_some() { inquiry.beyond } else { direct.beyond },
        remoteness,
    })
}

/// The answer and its reason, for a position that nothing settles but all its moves. It has the source of the move
/// that decides it.
fn by_moves(
    oracle: &Oracle,
    position: &Position,
    judged: &[(Move, Option<Outcome>)],
) -> Result<Option<(Answer, String)>> {
    let win = judged.iter().find(|(_, after)| *after == Some(Outcome::Null));
    let outcome = Outcome::from_moves(judged.iter().map(|&(_, after)| after));
    let Some((outcome, &(played, _))) = outcome.zip(win.or(judged.first())) else { return Ok(None) };
    let result = position.after(played);
    let Some(after) = Inquiry::default().known(oracle.answer(&result))? else { return Ok(None) };
    let reason = match win {
        Some(_) => format!("a move leads to {result}, which is null: {}", oracle.why(&result, after)),
        None => "every move leads to a non-null position".into(),
    };
    Ok(Some((Answer { outcome, ..after }, reason)))
}

/// The outcome after each move.
fn judge(
    oracle: &Oracle,
    inquiry: &mut Inquiry,
    position: &Position,
    outcome: Option<Outcome>,
    moves: Vec<Move>,
) -> Result<Vec<(Move, Option<Outcome>)>> {
    // The theorems rule out many moves as winning ones, and each of those would cost a frame of the table.
    if outcome.is_some()
        && let Some(wins) = inquiry.known(oracle.judged_wins(position))?
    {
        let after = |played| Some(Outcome::null_if(wins.iter().any(|win| win.played == played)));
        return Ok(moves.into_iter().map(|played| (played, after(played))).collect());
    }
    let answers = oracle.answers(&moves.iter().map(|&played| position.after(played)).collect_vec());
    let outcomes = answers.into_iter().map(|answer| inquiry.known(answer.map(|answer| answer.outcome)));
    moves.into_iter().zip(outcomes).map(|(played, outcome)| Ok((played, outcome?))).collect()
}
