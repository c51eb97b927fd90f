//! Flags that several commands share.

use std::any::TypeId;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Arg, Args, Command};

use crate::cli::advice::with_advice;
use crate::cli::output::Format;
use crate::cli::status::note;
use crate::error::{ErrorKind, Result};
use crate::rank::{Bounds, Space};
use crate::table::{Directory, Manifest, Table};

const DEFAULT_TABLE: &str = "spicy-nim-table";
const TABLE_VARIABLE: &str = "SPICY_NIM_TABLE";

/// Makes every path that the command takes go through [`expand_tilde`].
pub fn expanding_tildes(command: Command) -> Command {
    let expanding = |arg: Arg| match arg.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
        true => arg.value_parser(PathBufValueParser::new().map(expand_tilde)),
        false => arg,
    };
    command.mut_args(expanding).mut_subcommands(expanding_tildes)
}

/// A shell leaves the `~` of `--table=~/t`, and of a quoted variable, as it is.
fn expand_tilde(path: PathBuf) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) if !path.exists() => home.join(rest),
        _ => path,
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Common options")]
pub struct Global {
    /// The table's directory [default: $SPICY_NIM_TABLE, else ./spicy-nim-table]
    #[arg(long, global = true, value_name = "DIR")]
    table: Option<PathBuf>,
    /// How results are written
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
}

impl Global {
    /// The directory that `--table` names, if it was given.
    pub fn table_flag(&self) -> Option<&Path> {
        self.table.as_deref()
    }

    /// The directory named by flag or variable. Unlike the default one, it must exist.
    fn named_table(&self) -> Option<PathBuf> {
        let variable = || std::env::var_os(TABLE_VARIABLE).filter(|dir| !dir.is_empty()).map(PathBuf::from);
        self.table.clone().or_else(|| variable().map(expand_tilde))
    }

    pub fn table_dir(&self) -> PathBuf {
        self.named_table().unwrap_or_else(|| DEFAULT_TABLE.into())
    }

    /// The table for a command that can do without one. Gives `None` where there is no default table, and for a
    /// table whose first layers are still to come.
    pub fn optional_table(&self) -> Result<Option<Table>> {
        let dir = self.table_dir();
        let is_unborn =
            || matches!(Manifest::read(&Directory::new(&dir)), Ok(Some(Manifest { max_total: None, .. })));
        match Table::open(&dir) {
            Err(_) if is_unborn() => Ok(None),
            Err(error) if error.kind() == ErrorKind::Input && self.named_table().is_none() => {
                if dir.exists() {
                    note(format_args!("spicy-nim: going on without a table: {}", with_advice(&error)));
                }
                Ok(None)
            }
            table => table.map(Some),
        }
    }
}

#[derive(Args)]
pub struct SpaceArgs {
    /// Only positions with at most R bland rows
    #[arg(long, value_name = "R")]
    bland_rows: Option<u32>,
    /// Only positions with at most R spicy rows
    #[arg(long, value_name = "R")]
    spicy_rows: Option<u32>,
    /// Only positions with no bland row longer than L
    #[arg(long, value_name = "L")]
    longest_bland: Option<u32>,
    /// Only positions with no spicy row longer than L
    #[arg(long, value_name = "L")]
    longest_spicy: Option<u32>,
}

impl SpaceArgs {
    pub fn space(&self, misere: bool) -> Space {
        Space {
            bland: Bounds { rows: self.bland_rows, longest: self.longest_bland },
            spicy: Bounds { rows: self.spicy_rows, longest: self.longest_spicy },
            misere,
        }
    }
}
