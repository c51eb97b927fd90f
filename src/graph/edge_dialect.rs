//! The one dialect of an edge list, chosen from its first lines: the separator, the header and the columns.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::graph::edge_cells::{
    Cell, CellKind, Line, SEPARATORS, Separator, is_comment, is_row, lines, rows,
};

/// How many rows decide the separator.
const SAMPLE_ROWS: usize = 100;
/// How many rows may stand above a header.
const TITLE_ROWS: usize = 20;

/// The usual names of the two columns, in lower case and with only their letters and digits.
const COLUMN_NAMES: [(&str, &str); 18] = [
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
    ("fromid", "toid"),
    ("fromnode", "tonode"),
    ("fromnodeid", "tonodeid"),
    ("sourceid", "targetid"),
    ("sourcenode", "targetnode"),
    ("startid", "endid"),
    ("node1", "node2"),
    ("vertex1", "vertex2"),
];
const WEIGHT_NAMES: [&str; 6] = ["weight", "weights", "w", "cost", "time", "timestamp"];

/// How files open that would pass for edge lists, in lower case.
const OTHER_FORMATS: [(&str, &str); 9] = [
    ("%%matrixmarket", "a Matrix Market file"),
    ("*vertices", "a Pajek file"),
    ("*network", "a Pajek file"),
    ("<?xml", "XML"),
    ("<graphml", "XML"),
    ("graph [", "GML"),
    ("creator \"", "GML"),
    ("nodedef>", "GDF"),
    ("id,label", "a table of vertices"),
];

/// Whether the first row names the columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Header {
    #[default]
    Detect,
    Present,
    Absent,
}

/// What the cells after FROM and TO are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Extras {
    #[default]
    Detect,
    /// Weights, labels and the like.
    Data,
    /// More ends of edges, as in an adjacency list.
    Moves,
}

#[derive(Clone, Copy)]
pub(super) struct Dialect<'a> {
    pub separator: Separator,
    pub from: usize,
    pub to: usize,
    pub extras: Extras,
    /// The header row, and how many cells the rows below it may have.
    pub header: Option<(Line<'a>, usize)>,
}

impl<'a> Dialect<'a> {
    pub fn of(text: &'a str, header: Header, extras: Extras) -> Result<Self> {
        let top = rows(text).take(TITLE_ROWS + SAMPLE_ROWS).collect_vec();
        // A lone word fits every dialect.
        let sample = rows(text).filter(|(_, line)| !line.chars().all(char::is_alphanumeric));
        let sample = sample.take(SAMPLE_ROWS).collect_vec();
        let candidates = SEPARATORS.map(|separator| {
            let plain = Self::plain(separator, &sample, extras);
            if header == Header::Absent { plain } else { plain.with_named_header(&top).unwrap_or(plain) }
        });
        // Of equal scores, the last wins.
        let best = candidates.into_iter().rev().max_by_key(|dialect| dialect.score(&sample));
        let mut dialect = best.expect("there are separators");
        if dialect.header.is_none() {
            check_format(text)?;
        }
        let opening = lines(text).take(SAMPLE_ROWS).take_while(|(_, line)| !is_row(line));
        for comment in opening.filter(|(_, line)| is_comment(line)) {
            dialect.heed(comment, top.first())?;
        }
        if let (None, Some(&first)) = (dialect.header, top.first())
            && (header == Header::Present || (header == Header::Detect && dialect.has_other_header(text)))
        {
            let cells = dialect.all_cells(first.1);
            dialect = dialect.with_header(first, margin(&cells), margin(&cells) + 1, &top[1..]);
        }
        if dialect.header.is_none() {
            dialect.check_only_one(&sample)?;
        }
        Ok(dialect)
    }

    /// No header, and the names in the first two columns that a spreadsheet has not left empty.
    fn plain(separator: Separator, sample: &[Line], extras: Extras) -> Self {
        let from = sample.iter().map(|(_, line)| margin(&separator.cells(line))).min().unwrap_or(0);
        Self { separator, from, to: from + 1, extras, header: None }
    }

    /// How many cells a row needs to be an edge.
    pub fn needed(&self) -> usize {
        self.from.max(self.to) + 1
    }

