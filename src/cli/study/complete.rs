//! The `complete` command.

use clap::Args;
use itertools::{Itertools, chain};

use super::columns::{Shown, check_distinct};
use crate::cli::args::Global;
use crate::cli::output::{Field, Format, Records, TextOut, print_bfile};
use crate::cli::picture::PictureArgs;
use crate::cli::positions::{ProofArgs, open_oracle};
use crate::cli::status::{Status, note, report};
use crate::error::{Error, Result};
use crate::game::Rules;
use crate::study::{Completed, Completions, Expression, Family, ObservedPeriod, Range, Subject};

const FIELDS: [&str; 2] = ["position", "row"];
/// The most terms of a period that are spelled out.
const SHOWN_TERMS: usize = 32;

const HELP: &str = "\
Expressions are those of `check`, over the variables and:
  row     the completing row F
  shift   F less the sticks of the spicy rows
  total   the sticks, with those of F

A row of the pattern may use + - and *, or be any expression in square brackets.

Examples:
  spicy-nim complete '2,?;6,4'
  spicy-nim complete 'x,?;6,4' --range x=0..200 --where 'abs(row - x) > 4' --show 'd=row - x'
  spicy-nim complete 'x,?;x+1,4' --range x=0..60 --format bfile
  spicy-nim complete '4,?;[5]*m' --range m=0..12 --show s=shift
  spicy-nim complete 'x,y,?;3,1' --range x=0..255 --range y=0..255 --picture map.png --format csv
  spicy-nim complete '3,?;x,y' --range x=0..40 --range y=0..40 --plot shift --picture shift.svg";

/// Find the bland row that makes a cold position null, once or over ranges of rows
#[derive(Args)]
#[command(after_help = HELP)]
pub struct Complete {
    /// A position with ? for the row to find. Other rows may be variables, or arithmetic on them
    pattern: String,
    /// The values of a variable, both ends included
    #[arg(long, value_name = "x=0..63")]
    range: Vec<Range>,
    /// Only members where EXPR is true; may be repeated
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true)]
    filters: Vec<String>,
    /// Add a column; may be repeated
    #[arg(long, value_name = "NAME=EXPR")]
    show: Vec<String>,
    /// What the picture shows, and a period is sought in [default: row - x as a plot for one variable, row as a heat map for two]
    #[arg(long, value_name = "EXPR", requires = "drawn", allow_hyphen_values = true)]
    plot: Option<String>,
    #[command(flatten)]
    proofs: ProofArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

impl Complete {
    pub fn run(self, global: &Global) -> Result<Status> {
        if let Some(Range { name, .. }) = self.range.iter().find(|range| FIELDS.contains(&&*range.name)) {
            return Err(Error::input(format!(
                "`{name}` is a field of the output; give the variable another name"
            )));
        }
        let family = Family::new(&self.pattern, self.range.iter().map(|it| (&*it.name, it.values.clone())))?;
        let family = self.filters.iter().try_fold(family, |family, filter| family.filter(filter))?;
        let names = family.names();
        let subject = Subject::Variables(&names);
        let columns: Vec<_> = self.show.iter().map(|show| Shown::named(show, subject)).try_collect()?;
        let plotted = self.plot.as_deref().map(|plot| subject.scalar(plot)).transpose()?;
        let fields = fields(&family, &columns)?;
        if global.format == Format::Bfile && (family.ranges().len() != 1 || columns.len() > 1) {
            return Err(Error::input("a b-file has one index and one value")
                .advise("give one --range, and at most one --show to take the place of F"));
        }
        let picture = self.picture.wanted()?;
        if picture.is_some() {
            family.check_drawable()?;
        }
        let oracle = self.proofs.give_to(open_oracle(global, Rules::default())?)?;
        let mut completions = Completions::new(&family, &oracle);

        // The picture comes first, so that a reader who closes the pipe still gets it.
        let mut status = Status::Done;
        let mut drawn = Vec::new();
        if let Some(wanted) = picture {
            drawn = completions.by_ref().collect::<Result<_>>()?;
            let file = wanted.picture.of_batches(&family, &drawn, plotted.as_ref());
            if let Err(error) = file.and_then(|file| wanted.save(&file)) {
                status = report(&error);
            }
        }
        let batches = drawn.into_iter().map(Ok).chain(&mut completions);
        let (printed, unknown) = match global.format {
            Format::Bfile => print_sequence(&family, batches, columns.first())?,
            format => {
                Printer::start(&family, &columns, &fields, format)?.print_all(batches, plotted.as_ref())?
            }
        };

        status = completions.failures.iter().map(report).fold(status, Status::and);
        if unknown > 1 {
            note(format_args!("spicy-nim: {unknown} of {printed} rows are unknown"));
        }
        Ok(status)
    }
}

