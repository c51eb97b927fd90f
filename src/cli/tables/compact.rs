//! The `compact` command.

use std::path::PathBuf;

use super::info;
use crate::cli::args::Global;
use crate::cli::progress::Phases;
use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::Status;
use crate::error::{ErrorKind, Result};
use crate::table::Table;

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty directory for the copy
    #[arg(long, value_name = "DIR")]
    to: PathBuf,
    /// Copy only the positions with at most N sticks
    #[arg(long, value_name = "N")]
    max_total: Option<u32>,
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let table = Table::open(global.table_dir())?;
    let max_total = args.max_total.unwrap_or(table.max_total());
    let copy = {
        let progress = Phases::default();
        table
            .compact(&args.to, max_total, &interrupt_on_signal(), |done, total| {
                progress.show("compacting", "bit", [0, done, total])
            })
            .map_err(|error| match error.kind() {
                ErrorKind::Interrupted => error.advise("the copy is unfinished: run the same command again"),
                _ => error,
            })?
    };
    info::print(&copy, global.format).map(|()| Status::Done)
}
