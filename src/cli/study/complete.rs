//! The `complete` command.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use crate::cli::args::{Global, OtherGames};
use crate::cli::output::{Field, Format, Lines, Records};
use crate::cli::positions::open_oracle;
use crate::cli::save::save_picture;
use crate::cli::status::{Status, note, report};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::study::{Family, Period, Range, draw_completions};

const FIELDS: [&str; 2] = ["position", "row"];
/// The most terms of a period that are spelled out.
const SHOWN_TERMS: usize = 32;

/// Find the bland row that makes a cold position null, once or over ranges of rows
#[derive(Args)]
#[command(after_help = "Examples:
  spicy-nim complete '2,?;6,4'
  spicy-nim complete 'x,?;6,4' --range x=0..200
  spicy-nim complete 'x,y,?;3,1' --range x=0..255 --range y=0..255 --png map.png --format csv")]
pub struct Complete {
    /// A position with ? for the row to find. Other rows may be variables
    pattern: String,
    /// The values of a variable, both ends included
    #[arg(long, value_name = "x=0..63")]
    range: Vec<Range>,
    /// Draw the result: a plot for one variable, a heat map for two
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    // Read only to say why it does not apply.
    #[arg(long, hide = true)]
    misere: bool,
    #[command(flatten)]
    other_games: OtherGames,
}

impl Complete {
    pub fn run(self, global: &Global) -> Result<Status> {
        let reason = "exactly one row completes a position only in normal play, with any amount taken";
        self.other_games.refuse(reason)?;
        if self.misere {
            return Err(Error::input(reason));
        }
        if let Some(Range { name, .. }) = self.range.iter().find(|range| FIELDS.contains(&&*range.name)) {
            return Err(Error::input(format!(
                "`{name}` is a field of the output; give the variable another name"
            )));
        }
        let family = Family::new(&self.pattern, self.range)?;
        if self.png.is_some() {
            family.check_drawable()?;
        }
        let others = family.members().map(|values| family.position(&values, 0)).collect_vec();
        let answers = open_oracle(global, Rules::default())?.completions(&others);
        let rows = answers.iter().map(|answer| answer.as_ref().ok().copied()).collect_vec();

        // The picture comes first, so that a reader who closes the pipe still gets it.
        let mut status = Status::Done;
        if let Some(path) = &self.png
            && let Err(error) = draw_completions(&family, &rows).and_then(|png| save_picture(path, &png))
        {
            status = report(&error);
        }
        print(&family, &rows, global.format)?;

        let failures = family
            .members()
            .zip(&answers)
            .filter_map(|(values, answer)| Some((values, answer.as_ref().err()?)));
        for (values, error) in failures.unique_by(|(_, error)| error.kind() as u8) {
            status =
                status.and(report(&Error::new(error.kind(), format!("{}: {error}", family.member(&values)))));
        }
        let unknown = rows.iter().filter(|row| row.is_none()).count();
        if unknown > 1 {
            note(format_args!("spicy-nim: {unknown} of {} rows are unknown", rows.len()));
        }
        Ok(status)
    }
}

fn print(family: &Family, rows: &[Option<u64>], format: Format) -> Result<()> {
    let variables = family.ranges().iter().map(|range| &*range.name).collect_vec();
    let (mut records, mut lines) =
        (Records::start(format, &[&FIELDS, &variables[..]].concat())?, Lines::new());
    let row_width = rows.iter().flatten().max().map_or(0, |row| row.to_string().len());
    let widths = family.ranges().iter().map(|range| range.values.end().to_string().len()).collect_vec();
    for (values, &row) in family.members().zip(rows) {
        let position =
            row.map_or_else(|| family.member(&values), |row| family.position(&values, row).to_string());
        if let Some(records) = &mut records {
            let fields =
                [Field::Text(&position), row.map_or(Field::Missing, |row| Field::Number(row.into()))];
            let values = values.iter().map(|&value| Field::Number(value.into()));
            records.write(&fields.into_iter().chain(values).collect_vec())?;
            continue;
        }
        for ((name, value), &width) in variables.iter().zip(&values).zip(&widths) {
            lines.write(format_args!("{name} = {value:<width$}  "))?;
        }
        match row {
            Some(row) => lines.line(format_args!("F = {row:<row_width$}  {position} is null"))?,
            None => lines.line(format_args!("F is unknown for {position}"))?,
        }
    }
    let period = period(family, rows);
    if let Some(mut records) = records {
        records.flush()?;
        period.into_iter().for_each(note);
        return Ok(());
    }
    period.into_iter().try_for_each(|period| lines.line(period))?;
    lines.flush()
}

/// What F - x seems to do, for a family of one variable whose rows are all known.
fn period(family: &Family, rows: &[Option<u64>]) -> Option<String> {
    let [Range { name, values }] = family.ranges() else { return None };
    let difference = |(x, row): (u64, &Option<u64>)| Some(i128::from((*row)?) - i128::from(x));
    let differences: Vec<_> = values.clone().zip(rows).map(difference).collect::<Option<_>>()?;
    let (first, last) = (values.start(), values.end());
    let Some(Period { preperiod, length }) = Period::observe(&differences) else {
        return Some(format!("No period of F - {name} is observed for {name} = {first}..{last}."));
    };
    let terms = differences[preperiod..][..length].iter().take(SHOWN_TERMS).join(" ");
    Some(format!(
        "Observed, not proved: F - {name} has period {length} from {name} = {} to {last} (preperiod {preperiod}): {terms}{}",
        first + preperiod as u64,
        if length > SHOWN_TERMS { " ..." } else { "" }
    ))
}
