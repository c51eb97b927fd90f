//! The `lookup` command.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::{Itertools, chain};
use rayon::prelude::*;
use smallvec::SmallVec;

use crate::cli::args::Global;
use crate::cli::output::{Field, Records, TextOut};
use crate::cli::positions::open::{open_oracle, open_positions};
use crate::cli::positions::proofs::ProofArgs;
use crate::cli::positions::rules::RulesArgs;
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::{Status, note, report};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Outcome, Position, PositionFile, PositionText, unreadable};
use crate::solve::{Answer, Oracle, PARALLEL_BATCH, Source};

/// A file is answered in batches of this many positions or bytes. A table decodes a frame once a batch.
const BATCH_POSITIONS: usize = 1 << 20;
const BATCH_BYTES: usize = 64 << 20;
/// A further term or spice takes two bytes as text, and a hundred in a position.
const BATCH_GROUPS: usize = 1 << 17;
/// Text pads positions to a common width, up to this.
const WIDEST_COLUMN: usize = 40;

/// Say whether positions are null (the player to move loses) or non-null
#[derive(Args)]
#[command(after_help = "Examples:
  spicy-nim lookup '(2,9;6,4)' '(2,8;6,4)H' 1,3,5,7
  spicy-nim lookup --file positions.txt --format csv
  spicy-nim lookup --remoteness '(2,2;5)'
  spicy-nim lookup --grundy '(1,2;4,3|5)H2' '(1,2;3) + (4;1)H'")]
pub struct Lookup {
    /// Bland rows; spicy rows, then H if hot. Quote it, or type / for the semicolon: 2,9/6,4
    #[arg(value_name = "POSITION")]
    positions: Vec<String>,
    /// A file with a position a line, or a CSV with a `position` column; - is stdin
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Use the table and the theorems, but no solver
    #[arg(long)]
    table_only: bool,
    /// Also give Grundy values
    #[arg(long)]
    grundy: bool,
    /// Also give the moves that are left, when the winner hurries and the loser stalls
    #[arg(long)]
    remoteness: bool,
    #[command(flatten)]
    proofs: ProofArgs,
    #[command(flatten)]
    rules: RulesArgs,
}

impl Lookup {
    pub fn is_single(&self) -> bool {
        self.positions.len() <= 1 && self.file.is_none()
    }

    pub fn run(self, global: &Global) -> Result<Status> {
        let mut oracle = self.proofs.give_to(open_oracle(global, self.rules.rules()?)?)?;
        if self.table_only {
            oracle = oracle.table_only();
        }
        if self.grundy {
            oracle.check_grundy()?;
        }
        let mut given: Vec<_> = self.positions.iter().map(|text| self.rules.position(text)).collect();
        if given.is_empty() && self.file.is_none() {
            given.push(Ok(self.rules.position_or_start(None)?));
        }
        let file = self.file.as_deref().map(open_positions).transpose()?;
        let mut file = file.map(|(input, name)| (PositionFile::new(input), name));
        let first = file.as_mut().map(|(entries, _)| TextBatch::read(entries, &self.rules));
        // Caught only from here on, so that a signal ends the wait for input at once.
        let interrupt = interrupt_on_signal();
        let oracle = oracle.interrupt(interrupt.clone());
        let Self { grundy, remoteness, .. } = self;
        let names = chain!(
            ["position", "outcome", "source"],
            grundy.then_some("grundy"),
            remoteness.then_some("remoteness")
        );
        let records = Records::start(global.format, &names.collect_vec())?;
        let mut printer = Printer { oracle, grundy, remoteness, records, status: Status::Done };
        printer.batch(given)?;
        let Some(((mut entries, name), (mut batch, mut more))) = file.zip(first) else {
            return interrupt.check().map(|()| printer.status);
        };
        if batch.lines.is_empty() && more.is_ok() {
            note(format_args!("spicy-nim: {} holds no position", name.display()));
        }
        loop {
            printer.batch(batch.parse(&self.rules, name))?;
            interrupt.check()?;
            match more {
                Ok(true) => (batch, more) = TextBatch::read(&mut entries, &self.rules),
                Ok(false) => return Ok(printer.status),
                Err(cause) => return Ok(printer.status.and(report(&unreadable(cause).at(name)))),
            }
        }
    }
}

/// Entries of a file. Their texts share one buffer, as a million small ones are slow to allocate and to free.
#[derive(Default)]
struct TextBatch {
    texts: String,
    lines: Vec<(u64, Result<Range<usize>>)>,
}

impl TextBatch {
    /// The next entries, and whether more follow or why they cannot be read.
    fn read(
        entries: impl Iterator<Item = io::Result<PositionText>>,
        rules: &RulesArgs,
    ) -> (Self, io::Result<bool>) {
        let mut batch = Self::default();
        let mut groups = 0;
        for entry in entries {
            let PositionText { line, text } = match entry {
                Ok(entry) => entry,
                Err(cause) => return (batch, Err(cause)),
            };
            let start = batch.texts.len();
            let text = text.map(|text| batch.texts.push_str(&text));
            batch.lines.push((line, text.map(|()| start..batch.texts.len())));
            groups += rules.most_extra_groups(&batch.texts[start..]);
            if batch.lines.len() == BATCH_POSITIONS
                || batch.texts.len() >= BATCH_BYTES
                || groups >= BATCH_GROUPS
            {
                return (batch, Ok(true));
            }
        }
        (batch, Ok(false))
    }

