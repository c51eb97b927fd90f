//! Files of positions: one a line, or a CSV with a `position` column.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use csv_core::{ReadFieldResult, ReaderBuilder};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use itertools::Itertools;

use crate::error::{Error, ErrorKind, Result};
use crate::game::notation::LONGEST_TEXT;
use crate::game::position::Position;

const LONGEST_LINE: usize = 10 * LONGEST_TEXT;
/// How many lines of a title may stand above a header.
const TITLE_LINES: usize = 20;

/// The positions of a file that has one a line, or of a CSV file with a `position` column.
///
/// A bad line gives an error that names it, and the lines after it are still read. This needs the feature
/// `position-files`.
///
/// ```
/// let file = "name,position\nauthor,\"(2,9;6,4)\"\nslip,(2;x)\n";
/// let positions: Vec<_> = spicy_nim::read_positions(file.as_bytes()).collect();
/// assert_eq!(positions[0].as_ref().unwrap().total(), 21);
/// assert!(positions[1].as_ref().unwrap_err().to_string().starts_with("line 3: "));
/// ```
pub fn read_positions(file: impl Read) -> impl Iterator<Item = Result<Position>> {
    PositionFile::new(file).take_while_inclusive(io::Result::is_ok).map(|entry| {
        let PositionText { line, text } = entry.map_err(unreadable)?;
        text.and_then(|text| text.parse()).map_err(|error| error.at_line(line))
    })
}

pub(crate) fn unreadable(cause: io::Error) -> Error {
    let kind = match cause.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::IsADirectory | io::ErrorKind::InvalidData => {
            ErrorKind::Input
        }
        _ => ErrorKind::Io,
    };
    Error::new(kind, format!("cannot read positions: {cause}"))
}

/// The text of one position, or why its line holds none.
pub(crate) struct PositionText {
    pub line: u64,
    pub text: Result<String>,
}

/// What a header said about the lines after it.
struct Columns {
    reader: csv_core::Reader,
    position: usize,
    count: usize,
}

/// The entries of a file, in order. They are left as text so that callers can parse them on all cores.
pub(crate) struct PositionFile<R> {
    input: BufReader<R>,
    bytes: Vec<u8>,
    line: u64,
    columns: Option<Columns>,
    /// The first entries, kept back while a header may yet show them to be a title.
    held: VecDeque<io::Result<PositionText>>,
    may_be_in_title: bool,
}

impl<R: Read> PositionFile<DecodeReaderBytes<R, Vec<u8>>> {
    pub fn new(input: R) -> Self {
        Self::decoded(DecodeReaderBytesBuilder::new().strip_bom(true).build(input))
    }
}

impl<R: Read> PositionFile<R> {
    /// For UTF-8 with no byte order mark. The decoders' tables would be a fifth of the WebAssembly module.
    pub fn decoded(decoded: R) -> Self {
        Self {
            input: BufReader::with_capacity(1 << 16, decoded),
            bytes: Vec::new(),
            line: 0,
            columns: None,
            held: VecDeque::new(),
            may_be_in_title: true,
        }
    }

