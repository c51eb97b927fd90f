//! The `verify` command.

use indicatif::HumanBytes;

use crate::cli::args::Global;
use crate::cli::output::{Field, Lines, Records};
use crate::cli::progress::Progress;
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::{Status, note, report};
use crate::error::{Error, Result};
use crate::generate::{GenerateOptions, generate, machine_budget};
use crate::interrupt::Interrupt;
use crate::table::{Table, temporary_dir};

#[derive(clap::Args)]
pub struct Args {
    /// Also rederive every bit from the rules, move by move
    #[arg(long)]
    deep: bool,
    /// With --deep: rederive only the positions with at most N sticks
    #[arg(long, value_name = "N", requires = "deep")]
    max_total: Option<u32>,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let table = Table::open(global.table_dir())?;
    let deep = args.deep.then(|| args.max_total.unwrap_or(table.max_total()));
    if deep > Some(table.max_total()) {
        return Err(Error::input(format!(
            "the table stops at total {}; give a --max-total up to that",
            table.max_total()
        )));
    }
    let faults = {
        let progress = Progress::new(table.bytes(), "B");
        table.faults(&|bytes| progress.add(bytes, "checksums"))?
    };
    if !faults.is_empty() {
        return Ok(faults.iter().map(report).fold(Status::Failure, Status::and));
    }
    if let Some(max_total) = deep {
        table.check_room_to_rederive(max_total, machine_budget())?;
        check_rules(&table, max_total, &interrupt_on_signal())?;
    }
    if let Some(mut records) =
        Records::start(global.format, &["max_total", "bytes", "digest", "rederived_total"])?
    {
        let rederived = deep.map_or(Field::Missing, |total| Field::Number(total.into()));
        records.write(&[
            Field::Number(table.max_total().into()),
            Field::Number(table.bytes().into()),
            Field::Text(table.digest()),
            rederived,
        ])?;
        return records.flush().map(|()| Status::Done);
    }
    let mut out = Lines::new();
    out.line(format_args!(
        "All checksums match: {}, to total {}.",
        HumanBytes(table.bytes()),
        table.max_total()
    ))?;
    if let Some(max_total) = deep {
        out.line(format_args!("Every bit up to total {max_total} follows from the rules."))?;
    }
    out.flush().map(|()| Status::Done)
}

fn check_rules(table: &Table, max_total: u32, interrupt: &Interrupt) -> Result<()> {
    if table.is_compact() {
        note(
            "A compact copy has no hot bits to rederive from, so a temporary full table is checked and compared.",
        );
        let options = GenerateOptions::new(max_total).space(table.space()).interrupt(interrupt.clone());
        let dir = temporary_dir()?;
        let full = generate(&dir, &options.listener(super::generate::reporter()))?;
        return check_rules(&full, max_total, interrupt).and_then(|()| table.check_copy_of(&full, interrupt));
    }
    let progress = Progress::new(2 * table.index().stored_pairs(max_total), "bit");
    table.rederive(max_total, interrupt, &|bits| progress.add(bits, "rederiving"))
}