/// Prints F, or a column, as a b-file up to the first value that is unknown. Gives the numbers of members and of
/// unknown values.
fn print_sequence<'a>(
    family: &Family,
    batches: impl Iterator<Item = Result<Completed<'a>>>,
    column: Option<&Shown>,
) -> Result<(u64, u64)> {
    let mut terms = Vec::new();
    for batch in batches {
        let batch = batch?;
        let values = match column {
            Some(column) => numbers(&batch, &column.expression)?,
            None => batch.members().map(|(_, row)| row.map(i128::from)).collect(),
        };
        terms.extend(batch.members().map(|(index, _)| index[0]).zip(values));
    }
    if let Some(((before, _), _)) = terms.iter().tuple_windows().find(|((a, _), (b, _))| a + 1 != *b) {
        let name = &family.ranges()[0].name;
        return Err(Error::input(format!(
            "a b-file has no gaps, and --where leaves out {name} = {}",
            before + 1
        )));
    }
    if terms.is_empty() {
        note("No member matches.");
    }
    print_bfile(terms.iter().map_while(|&(index, value)| Some((index, value?))))?;
    Ok((terms.len() as u64, terms.iter().filter(|(_, value)| value.is_none()).count() as u64))
}

fn numbers(batch: &Completed, expression: &Expression) -> Result<Vec<Option<i128>>> {
    Ok(batch.evaluate(expression)?.into_iter().map(|value| value.map(i128::from)).collect())
}

fn fields<'a>(family: &'a Family, columns: &[Shown<'a>]) -> Result<Vec<&'a str>> {
    let variables = family.ranges().iter().map(|range| &*range.name);
    let mut fields = chain!(FIELDS, variables).collect_vec();
    if !chain!(fields.iter(), columns.iter().map(|column| &column.name)).contains(&"shift") {
        fields.push("shift");
    }
    fields.extend(columns.iter().map(|column| column.name));
    check_distinct(&fields)?;
    Ok(fields)
}

struct Printer<'a> {
    family: &'a Family,
    columns: &'a [Shown<'a>],
    has_shift: bool,
    records: Option<Records>,
    lines: TextOut,
    /// The digits of the longest row so far.
    row_width: usize,
    printed: u64,
    unknown: u64,
}

impl<'a> Printer<'a> {
    fn start(family: &'a Family, columns: &'a [Shown], fields: &[&str], format: Format) -> Result<Self> {
        let has_shift = fields.len() > FIELDS.len() + family.ranges().len() + columns.len();
        let records = Records::start(format, fields)?;
        let lines = TextOut::unstyled();
        Ok(Self { family, columns, has_shift, records, lines, row_width: 0, printed: 0, unknown: 0 })
    }

