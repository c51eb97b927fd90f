//! Commands that teach: `explain` and `play`.

mod advice;
mod board;
mod explain;
mod play;
mod request;
mod transcript;

use clap::Subcommand;

use crate::cli::args::Global;
use crate::cli::status::Status;
use crate::error::Result;

#[derive(Subcommand)]
pub enum Command {
    /// Say who wins and why, with a line of best play; or find the move that lost a game
    #[command(after_help = "Examples:
  spicy-nim explain '(2,9;6,4)'
  spicy-nim explain --game fort-boyard 20 19 17 16 13")]
    Explain(explain::Explain),
    /// Play a game against perfect play
    #[command(after_help = "Examples:
  spicy-nim play '(2,8;6,4)'
  spicy-nim play --game fort-boyard --first computer")]
    Play(play::Play),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Status> {
        match self {
            Self::Explain(command) => command.run(global),
            Self::Play(command) => command.run(global),
        }
    }
}
