//! A game in progress: its board after some moves, and the move to make next.

use serde::{Serialize, Serializer};

use super::inquiry::Inquiry;
use super::question::LONGEST_GAME;
use crate::error::{Error, Result};
use crate::game::{Board, Illegal, Move, Outcome, Position, Rules};
use crate::solve::Oracle;

/// What the rules alone say of a game. It takes no solving.
#[derive(Serialize)]
pub(super) struct Game {
    start: String,
    position: String,
    rules: String,
    rows: Vec<RowState>,
    components: Vec<ComponentState>,
    steps: Vec<Played>,
    /// Once no move is left: 0 for the player who started, or 1.
    winner: Option<usize>,
}

#[derive(Serialize)]
struct RowState {
    length: String,
    /// Its length when the game began.
    start: String,
    component: usize,
    spice: Option<usize>,
    hot: bool,
}

#[derive(Serialize)]
struct ComponentState {
    spices: usize,
    hot: Option<usize>,
}

/// A move, and where it leads.
#[derive(Serialize)]
pub(super) struct Played {
    position: String,
    #[serde(rename = "move")]
    words: String,
    /// Counted from 1, among the rows of the start.
    row: usize,
    #[serde(serialize_with = "as_text")]
    taken: u64,
}

fn as_text<S: Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(number)
}

impl Played {
    fn new(before: &Board, place: usize, taken: u64) -> Self {
        let position = before.position();
        let played = before.rows()[place].take(taken);
        Self {
            position: position.after(played).to_string(),
            words: played.in_words(position),
            row: place + 1,
            taken,
        }
    }

    /// The board that this move leaves.
    pub fn after(&self, before: &Board) -> Board {
        before.after(self.row - 1, self.taken)
    }

    pub fn of(before: &Board, played: Move) -> Self {
        Self::new(before, before.place_of(played), played.taken())
    }
}

/// The board after moves written `ROW:TAKEN,…`, each of which must be legal.
pub(super) fn replay(rules: &Rules, start: Position, played: &str) -> Result<(Board, Vec<Played>)> {
    let mut board = Board::new(start);
    let mut steps = Vec::new();
    for text in played.split_terminator(',') {
        if steps.len() == LONGEST_GAME {
            return Err(Error::input(format!("a game may have at most {LONGEST_GAME} moves")));
        }
        let numbers = text.split_once(':').and_then(|(row, taken)| row.parse().ok().zip(taken.parse().ok()));
        let (row, taken): (usize, u64) = numbers.ok_or_else(|| {
            Error::input("a move is the number of a row and a whole number of sticks to take, as in 2:5")
        })?;
        let place = row.wrapping_sub(1);
        let found = board.rows().get(place).ok_or(Illegal::NoSuchRow);
        found
            .and_then(|row| rules.check(board.position(), row.take(taken)))
            .map_err(|fault| Error::input(format!("that move is not allowed, because {fault}")))?;
        steps.push(Played::new(&board, place, taken));
        board = board.after(place, taken);
    }
    Ok((board, steps))
}

pub(super) fn game(rules: &Rules, start: Position, played: &str) -> Result<Game> {
    let (board, steps) = replay(rules, start.clone(), played)?;
    let position = board.position();
    let rows = board.rows().iter().zip(start.rows()).map(|(&row, first)| RowState {
        length: row.length.to_string(),
        start: first.length.to_string(),
        component: row.component,
        spice: row.spice,
        hot: position.is_hot(row),
    });
    let components = position.components().iter();
    let is_over = rules.moves(position).next().is_none();
    Ok(Game {
        start: start.to_string(),
        position: position.to_string(),
        rules: rules.to_string(),
        rows: rows.collect(),
        components: components
            .map(|term| ComponentState { spices: term.spices().len(), hot: term.hot() })
            .collect(),
        winner: is_over.then(|| (steps.len() + usize::from(!rules.is_misere())) % 2),
        steps,
    })
}

#[derive(Serialize)]
pub(super) struct Advice {
    /// `None` if the game is over, or best play is out of reach.
    best: Option<Played>,
    wins: bool,
    beyond: Option<String>,
}

pub(super) fn advice(oracle: &Oracle, board: &Board) -> Result<Advice> {
    let mut inquiry = Inquiry::default();
    let position = board.position();
    let best = oracle.outcome(position).and_then(|outcome| Ok((outcome, oracle.best_move(position)?)));
    let (outcome, best) = inquiry.known(best)?.unzip();
    Ok(Advice {
        best: best.flatten().map(|played| Played::of(board, played)),
        wins: outcome == Some(Outcome::NonNull),
        beyond: inquiry.beyond,
    })
}