    /// Prints the members, and then the period of what a picture would show. Gives the numbers of members and of
    /// unknown rows.
    fn print_all<'b>(
        mut self,
        batches: impl Iterator<Item = Result<Completed<'b>>>,
        plotted: Option<&Expression>,
    ) -> Result<(u64, u64)> {
        // A fault in what is plotted leaves some out. The picture has reported it.
        let mut terms = Vec::new();
        for batch in batches {
            let batch = batch?;
            self.print(&batch)?;
            match plotted {
                _ if self.family.ranges().len() != 1 => {}
                Some(plotted) => terms.extend(numbers(&batch, plotted).into_iter().flatten().flatten()),
                None => terms
                    .extend(batch.members().filter_map(|(x, row)| Some(i128::from(row?) - i128::from(x[0])))),
            }
        }
        match period(self.family, plotted, &terms) {
            Some(period) if self.records.is_some() => note(period),
            Some(period) => self.lines.line(period)?,
            None if self.printed == 0 && self.records.is_none() => note("No member matches."),
            None => {}
        }
        self.lines.flush()?;
        Ok((self.printed, self.unknown))
    }

    fn print(&mut self, batch: &Completed) -> Result<()> {
        let Self { family, columns, lines, .. } = self;
        let shown: Vec<_> = columns.iter().map(|column| batch.evaluate(&column.expression)).try_collect()?;
        let digits = |number: u64| number.to_string().len();
        self.row_width =
            self.row_width.max(batch.members().filter_map(|(_, row)| row).max().map_or(0, digits));
        let widths = family.ranges().iter().map(|range| digits(*range.values.end())).collect_vec();
        for (lane, (values, row)) in batch.members().enumerate() {
            self.printed += 1;
            self.unknown += u64::from(row.is_none());
            let others = batch.other_rows(lane);
            let shift = row.map(|row| others.shift(row));
            let position = match row {
                Some(row) => others.position(row).to_string(),
                None => others.to_string(),
            };
            let shown = columns.iter().zip(&shown).map(|(column, values)| (column, values[lane]));
            if let Some(records) = &mut self.records {
                let number = |number: Option<i128>| number.map_or(Field::Missing, Field::Number);
                let fields = chain!(
                    [Field::Text(&position), number(row.map(i128::from))],
                    values.iter().map(|&value| Field::Number(value.into())),
                    self.has_shift.then(|| number(shift)),
                    shown.map(|(column, value)| value.map_or(Field::Missing, |value| column.field(value))),
                );
                records.write(&fields.collect_vec())?;
                continue;
            }
            for ((range, value), &width) in family.ranges().iter().zip(&values).zip(&widths) {
                lines.write(format_args!("{} = {value:<width$}  ", range.name))?;
            }
            match row {
                Some(row) => {
                    lines.write(format_args!("F = {row:<0$}  {position} is null", self.row_width))?
                }
                None => lines.write(format_args!("F is unknown for {position}"))?,
            }
            for (column, value) in shown {
                let value = value.map_or_else(|| "?".into(), |value| column.text(value));
                lines.write(format_args!("  {}={value}", column.name))?;
            }
            lines.line("")?;
        }
        self.records.as_mut().map_or_else(|| lines.flush(), Records::flush)
    }
}

/// What the plotted terms, or else F - x, seem to do, for a family of one variable with a term for every member.
fn period(family: &Family, plotted: Option<&Expression>, terms: &[i128]) -> Option<String> {
    let [Range { name, values }] = family.ranges() else { return None };
    if terms.len() != family.len() as usize {
        return None;
    }
    let subject =
        plotted.map_or(format!("F - {name}"), |plotted| plotted.text().split_whitespace().join(" "));
    let first = values.start();
    let last = values.end();
    let Some(ObservedPeriod { preperiod, length }) = ObservedPeriod::observe(terms) else {
        return Some(format!("No period of {subject} is observed for {name} = {first}..{last}."));
    };
    let is_boolean = plotted.is_some_and(Expression::is_boolean);
    let spell = |&term: &i128| if is_boolean { (term != 0).to_string() } else { term.to_string() };
    let terms = terms[preperiod..][..length].iter().take(SHOWN_TERMS).map(spell).join(" ");
    Some(format!(
        "Observed, not proved: {subject} has period {length} from {name} = {} to {last} (preperiod {preperiod}): {terms}{}",
        first + preperiod as u64,
        if length > SHOWN_TERMS { " ..." } else { "" }
    ))
}
