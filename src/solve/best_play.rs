//! Moves with their outcomes. Theorems narrow the search for winning ones, so long rows cost little.

use itertools::{Either, Itertools};

use crate::error::{Error, Result};
use crate::game::{Move, Outcome, Position, Row, closed_forms, theorems};
use crate::solve::oracle::Oracle;

/// The most moves that one call looks at.
const MOST_MOVES: usize = 1_000_000;
/// The most rows in all their results together.
const MOST_ROWS: usize = 20_000_000;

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

impl Reply {
    pub(crate) fn wins(&self) -> bool {
        matches!(self.outcome, Ok(Outcome::Null))
    }
}

fn most_moves(position: &Position) -> usize {
    MOST_MOVES.min(MOST_ROWS / position.rows().count().max(1))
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
    /// If there are over a million.
    pub fn moves(&self, position: &Position) -> Result<Vec<Reply>> {
        self.all_replies(position, self.rules.moves(position))
    }

    /// The positions of [`moves`](Self::moves), none of which is solved.
    #[cfg(feature = "python")]
    pub(crate) fn results(&self, position: &Position) -> Result<Vec<Position>> {
        let moves = within_limit(position, self.rules.moves(position))?;
        Ok(moves.into_iter().map(|played| position.after(played)).collect())
    }

    /// The moves to a null position, in the order of [`moves`](Self::moves).
    pub fn winning_moves(&self, position: &Position) -> Result<Vec<Reply>> {
        if self.outcome(position)? == Outcome::Null {
            return Ok(Vec::new());
        }
        let candidates = position.playable_rows().flat_map(|row| self.candidates(position, row));
        let mut replies = self.all_replies(position, candidates)?;
        replies.iter().try_for_each(|reply| reply.outcome.clone().map(drop))?;
        replies.retain(Reply::wins);
        Ok(replies)
    }

    /// One winning move, even where there are too many to list. `None` if the position is null or has no move.
    pub fn winning_move(&self, position: &Position) -> Result<Option<Reply>> {
        if self.outcome(position)? == Outcome::Null || self.rules.moves(position).next().is_none() {
            return Ok(None);
        }
        let rows = position.playable_rows().collect_vec();
        let mut candidates = rows.iter().map(|&row| self.candidates(position, row)).collect_vec();
        let (mut tried, mut each, mut unknown) = (0, 1, None);
        // The rows take turns, so that a long one with no win does not hide the others.
        while tried < most_moves(position) {
            let round = candidates.iter_mut().flat_map(|moves| moves.take(each)).collect_vec();
            if round.is_empty() {
                break;
            }
            tried += round.len();
            each *= 2;
            for reply in self.replies(position, round) {
                if reply.wins() {
                    return Ok(Some(reply));
                }
                unknown = unknown.or(reply.outcome.err());
            }
            self.interrupt.check()?;
        }
        Err(unknown.unwrap_or_else(|| too_many(position)))
    }

    fn all_replies(&self, position: &Position, moves: impl Iterator<Item = Move>) -> Result<Vec<Reply>> {
        let replies = self.replies(position, within_limit(position, moves)?);
        self.interrupt.check().map(|()| replies)
    }

    fn replies(&self, position: &Position, moves: Vec<Move>) -> Vec<Reply> {
        let results = moves.iter().map(|&played| position.after(played)).collect_vec();
        let outcomes = self.answers(&results).into_iter().map(|answer| Ok(answer?.outcome));
        let reply = |(played, position, outcome)| Reply { played, position, outcome };
        itertools::izip!(moves, results, outcomes).map(reply).collect()
    }

    /// The moves in a row that no theorem rules out as winning ones, smallest take first.
    fn candidates(&self, position: &Position, row: Row) -> impl Iterator<Item = Move> {
        let amounts = match self.rules.takes() {
            Some(_) => Either::Left(self.rules.amounts(row.length)),
            None => {
                let (shortest, longest) = self.lengths_to_leave(position, row);
                let shortest = u64::try_from(shortest).unwrap_or(u64::MAX);
                let longest = longest.min((row.length - 1).into()) as u64;
                Either::Right((shortest..=longest).rev().map(move |left| row.length - left))
            }
        };
        amounts.map(move |taken| row.take(taken))
    }

    /// The least and the most that a winning move can leave of a row, when any amount may be taken.
    fn lengths_to_leave(&self, position: &Position, row: Row) -> (u128, u128) {
        let others = position.after(row.take(row.length));
        let (shortest, longest) = theorems::null_window(&others, &self.rules).into_inner();
        let exactly = |length: u128| (length, length);
        if row.spice.is_some() {
            // Only the lower end holds: it says that no bland row may outweigh all the rest.
            return (shortest, u128::MAX);
        }
        if others.is_bland() {
            let xor = others.rows().fold(0, |xor, row| xor ^ row.length);
            let reversed = self.rules.is_misere() && others.rows().all(|row| row.length == 1);
            return exactly((xor ^ u64::from(reversed)).into());
        }
        if self.rules.is_standard() {
            let reduced = theorems::reduce(&others, &self.rules);
            if reduced.is_simple() {
                if let Some((length, _)) = closed_forms::completion(reduced.bland(), reduced.spicy()) {
                    return exactly(length);
                }
                return theorems::null_window(&reduced, &self.rules).into_inner();
            }
            if position.components()[row.component].is_bland()
                && let Ok(value) = self.grundy(&others)
            {
                return exactly(value.into());
            }
        }
        (shortest, longest)
    }
}
