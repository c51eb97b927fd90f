//! The `list` command.

use std::fmt::Write;
use std::io::IsTerminal;

use clap::{Args, ValueEnum};
use itertools::Itertools;

use super::scan::{LANGUAGE, ScanArgs};
use crate::cli::args::Global;
use crate::cli::output::{Field, Format, Lines, Records};
use crate::cli::status::{Status, note};
use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::study::{Expression, Scan, Type};

const EXAMPLES: &str = "\
Examples:
  spicy-nim list --where 'all(spicy, r -> r % 2 == 0) && sum(bland) > sum(spicy)' --max-total 30
  spicy-nim list --bland-rows 2 --where 'bland[0] == 2' --show 'e=sum(bland) - sum(spicy)' --max-total 40
  spicy-nim list --count --by 'sum(bland) + sum(spicy)' --max-total 20";

#[derive(Clone, Copy, ValueEnum)]
enum Wanted {
    /// Null: the player to move loses
    #[value(name = "P", alias = "null")]
    Null,
    /// Non-null
    #[value(name = "N", alias = "non-null")]
    NonNull,
    /// Both
    Any,
}

/// List the null positions up to a total, or count them
#[derive(Args)]
#[command(after_help = format!("{LANGUAGE}\n\n{EXAMPLES}"))]
pub struct List {
    #[command(flatten)]
    scan: ScanArgs,
    /// The outcome of the positions to list
    #[arg(long, value_enum, default_value = "P", ignore_case = true)]
    outcome: Wanted,
    /// Add a column; may be repeated
    #[arg(long, value_name = "NAME=EXPR", conflicts_with = "count")]
    show: Vec<String>,
    /// Give only the number of positions
    #[arg(long)]
    count: bool,
    /// Count the positions for each value of EXPR
    #[arg(long, value_name = "EXPR", requires = "count", allow_hyphen_values = true)]
    by: Option<String>,
}

impl List {
    pub fn run(self, global: &Global) -> Result<Status> {
        let (names, columns): (Vec<_>, Vec<_>) =
            self.show.iter().map(|show| column(show)).process_results(|all| all.unzip())?;
        let names = [&["position"], &names[..]].concat();
        if let Some(name) = names.iter().duplicates().next() {
            return Err(Error::input(format!("two columns are named `{name}`")));
        }
        let key = self.by.as_deref().map(Expression::scalar).transpose()?;

        let scan = self.scan.open(global, !self.count && std::io::stdout().is_terminal())?;
        let scan = match self.outcome {
            Wanted::Null => scan.outcome(Outcome::Null),
            Wanted::NonNull => scan.outcome(Outcome::NonNull),
            Wanted::Any => scan,
        };
        match key {
            Some(key) => count_by(&scan, key, global.format)?,
            None if self.count => count(&scan, global.format)?,
            None => list(&scan, &names, columns, global.format)?,
        }
        Ok(Status::Done)
    }
}

fn column(show: &str) -> Result<(&str, Expression)> {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c));
    match show.split_once('=') {
        Some((name, text)) if is_name(name.trim()) && !text.starts_with('=') => {
            Ok((name.trim(), Expression::scalar(text)?))
        }
        _ => Err(Error::input(format!("--show needs a name of letters and digits first, as in 'x={show}'"))),
    }
}

fn field(kind: Type, value: i64) -> Field<'static> {
    if kind == Type::Boolean { Field::Bool(value != 0) } else { Field::Number(value.into()) }
}

fn text(kind: Type, value: i64) -> String {
    if kind == Type::Boolean { (value != 0).to_string() } else { value.to_string() }
}

fn list(scan: &Scan, names: &[&str], columns: Vec<Expression>, format: Format) -> Result<()> {
    let kinds = columns.iter().map(Expression::kind).collect_vec();
    let mut positions = scan.positions_with(columns)?;
    let (mut records, mut lines) = (Records::start(format, names)?, Lines::unstyled());
    let (mut values, mut line) = (Vec::new(), String::new());
    while let Some(position) = positions.next_with(&mut values)? {
        line.clear();
        write!(line, "{position}").expect("a string takes any text");
        let values = kinds.iter().zip(&values);
        if let Some(records) = &mut records {
            let fields = values.map(|(&kind, &value)| field(kind, value));
            records.write(&std::iter::once(Field::Text(&line)).chain(fields).collect_vec())?;
        } else {
            for (name, (&kind, &value)) in names[1..].iter().zip(values) {
                line.extend(["  ", name, "=", &text(kind, value)]);
            }
            lines.line(&line)?;
        }
        // Rare finds should show while the scan goes on.
        if positions.is_drained() {
            records.as_mut().map_or_else(|| lines.flush(), Records::flush)?;
        }
    }
    if line.is_empty() && format == Format::Text {
        note("No position matches.");
    }
    records.as_mut().map_or_else(|| lines.flush(), Records::flush)
}

fn count(scan: &Scan, format: Format) -> Result<()> {
    let count = scan.count()?;
    if let Some(mut records) = Records::start(format, &["count"])? {
        records.write(&[Field::Number(count.into())])?;
        return records.flush();
    }
    let mut out = Lines::new();
    out.line(count)?;
    out.flush()
}

fn count_by(scan: &Scan, key: Expression, format: Format) -> Result<()> {
    let kind = key.kind();
    let counts = scan.count_by(key)?;
    if let Some(mut records) = Records::start(format, &["value", "count"])? {
        for (value, count) in counts {
            records.write(&[field(kind, value), Field::Number(count.into())])?;
        }
        return records.flush();
    }
    let rows = counts.iter().map(|(&value, count)| [text(kind, value), count.to_string()]);
    let rows = std::iter::once(["value", "count"].map(String::from)).chain(rows).collect_vec();
    let [left, right] = [0, 1].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let mut out = Lines::new();
    rows.iter().try_for_each(|[value, count]| out.line(format_args!("{value:>left$}  {count:>right$}")))?;
    out.flush()
}