    fn all_cells<'t>(&self, line: &'t str) -> Vec<Cell<'t>> {
        let mut cells = Vec::new();
        self.separator.split(line, usize::MAX, &mut cells).map_or_else(Vec::new, |_| cells)
    }

    /// A header that the most rows fit; else the most rows that could be edges; else the most that could be
    /// nothing else.
    fn score(&self, sample: &[Line]) -> (bool, [usize; 4]) {
        if let Some((_, width)) = self.header {
            let fits = |(_, line): &&Line| (self.needed()..=width).contains(&self.all_cells(line).len());
            return (true, [sample.iter().filter(fits).count(), 0, 0, 0]);
        }
        let [mut possible, mut sure, mut weighted, mut split] = [0; 4];
        for (_, line) in sample {
            let cells = self.separator.cells(line);
            let [from, to, extras @ ..] = cells.get(self.from..).unwrap_or_default() else { continue };
            // `0 ->` is a vertex with no move.
            if SEPARATORS.iter().any(|mark| matches!(mark, Separator::Arrow(arrow) if *arrow == to.text)) {
                continue;
            }
            split += 1;
            if from.text.is_empty() || to.text.is_empty() || self.leftover(from, to).is_some() {
                continue;
            }
            let kind = extras.first().map(|cell| CellKind::of(&cell.text));
            let is_weighted = match kind {
                Some(_) if self.extras != Extras::Detect => true,
                _ if !to.is_wordy() => false,
                // `3 2 1,3 2 0` is two names, and has no decimal comma.
                Some(CellKind::Decimal) => self.separator != Separator::Blanks || extras.len() == 1,
                kind => matches!(kind, Some(CellKind::Stamp | CellKind::Attributes)),
            };
            possible += usize::from(is_weighted || kind != Some(CellKind::Word));
            // Cut at its space, `start,row 1,3` would be two names with no weight.
            if self.separator == Separator::Blanks && (holds_a_word_cell(from) || holds_a_word_cell(to)) {
                continue;
            }
            sure += usize::from(is_weighted || kind.is_none());
            weighted += usize::from(is_weighted);
        }
        (false, [possible, sure, weighted, split])
    }

    /// The mark of another dialect that is left in one of two names, if there is one.
    pub fn leftover(&self, from: &Cell, to: &Cell) -> Option<&'static str> {
        let [from, to] = [from, to].map(|cell| if cell.is_quoted { "" } else { &*cell.text });
        let bullet = from.split_once(' ').map_or("", |(word, _)| word);
        let is_ordinal =
            bullet.strip_suffix(['.', ')']).is_some_and(|number| CellKind::of(number) == CellKind::Whole);
        // `1; 0;` may be two positions, but in `a b;` the semicolon only ends the line.
        let dangles = |name: &str, other: &str| {
            (name.ends_with(',') && !other.ends_with(','))
                || (name.ends_with(';')
                    && !other.ends_with(';')
                    && Separator::Mark(';').cells(other).len() < 2)
        };
        let is_edge = |name: &str| {
            name.contains(['>', '→'])
                && SEPARATORS.iter().filter(|mark| mark.is_arrow()).any(
                    |arrow| matches!(&arrow.cells(name)[..], [from, to] if from.is_wordy() && to.is_wordy()),
                )
        };
        // As in `[(3, 2),`, the first line of a list that Python printed.
        let is_unclosed = from.starts_with(['(', '[', '{'])
            && !from.contains([')', ']', '}'])
            && from.contains(char::is_alphanumeric);
        let is_cut_arrow = || {
            let is_long = self.separator != Separator::Arrow("->");
            from.ends_with('<')
                || from.ends_with(" -")
                || from.ends_with("-.")
                || (is_long && from.ends_with(['-', '=']))
                || to.starts_with('>')
        };
        let (is_blanks, is_arrow) = (self.separator == Separator::Blanks, self.separator.is_arrow());
        if from.contains('\t')
            || to.contains('\t')
            || (is_blanks && (dangles(from, to) || dangles(to, from)))
            || (is_arrow && from.ends_with(';'))
        {
            Some("a separator")
        } else if (from.ends_with(':') && !to.ends_with(':'))
            || (bullet.ends_with(':') && !to.contains(':'))
            || (to.contains(": [") && !from.contains(':'))
        {
            Some("a colon")
        } else if matches!(bullet, "-" | "*" | "•") || is_ordinal {
            Some("the mark of a list")
        } else if is_arrow && is_cut_arrow() {
            Some("part of an arrow")
        } else if is_edge(from) && is_edge(to) {
            Some("an arrow")
        } else if is_unclosed {
            Some("an open bracket")
        } else {
            None
        }
    }

    /// Where a row has the usual names of FROM and TO, and how many cells it has.
    pub fn named_columns(&self, line: &str) -> Option<(usize, usize, usize)> {
        let keys = self.all_cells(line).iter().map(key).collect_vec();
        let find = |name: &str| keys.iter().position(|key| key == name);
        let (from, to) = COLUMN_NAMES.iter().find_map(|(from, to)| find(from).zip(find(to)))?;
        Some((from, to, keys.len()))
    }

    fn with_named_header(self, top: &[Line<'a>]) -> Option<Self> {
        top.iter().take(TITLE_ROWS + 1).enumerate().find_map(|(at, &row)| {
            let (from, to, width) = self.named_columns(row.1)?;
            // A title, such as "Moves from start to end", has no rows to match it.
            let is_prose = self.separator == Separator::Blanks && from.max(to) > 1;
            let matches = |(_, line): &Line| match self.all_cells(line).len() {
                found if is_prose => found == width,
                // A row whose quote closes on a later line has no cells yet.
                found => found == 0 || found > from.max(to),
            };
            let below = &top[at + 1..];
            (below.is_empty() || below.iter().any(matches)).then(|| self.with_header(row, from, to, below))
        })
    }

    fn with_header(self, row: Line<'a>, from: usize, to: usize, below: &[Line]) -> Self {
        let width = self.all_cells(row.1).len().max(to + 1);
        // R's `write.table` starts each row with its number, in quotes, and gives that column no heading.
        let is_numbered = |(_, line): &Line| {
            let cells = self.all_cells(line);
            cells.len() == width + 1 && cells[0].is_quoted && CellKind::of(&cells[0].text) == CellKind::Whole
        };
        let shift = usize::from(row.1.starts_with('"') && below.iter().all(is_numbered));
        let (extras, width) = if self.extras == Extras::Moves {
            (Extras::Moves, usize::MAX)
        } else {
            (Extras::Data, width + shift)
        };
        Self { from: from + shift, to: to + shift, extras, header: Some((row, width)), ..self }
    }

    /// Whether the first row is a header, though it does not have the usual names.
    fn has_other_header(&self, text: &str) -> bool {
        let mut below = rows(text).map(|(_, line)| self.all_cells(line));
        let (Some(first), Some(second)) = (below.next(), below.clone().next()) else { return false };
        match first.get(self.from..).unwrap_or_default() {
            // pandas and R leave the heading of the rows' numbers empty.
            [index, _, _] if index.text.is_empty() => {
                below.all(|row| row.len() <= 3 && row.first().is_some_and(Cell::is_number))
            }
            [from, to, ..] if from.is_number() || to.is_number() => false,
            [from, to] if (&*from.text, &*to.text, to.is_quoted) == ("V1", "V2", true) => true,
            [_, _] => below.all(|row| row.iter().skip(self.from).all(Cell::is_number)),
            [_, _, third, ..] => {
                WEIGHT_NAMES.contains(&&*key(third)) && second.get(self.to + 1).is_some_and(Cell::is_number)
            }
            _ => false,
        }
    }

    /// Takes in what a comment above the first row says, as those of KONECT, SNAP and NumPy do.
    fn heed(&mut self, (number, comment): Line, first: Option<&Line>) -> Result<()> {
        let heading = comment.trim_start_matches(['#', '%', ' ']);
        let word = heading.split_whitespace().next().unwrap_or_default().to_lowercase();
        match (comment.starts_with('%'), &*word) {
            (true, "sym" | "bip") | (_, "undirected") => return Err(undirected(number)),
            (true, "asym") if self.extras == Extras::Detect => self.extras = Extras::Data,
            _ => {}
        }
        if let (None, Extras::Detect, Some((_, first))) = (self.header, self.extras, first)
            && let Some((from, to, width)) = self.named_columns(heading)
            && (from.min(to), from.abs_diff(to)) == (margin(&self.all_cells(heading)), 1)
            && width == self.all_cells(first).len()
        {
            if to < from {
                return Err(Error::input(format!("line {number} names TO before FROM, but is a comment"))
                    .advise("remove its mark to make it a header"));
            }
            if width > 2 {
                (self.from, self.to, self.extras) = (from, to, Extras::Data);
            }
        }
        Ok(())
    }

    /// Refuses a file whose separator may only be in a name or a label.
    fn check_only_one(&self, sample: &[Line]) -> Result<()> {
        let twofold = || {
            Err(Error::input(format!("line {}: two separators fit every line", sample[0].0))
                .advise("quote the names, or name the columns from and to in a header"))
        };
        // pandas numbers its rows from 0, as in `0 4,5;2 3,5;2`.
        let is_numbered = |(number, (_, line)): (usize, &Line)| match &Separator::Blanks.cells(line)[..] {
            [index, from, to] => index.text == number.to_string() && from.is_wordy() && to.is_wordy(),
            _ => false,
        };
        let is_mark = matches!(self.separator, Separator::Mark(mark) if mark != '\t');
        if is_mark && !sample.is_empty() && sample.iter().enumerate().all(is_numbered) {
            return twofold();
        }
        // Every FROM is like `a,b,x`, and no TO is.
        let pairs = sample.iter().map(|(_, line)| self.separator.cells(line)).collect_vec();
        for other in SEPARATORS {
            let pieces = pairs.iter().map(|cells| match &cells[..] {
                [from, to] if !from.is_quoted && other.cells(&to.text).len() == 1 => {
                    Some(other.cells(&from.text)).filter(|pieces| pieces.len() > 2)
                }
                _ => None,
            });
            let Some(pieces) = pieces.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) else {
                continue;
            };
            // Names of three words are common, so these must also join up as edges do.
            let joins = |(one, next): (&Vec<Cell>, &Vec<Cell>)| one[1].text == next[0].text;
            if other != Separator::Blanks || itertools::iproduct!(&pieces, &pieces).any(joins) {
                return twofold();
            }
        }
        Ok(())
    }
}

