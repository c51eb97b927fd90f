//! The `verify` command.

use indicatif::{HumanBytes, HumanCount};

use crate::cli::args::Global;
use crate::cli::output::{Field, Records, TextOut};
use crate::cli::progress::Phases;
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::{Status, report};
use crate::error::Result;
use crate::generate::{Audit, Checking, parse_digest};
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

fn audit() -> Audit {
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
    let mut out = TextOut::new();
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
