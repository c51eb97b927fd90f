//! Commands that answer for given positions.

mod lookup;
mod moves;
mod open;
mod proofs;
mod rules;

use clap::Subcommand;

use crate::cli::args::Global;
use crate::cli::status::Status;
use crate::error::Result;
pub(crate) use open::{open_oracle, open_positions};
pub(crate) use proofs::ProofArgs;
pub(crate) use rules::RulesArgs;

#[derive(Subcommand)]
pub enum Command {
    Lookup(lookup::Lookup),
    Moves(moves::Moves),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Status> {
        match self {
            Self::Lookup(command) => command.run(global),
            Self::Moves(command) => command.run(global),
        }
    }
}