    /// Appends a line, without its end, to `bytes`. Gives false at the end of the file.
    fn read_line(&mut self) -> io::Result<bool> {
        let start = self.bytes.len();
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                self.line += 1;
                return Ok(self.bytes.len() > start);
            }
            let end = memchr::memchr2(b'\r', b'\n', buffer);
            let length = end.unwrap_or(buffer.len());
            let ending = end.map(|end| buffer[end]);
            self.bytes.extend_from_slice(&buffer[..length]);
            self.input.consume(length + usize::from(ending.is_some()));
            if self.bytes.len() > LONGEST_LINE {
                let message = format!("line {} is longer than {LONGEST_LINE} bytes", self.line + 1);
                return Err(io::Error::new(io::ErrorKind::InvalidData, message));
            }
            if ending == Some(b'\r') && self.input.fill_buf()?.starts_with(b"\n") {
                self.input.consume(1);
            }
            if ending.is_some() {
                self.line += 1;
                return Ok(true);
            }
        }
    }

    /// The position cell of the record that starts in `bytes`. A quoted cell may go on over several lines.
    fn cell(&mut self, columns: &mut Columns) -> io::Result<Result<String>> {
        let mut cells = loop {
            if let Some(cells) = split(&mut columns.reader, &self.bytes) {
                break cells;
            }
            // Each line is tried alone, as the rest of a quoted cell, so that a long record is split only twice.
            loop {
                self.bytes.push(b'\n');
                let start = self.bytes.len();
                if !self.read_line()? {
                    return Ok(Err(Error::input("a quote is opened here and never closed")));
                }
                if split(&mut columns.reader, &[b"\"", &self.bytes[start..]].concat()).is_some() {
                    break;
                }
            }
        };
        Ok(if cells.iter().skip(columns.count).any(|cell| !cell.trim().is_empty()) {
            Err(Error::input("more cells than the header has; put the position between double quotes"))
        } else if cells.get(columns.position).is_none_or(|cell| cell.trim().is_empty()) {
            Err(Error::input("the `position` cell is empty"))
        } else {
            Ok(cells.swap_remove(columns.position))
        })
    }

    fn next_entry(&mut self) -> io::Result<Option<PositionText>> {
        loop {
            self.bytes.clear();
            if !self.read_line()? {
                return Ok(None);
            }
            let line = self.line;
            let text = String::from_utf8_lossy(&self.bytes);
            let blank =
                text.chars().all(is_padding) && !may_be_the_empty_position(&text, self.columns.as_mut());
            let is_markup = text.starts_with("sep=") || text.starts_with("```");
            if blank || is_markup || is_comment(&text, self.columns.as_mut()) {
                continue;
            }
            if let Some(columns) = header(&self.bytes)
                && !self.columns.as_mut().is_some_and(|columns| is_record(&text, columns))
            {
                self.held.clear();
                // With one column, the commas of an unquoted position split nothing.
                self.columns = (columns.count > 1).then_some(columns);
                continue;
            }
            let Some(mut columns) = self.columns.take() else {
                return Ok(Some(PositionText { line, text: listed(&text) }));
            };
            let text = self.cell(&mut columns)?;
            self.columns = Some(columns);
            return Ok(Some(PositionText { line, text }));
        }
    }
}

impl<R: Read> Iterator for PositionFile<R> {
    type Item = io::Result<PositionText>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.may_be_in_title {
            let entry = self.next_entry().transpose();
            let is_prose = matches!(&entry, Some(Ok(PositionText { text: Ok(text), .. })) if is_prose(text));
            let is_blank = !self.bytes.is_empty() && self.bytes.iter().all(|&byte| is_padding(byte.into()));
            self.may_be_in_title =
                (is_prose || is_blank) && self.columns.is_none() && self.held.len() < TITLE_LINES;
            self.held.extend(entry);
        }
        self.held.pop_front().or_else(|| self.next_entry().transpose())
    }
}

/// Whether a line is no position, and no attempt at one.
fn is_prose(text: &str) -> bool {
    !text.starts_with(['(', '[']) && text.parse::<Position>().is_err()
}

/// What a spreadsheet puts around a cell, and in empty ones.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || ",;\"".contains(character)
}

/// Whether a line of padding has one `;`, which is not known to split two empty cells.
fn may_be_the_empty_position(line: &str, columns: Option<&mut Columns>) -> bool {
    match columns {
        Some(columns) => is_record(line, columns),
        None => line.matches(';').count() == 1 && !line.contains("\"\""),
    }
}

