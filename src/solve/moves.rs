//! Moves with their outcomes. Theorems narrow the search for winning ones, so long rows cost little.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::game::{Move, Outcome, Position};
use crate::solve::candidates::Candidates;
use crate::solve::oracle::Oracle;

/// The most moves that one call looks at.
const MOST_MOVES: usize = 1_000_000;
/// The most rows in all their results together, which bounds the time.
const MOST_ROWS: usize = 20_000_000;
/// The most rows in the results that are held at once, which bounds the memory.
const BATCH_ROWS: usize = 1 << 16;
/// Small takes are easier to follow, so this many are tried before the moves that the theorems suggest.
const PATIENCE: usize = 256;

/// A move, and where it leads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reply {
    /// The move.
    pub played: Move,
    /// The position after it.
    pub position: Position,
    /// The outcome of that position, or why it is not known. The move wins if it is null.
    pub outcome: Result<Outcome>,
}

/// A [`Reply`] without its position, which takes as much memory as the question did.
pub(crate) struct JudgedMove {
    pub played: Move,
    pub outcome: Result<Outcome>,
}

impl JudgedMove {
    fn wins(&self) -> bool {
        matches!(self.outcome, Ok(Outcome::Null))
    }

    fn reply(self, position: &Position) -> Reply {
        Reply { played: self.played, position: position.after(self.played), outcome: self.outcome }
    }
}

fn most_moves(position: &Position) -> usize {
    MOST_MOVES.min(MOST_ROWS / position.rows().count().max(position.components().len()))
}

fn too_many(position: &Position) -> Error {
    Error::out_of_reach(format!("there are more than {} moves to look at", most_moves(position)))
}

fn within_limit(position: &Position, moves: impl Iterator<Item = Move>) -> Result<Vec<Move>> {
    let moves = moves.take(most_moves(position) + 1).collect_vec();
    if moves.len() > most_moves(position) { Err(too_many(position)) } else { Ok(moves) }
}

impl Oracle {
    /// Every legal move, each distinct result once: by row in printed order, smallest take first.
    ///
    /// # Errors
    ///
    /// If there are over a million, or their results have over 20 million rows in all.
    pub fn moves(&self, position: &Position) -> Result<Vec<Reply>> {
        Ok(self.judged_moves(position)?.into_iter().map(|judged| judged.reply(position)).collect())
    }

    pub(crate) fn judged_moves(&self, position: &Position) -> Result<Vec<JudgedMove>> {
        let moves = within_limit(position, self.rules().moves(position))?;
        self.judge(position, &moves).collect()
    }

    /// The positions of [`moves`](Self::moves), none of which is solved.
    #[cfg(feature = "python")]
    pub(crate) fn results(&self, position: &Position) -> Result<Vec<Position>> {
        let moves = within_limit(position, self.rules().moves(position))?;
        Ok(moves.into_iter().map(|played| position.after(played)).collect())
    }

    /// The moves to a null position, in the order of [`moves`](Self::moves).
    pub fn winning_moves(&self, position: &Position) -> Result<Vec<Reply>> {
        Ok(self.judged_wins(position)?.into_iter().map(|judged| judged.reply(position)).collect())
    }

    pub(crate) fn judged_wins(&self, position: &Position) -> Result<Vec<JudgedMove>> {
        if self.outcome(position)? == Outcome::Null {
            return Ok(Vec::new());
        }
        let candidates = Candidates::new(self, position);
        let moves = within_limit(position, position.playable_rows().flat_map(|row| candidates.in_row(row)))?;
        let known = self
            .judge(position, &moves)
            .map(|judged| judged.and_then(|judged| judged.outcome.clone().map(|_| judged)));
        known.filter_ok(JudgedMove::wins).collect()
    }

    /// One winning move, even where there are too many to list. `None` if the position is null or has no move.
    pub fn winning_move(&self, position: &Position) -> Result<Option<Reply>> {
        if self.outcome(position)? == Outcome::Null || self.rules().moves(position).next().is_none() {
            return Ok(None);
        }
        let candidates = Candidates::new(self, position);
        let mut rows = position.playable_rows().map(|row| candidates.in_row(row)).collect_vec();
        let mut left = most_moves(position);
        // How many moves each row has in a round.
        let mut each = 1;
        // Why the first move with no outcome has none.
        let mut unknown = None;
        let mut likely = Some(|| candidates.likely());
        // The rows take turns, so that a long one with no win does not hide the others.
        loop {
            let is_hard = unknown.is_some() || most_moves(position) - left >= PATIENCE;
            let likely = likely.take_if(|_| is_hard).into_iter().flat_map(|likely| likely());
            let in_turn = rows.iter_mut().flat_map(|moves| moves.take(each));
            let round = likely.chain(in_turn).take(left).collect_vec();
            if round.is_empty() {
                return Err(unknown.unwrap_or_else(|| too_many(position)));
            }
            left -= round.len();
            each *= 2;
            for judged in self.judge(position, &round) {
                let judged = judged?;
                if judged.wins() {
                    return Ok(Some(judged.reply(position)));
                }
                unknown = unknown.or(judged.outcome.err());
            }
        }
    }

    /// The outcomes of the moves, found a batch at a time. An item fails only if the call is interrupted.
    fn judge(&self, position: &Position, moves: &[Move]) -> impl Iterator<Item = Result<JudgedMove>> {
        let batches = moves.chunks((BATCH_ROWS / position.size()).max(1)).map(move |batch| {
            let answers = self.answers(&batch.iter().map(|&played| position.after(played)).collect_vec());
            let outcomes = answers.into_iter().map(|answer| Ok(answer?.outcome));
            self.context.interrupt.check()?;
            Ok(batch.iter().zip(outcomes).map(|(&played, outcome)| JudgedMove { played, outcome }))
        });
        batches.flatten_ok()
    }
}
