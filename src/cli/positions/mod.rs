//! Commands that answer for given positions.

mod lookup;
mod moves;
mod rules;

use clap::Subcommand;

use crate::cli::args::Global;
use crate::cli::status::{Status, note};
use crate::error::{ErrorKind, Result};
use crate::game::Rules;
use crate::solve::Oracle;
use crate::table::{Manifest, Table};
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
pub(crate) fn open_oracle(global: &Global, rules: Rules) -> Result<Oracle> {
    let fits = |table: &Table| global.table_flag().is_some() || table.check_rules(&rules).is_ok();
    match open_table(global)?.filter(fits) {
        Some(table) => Oracle::new(rules).table(table),
        None => Ok(Oracle::new(rules)),
    }
}

/// Gives `None` where there is no default table, and for a table whose first layers are still to come.
fn open_table(global: &Global) -> Result<Option<Table>> {
    let dir = global.table_dir();
    let is_unborn = || matches!(Manifest::read(&dir), Ok(Some(Manifest { max_total: None, .. })));
    match Table::open(&dir) {
        Err(error) if error.kind() == ErrorKind::Input && global.named_table().is_none() => {
            if dir.exists() {
                note(format_args!("spicy-nim: going on without a table: {error}"));
            }
            Ok(None)
        }
        Err(_) if is_unborn() => Ok(None),
        table => table.map(Some),
    }
}
