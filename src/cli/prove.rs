//! The `prove` command.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use itertools::Itertools;

use crate::cli::args::{Global, OtherGames};
use crate::cli::output::{Field, Format, Records, TextOut};
use crate::cli::progress::Progress;
use crate::cli::save::{FileKind, save};
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::Status;
use crate::error::{Error, Result};
use crate::solve::Effort;
use crate::study::{PeriodProof, Prover, ShiftProof};

/// The most terms of a period that are spelled out.
const SHOWN_TERMS: u64 = 24;

/// Prove a rule for infinitely many positions, by a finite computation
#[derive(Args)]
#[command(after_help = "Examples:
  spicy-nim prove period 'x,?;6,4'
  spicy-nim prove shift 1,3
  spicy-nim prove shift 1,1 --dot - | dot -Tsvg -o automaton.svg")]
pub struct Prove {
    #[command(subcommand)]
    claim: Goal,
    /// Give up after this many steps, each about a nanosecond
    #[arg(long, global = true, value_name = "N", default_value_t = Effort::DEFAULT_STEPS)]
    max_steps: u64,
}

#[derive(Subcommand)]
enum Goal {
    /// Prove the period of F - x, where F is the bland row that makes a pattern null
    Period {
        /// A position with ? for the row F, and a variable for one other bland row: 'x,?;6,4'
        pattern: String,
        #[command(flatten)]
        rules: OtherRules,
    },
    /// Find and prove an automaton that reads any spicy rows and gives the shift: F less the spicy sticks
    Shift {
        /// The bland rows beside F, such as 1,3
        rows: String,
        /// Write the automaton as DOT; `-` prints it in place of the results
        #[arg(long, value_name = "F")]
        dot: Option<PathBuf>,
        #[command(flatten)]
        rules: OtherRules,
    },
}

// Read only to say why they do not apply.
#[derive(Args)]
struct OtherRules {
    #[arg(long, hide = true)]
    misere: bool,
    #[command(flatten)]
    games: OtherGames,
}

impl OtherRules {
    fn refuse(&self) -> Result<()> {
        let reason = "the provers are for normal play, with any amount taken";
        if self.misere { Err(Error::input(reason)) } else { self.games.refuse(reason) }
    }
}

impl Prove {
    pub fn run(self, global: &Global) -> Result<Status> {
        match &self.claim {
            Goal::Period { pattern, rules } => {
                rules.refuse()?;
                let proved = self.prover().period(pattern)?;
                print_period(&proved, global.format)?;
            }
            Goal::Shift { rows, dot, rules } => {
                rules.refuse()?;
                let proved = self.prover().shift(&rows.parse()?)?;
                match dot {
                    Some(path) if path == Path::new("-") => return print_dot(&proved).map(|()| Status::Done),
                    Some(path) => save(path, FileKind::DOT, |out| out.write_all(proved.dot().as_bytes()))?,
                    None => {}
                }
                print_automaton(&proved, global.format)?;
            }
        }
        Ok(Status::Done)
    }

    /// Its progress is shown until it is dropped.
    fn prover(&self) -> Prover {
        let progress = Progress::new(self.max_steps, " steps");
        let listener = move |steps| progress.add(steps, "searching, up to the limit");
        Prover::new().max_steps(self.max_steps).interrupt(interrupt_on_signal()).listener(listener)
    }
}

fn print(format: Format, fields: [(&str, Field); 3], text: String) -> Result<()> {
    let (names, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
    if let Some(mut records) = Records::start(format, &names)? {
        return records.write(&values).and_then(|()| records.flush());
    }
    let mut lines = TextOut::new();
    lines.line(text).and_then(|()| lines.flush())
}

fn print_period(proved: &PeriodProof, format: Format) -> Result<()> {
    let (period, preperiod, x) = (proved.period(), proved.preperiod(), proved.variable());
    let difference = |x| proved.completion(x) as i128 - i128::from(x);
    let mut terms = (preperiod..).take(period.min(SHOWN_TERMS) as usize).map(difference);
    let text = format!(
        "Proved: in {proved}, F - {x} has period {period} for all {x} >= {preperiod}.\nFrom there it is {}{}",
        terms.join(" "),
        if period > SHOWN_TERMS { " ..." } else { ", and so on." }
    );
    let pattern = proved.to_string();
    let fields = [
        ("period", Field::Number(period.into())),
        ("preperiod", Field::Number(preperiod.into())),
        ("pattern", Field::Text(&pattern)),
    ];
    print(format, fields, text)
}

fn print_automaton(proved: &ShiftProof, format: Format) -> Result<()> {
    let (rows, states, views) = (proved.rows().iter().join(","), proved.states(), proved.views());
    let text = format!(
        "Proved: beside ({rows}), an automaton of {states} states gives the shift for all spicy rows.\n\
         The induction holds at all its {views} views."
    );
    let fields = [
        ("states", Field::Number(states as i128)),
        ("views", Field::Number(views as i128)),
        ("rows", Field::Text(&rows)),
    ];
    print(format, fields, text)
}

fn print_dot(proved: &ShiftProof) -> Result<()> {
    let mut lines = TextOut::unstyled();
    lines.write(proved.dot()).and_then(|()| lines.flush())
}
