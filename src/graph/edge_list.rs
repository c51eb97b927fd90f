//! Edge lists, as typed in an editor or saved from a spreadsheet.

use std::borrow::Cow;

use winnow::Parser;
use winnow::combinator::{alt, delimited, repeat};
use winnow::error::EmptyError;
use winnow::token::take_till;

use crate::error::{Error, Result};
use crate::graph::named::{Graph, Loaded};

/// How many of the first lines decide the separator, and may hold the header.
const SAMPLE_LINES: usize = 100;

/// In order of preference: a name is likelier to hold a late one than an early one.
const SEPARATORS: [Separator; 6] = {
    use Separator::{Blanks, Mark};
    [Mark("->"), Mark("\t"), Mark(";"), Mark(","), Mark("|"), Blanks]
};

/// The usual names of the two columns, in lower case and with only their letters and digits.
const COLUMN_NAMES: [(&str, &str); 14] = [
    ("from", "to"),
    ("source", "target"),
    ("source", "destination"),
    ("source", "dest"),
    ("src", "dst"),
    ("src", "dest"),
    ("origin", "destination"),
    ("tail", "head"),
    ("parent", "child"),
    ("position", "next"),
    ("fromnode", "tonode"),
    ("fromnodeid", "tonodeid"),
    ("node1", "node2"),
    ("vertex1", "vertex2"),
];

/// Whether the first row names the columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Header {
    #[default]
    Detect,
    Present,
    Absent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    Mark(&'static str),
    Blanks,
}

impl Separator {
    fn is_in(self, line: &str) -> bool {
        matches!(self, Self::Mark(mark) if line.contains(mark))
    }
}

type Cells<'a> = Vec<Cow<'a, str>>;

/// A line that is neither blank nor a comment, with its number.
type Line<'a> = (usize, &'a str);

/// A header row.
#[derive(Clone, Copy)]
struct Columns {
    line: usize,
    from: usize,
    to: usize,
    /// How many cells it has.
    width: usize,
}

fn is_comment(line: &str) -> bool {
    let opens = |marks: &[&str]| marks.iter().any(|mark| line.trim_start().starts_with(mark));
    // A spreadsheet's faulty cell must show in the results, and not hide its edge.
    opens(&["#", "//", "% ", "%%", "```"])
        && !opens(&["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"])
}

pub(super) fn parse(text: &str, header: Header) -> Result<Loaded> {
    // Excel names its separator on a line of its own, and saves an empty row as separators alone.
    let blank = |line: &str| line.chars().all(|c| c.is_whitespace() || matches!(c, ',' | ';'));
    let skipped = |line: &str| blank(line) || is_comment(line) || line.starts_with("sep=");
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !skipped(line));
    let sample: Vec<Line> = lines.clone().take(SAMPLE_LINES).collect();
    let separator = choose_separator(&sample);
    let first_row = || {
        let &(line, text) = sample.first()?;
        Some(Columns { line, from: 0, to: 1, width: split(text, separator)?.len().max(2) })
    };
    let columns = match header {
        Header::Absent => None,
        Header::Present => named_columns(&sample, separator).or_else(first_row),
        Header::Detect => named_columns(&sample, separator)
            .or_else(|| first_row().filter(|_| is_words_above_numbers(lines.clone(), separator))),
    };

    let mut graph = Graph::new();
    let header_line = columns.map(|columns| columns.line);
    for (number, line) in lines.filter(|&(number, _)| Some(number) > header_line) {
        add_line(&mut graph, line, separator, columns)
            .map_err(|error| Error::input(format!("line {number}: {error}")))?;
    }
    if header == Header::Detect {
        check_header_guess(&graph, &sample, separator, header_line)?;
    }
    let guessed = header_line.filter(|_| header == Header::Detect);
    let remark =
        guessed.map(|line| format!("Line {line} is taken as a header; --no-header makes it an edge."));
    Ok(Loaded { graph, remark })
}

/// Refuses a header whose names are vertices too, and an edge that looks like a header and touches no other.
fn check_header_guess(
    graph: &Graph,
    sample: &[Line],
    separator: Separator,
    header: Option<usize>,
) -> Result<()> {
    for &(number, line) in sample.iter().filter(|line| Some(line.0) >= header) {
        let cells = split(line, separator).unwrap_or_default();
        let doubt = if Some(number) == header {
            let Some(name) = cells.iter().find(|name| graph.degree(name).is_some()) else { continue };
            format!("{name:?} is also a vertex; choose with --header or --no-header")
        } else if named_columns(&[(number, line)], separator).is_some()
            && cells.iter().all(|name| graph.degree(name) == Some(1))
        {
            "other rows stand above it; start a title with #, or keep every edge with --no-header".to_owned()
        } else {
            continue;
        };
        return Err(Error::input(format!("line {number} looks like a header, but {doubt}")));
    }
    Ok(())
}

