//! The `list` command.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::IsTerminal;

use clap::{Args, ValueEnum};
use itertools::{Itertools, chain};

use super::columns::{Shown, check_distinct};
use super::scan::{LANGUAGE, ScanArgs};
use crate::cli::aligned::print_aligned;
use crate::cli::args::Global;
use crate::cli::output::{Field, Format, Records, TextOut, print_counts_as_bfile};
use crate::cli::status::{Status, note};
use crate::error::{Error, Result};
use crate::game::Outcome;
use crate::study::{Expression, Positions, Scan, Subject};

const EXAMPLES: &str = "\
Examples:
  spicy-nim list --where 'all(spicy, r -> r % 2 == 0) && sum(bland) > sum(spicy)' --max-total 30
  spicy-nim list --bland-rows 2 --where 'bland[0] == 2' --show 'e=sum(bland) - sum(spicy)' --max-total 40
  spicy-nim list --count --by 'b=sum(bland)' --by 's=sum(spicy)' --max-total 20
  spicy-nim list --count --by total --max-total 60 --format bfile
  spicy-nim list --random 5 --min-total 30 --max-total 30 --show r=remoteness
  spicy-nim list --take 1-3 --outcome any --show g=grundy --min-total 12 --max-total 12 --limit 20";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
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
    /// Stop after N positions
    #[arg(long, value_name = "N", conflicts_with = "count")]
    limit: Option<u64>,
    /// Draw N of the positions evenly at random
    #[arg(long, value_name = "N", conflicts_with_all = ["count", "limit"])]
    random: Option<usize>,
    /// Make the same draw as before [default: a new seed, which is shown]
    #[arg(long, value_name = "S", requires = "random")]
    seed: Option<u64>,
    /// Give only the number of positions
    #[arg(long)]
    count: bool,
    /// Count the positions for each value of EXPR; may be repeated, with names
    #[arg(long, value_name = "[NAME=]EXPR", requires = "count", allow_hyphen_values = true)]
    by: Vec<String>,
}

impl List {
    pub fn run(self, global: &Global) -> Result<Status> {
        let shown = self.show.iter().map(|show| Shown::named(show, Subject::Position));
        let columns: Vec<_> = shown.chain(self.by.iter().map(|by| Shown::key(by))).try_collect()?;
        let mut outputs = columns.iter().map(|column| column.expression.clone()).collect_vec();
        let mut names = columns.iter().map(|column| column.name).collect_vec();
        if self.count {
            names.push("count");
        } else {
            names.insert(0, "position");
            if self.outcome == Wanted::Any && !names.contains(&"outcome") {
                names.push("outcome");
                outputs.push(Subject::Position.condition("null")?);
            }
        }
        if global.format == Format::Bfile && self.by.len() != 1 {
            return Err(Error::input("a b-file has one index")
                .advise("give --count and one --by, such as --by total"));
        }
        check_distinct(&names)?;

        let scan = self.scan.scan(!self.count && self.random.is_none() && std::io::stdout().is_terminal())?;
        let scan = match self.outcome {
            Wanted::Null => scan.outcome(Outcome::Null),
            Wanted::NonNull => scan.outcome(Outcome::NonNull),
            Wanted::Any => scan,
        };
        let scan = self.scan.with_table(scan, &outputs, global)?;
        if let Some(size) = self.random {
            let seed = self.seed.unwrap_or_else(|| fastrand::u32(..).into());
            let listed = list(
                scan.sample_with(size, seed, outputs)?,
                &names,
                &columns,
                Some(size as u64),
                global.format,
            )?;
            if (1..size as u64).contains(&listed) {
                note(format_args!("No more than these {listed} match."));
            } else if listed > 0 && self.seed.is_none() {
                note(format_args!("Drawn with --seed {seed}."));
            }
        } else if global.format == Format::Bfile {
            count_as_bfile(&scan, &columns[0].expression)?;
        } else if !self.count {
            list(scan.positions_with(outputs)?, &names, &columns, self.limit, global.format)?;
        } else if columns.is_empty() {
            count(&scan, global.format)?;
        } else {
            count_by(&scan, &names, &columns, global.format)?;
        }
        Ok(Status::Done)
    }
}

/// The positions come with a value for each column, and then, if it is to be shown, whether they are null.
/// Gives how many were listed.
fn list(
    mut positions: Positions,
    names: &[&str],
    columns: &[Shown],
    limit: Option<u64>,
    format: Format,
) -> Result<u64> {
    let mut records = Records::start(format, names)?;
    let mut lines = TextOut::unstyled();
    let mut line = String::new();
    let mut listed = 0;
    while limit.is_none_or(|limit| listed < limit) {
        let Some(position) = positions.next().transpose()? else {
            if listed == 0 && format == Format::Text {
                note("No position matches.");
            }
            break;
        };
        listed += 1;
        let values = positions.values();
        line.clear();
        write!(line, "{position}").expect("a string takes any text");
        let outcome = values.get(columns.len()).map(|&null| Outcome::null_if(null != 0));
        if let Some(records) = &mut records {
            let shown = columns.iter().zip(values).map(|(column, &value)| column.field(value));
            let outcome = outcome.map(|outcome| Field::Text(outcome.letter()));
            records.write(&chain!([Field::Text(&line)], shown, outcome).collect_vec())?;
        } else {
            for (column, &value) in columns.iter().zip(values) {
                line.extend(["  ", column.name, "=", &column.text(value)]);
            }
            match outcome {
                // As a comment, so that the lines are still a file of positions.
                Some(outcome) => lines.line(format_args!("{line}  # {outcome}"))?,
                None => lines.line(&line)?,
            }
        }
        // Rare finds should show while the scan goes on.
        if positions.is_drained() {
            records.as_mut().map_or_else(|| lines.flush(), Records::flush)?;
        }
    }
    records.as_mut().map_or_else(|| lines.flush(), Records::flush)?;
    Ok(listed)
}

fn count(scan: &Scan, format: Format) -> Result<()> {
    let count = scan.count()?;
    if let Some(mut records) = Records::start(format, &["count"])? {
        records.write(&[Field::Number(count.into())])?;
        return records.flush();
    }
    let mut out = TextOut::new();
    out.line(count)?;
    out.flush()
}

fn count_as_bfile(scan: &Scan, key: &Expression) -> Result<()> {
    let counts: BTreeMap<_, _> =
        scan.count_by([key.clone()])?.into_iter().map(|(key, count)| (key[0], count)).collect();
    let (least, greatest) = match counts.keys().copied().minmax().into_option() {
        _ if key.is_total() => ((*scan.totals().start()).into(), (*scan.totals().end()).into()),
        Some(ends) => ends,
        None => {
            note("No position matches.");
            return Ok(());
        }
    };
    print_counts_as_bfile(least..=greatest, &counts)
}

fn count_by(scan: &Scan, names: &[&str], keys: &[Shown], format: Format) -> Result<()> {
    let counts = scan.count_by(keys.iter().map(|key| key.expression.clone()))?;
    if let Some(mut records) = Records::start(format, names)? {
        for (values, count) in counts {
            let fields = keys.iter().zip(values).map(|(key, value)| key.field(value));
            records.write(&fields.chain([Field::Number(count.into())]).collect_vec())?;
        }
        return records.flush();
    }
    let rows = counts.iter().map(|(values, count)| {
        keys.iter().zip(values).map(|(key, &value)| key.text(value)).chain([count.to_string()]).collect()
    });
    print_aligned(std::iter::once(names.iter().map(ToString::to_string).collect()).chain(rows))
}
