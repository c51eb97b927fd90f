//! Results on stdout: lines of text, or records as CSV or JSON Lines, or a b-file.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::ops::RangeInclusive;

use anstream::AutoStream;
use clap::ValueEnum;
use serde::{Serialize, Serializer};

use crate::cli::status::closed_pipe;
use crate::error::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Csv,
    Jsonl,
    // A sequence as the OEIS takes it.
    Bfile,
}

/// The most lines of a b-file whose gaps are filled with zeros. The OEIS takes far fewer.
const MAX_BFILE_LINES: u64 = 10_000_000;

pub fn no_bfile() -> Error {
    Error::input("a b-file is one sequence, which only `list --count --by`, `complete` and `stats` give")
}

/// Prints a line `n a(n)` for each term.
pub fn print_bfile(terms: impl IntoIterator<Item = (impl Display, impl Display)>) -> Result<()> {
    let mut out = TextOut::unstyled();
    terms.into_iter().try_for_each(|(index, term)| out.line(format_args!("{index} {term}")))?;
    out.flush()
}

/// Prints a b-file with a line for each of the `indexes`. Those that have no count get 0.
pub fn print_counts_as_bfile(indexes: RangeInclusive<i64>, counts: &BTreeMap<i64, u64>) -> Result<()> {
    let least = indexes.start();
    let greatest = indexes.end();
    if greatest.abs_diff(*least) >= MAX_BFILE_LINES {
        return Err(Error::input(format!(
            "a b-file has a line for every value from {least} to {greatest}, and at most {MAX_BFILE_LINES} lines"
        )));
    }
    print_bfile(indexes.map(|index| (index, counts.get(&index).unwrap_or(&0))))
}

/// One value of a record.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Field<'a> {
    Missing,
    Bool(bool),
    Number(i128),
    Text(&'a str),
    /// A JSON array; in CSV, the items with spaces between them.
    List(&'a [String]),
    /// Likewise.
    Numbers(&'a [i64]),
}

impl Field<'_> {
    fn cell(&self) -> Cow<'_, str> {
        match self {
            Self::Missing => "".into(),
            Self::Bool(value) => value.to_string().into(),
            Self::Number(value) => value.to_string().into(),
            Self::Text(text) => inert((*text).into()),
            Self::List(items) => inert(items.join(" ").into()),
            Self::Numbers(values) => itertools::join(*values, " ").into(),
        }
    }
}

/// Keeps a spreadsheet from taking text for a formula.
fn inert(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}").into() } else { text }
}

fn stdout_error(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::BrokenPipe => closed_pipe(),
        _ => Error::new(ErrorKind::Io, format!("cannot write the output: {cause}")),
    }
}

/// Buffered text. Styles are stripped unless stdout is a terminal that wants colour.
pub struct TextOut(BufWriter<AutoStream<StdoutLock<'static>>>);

impl TextOut {
    pub fn new() -> Self {
        Self(BufWriter::new(AutoStream::auto(io::stdout().lock())))
    }

    /// For long output that has no styles, where searching for them would take longer than writing.
    pub fn unstyled() -> Self {
        Self(BufWriter::with_capacity(1 << 16, AutoStream::always_ansi(io::stdout().lock())))
    }

    pub fn write(&mut self, text: impl Display) -> Result<()> {
        write!(self.0, "{text}").map_err(stdout_error)
    }

    pub fn write_all<const N: usize>(&mut self, texts: [&str; N]) -> Result<()> {
        texts.iter().try_for_each(|text| self.0.write_all(text.as_bytes())).map_err(stdout_error)
    }

    pub fn line(&mut self, line: impl Display) -> Result<()> {
        writeln!(self.0, "{line}").map_err(stdout_error)
    }

    pub fn write_with(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write(&mut self.0).map_err(stdout_error)
    }

    /// Must end every use: dropping would hide a failed write.
    pub fn flush(&mut self) -> Result<()> {
        self.0.flush().map_err(stdout_error)
    }
}

/// Records with fixed field names.
pub enum Records {
    Csv(Box<csv::Writer<StdoutLock<'static>>>),
    Jsonl { out: BufWriter<StdoutLock<'static>>, names: Vec<String> },
}

impl Records {
    /// Starts the records, with a header for CSV. Gives `None` for text, which each command lays out.
    pub fn start(format: Format, names: &[impl AsRef<str>]) -> Result<Option<Self>> {
        let out = || io::stdout().lock();
        Ok(match format {
            Format::Text => None,
            Format::Bfile => return Err(no_bfile()),
            Format::Csv => {
                let mut records = Self::Csv(Box::new(csv::Writer::from_writer(out())));
                records.write(&names.iter().map(|name| Field::Text(name.as_ref())).collect::<Vec<_>>())?;
                Some(records)
            }
            Format::Jsonl => {
                let names = names.iter().map(|name| name.as_ref().to_owned()).collect();
                Some(Self::Jsonl { out: BufWriter::new(out()), names })
            }
        })
    }

    pub fn write(&mut self, fields: &[Field]) -> Result<()> {
        match self {
            Self::Csv(out) => (fields.iter().try_for_each(|field| out.write_field(field.cell().as_bytes())))
                .and_then(|()| out.write_record(None::<&[u8]>))
                .map_err(|error| match error.into_kind() {
                    csv::ErrorKind::Io(cause) => cause,
                    other => unreachable!("records have one field a name: {other:?}"),
                }),
            Self::Jsonl { out, names } => serde_json::Serializer::new(&mut *out)
                .collect_map(names.iter().zip(fields))
                .map_err(io::Error::from)
                .and_then(|()| out.write_all(b"\n")),
        }
        .map_err(stdout_error)
    }

    /// Must end every use: dropping would hide a failed write.
    pub fn flush(&mut self) -> Result<()> {
        match self {
            Self::Csv(out) => out.flush(),
            Self::Jsonl { out, .. } => out.flush(),
        }
        .map_err(stdout_error)
    }
}
