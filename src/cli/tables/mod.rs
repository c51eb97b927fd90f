//! Commands about a table itself.

mod compact;
mod dry_run;
mod generate;
mod info;
mod launcher;
mod stats;
mod verify;

use clap::Subcommand;

use crate::cli::args::Global;
use crate::cli::status::Status;
use crate::error::Result;

#[derive(Subcommand)]
pub enum Command {
    /// Create, resume, extend or repair a table of null positions
    #[command(after_help = "Examples:\n  spicy-nim generate --max-total 64\n  \
        spicy-nim generate --max-total 400 --bland-rows 3 --spicy-rows 2 --table few-rows\n  \
        spicy-nim generate --max-total 100 --compact --memory 12G --dry-run")]
    Generate(generate::Args),
    /// Count the positions of a table, and the null ones
    #[command(after_help = "Examples:\n  spicy-nim stats\n  spicy-nim stats --by sides --format csv")]
    Stats(stats::Args),
    /// Say what a table holds
    #[command(after_help = "Example:\n  spicy-nim info --format jsonl")]
    Info,
    /// Test a table's checksums, or rederive every bit from the rules
    #[command(
        after_help = "Examples:\n  spicy-nim verify\n  spicy-nim verify --sample 10000\n  spicy-nim verify --deep --max-total 50"
    )]
    Verify(verify::Args),
    /// Write a small copy of a table, to publish
    #[command(
        after_help = "Examples:\n  spicy-nim compact --to small\n  spicy-nim compact --to smaller --max-total 30"
    )]
    Compact(compact::Args),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Status> {
        match self {
            Self::Generate(args) => generate::run(&args, global),
            Self::Stats(args) => stats::run(&args, global),
            Self::Info => info::run(global),
            Self::Verify(args) => verify::run(&args, global),
            Self::Compact(args) => compact::run(&args, global),
        }
    }
}
