//! Commands that teach: `explain` and `play`.

use clap::Subcommand;

use crate::cli::args::Global;
use crate::cli::status::Status;
use crate::error::Result;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _global: &Global) -> Result<Status> {
        match self {}
    }
}
