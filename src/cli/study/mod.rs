//! Commands that go through a whole space or family of positions.

mod check;
mod columns;
mod complete;
mod list;
mod scan;

use clap::Subcommand;

use crate::cli::args::Global;
use crate::cli::status::Status;
use crate::error::Result;

#[derive(Subcommand)]
pub enum Command {
    Complete(complete::Complete),
    List(list::List),
    Check(check::Check),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Status> {
        match self {
            Self::Complete(command) => command.run(global),
            Self::List(command) => command.run(global),
            Self::Check(command) => command.run(global),
        }
    }
}
