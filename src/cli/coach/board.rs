//! Drawing a board, and the names of its rows.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use crate::game::{Board, Row};

pub const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const SPICES: [AnsiColor; 4] = [AnsiColor::Red, AnsiColor::Yellow, AnsiColor::Magenta, AnsiColor::Green];

/// A longer row is drawn cut short.
const LONGEST_DRAWN: u64 = 40;
/// The most columns that all rows may fill when they are drawn side by side.
const WIDEST_STRIP: u128 = 48;

impl Board {
    /// The place of the row with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        (0..self.rows().len()).find(|&place| row_name(place) == name)
    }

    /// One line a row, with the rows' names if a player is to choose among them.
    pub fn draw(&self, named: bool) -> String {
        let is_nim = self.rows().iter().all(|row| row.spice.is_none());
        let kinds = self.rows().iter().map(|&row| self.kind(row, is_nim)).collect_vec();
        let kind_width = kinds.iter().map(String::len).max().unwrap_or(0);
        let digits = self.rows().iter().map(|row| row.length.to_string().len()).max().unwrap_or(0);
        let name_width = row_name(self.rows().len().saturating_sub(1)).len();
        let mut picture = String::new();
        for (place, (&row, kind)) in self.rows().iter().zip(kinds).enumerate() {
            let mut line = String::from("  ");
            if named {
                let _ = write!(line, "{BOLD}{:name_width$}{BOLD:#}  ", row_name(place));
            }
            let _ = write!(line, "{kind:kind_width$}{:digits$}", row.length);
            if row.length > 0 {
                let fives = (0..row.length.min(LONGEST_DRAWN)).step_by(5);
                let mut groups = fives.map(|done| sticks(row, (row.length - done).min(5)));
                let more = if row.length > LONGEST_DRAWN { " ..." } else { "" };
                let hot = if self.position().is_hot(row) { "  (hot: not this turn)" } else { "" };
                let _ = write!(line, "  {}{more}{hot}", groups.join(" "));
            }
            picture += &line;
            picture.push('\n');
        }
        picture
    }

    /// What sets a row apart from others on this board, with a space after it.
    fn kind(&self, row: Row, is_nim: bool) -> String {
        let components = self.position().components();
        let component = match components.len() {
            1 => String::new(),
            _ => format!("component {}  ", row.component + 1),
        };
        match row.spice {
            None if is_nim => component,
            None => component + "bland  ",
            Some(_) if components[row.component].spices().len() == 1 => component + "spicy  ",
            Some(spice) => format!("{component}spice {}  ", spice + 1),
        }
    }

    /// Whether the rows fit side by side on one line.
    pub fn fits_a_strip(&self) -> bool {
        self.position().total() + self.rows().len() as u128 <= WIDEST_STRIP
    }

    /// The rows side by side, each as wide as at `start`. Sticks taken since `before` are crosses, and those
    /// taken earlier dots.
    pub fn strip(&self, start: &Self, before: &Self) -> String {
        let draw = |(now, start, before): (&Row, &Row, &Row)| {
            let taken = "x".repeat((before.length - now.length) as usize);
            let gone = ".".repeat((start.length - before.length) as usize);
            format!("{}{BOLD}{taken}{BOLD:#}{FAINT}{gone}{FAINT:#}", sticks(*now, now.length))
        };
        itertools::izip!(self.rows(), start.rows(), before.rows()).map(draw).join(" ")
    }
}

/// Bland and spicy sticks differ in shape as well as in colour.
fn sticks(row: Row, count: u64) -> String {
    match row.spice {
        None => "|".repeat(count as usize),
        Some(spice) => {
            let colour = SPICES[spice % SPICES.len()].on_default();
            format!("{colour}{}{colour:#}", "!".repeat(count as usize))
        }
    }
}

/// a to z, then aa, ab, and so on.
pub fn row_name(place: usize) -> String {
    let last = char::from(b'a' + (place % 26) as u8);
    if place < 26 { last.into() } else { format!("{}{last}", row_name(place / 26 - 1)) }
}
