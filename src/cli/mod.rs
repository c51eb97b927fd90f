//! The command line: parse, call the library, print. It is no part of the library's API.

mod args;
mod coach;
mod kernel;
mod output;
mod positions;
mod progress;
mod signals;
mod status;
mod study;
mod tables;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use args::Global;

/// Null positions of spicy nim: tabulate them, look them up, play them, and test patterns.
#[derive(Parser)]
#[command(name = "spicy-nim", version)]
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
    #[command(flatten)]
    Study(study::Command),
    #[command(flatten)]
    Kernel(kernel::Command),
}

/// Runs a command line, the program's name first, and gives the exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let Cli { command, global } = Cli::parse_from(args);
    let result = match command {
        Command::Tables(command) => command.run(&global),
        Command::Positions(command) => command.run(&global),
        Command::Coach(command) => command.run(&global),
        Command::Study(command) => command.run(&global),
        Command::Kernel(command) => command.run(&global),
    };
    result.unwrap_or_else(|error| status::report(&error)) as u8
}
