//! What a player types at the prompt.

use itertools::Itertools;

use crate::cli::coach::advice::prose;
use crate::cli::coach::board::row_name;
use crate::game::{Board, Position, Rules};

pub const HELP: &str = "  b 3      take 3 from row b; `3` will do if only one row can be played
  b all    empty row b
  (1,4;2)  move to this position
  hint     show a winning move, if there is one
  undo     take back your last move
  pass     let the computer start
  quit     end the game";

pub enum Typed {
    /// A legal move.
    Take {
        place: usize,
        taken: u64,
    },
    Hint,
    Undo,
    Pass,
    Help,
    Quit,
}

/// Reads a request, or says what is wrong with it.
pub fn read(line: &str, board: &Board, rules: &Rules) -> Result<Typed, String> {
    let line = line.trim().to_lowercase();
    match &*line {
        "hint" | "h" => Ok(Typed::Hint),
        "undo" | "u" => Ok(Typed::Undo),
        "pass" | "p" => Ok(Typed::Pass),
        "help" | "?" => Ok(Typed::Help),
        "quit" | "q" | "exit" | "resign" => Ok(Typed::Quit),
        _ if line.contains(['(', ';', '/'])
            || (line.contains(',') && !line.contains(char::is_alphabetic)) =>
        {
            read_position(&line, board, rules)
        }
        _ => read_take(&line, board, rules),
    }
}

fn read_position(line: &str, board: &Board, rules: &Rules) -> Result<Typed, String> {
    let typed: Position = line.parse().map_err(|error| format!("That is a {error}"))?;
    // Where no row may be repeated, people type the bare lengths.
    let played = (rules.move_between(board.position(), &typed))
        .or_else(|fault| match board.rows().iter().all(|row| row.spice.is_some()) && typed.is_bland() {
            true => rules.move_between(board.position(), &typed.no_repeat()),
            false => Err(fault),
        })
        .map_err(|fault| prose(&format!("You cannot move to {typed}, because {fault}.")))?;
    Ok(Typed::Take { place: board.place_of(played), taken: played.taken() })
}

fn read_take(line: &str, board: &Board, rules: &Rules) -> Result<Typed, String> {
    let runs = line.chars().chunk_by(|c| (c.is_ascii_digit(), c.is_alphabetic()));
    let words = runs.into_iter().map(|(_, run)| run.collect::<String>()).collect_vec();
    let filler = ["", ",", ":", "take", "from", "row", "stick", "sticks"];
    let words = words.iter().map(|word| word.trim()).filter(|word| !filler.contains(word));
    let is_amount = |word: &&str| *word == "all" || word.bytes().all(|byte| byte.is_ascii_digit());
    let (amounts, names): (Vec<_>, Vec<_>) = words.partition(is_amount);

    let mut open = board.rows().iter().positions(|&row| row.length > 0 && !board.position().is_hot(row));
    let first_open = open.next().unwrap_or(0);
    let example = format!("`{} {}`", row_name(first_open), rules.takes().map_or(1, |takes| takes[0]));
    let place = match (&amounts[..], &names[..]) {
        ([_], []) if open.next().is_none() => first_open,
        ([_], []) => return Err(format!("From which row? Type its letter too, as in {example}.")),
        ([_], [name]) if name.chars().all(char::is_alphabetic) => {
            board.find(name).ok_or_else(|| format!("There is no row {name}."))?
        }
        _ => return Err(format!("Type a row's letter and how many to take, as in {example}; or `help`.")),
    };
    let row = board.rows()[place];
    let name = row_name(place);
    if row.length == 0 {
        return Err(format!("Row {name} is empty."));
    }
    let taken = match amounts[0] {
        "all" => row.length,
        digits => digits.parse().map_err(|_| format!("Row {name} has only {}.", row.length))?,
    };
    match rules.check(board.position(), row.take(taken)) {
        Ok(()) => Ok(Typed::Take { place, taken }),
        Err(fault) => Err(prose(&format!("You cannot take {taken} from row {name}, because {fault}."))),
    }
}