/// The position on a line of a list, unless the line could as well be a spreadsheet's row of several cells.
fn listed(line: &str) -> Result<String> {
    let text = unwrapped(line);
    if text.is_empty() {
        return if line.contains("\";\"") {
            Ok(";".to_owned())
        } else {
            Err(Error::input("`;` may be a blank row or the empty position; remove it, or write (;)"))
        };
    }
    let has_gap = |side: &str| {
        let mut pairs = side.split_whitespace().tuple_windows();
        side.contains(',')
            && pairs.any(|(one, next)| !one.ends_with(',') && !next.starts_with([',', 'H', 'h']))
    };
    let has_third_cell =
        |term: &str| term.split(';').skip(2).any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    let may_be_cells = !text.contains(['(', '[', '{'])
        && (text.contains('\t')
            || text.split('+').any(has_third_cell)
            || (text.contains(' ') && text.split([';', '/', '|', '+']).any(has_gap)));
    if may_be_cells && text.parse::<Position>().is_ok() {
        let problem = format!("{text:?} may be one position or several columns");
        return Err(Error::input(problem).advise(
            "write it as (2,9;6,4), with the spicy rows after the `;`, or head its column `position`",
        ));
    }
    Ok(text.to_owned())
}

/// Whether a line starts with a `#` that is neither the heading of a column nor the first cell of a record.
fn is_comment(line: &str, columns: Option<&mut Columns>) -> bool {
    let Some(rest) = line.trim_start_matches(is_padding).strip_prefix('#') else { return false };
    // A spreadsheet's faulty cell stands where a position should.
    if ["N/A", "REF!", "VALUE!", "DIV/0!", "NAME?", "NUM!"].iter().any(|fault| rest.starts_with(fault)) {
        return false;
    }
    match columns {
        Some(columns) => !is_record(line, columns),
        None => !(rest.starts_with([',', ';', '\t', '"']) && header(line.as_bytes()).is_some()),
    }
}

/// Whether a line has all the cells of a record, and a position in its place.
fn is_record(line: &str, Columns { reader, position, count }: &mut Columns) -> bool {
    let cells = split(reader, line.as_bytes()).filter(|cells| cells.len() == *count);
    cells.is_some_and(|cells| cells[*position].parse::<Position>().is_ok())
}

/// A line without its comment, its quotes and the empty cells around it.
fn unwrapped(line: &str) -> &str {
    let line = line
        .split_once('#')
        .map(|(before, _)| before)
        .filter(|before| !before.chars().all(is_padding))
        .unwrap_or(line)
        .trim();
    let inner = line.trim_end_matches(is_padding);
    // A leading `;` belongs to the position, unless a quote or a bracket opens it later.
    let bare = inner.trim_start_matches(is_padding);
    let padding = &inner[..inner.len() - bare.len()];
    match padding.rfind('"') {
        Some(quote) => &inner[quote + 1..],
        None if bare.starts_with(['(', '[', '{', '$']) => bare,
        None => inner.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(inner),
    }
}

/// Reads a line as a header, if one of its cells is `position`.
fn header(line: &[u8]) -> Option<Columns> {
    let is_name = |at: usize| line.get(at..at + 8).is_some_and(|word| word.eq_ignore_ascii_case(b"position"));
    if !memchr::memchr2_iter(b'p', b'P', line).any(is_name) {
        return None;
    }
    b",;\t|".iter().find_map(|&delimiter| {
        let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
        let cells = split(&mut reader, line)?;
        let named = |cell: &String| matches!(&*cell.trim().to_lowercase(), "position" | "positions");
        Some(Columns { position: cells.iter().position(named)?, count: cells.len(), reader })
    })
}

/// The cells of a record, or `None` if it ends inside quotes.
fn split(reader: &mut csv_core::Reader, record: &[u8]) -> Option<Vec<String>> {
    reader.reset();
    let record = [record, b"\n"].concat();
    let mut rest = &record[..];
    let mut cell = vec![0; record.len()];
    let mut cells = Vec::new();
    while !rest.is_empty() {
        // People type a space between a comma and a quote.
        rest = &rest[rest.iter().take_while(|&&byte| byte == b' ').count()..];
        let (result, read, written) = reader.read_field(rest, &mut cell);
        let ReadFieldResult::Field { .. } = result else { return None };
        cells.push(String::from_utf8_lossy(&cell[..written]).into_owned());
        rest = &rest[read..];
    }
    Some(cells)
}
