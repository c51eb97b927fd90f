//! Positions, the oracle, and the `lookup` and `moves` commands.

#[path = "../common/mod.rs"]
mod common;

mod against_rules;
mod certificates;
mod commands;
mod files;
mod formulas;
mod hardness;
mod known_answers;
#[cfg(target_os = "linux")]
mod large;
#[cfg(target_os = "linux")]
mod memory;
mod notation;
mod provers;
mod remoteness;
mod tables;
mod theorems;

use std::path::Path;

use common::naive;
use common::program::{Run, program_in};
use spicy_nim::{Oracle, Position, Rules};

fn position(text: &str) -> Position {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

fn oracle(misere: bool, takes: &[u64]) -> Oracle {
    let rules = if misere { Rules::default().misere() } else { Rules::default() };
    Oracle::new(if takes.is_empty() { rules } else { rules.take(takes.iter().copied()).unwrap() })
}

fn run(args: &[&str], stdin: &[u8]) -> Run {
    Run::alone(args, stdin)
}

/// `variable` is the value of `$SPICY_NIM_TABLE`; an empty one counts as unset.
fn run_in(dir: &Path, variable: &str, args: &[&str], stdin: &[u8]) -> Run {
    let mut command = program_in(dir);
    command.env("SPICY_NIM_TABLE", variable);
    Run::of(command, args, stdin)
}
