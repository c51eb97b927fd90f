//! Flags that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::output::Format;
use crate::rank::{Bounds, Space};

const DEFAULT_TABLE: &str = "spicy-nim-table";
const TABLE_VARIABLE: &str = "SPICY_NIM_TABLE";

#[derive(Args)]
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
    pub fn named_table(&self) -> Option<PathBuf> {
        let variable = || std::env::var_os(TABLE_VARIABLE).filter(|dir| !dir.is_empty()).map(PathBuf::from);
        self.table.clone().or_else(variable)
    }

    pub fn table_dir(&self) -> PathBuf {
        self.named_table().unwrap_or_else(|| DEFAULT_TABLE.into())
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
