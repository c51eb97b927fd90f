//! The `explain` command: one position with its reasons and best play, or the review of a game.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use crate::cli::args::Global;
use crate::cli::coach::advice::{prose, rules_in_words, winning_move};
use crate::cli::coach::board::BOLD;
use crate::cli::coach::transcript::{FIELDS, Transcript, WIDEST_COLUMN, player};
use crate::cli::output::{Records, TextOut};
use crate::cli::positions::{ProofArgs, RulesArgs, open_oracle, open_positions};
use crate::cli::status::{Status, report};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Move, Outcome, Position, Rules, read_positions};
use crate::solve::Oracle;

/// The most moves of a line of play, or of a game under review.
const LONGEST_GAME: u32 = 10_000;
/// With more moves than this, a null position is not refuted move by move.
const MOST_REPLIES: usize = 30;

#[derive(Args)]
pub struct Explain {
    /// One position, or the successive positions of a game
    #[arg(value_name = "POSITION")]
    positions: Vec<String>,
    /// Read the game from a file, one position a line; `-` reads stdin
    #[arg(long, value_name = "F", conflicts_with = "positions")]
    file: Option<PathBuf>,
    /// Stop the line of best play after this many moves
    #[arg(long, value_name = "N", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(LONGEST_GAME)))]
    moves: u32,
    #[command(flatten)]
    proofs: ProofArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

impl Explain {
    pub fn run(self, global: &Global) -> Result<Status> {
        let positions = self.positions()?;
        // An illegal move is reported before any slow solving.
        let moves = self.rules.rules()?.moves_between(&positions)?;
        let oracle = self.proofs.give_to(open_oracle(global, self.rules.rules()?)?)?;
        let mut coach = Coach { oracle, beyond: None };
        let start = &positions[0];
        let answer = coach.ask(|oracle| oracle.answer(start))?;
        let mut game = Transcript::new(start.clone(), answer.map(|answer| answer.outcome));
        let reason = answer.map(|answer| coach.oracle.why(start, answer));
        if moves.is_empty() {
            coach.play_on(&mut game, self.moves as usize)?;
        }
        for &played in &moves {
            coach.review(&mut game, played)?;
        }
        if let Some(mut records) = Records::start(global.format, &FIELDS)? {
            game.write_records(&mut records, reason.as_deref())?;
        } else {
            let mut out = TextOut::new();
            out.line(rules_in_words(coach.oracle.rules(), start))?;
            if moves.is_empty() {
                coach.write_position(&mut out, &game, reason.as_deref())?;
            } else {
                write_review(&mut out, &game, coach.oracle.rules())?;
            }
            out.flush()?;
        }
        Ok(coach.beyond.as_ref().map_or(Status::Done, report))
    }

    /// At least one position.
    fn positions(&self) -> Result<Vec<Position>> {
        let positions = match &self.file {
            Some(path) => self.read_file(path)?,
            None if self.positions.is_empty() => vec![self.rules.position_or_start(None)?],
            None => {
                // A game is often written as a list: 20, 19, 17.
                let texts = self.positions.iter().map(|text| text.trim_end_matches(','));
                texts.map(|text| self.rules.position(text)).try_collect()?
            }
        };
        match positions.len().checked_sub(1) {
            None => Err(Error::input("the file holds no position")),
            Some(moves) if moves > LONGEST_GAME as usize => {
                Err(Error::input(format!("a game may have at most {LONGEST_GAME} moves")))
            }
            Some(_) => Ok(positions),
        }
    }

    fn read_file(&self, path: &Path) -> Result<Vec<Position>> {
        let (input, name) = open_positions(path)?;
        let positions = read_positions(input).take(LONGEST_GAME as usize + 2);
        positions.map(|read| Ok(self.rules.adapt(read.map_err(|error| error.at(name))?))).collect()
    }
}

/// Asks the oracle, and carries on without the answers that are out of reach.
struct Coach {
    oracle: Oracle,
    /// Why the first such answer was.
    beyond: Option<Error>,
}

impl Coach {
    fn ask<T>(&mut self, question: impl FnOnce(&Oracle) -> Result<T>) -> Result<Option<T>> {
        match question(&self.oracle) {
            Err(error) if error.kind() == ErrorKind::OutOfReach => {
                self.beyond.get_or_insert(error);
                Ok(None)
            }
            answer => answer.map(Some),
        }
    }

    fn ask_unless_stuck<T>(&mut self, question: impl FnOnce(&Oracle) -> Result<T>) -> Result<Option<T>> {
        if self.beyond.is_some() { Ok(None) } else { self.ask(question) }
    }

    /// Adds best play, in which null and non-null positions alternate.
    fn play_on(&mut self, game: &mut Transcript, most: usize) -> Result<()> {
        while game.moves() < most {
            let (now, outcome) = game.last();
            let Some(Some(played)) = self.ask_unless_stuck(|oracle| oracle.best_move(now))? else {
                break;
            };
            game.push(played, outcome.map(|outcome| Outcome::null_if(outcome != Outcome::Null)), None);
        }
        Ok(())
    }

