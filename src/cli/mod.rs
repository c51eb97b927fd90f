//! The command line: parse, call the library, print. It is no part of the library's API.

mod advice;
mod aligned;
mod args;
mod coach;
mod kernel;
mod manual;
mod output;
mod picture;
mod positions;
mod progress;
mod prove;
mod save;
#[cfg(feature = "serve")]
mod serve;
mod signals;
mod status;
mod study;
mod tables;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use args::Global;
use output::{Format, no_bfile};

const OVERVIEW: &str = "\
In (2,9;6,4), the rows 2 and 9 are bland and 6 and 4 are spicy. A move takes
sticks from one row. After a spicy move the position is hot, written (2,9;6,1)H,
and the next move must be bland. Whoever cannot move loses. A position is null
when the player to move loses.

Exit status: 0 done, 1 failure or damage, 2 bad usage or input, 3 out of reach,
4 claim refuted, 130 interrupted.

Examples:
  spicy-nim generate --max-total 50
  spicy-nim lookup '(2,9;6,4)'
  spicy-nim play --game fort-boyard";

/// Null positions of spicy nim: tabulate them, look them up, play them, and test patterns.
#[derive(Parser)]
#[command(name = "spicy-nim", version, after_help = OVERVIEW)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Tables(tables::Command),
    #[command(flatten)]
    Positions(positions::Command),
    #[command(flatten)]
    Coach(coach::Command),
    #[cfg(feature = "serve")]
    Serve(serve::Serve),
    #[command(flatten)]
    Study(study::Command),
    Prove(prove::Prove),
    #[command(flatten)]
    Kernel(kernel::Command),
    #[command(flatten)]
    Manual(manual::Command),
}

/// Runs a command line, the program's name first, and gives the exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let mut program = args::expanding_tildes(Cli::command());
    let matches = program.try_get_matches_from_mut(args).unwrap_or_else(|error| error.exit());
    let Cli { command, global } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.format(&mut program).exit());
    // Refused here, so that no command finds out when its work is done.
    if global.format == Format::Bfile
        && !matches!(matches.subcommand_name(), Some("list" | "complete" | "stats"))
    {
        return status::report(&no_bfile()) as u8;
    }
    crate::machine::share_one_heap_if_limited();
    match &command {
        // It has a pool of its own.
        Command::Tables(tables::Command::Generate(_)) => {}
        Command::Positions(positions::Command::Lookup(lookup)) if lookup.is_single() => {
            crate::machine::stay_on_this_thread()
        }
        _ => crate::machine::start_global_pool(),
    }
    let result = match command {
        Command::Tables(command) => command.run(&global),
        Command::Positions(command) => command.run(&global),
        Command::Coach(command) => command.run(&global),
        #[cfg(feature = "serve")]
        Command::Serve(command) => command.run(&global),
        Command::Study(command) => command.run(&global),
        Command::Prove(command) => command.run(&global),
        Command::Kernel(command) => command.run(&global),
        Command::Manual(command) => command.run(Cli::command()),
    };
    result.unwrap_or_else(|error| status::report(&error)) as u8
}
