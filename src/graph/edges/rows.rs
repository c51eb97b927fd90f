//! The cells of an edge list. One pass takes out its liberties, and `csv` reads what is left.

use std::fmt;

use csv::{ReaderBuilder, StringRecord};
use itertools::Itertools;

use crate::graph::options::excerpt;

/// A name is likelier to hold a late one than an early one.
pub(super) const SEPARATORS: [&str; 9] = ["-->", "->", "=>", "→", "\t", ";", ",", "|", SPACES];
/// As a separator, any run of white space.
pub(super) const SPACES: &str = " ";
pub(super) const MARKS: [&str; 3] = ["#", "%", "//"];
pub(super) const DOUBTFUL_HASH: &str = "` # ` may start a comment or be part of a name; quote the name";
/// What ends each cell in the CSV. No graph file holds it.
const DELIMITER: u8 = 0;

#[derive(Clone, Copy)]
pub(super) struct Syntax {
    pub separator: &'static str,
    /// Whether `#a` starts a name, and only `# a` a comment.
    pub comments_need_a_space: bool,
}

impl Syntax {
    pub fn is_arrow(self) -> bool {
        self.separator.len() > 1
    }

    pub fn is_comment(self, line: &str) -> bool {
        let rest = MARKS.iter().find_map(|mark| line.trim().strip_prefix(mark));
        // As in `#,from,to`, where it heads the rows' numbers.
        let is_cell = |rest: &&str| {
            rest.strip_prefix([',', ';']).is_some_and(|next| next.starts_with(char::is_alphabetic))
        };
        rest.filter(|rest| !is_cell(rest))
            .is_some_and(|rest| !self.comments_need_a_space || rest.is_empty() || rest.starts_with(' '))
    }

    /// What follows the separator, if the text starts with it.
    fn strip(self, text: &str) -> Option<&str> {
        if self.separator == SPACES { text.strip_prefix(is_space) } else { text.strip_prefix(self.separator) }
    }

    /// Where the cell that starts a line ends. Brackets hold it together, if the line closes them all.
    fn cell_end(self, line: &str, has_brackets: bool) -> usize {
        let mut depth = 0usize;
        let is_end = |&(at, c): &(usize, char)| {
            depth += usize::from(has_brackets && "([{".contains(c));
            depth = depth.saturating_sub(usize::from(")]}".contains(c)));
            let rest = &line[at..];
            depth == 0 && (self.strip(rest).is_some() || rest.starts_with(" # ") || rest.starts_with("\t# "))
        };
        line.char_indices()
            .filter(|(_, c)| !c.is_ascii_alphanumeric())
            .find(is_end)
            .map_or(line.len(), |end| end.0)
    }

    /// The cells of the row that starts a text, each with its quotes, and the length of the row.
    pub fn cut(self, text: &str) -> Result<(Vec<&str>, usize), &'static str> {
        let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |length| from + length);
        let is_padding = |c| is_space(c) && (c, self.separator) != ('\t', "\t");
        let mut end = line_end(0);
        let mut rest = &text[..end];
        let has_brackets = self.separator != "\t"
            && rest.matches(['(', '[', '{']).count() <= rest.matches([')', ']', '}']).count();
        let mut cells = Vec::new();
        loop {
            let start =
                end - if rest.starts_with(" # ") { rest } else { rest.trim_start_matches(is_padding) }.len();
            let length = match text[start..].strip_prefix('"') {
                Some(inside) => 1 + quoted_length(inside).ok_or("a quote is never closed")?,
                None => self.cell_end(&text[start..end], has_brackets),
            };
            if start + length > end {
                end = line_end(start + length);
            }
            let cell = text[start..start + length].trim();
            rest = &text[start + length..end];
            let after = rest.trim_start_matches(is_padding);
            let comment = after.strip_prefix("# ").or(after.strip_prefix("\t# "));
            if comment.is_some_and(|comment| self.may_end_a_name(cell, cells.len(), comment)) {
                return Err(DOUBTFUL_HASH);
            }
            // A line of arrows may end as a statement does.
            let is_closing = |c| is_padding(c) || (self.is_arrow() && ",;".contains(c));
            if comment.is_some() || rest.chars().all(is_closing) {
                cells.push(cell.trim_end_matches(is_closing));
                return Ok((cells, end));
            }
            cells.push(cell);
            rest = self.strip(rest).or(self.strip(after)).ok_or("a quote is misplaced")?;
        }
    }

    /// Whether a comment is as likely the rest of a name such as `row # 1`, in the cell of this index.
    fn may_end_a_name(self, name: &str, index: usize, comment: &str) -> bool {
        let is_split = self.separator != SPACES;
        let first_cell = comment.split(self.separator).next().unwrap_or_default();
        let is_label = !name.ends_with(|c: char| c.is_ascii_digit() || c == '"')
            && !first_cell.contains(char::is_alphabetic);
        (index == 0 && comment.contains(" # "))
            || (is_split && (is_label || (index == 0 && first_cell != comment)))
    }
}

fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

/// The length of a quoted cell after its first quote, with its last.
fn quoted_length(inside: &str) -> Option<usize> {
    let mut end = inside.find('"')? + 1;
    while inside[end..].starts_with('"') {
        end += 2 + inside[end + 1..].find('"')?;
    }
    Some(end)
}

/// An edge list as plain CSV, line for line.
#[derive(Default)]
pub(super) struct Sheet<'a> {
    csv: String,
    /// Each with the number of its line.
    pub comments: Vec<(usize, &'a str)>,
    /// The lines that are no row, and why. They do no harm in a title.
    pub flaws: Vec<(usize, &'static str)>,
}

impl<'a> Sheet<'a> {
    pub fn new(mut text: &'a str, syntax: Syntax) -> Self {
        let mut sheet = Self::default();
        let mut number = 1;
        while let Some(line) = text.lines().next() {
            let mut row = (Vec::new(), line.len());
            if syntax.is_comment(line) {
                sheet.comments.push((number, line.trim()));
            } else if !line.starts_with("sep=") {
                row = syntax.cut(text).inspect_err(|flaw| sheet.flaws.push((number, flaw))).unwrap_or(row);
            }
            let (cells, length) = row;
            for cell in cells {
                // A quoted cell gains a quote at its start, by which `Row` knows it.
                sheet.csv.extend([if cell.starts_with('"') { "\"\"" } else { "" }, cell, "\0"]);
            }
            // `csv` would skip an empty line, and give the next row its number.
            sheet.csv.push_str("\0\n");
            number += 1 + text[line.len()..length].matches('\n').count();
            text = text.get(length + 1..).unwrap_or_default();
        }
        sheet
    }

    /// The rows that are not blank.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(DELIMITER);
        let records = builder.from_reader(self.csv.as_bytes()).into_records();
        records.map(|record| Row(record.expect("text in memory is readable"))).filter(|row| row.width() > 0)
    }
}

/// The cells of a row, and two empty ones after them.
#[derive(Clone)]
pub(super) struct Row(StringRecord);

impl Row {
    pub fn line(&self) -> usize {
        self.0.position().map_or(0, |position| position.line() as usize)
    }

    /// Empty past the end of the row.
    pub fn text(&self, at: usize) -> &str {
        let cell = self.0.get(at).unwrap_or_default();
        cell.strip_prefix('"').unwrap_or(cell)
    }

    pub fn is_quoted(&self, at: usize) -> bool {
        self.0.get(at).is_some_and(|cell| cell.starts_with('"'))
    }

    pub fn has_separator(&self) -> bool {
        self.0.len() > 3
    }

    /// How many cells are empty at its start.
    pub fn margin(&self) -> usize {
        self.cells().take_while(|cell| cell.is_empty()).count()
    }

    /// How many cells reach to the last that is filled.
    pub fn width(&self) -> usize {
        (0..self.0.len()).rfind(|&at| !self.text(at).is_empty()).map_or(0, |last| last + 1)
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|at| self.text(at))
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cells().take(6).map(excerpt).join(", "))
    }
}

/// What a cell looks like. Data and captions are told from names by being of another kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Whole,
    Decimal,
    /// A date, a time or a fraction.
    Stamp,
    /// A set, or a dictionary of attributes.
    Braces,
    /// With no letter, digit or bracket.
    Signs,
    Word,
}

impl Kind {
    pub fn of(text: &str) -> Self {
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        match text {
            _ if text.starts_with('{') => Self::Braces,
            _ if !text.contains(|c: char| c.is_alphanumeric() || "([∅".contains(c)) => Self::Signs,
            _ if digits.bytes().all(|byte| byte.is_ascii_digit()) => Self::Whole,
            _ if !digits.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) => Self::Word,
            _ if text.replace(',', ".").parse::<f64>().is_ok() => Self::Decimal,
            _ if text.contains(['-', ':', '.', '/'])
                && text.chars().all(|c| "0123456789-+:./ TZ".contains(c)) =>
            {
                Self::Stamp
            }
            _ => Self::Word,
        }
    }
}

pub(super) fn is_number(text: &str) -> bool {
    matches!(Kind::of(text), Kind::Whole | Kind::Decimal)
}
