//! Commands that answer for given positions.

mod rules;

use clap::Subcommand;

use crate::cli::args::Global;
use crate::cli::status::Status;
use crate::error::Result;
pub(crate) use rules::RulesArgs;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _global: &Global) -> Result<Status> {
        match self {}
    }
}
