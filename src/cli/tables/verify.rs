//! The `verify` command.

use std::sync::Arc;

use indicatif::{HumanBytes, HumanCount};

use crate::cli::args::Global;
use crate::cli::output::{Field, Lines, Records};
use crate::cli::progress::Phases;
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::{Status, report};
use crate::error::Result;
use crate::generate::{Audit, Checking};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Args {
    /// Also rederive every bit from the rules, move by move
    #[arg(long)]
    deep: bool,
    /// With --deep: rederive only the positions with at most N sticks
    #[arg(long, value_name = "N", requires = "deep")]
    max_total: Option<u32>,
    /// Also rederive N random positions of the top totals from their moves
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// Also fail unless the bits give this digest, by the method of either format
    #[arg(long, value_name = "HEX", value_parser = parse_digest)]
    digest: Option<String>,
}

fn parse_digest(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    let is_digest = text.len() == 32 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
    is_digest
        .then(|| text.to_ascii_lowercase())
        .ok_or("a digest is 32 hexadecimal digits, as `info` shows it")
}

fn audit() -> Audit {
    let phases = Phases::default();
    let listener = move |checking, done, total| {
        let (doing, unit) = match checking {
            Checking::Checksums => ("checksums", "B"),
            Checking::FullTable => ("a full table to compare with", "bit"),
            Checking::Rules => ("rederiving", "bit"),
            Checking::Digest => ("digest", "bit"),
            Checking::FirstDigest => ("digest of format 1", "bit"),
            Checking::Sample => ("sample", " positions"),
        };
        phases.show(doing, unit, [0, done, total]);
    };
    Audit { interrupt: interrupt_on_signal(), listener: Arc::new(listener) }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let (table, audit) = (Table::open(global.table_dir())?, audit());
    let deep = args.deep.then(|| args.max_total.unwrap_or(table.max_total()));
    deep.map_or(Ok(()), |max_total| table.check_reaches(max_total))?;
    let faults = audit.faults(&table)?;
    if !faults.is_empty() {
        drop(audit);
        return Ok(faults.iter().map(report).fold(Status::Failure, Status::and));
    }
    args.digest.iter().try_for_each(|digest| audit.has_digest(&table, digest))?;
    args.sample.map_or(Ok(()), |count| audit.sample(&table, count))?;
    deep.map_or(Ok(()), |max_total| audit.deep(&table, max_total))?;
    drop(audit);

    let names = ["max_total", "bytes", "digest", "rederived_total", "sampled"];
    if let Some(mut records) = Records::start(global.format, &names)? {
        records.write(&[
            Field::Number(table.max_total().into()),
            Field::Number(table.bytes().into()),
            Field::Text(table.digest()),
            deep.map_or(Field::Missing, |total| Field::Number(total.into())),
            args.sample.map_or(Field::Missing, |count| Field::Number(count.into())),
        ])?;
        return records.flush().map(|()| Status::Done);
    }
    let mut out = Lines::new();
    out.line(format_args!(
        "All checksums match: {}, to total {}.",
        HumanBytes(table.bytes()),
        table.max_total()
    ))?;
    if let Some(digest) = &args.digest {
        out.line(format_args!("The bits give the digest {digest}."))?;
    }
    if let Some(count) = args.sample {
        out.line(format_args!(
            "{} random positions of the top totals follow from their moves.",
            HumanCount(count)
        ))?;
    }
    if let Some(max_total) = deep {
        out.line(format_args!("Every bit up to total {max_total} follows from the rules."))?;
    }
    out.flush().map(|()| Status::Done)
}