    fn parse(self, rules: &RulesArgs, file: &Path) -> Vec<Result<Position>> {
        let positions = self.lines.into_par_iter().map(|(line, text)| {
            let position = text.and_then(|range| rules.position(&self.texts[range]));
            position.map_err(|error| error.at_line(line).at(file))
        });
        positions.collect()
    }
}

struct Printer {
    oracle: Oracle,
    grundy: bool,
    remoteness: bool,
    records: Option<Records>,
    status: Status,
}

impl Printer {
    fn batch(&mut self, parsed: Vec<Result<Position>>) -> Result<()> {
        let mut reported = |error| self.status = self.status.and(report(&error));
        let positions: Vec<_> =
            parsed.into_iter().filter_map(|parsed| parsed.map_err(&mut reported).ok()).collect();
        let answers = self.oracle.answers(&positions);
        let pages: Vec<_> = match positions.len() {
            ..PARALLEL_BATCH => vec![one_a_line(&positions)],
            _ => positions.par_chunks(PARALLEL_BATCH).map(one_a_line).collect(),
        };
        let texts: Vec<_> = pages.iter().flat_map(|page| page.lines()).collect();
        let spaces = " ".repeat(texts.iter().map(|text| text.len()).max().unwrap_or(0).min(WIDEST_COLUMN));
        let mut lines = TextOut::unstyled();
        let mut remotenesses = self.remoteness.then(|| self.oracle.remotenesses(&positions).into_iter());
        for ((position, text), answer) in positions.iter().zip(&texts).zip(answers) {
            let grundy =
                self.grundy.then(|| answer.clone().and_then(|_| self.oracle.grundy_and_source(position)));
            let found = Found { answer, grundy, remoteness: remotenesses.as_mut().and_then(Iterator::next) };
            if let Some((_, error)) =
                found.failures().find(|(_, error)| error.kind() == ErrorKind::Interrupted)
            {
                return Err(error.clone());
            }
            match &mut self.records {
                Some(records) => found.write_record(records, text)?,
                None => {
                    lines.write_all([text, spaces.get(text.len()..).unwrap_or("")])?;
                    found.write_verdict(&mut lines)?;
                }
            }
            let failure = found.failures().next();
            if let Some((what, error)) = failure {
                lines.flush()?;
                let error = error.clone().about(format_args!("{what}{text} is unknown"));
                self.status = self.status.and(report(&error));
            }
        }
        lines.flush()?;
        if positions.len() >= PARALLEL_BATCH {
            // Freeing them takes a tenth of the time, which neither the next batch nor the exit need wait for.
            rayon::spawn(move || drop(positions));
        }
        self.records.as_mut().map_or(Ok(()), Records::flush)
    }
}

/// What is found for one position. What was not asked for is `None`.
struct Found {
    answer: Result<Answer>,
    grundy: Option<Result<(u64, Source)>>,
    remoteness: Option<Result<u64>>,
}

impl Found {
    /// Each with the words that name what is unknown.
    fn failures(&self) -> impl Iterator<Item = (&'static str, &Error)> {
        let errors = [
            ("", self.answer.as_ref().err()),
            ("the Grundy value of ", self.grundy.as_ref().and_then(|found| found.as_ref().err())),
            ("the remoteness of ", self.remoteness.as_ref().and_then(|found| found.as_ref().err())),
        ];
        errors.into_iter().filter_map(|(what, error)| Some((what, error?)))
    }

    fn write_record(&self, records: &mut Records, position: &str) -> Result<()> {
        let answer = self.answer.as_ref().ok();
        let number = |value: Option<u64>| value.map_or(Field::Missing, |value| Field::Number(value.into()));
        let always = [
            Field::Text(position),
            Field::Text(answer.map_or("unknown", |answer| answer.outcome.letter())),
            answer.map_or(Field::Missing, |answer| Field::Text(answer.source.name())),
        ];
        let grundy = self.grundy.as_ref().map(|found| number(found.as_ref().ok().map(|&(value, _)| value)));
        let remoteness = self.remoteness.as_ref().map(|found| number(found.as_ref().ok().copied()));
        records.write(&chain!(always, grundy, remoteness).collect::<SmallVec<[_; 5]>>())
    }

    fn write_verdict(&self, lines: &mut TextOut) -> Result<()> {
        let Ok(Answer { outcome, source }) = self.answer else { return lines.line("  unknown") };
        if self.grundy.is_none() && self.remoteness.is_none() {
            // Printing is on one thread, so a long file would wait for a formatter.
            let outcome = if outcome == Outcome::Null { "  null      by " } else { "  non-null  by " };
            return lines.write_all([outcome, source.name(), "\n"]);
        }
        lines.write(format_args!("  {outcome:8}  by {source:7}"))?;
        match self.grundy {
            Some(Ok((value, by))) if by == source => lines.write(format_args!("  Grundy value {value}"))?,
            Some(Ok((value, by))) => lines.write(format_args!("  Grundy value {value} by {by}"))?,
            Some(Err(_)) => lines.write("  Grundy value unknown")?,
            None => {}
        }
        match self.remoteness {
            Some(Ok(moves)) => lines.line(format_args!("  remoteness {moves}")),
            Some(Err(_)) => lines.line("  remoteness unknown"),
            None => lines.line(""),
        }
    }
}

fn one_a_line(positions: &[Position]) -> String {
    positions.iter().join("\n")
}