fn add_line(graph: &mut Graph, line: &str, separator: Separator, columns: Option<Columns>) -> Result<()> {
    let fault = |problem: &str| {
        Error::input(format!("{problem} in {:?}", line.trim().chars().take(60).collect::<String>()))
    };
    let cells = split(line, separator).ok_or_else(|| fault("a quote is unclosed or misplaced"))?;
    let (from, to) = match columns {
        Some(columns) if cells.len() <= columns.width => (columns.from, columns.to),
        Some(columns) => {
            return Err(fault(&format!("the header has {} columns, but there are more", columns.width)));
        }
        // An empty first column is a spreadsheet's margin.
        None if cells.len() == 3 && cells[0].is_empty() => (1, 2),
        None if cells.len() <= 2 => (0, 1),
        None => {
            return Err(fault(&format!("expected FROM and TO, but found {} names", cells.len()))
                .advise("quote a name that holds a separator, or name the columns from and to in a header"));
        }
    };
    let name = |column: usize| cells.get(column).filter(|name| !name.is_empty());
    match (name(from), name(to)) {
        (Some(from), Some(to)) => graph.add_edge(from, to),
        (Some(_), None) if is_split_otherwise(line, separator) => {
            Err(fault("the separator is not that of the other lines").advise("quote it if it is one name"))
        }
        (Some(alone), None) => graph.add_vertex(alone),
        (None, _) if cells.is_empty() => Ok(()),
        (None, _) => Err(fault("FROM is empty")),
    }
}

fn is_split_otherwise(line: &str, separator: Separator) -> bool {
    let splits = |other| split(line, other).is_some_and(|cells| cells.len() > 1);
    !separator.is_in(line) && SEPARATORS.into_iter().any(splits)
}

/// The separator that reveals a header, or else cuts the most lines in two.
fn choose_separator(sample: &[Line]) -> Separator {
    let score = |&separator: &Separator| {
        let filled = |cells: Cells| cells.iter().filter(|cell| !cell.is_empty()).count();
        let widths = || sample.iter().filter_map(|(_, line)| split(line, separator)).map(filled);
        let pairs = widths().filter(|&width| width == 2).count();
        let wider = widths().filter(|&width| width > 2).count();
        let marked = sample.iter().filter(|(_, line)| separator.is_in(line)).count();
        (named_columns(sample, separator).is_some(), pairs, wider, marked)
    };
    // Of equal scores, the last wins.
    SEPARATORS.into_iter().rev().max_by_key(score).unwrap_or(Separator::Blanks)
}

/// A row with the usual names of the columns. Only a title, of one cell a row, may stand above it.
fn named_columns(sample: &[Line], separator: Separator) -> Option<Columns> {
    let key = |cell: &Cow<str>| cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    for &(line, text) in sample {
        let keys: Vec<String> = split(text, separator)?.iter().map(key).collect();
        let find = |name: &str| keys.iter().position(|key| key == name);
        if let Some((from, to)) = COLUMN_NAMES.iter().find_map(|(from, to)| find(from).zip(find(to))) {
            return Some(Columns { line, from, to, width: keys.len() });
        }
        if keys.iter().filter(|key| !key.is_empty()).count() > 1 {
            break;
        }
    }
    None
}

/// Whether the first row is two words and all others are numbers, which makes it a header.
fn is_words_above_numbers<'a>(lines: impl Iterator<Item = Line<'a>>, separator: Separator) -> bool {
    let number = |cell: &Cow<str>| cell.parse::<f64>().is_ok();
    let mut rows = lines.map(|(_, line)| split(line, separator).unwrap_or_default()).peekable();
    rows.next().is_some_and(|first| first.len() == 2 && !first.iter().any(number))
        && rows.peek().is_some()
        && rows.all(|row| row.iter().all(number))
}

/// The cells of a line, without trailing empty ones or a trailing comment. `None` for a stray quote.
fn split(line: &str, separator: Separator) -> Option<Cells<'_>> {
    let padding = |c: char| c.is_whitespace() && (c != '\t' || separator != Separator::Mark("\t"));
    let mut rest = match separator {
        Separator::Mark("->") => line.trim_end().trim_end_matches(';'),
        _ => line,
    };
    let mut cells = Vec::new();
    loop {
        rest = rest.trim_start_matches(padding);
        // NetworkX writes an edge's attributes in braces.
        if rest.is_empty() || (cells.len() >= 2 && rest.starts_with(['#', '{'])) {
            break;
        }
        if rest.starts_with('"') {
            cells.push(quoted(&mut rest).ok()?.into());
        } else {
            let (cell, after) = rest.split_at(match separator {
                Separator::Blanks => rest.find(char::is_whitespace).unwrap_or(rest.len()),
                Separator::Mark(mark) => {
                    let end = rest.find(mark).unwrap_or(rest.len());
                    rest[..end].find(" # ").unwrap_or(end)
                }
            });
            cells.push(cell.trim().into());
            rest = after;
        }
        let after = rest.trim_start_matches(padding);
        rest = match separator {
            _ if after.is_empty() || after.starts_with("# ") => break,
            Separator::Mark(mark) => after.strip_prefix(mark)?,
            Separator::Blanks => rest.strip_prefix(char::is_whitespace)?,
        };
    }
    while cells.last().is_some_and(|cell: &Cow<str>| cell.is_empty()) {
        cells.pop();
    }
    Some(cells)
}

/// A name in double quotes, where a quote is doubled as in CSV.
fn quoted(input: &mut &str) -> Result<String, EmptyError> {
    let piece = alt((take_till(1.., '"'), "\"\"".value("\"")));
    delimited('"', repeat(0.., piece), '"').parse_next(input)
}
