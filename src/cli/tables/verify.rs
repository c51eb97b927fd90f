//! The `verify` command.

use indicatif::{HumanBytes, HumanCount};

use crate::cli::args::Global;
use crate::cli::output::{Field, Records, TextOut};
use crate::cli::progress::Phases;
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::{Status, report};
use crate::error::Result;
use crate::generate::{Audit, Checking, Checks, has_old_digest, parse_digest};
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
    /// Also fail unless the bits give this digest, or a table of format 1 or 2 has recorded it
    #[arg(long, value_name = "HEX", value_parser = parse_digest)]
    digest: Option<String>,
}

/// Its progress is shown until it is dropped.
pub fn audit() -> Audit {
    let phases = Phases::default();
    let listener = move |checking: Checking, done, total| {
        let unit = match checking {
            Checking::Checksums => "B",
            Checking::Sample => " positions",
            _ => "bit",
        };
        phases.show(&checking.to_string(), unit, [0, done, total]);
    };
    Audit::new().interrupt(interrupt_on_signal()).listener(listener)
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let table = Table::open(global.table_dir())?;
    let deep = args.deep.then(|| args.max_total.unwrap_or(table.max_total()));
    let faults =
        audit().verify(&table, &Checks { digest: args.digest.clone(), sample: args.sample, deep })?;
    if !faults.is_empty() {
        return Ok(faults.iter().map(report).fold(Status::Failure, Status::and));
    }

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
    let mut out = TextOut::new();
    out.line(format_args!(
        "All checksums match: {}, to total {}.",
        HumanBytes(table.bytes()),
        table.max_total()
    ))?;
    if let Some(digest) = &args.digest {
        let source = if has_old_digest(&table, digest) { "table has recorded" } else { "bits give" };
        out.line(format_args!("The {source} the digest {digest}."))?;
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
