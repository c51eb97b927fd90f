//! The moves of a game between A, who starts, and B, with what each did to the outcome.

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use crate::cli::output::{Field, Records, TextOut};
use crate::error::Result;
use crate::game::{Board, Move, Outcome, Position};

pub const FIELDS: [&str; 7] = ["move", "player", "position", "outcome", "mistake", "better", "reason"];
/// Longer positions stick out of their column.
pub const WIDEST_COLUMN: usize = 100;
const ALARM: Style = AnsiColor::Red.on_default().bold();

/// What is known of a position of the game. The outcome is `None` where it is out of reach.
struct Ply {
    outcome: Option<Outcome>,
    /// The move that led here, except at the start.
    played: Option<Move>,
    /// If that move was a mistake, one that would have won.
    better: Option<Move>,
}

/// The start, then the position after each move; so a move's number is its index.
///
/// The boards between the first and the last are replayed when they are written, as each may be large.
pub struct Transcript {
    start: Board,
    end: Board,
    steps: Vec<Ply>,
}

/// The player who makes the move of this number.
pub fn player(number: usize) -> &'static str {
    if number % 2 == 1 { "A" } else { "B" }
}

impl Transcript {
    pub fn new(start: Position, outcome: Option<Outcome>) -> Self {
        let start = Board::new(start);
        let steps = vec![Ply { outcome, played: None, better: None }];
        Self { end: start.clone(), start, steps }
    }

    pub fn start(&self) -> (&Board, Option<Outcome>) {
        (&self.start, self.steps[0].outcome)
    }

    pub fn moves(&self) -> usize {
        self.steps.len() - 1
    }

    pub fn last(&self) -> (&Position, Option<Outcome>) {
        (self.end.position(), self.steps[self.moves()].outcome)
    }

    pub fn push(&mut self, played: Move, outcome: Option<Outcome>, better: Option<Move>) {
        self.end = self.end.after_move(played);
        self.steps.push(Ply { outcome, played: Some(played), better });
    }

    /// Whether the move of this number threw away a win, if that is known.
    pub fn is_mistake(&self, number: usize) -> Option<bool> {
        match (self.steps[number.checked_sub(1)?].outcome, self.steps[number].outcome) {
            (Some(Outcome::Null), _) | (_, Some(Outcome::Null)) => Some(false),
            (Some(_), Some(_)) => Some(true),
            _ => None,
        }
    }

    /// Each step, with the boards before and after its move. The start has the same for both.
    fn replay(&self) -> impl Iterator<Item = (&Ply, Board, Board)> {
        self.steps.iter().scan(self.start.clone(), |now, step| {
            let board = step.played.map_or_else(|| now.clone(), |played| now.after_move(played));
            Some((step, std::mem::replace(now, board.clone()), board))
        })
    }

    pub fn write_text(&self, out: &mut TextOut) -> Result<()> {
        let start = &self.start;
        let digits = self.moves().to_string().len();
        let widths = self.replay().map(|(_, _, board)| board.position().to_string().len());
        let widths = widths.take_while_inclusive(|&width| width < WIDEST_COLUMN);
        let width = widths.max().unwrap_or(0).min(WIDEST_COLUMN);
        for (number, (step, before, board)) in self.replay().enumerate() {
            match step.played {
                Some(_) => out.write(format_args!("  {number:digits$}. {}  ", player(number)))?,
                None => out.write(" ".repeat(digits + 7))?,
            }
            if start.fits_a_strip() {
                out.write(format_args!("{}  ", board.strip(start, &before)))?;
            }
            let position = board.position().to_string();
            let outcome = step.outcome.map_or("unknown".into(), |outcome| outcome.to_string());
            let words = step.played.map_or("start".into(), |played| played.in_words(before.position()));
            out.line(format_args!("{position:width$}  {outcome:8}  {words}"))?;
            if self.is_mistake(number) == Some(true) {
                let indent = " ".repeat(digits + 7);
                let advice = step.better.map_or(String::new(), |better| {
                    let before = before.position();
                    format!(
                        "\n{indent}To keep it, {}, leaving {}.",
                        better.in_words(before),
                        before.after(better)
                    )
                });
                out.line(format_args!("{indent}{ALARM}Mistake:{ALARM:#} this throws away the win.{advice}"))?;
            }
        }
        Ok(())
    }

    /// One record a position. The reason is that for the outcome of the start.
    pub fn write_records(&self, records: &mut Records, reason: Option<&str>) -> Result<()> {
        for (number, (step, before, board)) in self.replay().enumerate() {
            let better = step.better.map(|better| before.position().after(better).to_string());
            records.write(&[
                Field::Number(number as i128),
                step.played.map_or(Field::Missing, |_| Field::Text(player(number))),
                Field::Text(&board.position().to_string()),
                Field::Text(step.outcome.map_or("unknown", Outcome::letter)),
                self.is_mistake(number).map_or(Field::Missing, Field::Bool),
                better.as_deref().map_or(Field::Missing, Field::Text),
                reason.filter(|_| number == 0).map_or(Field::Missing, Field::Text),
            ])?;
        }
        records.flush()
    }
}
