//! The `play` command: a game against perfect play.

use std::io::{self, BufRead, IsTerminal, Read};

use clap::{Args, ValueEnum};

use crate::cli::args::Global;
use crate::cli::coach::advice::{rules_in_words, winning_move};
use crate::cli::coach::board::{BOLD, row_name};
use crate::cli::coach::request::{self, Typed};
use crate::cli::output::{Format, TextOut};
use crate::cli::positions::{RulesArgs, open_oracle};
use crate::cli::status::Status;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Board, Move, Outcome};
use crate::solve::Oracle;

/// Where the author's sample game starts.
const DEFAULT_START: &str = "(1,2,11;4,4)";
const LONGEST_LINE: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Player {
    #[value(aliases = ["me", "human"])]
    You,
    Computer,
}

impl Player {
    fn other(self) -> Self {
        if self == Self::You { Self::Computer } else { Self::You }
    }
}

#[derive(Args)]
pub struct Play {
    /// Where the game starts [default: that of --game, else (1,2,11;4,4)]
    position: Option<String>,
    /// Who moves first; typing `pass` at the start also hands the computer the first move
    #[arg(long, value_enum, value_name = "WHO", default_value = "you")]
    first: Player,
    #[command(flatten)]
    rules: RulesArgs,
}

impl Play {
    pub fn run(self, global: &Global) -> Result<Status> {
        if global.format != Format::Text {
            return Err(Error::input("`play` writes only text; `explain` reviews a game as csv or jsonl"));
        }
        let start = match (&self.position, self.rules.start()) {
            (None, Some(start)) => start,
            (text, _) => self.rules.position(text.as_deref().unwrap_or(DEFAULT_START))?,
        };
        let oracle = open_oracle(global, self.rules.rules()?)?;
        // Better to refuse now than in the middle of the game.
        winning_move(&oracle, &start)?;
        let board = Board::new(start);
        let out = TextOut::new();
        let history = Vec::new();
        let mut game = Session { oracle, out, start: board.clone(), board, to_move: self.first, history };
        let result = game.run();
        game.out.flush().and(result).map(|()| Status::Done)
    }
}

/// A move that was played. Earlier boards are replayed from the start, as each may be large.
struct Turn {
    side: Player,
    place: usize,
    taken: u64,
}

struct Session {
    oracle: Oracle,
    out: TextOut,
    start: Board,
    board: Board,
    to_move: Player,
    history: Vec<Turn>,
}

impl Session {
    fn run(&mut self) -> Result<()> {
        self.out.line(rules_in_words(self.oracle.rules(), self.board.position()))?;
        self.out.line("Type a row and an amount, like `a 1`, or hint, undo, pass (I start), help, quit.")?;
        if self.to_move == Player::Computer {
            self.show()?;
        }
        while self.oracle.rules().moves(self.board.position()).next().is_some() {
            if self.to_move == Player::Computer {
                self.computer_turn()?;
            } else if !self.human_turn()? {
                self.out.line("Game left unfinished.")?;
                return self.tell_slip().map(drop);
            }
        }
        self.finish()
    }

    fn show(&mut self) -> Result<()> {
        self.out.write(format_args!("\n{}\n{}", self.board.position(), self.board.draw(true)))
    }

    fn play(&mut self, place: usize, taken: u64) {
        self.board = self.board.after(place, taken);
        self.history.push(Turn { side: self.to_move, place, taken });
        self.to_move = self.to_move.other();
    }

    fn computer_turn(&mut self) -> Result<()> {
        self.out.flush()?;
        let Some(played) = self.oracle.best_move(self.board.position())? else { return Ok(()) };
        self.out.line(format_args!("I {}.", in_words(&self.board, played)))?;
        self.play(self.board.place_of(played), played.taken());
        Ok(())
    }

