//! The `prove` command.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use itertools::Itertools;

use crate::cli::args::Global;
use crate::cli::output::{Field, Format, Records, TextOut};
use crate::cli::progress::Progress;
use crate::cli::save::{FileKind, save};
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::Status;
use crate::error::{Error, Result};
use crate::solve::Effort;
use crate::study::{PeriodProof, Prover, ShiftProof};

const CERTIFICATE: FileKind = FileKind {
    name: "a certificate",
    opens_with: |start| {
        let start = String::from_utf8_lossy(start);
        start.trim_start_matches('\u{feff}').trim_start().starts_with('{')
            && start.contains("\"spicy-nim shift certificate")
    },
};

/// Prove a rule for infinitely many positions, by a finite computation
#[derive(Args)]
#[command(after_help = "Examples:
  spicy-nim prove period 'x,?;6,4'
  spicy-nim prove shift 1,3 --certificate proof.json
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
    },
    /// Find and prove an automaton that reads any spicy rows and gives the shift: F less the spicy sticks
    Shift {
        /// The bland rows beside F, such as 1,3
        rows: String,
        /// Write the automaton as DOT; `-` prints it in place of the results
        #[arg(long, value_name = "F")]
        dot: Option<PathBuf>,
        /// Write the whole proof as JSON, for --proof and for scripts/check-certificate.py; `-` as for --dot
        #[arg(long, value_name = "F")]
        certificate: Option<PathBuf>,
    },
}

impl Prove {
    pub fn run(self, global: &Global) -> Result<Status> {
        match &self.claim {
            Goal::Period { pattern } => {
                let proved = self.prover().period(pattern)?;
                print_period(&proved, global.format)?;
            }
            Goal::Shift { rows, dot, certificate } => {
                if dot.is_some() && dot == certificate {
                    return Err(Error::input("--dot and --certificate need a file each"));
                }
                let proved = self.prover().shift(&rows.parse()?)?;
                if let Some(path) = certificate {
                    export(path, CERTIFICATE, |out| proved.write_certificate(out))?;
                }
                if let Some(path) = dot {
                    export(path, FileKind::DOT, |out| out.write_all(proved.dot().as_bytes()))?;
                }
                if !dot.iter().chain(certificate).any(|path| is_stdout(path)) {
                    print_automaton(&proved, global.format)?;
                }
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

fn print(format: Format, fields: [(&str, Field); 4], text: String) -> Result<()> {
    let (names, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
    if let Some(mut records) = Records::start(format, &names)? {
        return records.write(&values).and_then(|()| records.flush());
    }
    let mut lines = TextOut::new();
    lines.line(text).and_then(|()| lines.flush())
}

fn print_period(proved: &PeriodProof, format: Format) -> Result<()> {
    let period = proved.period();
    let preperiod = proved.preperiod();
    let x = proved.variable();
    let values = proved.values();
    let text = format!(
        "Proved: in {proved}, F - {x} has period {period} for all {x} >= {preperiod}.\n{}",
        textwrap::fill(&format!("From there it is {}, and so on.", values.iter().format(" ")), 80)
    );
    let pattern = proved.to_string();
    let fields = [
        ("period", Field::Number(period.into())),
        ("preperiod", Field::Number(preperiod.into())),
        ("pattern", Field::Text(&pattern)),
        ("values", Field::Numbers(&values)),
    ];
    print(format, fields, text)
}

fn print_automaton(proved: &ShiftProof, format: Format) -> Result<()> {
    let rows = proved.rows().iter().join(",");
    let states = proved.states();
    let views = proved.views();
    let least = proved.least_states();
    let text = format!(
        "Proved: beside ({rows}), an automaton of {states} states gives the shift for all spicy rows.\n\
         The induction holds at all its {views} views.\n\
         The least automaton for that shift has {least} states."
    );
    let fields = [
        ("states", Field::Number(states as i128)),
        ("views", Field::Number(views as i128)),
        ("rows", Field::Text(&rows)),
        ("least_states", Field::Number(least as i128)),
    ];
    print(format, fields, text)
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

fn export(path: &Path, kind: FileKind, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    if !is_stdout(path) {
        return save(path, kind, |out| write(out));
    }
    let mut lines = TextOut::unstyled();
    lines.write_with(write).and_then(|()| lines.flush())
}
