//! The moves of a game between A, who starts, and B, with what each did to the outcome.

use anstyle::{AnsiColor, Style};

use crate::cli::coach::board::Board;
use crate::cli::output::{Field, Lines, Records};
use crate::error::Result;
use crate::game::{Move, Outcome, Position};

pub const FIELDS: [&str; 7] = ["move", "player", "position", "outcome", "mistake", "better", "reason"];
/// Longer positions stick out of their column.
pub const WIDEST_COLUMN: usize = 100;
const ALARM: Style = AnsiColor::Red.on_default().bold();

/// A position of the game. The outcome is `None` where it is out of reach.
pub struct Step {
    pub board: Board,
    pub outcome: Option<Outcome>,
    /// The move that led here, except at the start.
    pub played: Option<Move>,
    /// If that move was a mistake, one that would have won.
    pub better: Option<Move>,
}

/// The start, then the position after each move; so a move's number is its index.
pub struct Transcript(Vec<Step>);

/// The player who makes the move of this number.
pub fn player(number: usize) -> &'static str {
    if number % 2 == 1 { "A" } else { "B" }
}

impl Transcript {
    pub fn new(start: Position, outcome: Option<Outcome>) -> Self {
        Self(vec![Step { board: Board::new(start), outcome, played: None, better: None }])
    }

    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    pub fn moves(&self) -> usize {
        self.0.len() - 1
    }

    pub fn last(&self) -> &Step {
        &self.0[self.moves()]
    }

    pub fn push(&mut self, played: Move, outcome: Option<Outcome>, better: Option<Move>) {
        let before = &self.last().board;
        let board = before.after(before.place_of(played), played.taken());
        self.0.push(Step { board, outcome, played: Some(played), better });
    }

    /// Whether the move of this number threw away a win, if that is known.
    pub fn is_mistake(&self, number: usize) -> Option<bool> {
        match (self.0[number.checked_sub(1)?].outcome, self.0[number].outcome) {
            (Some(Outcome::Null), _) | (_, Some(Outcome::Null)) => Some(false),
            (Some(_), Some(_)) => Some(true),
            _ => None,
        }
    }

    /// The position before the move of this number; for the start, itself.
    fn before(&self, number: usize) -> &Board {
        &self.0[number.saturating_sub(1)].board
    }

    pub fn write_text(&self, out: &mut Lines) -> Result<()> {
        let start = &self.0[0].board;
        let digits = self.moves().to_string().len();
        let width = self
            .0
            .iter()
            .map(|step| step.board.position().to_string().len())
            .max()
            .unwrap_or(0)
            .min(WIDEST_COLUMN);
        for (number, step) in self.0.iter().enumerate() {
            let before = self.before(number);
            match step.played {
                Some(_) => out.write(format_args!("  {number:digits$}. {}  ", player(number)))?,
                None => out.write(" ".repeat(digits + 7))?,
            }
            if start.fits_a_strip() {
                out.write(format_args!("{}  ", step.board.strip(start, before)))?;
            }
            let position = step.board.position().to_string();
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
        for (number, step) in self.0.iter().enumerate() {
            let better = step.better.map(|better| self.before(number).position().after(better).to_string());
            records.write(&[
                Field::Number(number as i128),
                step.played.map_or(Field::Missing, |_| Field::Text(player(number))),
                Field::Text(&step.board.position().to_string()),
                Field::Text(step.outcome.map_or("unknown", Outcome::letter)),
                self.is_mistake(number).map_or(Field::Missing, Field::Bool),
                better.as_deref().map_or(Field::Missing, Field::Text),
                reason.filter(|_| number == 0).map_or(Field::Missing, Field::Text),
            ])?;
        }
        records.flush()
    }
}