    /// Asks until the board or the turn changes. Gives false if the player leaves.
    fn human_turn(&mut self) -> Result<bool> {
        self.show()?;
        while let Some(line) = self.prompt()? {
            match request::read(&line, &self.board, self.oracle.rules()) {
                Ok(Typed::Take { place, taken }) => {
                    self.play(place, taken);
                    let name = row_name(place);
                    let left = self.board.position();
                    self.out.line(format_args!("You take {taken} from row {name}, leaving {left}."))?;
                    return Ok(true);
                }
                Ok(Typed::Pass) if self.history.is_empty() => {
                    self.to_move = Player::Computer;
                    return Ok(true);
                }
                Ok(Typed::Pass) => self.out.line("You may pass only before the first move.")?,
                Ok(Typed::Undo) if self.undo() => return self.out.line("Taken back.").map(|()| true),
                Ok(Typed::Undo) => self.out.line("You have no move to take back.")?,
                Ok(Typed::Hint) => self.hint()?,
                Ok(Typed::Help) => self.out.line(request::HELP)?,
                Ok(Typed::Quit) => break,
                Err(problem) => self.out.line(problem)?,
            }
        }
        Ok(false)
    }

    /// The next line typed, or `None` at the end of the input.
    fn prompt(&mut self) -> Result<Option<String>> {
        self.out.write(format_args!("{BOLD}Your move>{BOLD:#} "))?;
        self.out.flush()?;
        let mut bytes = Vec::new();
        (io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes))
            .map_err(|cause| Error::new(ErrorKind::Io, format!("cannot read your move: {cause}")))?;
        if bytes.len() as u64 == LONGEST_LINE {
            return Err(Error::input(format!("a move must be shorter than {LONGEST_LINE} bytes")));
        }
        let line = String::from_utf8_lossy(&bytes);
        // A terminal has shown what was typed; a script's moves would be missing from the record.
        if !io::stdin().is_terminal() || bytes.is_empty() {
            self.out.line(line.trim())?;
        }
        Ok((!bytes.is_empty()).then(|| line.into_owned()))
    }

    /// Goes back to before the player's last move, if there was one.
    fn undo(&mut self) -> bool {
        let Some(last) = self.history.iter().rposition(|turn| turn.side == Player::You) else { return false };
        self.history.truncate(last);
        let turns = self.history.iter();
        self.board = turns.fold(self.start.clone(), |board, turn| board.after(turn.place, turn.taken));
        true
    }

    fn hint(&mut self) -> Result<()> {
        let hint = match winning_move(&self.oracle, self.board.position())? {
            Some(played) => format!("You can win: {}.", in_words(&self.board, played)),
            None if self.history.is_empty() => {
                "This position is null: whoever starts loses. Try `pass`.".into()
            }
            None => "This position is null: every move loses against perfect play.".into(),
        };
        self.out.line(hint)
    }

    fn finish(&mut self) -> Result<()> {
        self.show()?;
        let winner = if self.oracle.rules().is_misere() { self.to_move } else { self.to_move.other() };
        let stuck = if self.to_move == Player::You { "You have" } else { "I have" };
        let verdict = if winner == Player::You { "You win!" } else { "I win." };
        self.out.line(format_args!("{stuck} no move left. {BOLD}{verdict}{BOLD:#}"))?;
        if winner == Player::Computer && !self.tell_slip()? {
            self.out.line("You never had a winning move: from this start, the other side wins.")?;
        }
        Ok(())
    }

    /// Names the move that threw away the win, and gives whether there was one. The computer never gives a
    /// win back, so there is at most one.
    fn tell_slip(&mut self) -> Result<bool> {
        let replay = self.history.iter().scan(self.start.clone(), |now, turn| {
            let next = now.after(turn.place, turn.taken);
            Some((std::mem::replace(now, next), turn))
        });
        let own = replay.filter(|(_, turn)| turn.side == Player::You);
        for (number, (board, Turn { place, taken, .. })) in (1..).zip(own) {
            if self.oracle.outcome(board.after(*place, *taken).position())? == Outcome::Null {
                continue;
            }
            let Some(better) = winning_move(&self.oracle, board.position())? else { break };
            self.out.line(format_args!(
                "The win slipped away at your move {number}: in {} you took {taken} from row {}.\n\
                 The way to win was to {}.",
                board.position(),
                row_name(*place),
                in_words(&board, better)
            ))?;
            return Ok(true);
        }
        Ok(false)
    }
}

fn in_words(board: &Board, played: Move) -> String {
    let name = row_name(board.place_of(played));
    let left = board.position().after(played);
    format!("take {} from row {name}, leaving {left}", played.taken())
}
