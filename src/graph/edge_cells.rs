//! The lines of an edge list, and their cells.

use std::borrow::Cow;

/// In order of preference: a name is likelier to hold a late one than an early one.
pub(super) const SEPARATORS: [Separator; 9] = {
    use Separator::{Arrow, Blanks, Mark};
    [Arrow("-->"), Arrow("->"), Arrow("=>"), Arrow("→"), Mark('\t'), Mark(';'), Mark(','), Mark('|'), Blanks]
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    Arrow(&'static str),
    Mark(char),
    Blanks,
}

/// A line's number and its text.
pub(super) type Line<'a> = (usize, &'a str);

#[derive(Default)]
pub(super) struct Cell<'a> {
    pub text: Cow<'a, str>,
    pub is_quoted: bool,
}

impl Cell<'_> {
    pub fn is_number(&self) -> bool {
        CellKind::of(&self.text).is_number()
    }

    /// Whether it is more than a sign between two names, as in `1 - 2`.
    pub fn is_wordy(&self) -> bool {
        self.text.contains(|c: char| c.is_alphanumeric() || "([{∅".contains(c))
    }
}

/// What a cell looks like. A weight is told from a name by being of a kind that no name is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CellKind {
    Whole,
    Decimal,
    /// A date, a time or a fraction.
    Stamp,
    /// A weight that NumPy or R lacks.
    Missing,
    /// A dictionary, as NetworkX writes.
    Attributes,
    Word,
}

impl CellKind {
    pub fn of(text: &str) -> Self {
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        if text.starts_with('{') && (text == "{}" || text.contains([':', '='])) {
            Self::Attributes
        } else if ["nan", "na", "n/a", "inf", "infinity"].iter().any(|word| word.eq_ignore_ascii_case(digits))
        {
            Self::Missing
        } else if !digits.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) {
            Self::Word
        } else if digits.bytes().all(|byte| byte.is_ascii_digit()) {
            Self::Whole
        } else if text.parse::<f64>().is_ok() || text.replace(',', ".").parse::<f64>().is_ok() {
            Self::Decimal
        } else if digits.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['-', ':', '.', '/'])
            && digits.chars().all(|c| c.is_ascii_digit() || "-+:./ TZ".contains(c))
        {
            Self::Stamp
        } else {
            Self::Word
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Whole | Self::Decimal)
    }
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    let opens = |marks: &[&str]| marks.iter().any(|mark| line.starts_with(mark));
    match line.as_bytes() {
        // A spreadsheet's faulty cell must show in the results, and not hide its edge.
        [b'#', ..] => !opens(&["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"]),
        [b'%', b'0'..=b'9', ..] => false,
        _ => opens(&["%", "//", "```"]),
    }
}

/// Whether a line holds cells. Excel names its separator on a line of its own, and saves an empty row as
/// separators alone.
pub(super) fn is_row(line: &str) -> bool {
    let is_blank = line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';'));
    !(is_blank || is_comment(line) || line.starts_with("sep="))
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    (1..).zip(text.lines())
}

pub(super) fn rows(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    lines(text).filter(|(_, line)| is_row(line))
}

impl Separator {
    /// What follows the separator, if the text starts with it.
    fn strip(self, text: &str) -> Option<&str> {
        match self {
            Self::Arrow(arrow) => text.strip_prefix(arrow),
            Self::Mark(mark) => text.strip_prefix(mark),
            Self::Blanks => text.strip_prefix(char::is_whitespace),
        }
    }

    pub fn is_arrow(self) -> bool {
        matches!(self, Self::Arrow(_))
    }

    pub fn is_in(self, text: &str) -> bool {
        text.char_indices().any(|(at, _)| self.strip(&text[at..]).is_some())
    }

    /// The cells of a line with the usual two names; none if a quote is misplaced.
    pub fn cells(self, line: &str) -> Vec<Cell<'_>> {
        let mut cells = Vec::new();
        self.split(line, 2, &mut cells).map_or_else(Vec::new, |_| cells)
    }

    /// Fills `cells`, without trailing empty ones, and gives the line's comment, or `None` for a stray quote.
    /// Among the first `columns` cells, only a `#` with a space on each side starts a comment.
    pub fn split<'a>(self, line: &'a str, columns: usize, cells: &mut Vec<Cell<'a>>) -> Option<&'a str> {
        let is_padding = |c: char| c.is_whitespace() && self != Self::Mark(c);
        let line = if self.is_arrow() { line.trim_end().trim_end_matches([';', ',']) } else { line };
        // A tab ends a cell whatever it holds.
        let (mut rest, mut groups) = (line, self != Self::Mark('\t'));
        let mut colon_is_ahead = true;
        cells.clear();
        loop {
            rest = rest.trim_start_matches(is_padding);
            let is_extra = cells.len() >= columns;
            if rest.is_empty()
                || (is_extra && rest.starts_with('#'))
                || opens_comment(line, line.len() - rest.len())
            {
                break;
            }
            let cell;
            (cell, rest) = if let Some(inside) = rest.strip_prefix('"') {
                quoted(inside)?
            } else {
                // The strings of a dictionary may hold anything.
                let is_dictionary = is_extra && rest.starts_with("{'") && colon_is_ahead && {
                    colon_is_ahead = rest.contains(':');
                    colon_is_ahead
                };
                let end = if is_dictionary { Some(rest.len()) } else { self.bare_end(rest, groups) };
                groups &= end.is_some();
                let (text, after) = rest.split_at(end.or_else(|| self.bare_end(rest, false))?);
                (Cell { text: text.trim().into(), is_quoted: false }, after)
            };
            cells.push(cell);
            let after = rest.trim_start_matches(is_padding);
            rest = match self {
                _ if after.is_empty() || opens_comment(line, line.len() - after.len()) => after,
                Self::Blanks => self.strip(rest)?,
                _ => self.strip(after)?,
            };
        }
        while cells.last().is_some_and(|cell| cell.text.is_empty()) {
            cells.pop();
        }
        Some(rest)
    }

    /// Where a cell without quotes ends. With `groups`, brackets and quotes inside it hide separators, as
    /// in `(1, 2)`, and `None` says that one is never closed.
    fn bare_end(self, text: &str, groups: bool) -> Option<usize> {
        let (mut depth, mut in_quotes) = (0usize, false);
        for (at, c) in text.char_indices().filter(|(_, c)| !c.is_ascii_alphanumeric()) {
            if depth == 0 && !in_quotes && (self.strip(&text[at..]).is_some() || opens_comment(text, at)) {
                return Some(at);
            }
            match c {
                '"' if groups && depth == 0 => {
                    in_quotes = !in_quotes && !text[..at].ends_with(char::is_alphanumeric);
                }
                '(' | '[' | '{' if groups && !in_quotes => depth += 1,
                ')' | ']' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        (depth == 0 && !in_quotes).then_some(text.len())
    }
}

fn opens_comment(text: &str, at: usize) -> bool {
    text[at..].starts_with("# ") && text[..at].ends_with([' ', '\t', '"'])
}

/// The cell that ends at the next lone quote, and the text after it. A quote is doubled, as in CSV.
fn quoted(inside: &str) -> Option<(Cell<'_>, &str)> {
    let mut end = inside.find('"')?;
    while inside[end + 1..].starts_with('"') {
        end += 2 + inside[end + 2..].find('"')?;
    }
    let text = &inside[..end];
    let text = if text.contains('"') { text.replace("\"\"", "\"").into() } else { text.into() };
    Some((Cell { text, is_quoted: true }, &inside[end + 1..]))
}