pub(super) fn undirected(line: usize) -> Error {
    Error::input(format!("line {line} says that edges are undirected, but moves have a direction"))
        .advise("if each edge is a move from its first name to its second, remove that word")
}

fn check_format(text: &str) -> Result<()> {
    let opens_dot = |(_, line): &Line| line.trim_start().starts_with("digraph ") && line.contains('{');
    if let Some((line, _)) = rows(text).take(TITLE_ROWS).find(opens_dot) {
        return Err(Error::input(format!("DOT starts at line {line}; start the lines above it with //")));
    }
    let opening = text.trim_start().chars().take(20).collect::<String>().to_lowercase();
    let known = OTHER_FORMATS.iter().find(|(start, _)| opening.starts_with(start)).map(|&(_, name)| name);
    let is_networkx = text.lines().nth(1).is_some_and(|line| line.starts_with("# GMT "));
    let is_multiline = is_networkx && (text.contains("{}\n") || text.contains("{'"));
    known.or(is_multiline.then_some("a multi-line adjacency list")).map(other_format).map_or(Ok(()), Err)
}

pub(super) fn other_format(name: &str) -> Error {
    Error::input(format!("this looks like {name}; save the graph as an edge list, or as DOT"))
}

/// Whether a word follows a separator within a name, as in `1,row`.
fn holds_a_word_cell(name: &Cell) -> bool {
    let has_word = |mark| {
        let cells = Separator::Mark(mark).cells(&name.text);
        cells.iter().skip(1).any(|cell| cell.text.starts_with(char::is_alphabetic))
    };
    !name.is_quoted && [',', ';', '|'].into_iter().any(has_word)
}

fn margin(cells: &[Cell]) -> usize {
    cells.iter().take_while(|cell| cell.text.is_empty()).count()
}

fn key(cell: &Cell) -> String {
    cell.text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}
