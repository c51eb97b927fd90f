//! The separator, the header and the columns of an edge list, as its first rows show them.

use std::collections::HashSet;

use itertools::Itertools;

use crate::error::Result;
use crate::graph::edges::rows::{DOUBTFUL_HASH, Row, SEPARATORS, SPACES, Sheet, Syntax, is_number};
use crate::graph::options::{Options, fault};
use crate::remedy::Remedy;

/// How many rows choose the separator: enough that some of their edges are likely to join up.
const SAMPLE_ROWS: usize = 1000;
const TITLE_ROWS: usize = 20;
/// Headings of FROM and TO that make a row a header, alone or with the same letters added to both.
const HEADINGS: &str =
    "from/to source/target source/destination source/dest src/dst src/dest origin/destination
    tail/head parent/child position/next startid/endid node1/node2 vertex1/vertex2";
/// Words that, in the heading of the first column or of the second, say that TO may come first.
const OUT_OF_ORDER: [&str; 2] = [
    "to target dest destination dst child next end after effect successor new result",
    "from source src origin parent prev previous start before cause predecessor old",
];

pub(super) struct Layout {
    pub syntax: Syntax,
    pub header: Option<Row>,
    /// The columns of FROM and TO.
    pub ends: [usize; 2],
    /// The most cells that a row may have, under a header.
    pub width: Option<usize>,
}

/// The first rows, as one separator cuts them.
struct Sample {
    syntax: Syntax,
    rows: Vec<Row>,
    /// The index of the row that has the usual headings.
    header: Option<usize>,
    /// Whether no row has more than two names.
    has_only_pairs: bool,
    /// Under a wrong separator, the second name of a row is hardly ever the first of another.
    joins_up: bool,
    /// How many rows it splits.
    split: usize,
}

impl Sample {
    fn new(text: &str, syntax: Syntax, options: &Options) -> Self {
        let sheet = Sheet::new(text, syntax);
        let rows = sheet.rows().enumerate().filter(|(at, row)| *at <= TITLE_ROWS || row.has_separator());
        let rows = rows.map(|(_, row)| row).collect_vec();
        // A title such as "Moves from start to end" has no rows to match it.
        let is_header = |&at: &usize| {
            let is_prose = |ends: [usize; 2]| syntax.separator == SPACES && ends.iter().any(|&end| end > 1);
            let is_matched = || rows[at + 1..].iter().any(|row| row.width() == rows[at].width());
            options.header != Some(false)
                && columns(rows[at].cells()).is_some_and(|ends| !is_prose(ends) || is_matched())
        };
        let header = (0..rows.len().min(TITLE_ROWS + 1)).find(is_header);
        let pairs = rows[header.map_or(0, |at| at + 1)..].iter().filter(|row| row.has_separator());
        let pairs = pairs.map(|row| row.cells().skip(row.margin()).collect_vec());
        // Spaces would also split `a, b` and `a -> b`.
        let is_loose = |cells: &Vec<&str>| {
            cells.iter().take(2).any(|cell| cell.ends_with(',') || SEPARATORS.contains(cell))
        };
        let pairs = pairs.filter(|cells| syntax.separator != SPACES || !is_loose(cells)).collect_vec();
        let firsts: HashSet<_> = pairs.iter().map(|cells| cells[0]).collect();
        let joins_up = pairs
            .iter()
            .any(|cells| matches!(cells[..], [from, to, ..] if from != to && firsts.contains(to)));
        let has_only_pairs = pairs.iter().all(|cells| cells.len() <= 2);
        let split = pairs.len() + sheet.flaws.iter().filter(|flaw| flaw.1 == DOUBTFUL_HASH).count();
        Self { syntax, rows, header, has_only_pairs, joins_up: joins_up && header.is_none(), split }
    }

    /// The index of the first row of two cells, if it is a header without the usual headings.
    fn other_header(&self, margin: usize, options: &Options) -> Option<usize> {
        let at = self.rows.iter().take(TITLE_ROWS + 1).position(|row| row.width() - row.margin() > 1)?;
        let first = &self.rows[at];
        let below = &self.rows[at + 1..];
        let is_word = |cell: &str| cell.contains(char::is_alphabetic) && !is_number(cell);
        let is_value = |cell: &str| {
            is_number(cell) || cell.is_empty() || options.missing.iter().any(|word| word == cell)
        };
        let is_found = match first.cells().skip(margin).collect_vec()[..] {
            // pandas and R leave the heading of the rows' numbers empty.
            ["", _, _] => below.iter().all(|row| is_number(row.text(margin))),
            ["V1", "V2"] if first.is_quoted(margin) => true,
            [from, to] => is_word(from) && is_word(to) && below.iter().all(|row| row.cells().all(is_value)),
            [_, _, third, ..] => third.eq_ignore_ascii_case("weight"),
            _ => false,
        };
        options.header.unwrap_or(is_found && !below.is_empty()).then_some(at)
    }
}

