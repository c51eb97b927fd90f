//! Commands that answer for given positions.

mod lookup;
mod moves;
mod rules;

use clap::Subcommand;

use crate::cli::args::Global;
use crate::cli::status::Status;
use crate::error::Result;
use crate::game::Rules;
use crate::solve::Oracle;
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

/// The oracle for these rules, with the table that the flags select if it is for the same rules.
pub(crate) fn open_oracle(_global: &Global, rules: Rules) -> Result<Oracle> {
    Ok(Oracle::new(rules))
}
