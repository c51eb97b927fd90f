//! Opening what commands take their answers and their positions from.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::cli::args::Global;
use crate::error::Result;
use crate::game::{Rules, unreadable};
use crate::solve::Oracle;
use crate::table::Table;

/// The oracle for these rules, with the table that the flags select if it is for the same rules.
pub(crate) fn open_oracle(global: &Global, rules: Rules) -> Result<Oracle> {
    let fits = |table: &Table| global.table_flag().is_some() || table.check_rules(&rules).is_ok();
    match global.optional_table()?.filter(fits) {
        Some(table) => Oracle::new(rules).table(table),
        None => Ok(Oracle::new(rules)),
    }
}

/// A file of positions, or stdin for `-`, and its name in messages.
pub(crate) fn open_positions(path: &Path) -> Result<(Box<dyn Read>, &Path)> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin().lock()), Path::new("stdin")));
    }
    Ok((Box::new(File::open(path).map_err(|cause| unreadable(cause).at(path))?), path))
}