impl Layout {
    pub fn of(text: &str, syntax: Syntax, options: &Options) -> Result<Self> {
        let top = top_of(text, syntax);
        let samples = SEPARATORS.map(|separator| Sample::new(top, Syntax { separator, ..syntax }, options));
        let best = samples.iter().max_set_by_key(|it| {
            (it.header.is_some(), it.joins_up && it.has_only_pairs, it.joins_up, it.split)
        });
        let Sample { syntax, ref rows, header, has_only_pairs, .. } = *best[0];
        let margin = rows.iter().map(Row::margin).min().unwrap_or(0);
        let Some(at) = header.or_else(|| best[0].other_header(margin, options)) else {
            if let Some(rival) =
                best.iter().find(|rival| rival.has_only_pairs && !has_only_pairs && options.extras.is_none())
            {
                let readings = format!(
                    "two separators fit every line, {:?} and {:?}",
                    syntax.separator, rival.syntax.separator
                );
                return Err(fault(rows[0].line(), readings).mended_by(Remedy::ChooseExtras));
            }
            return Ok(Self { syntax, header: None, ends: [margin, margin + 1], width: None });
        };
        let header = rows[at].clone();
        let first = header.margin();
        let named = columns(header.cells());
        let is_out_of_order = |column: usize| {
            let found = words(header.text(first + column));
            OUT_OF_ORDER[column].split(' ').any(|word| found.iter().any(|own| own == word))
        };
        if named.is_none() && (0..2).any(is_out_of_order) {
            options.doubt(
                header.line(),
                format_args!("{header} may put FROM first, or TO; head the columns from and to"),
            )?;
        }
        // R's `write.table` starts each row with its number, in quotes, and gives that column no heading.
        let is_numbered =
            |row: &Row| row.width() == header.width() + 1 && row.is_quoted(0) && is_number(row.text(0));
        let shift = usize::from(header.is_quoted(0) && rows[at + 1..].iter().all(is_numbered));
        let ends = named.unwrap_or([first, first + 1]).map(|end| end + shift);
        Ok(Self { syntax, width: Some(header.width() + shift), header: Some(header), ends })
    }

    pub fn ends_of<'r>(&self, row: &'r Row) -> [&'r str; 2] {
        self.ends.map(|at| row.text(at))
    }

    /// 0 if there is no header.
    pub fn header_line(&self) -> usize {
        self.header.as_ref().map_or(0, Row::line)
    }

    /// The rows below the header. Files that were joined repeat it.
    pub fn body(&self, sheet: &Sheet) -> impl Iterator<Item = Row> {
        let is_header = |row: &Row| self.header.as_ref().is_some_and(|header| header.cells().eq(row.cells()));
        sheet.rows().filter(move |row| row.line() > self.header_line() && !is_header(row))
    }
}

/// The start of a text, to the end of the sample. A lone word fits every separator, so it does not count.
fn top_of(text: &str, syntax: Syntax) -> &str {
    let mut rows = 0;
    let lines = text.split_inclusive('\n').take_while(|line| {
        rows += usize::from(!syntax.is_comment(line) && !line.trim().chars().all(char::is_alphanumeric));
        rows <= SAMPLE_ROWS
    });
    &text[..lines.map(str::len).sum()]
}

/// The columns of FROM and TO, if cells have their usual headings. `source` wins over `source_label`.
pub(super) fn columns<'a>(cells: impl IntoIterator<Item = &'a str>) -> Option<[usize; 2]> {
    // A longer row is a list of moves, and the search takes the square of its length.
    const MOST_COLUMNS: usize = 200;
    let keys = cells.into_iter().take(MOST_COLUMNS).map(|cell| words(cell).concat()).collect_vec();
    let pairs = HEADINGS.split_whitespace().filter_map(|pair| pair.split_once('/'));
    let found = pairs.cartesian_product(keys.iter().enumerate()).filter_map(|((from, to), (at, key))| {
        let rest = key
            .strip_prefix(from)
            .or(key.strip_suffix(from))
            .filter(|rest| rest.chars().all(char::is_alphabetic))?;
        let twin = keys.iter().position(|key| key.strip_prefix(to).or(key.strip_suffix(to)) == Some(rest))?;
        Some((rest.len(), [at, twin]))
    });
    found.min_by_key(|&(added, _)| added).map(|(_, ends)| ends)
}

/// The words of `to_state` or `toState`, in lower case.
fn words(heading: &str) -> Vec<String> {
    let letters = heading.chars().collect_vec();
    let is_joined = |a: &char, b: &char| {
        a.is_alphanumeric() && b.is_alphanumeric() && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = letters.chunk_by(is_joined).filter(|word| word[0].is_alphanumeric());
    words.map(|word| String::from_iter(word).to_lowercase()).collect()
}