    fn review(&mut self, game: &mut Transcript, played: Move) -> Result<()> {
        let (before, was) = game.last();
        let outcome = match was {
            Some(Outcome::Null) => Some(Outcome::NonNull),
            _ => self.ask(|oracle| oracle.outcome(&before.after(played)))?,
        };
        let thrown_away = was == Some(Outcome::NonNull) && outcome == was;
        let better =
            if thrown_away { self.ask(|oracle| winning_move(oracle, before))?.flatten() } else { None };
        game.push(played, outcome, better);
        Ok(())
    }

    fn write_position(&mut self, out: &mut TextOut, game: &Transcript, reason: Option<&str>) -> Result<()> {
        let (board, outcome) = game.start();
        let position = board.position();
        let verdict = match outcome {
            Some(Outcome::Null) => "null: the player to move loses",
            Some(Outcome::NonNull) => "non-null: the player to move wins",
            None => "unknown",
        };
        out.write(format_args!("\n{BOLD}{position} is {verdict}.{BOLD:#}\n{}", board.draw(false)))?;
        if let Some(reason) = reason {
            out.line(prose(&format!("\nWhy: {reason}.")))?;
        }
        if outcome == Some(Outcome::Null) {
            self.write_replies(out, position)?;
        }
        if game.moves() > 0 {
            out.line(match self.oracle.quick_remoteness(position)? {
                Some(1) => "\nBest play lasts 1 move. With A to move:".into(),
                Some(moves) => format!("\nBest play lasts {moves} moves. With A to move:"),
                None => format!(
                    "\nA winning line for {}, with A to move:",
                    player(1 + usize::from(outcome == Some(Outcome::Null)))
                ),
            })?;
            game.write_text(out)?;
            match ending(game, self.oracle.rules()) {
                Some(ending) => out.line(ending)?,
                None if self.beyond.is_some() => out.line("The rest of the line is out of reach.")?,
                None => out.line("Play goes on; --moves N shows more of it.")?,
            }
        }
        Ok(())
    }

    /// The winning reply to each move from a null position.
    fn write_replies(&mut self, out: &mut TextOut, position: &Position) -> Result<()> {
        let moves = self.oracle.rules().moves(position).take(MOST_REPLIES + 1).collect_vec();
        if !(1..=MOST_REPLIES).contains(&moves.len()) {
            return Ok(());
        }
        out.line("\nEvery move loses:")?;
        let results = moves.into_iter().map(|played| position.after(played)).collect_vec();
        let width =
            results.iter().map(|result| result.to_string().len()).max().unwrap_or(0).min(WIDEST_COLUMN);
        for result in results {
            let reply = match self.ask_unless_stuck(|oracle| winning_move(oracle, &result))? {
                Some(Some(reply)) => {
                    let null = result.after(reply);
                    let theorem = self.oracle.theorem_name(&null);
                    format!(
                        "is answered by {null}{}",
                        theorem.map_or(String::new(), |name| format!("  ({name})"))
                    )
                }
                Some(None) => "leaves the opponent no move".into(),
                None => break,
            };
            out.line(format_args!("  {:width$}  {reply}", result.to_string()))?;
        }
        Ok(())
    }
}

/// Who has won, if the game is over.
fn ending(game: &Transcript, rules: &Rules) -> Option<String> {
    let stuck = player(game.moves() + 1);
    let over = rules.moves(game.last().0).next().is_none();
    over.then(|| match rules.is_misere() {
        true => format!("{stuck} has no move, and so wins."),
        false => format!("{stuck} has no move, so {} wins.", player(game.moves())),
    })
}

fn write_review(out: &mut TextOut, game: &Transcript, rules: &Rules) -> Result<()> {
    out.line("\nThe game, with A to move:")?;
    game.write_text(out)?;
    let (_, Some(outcome)) = game.last() else { return Ok(()) };
    let winner = player(game.moves() + usize::from(outcome == Outcome::NonNull));
    out.line(ending(game, rules).unwrap_or(format!("From here, {winner} wins with best play.")))?;
    // The last mistake is the one that the opponent never gave back.
    match (1..=game.moves()).rev().find(|&number| game.is_mistake(number) != Some(false)) {
        Some(number) if game.is_mistake(number).is_none() => {
            out.line(format_args!("Every move after move {number} is sound; that one is out of reach."))
        }
        Some(number) => {
            out.line(format_args!("{BOLD}{} lost the game at move {number}.{BOLD:#}", player(number)))
        }
        None => {
            let loser = player(game.moves() + usize::from(outcome == Outcome::Null));
            out.line(format_args!("Nobody made a mistake: {loser} never had a winning move."))
        }
    }
}
