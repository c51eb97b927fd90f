//! Positions, the oracle, and the `lookup` and `moves` commands.

mod against_rules;
mod commands;
mod files;
mod formulas;
mod hardness;
mod known_answers;
#[cfg(target_os = "linux")]
mod large;
mod naive;
mod notation;
mod provers;
mod tables;

use std::path::Path;

use spicy_nim::{Oracle, Position, Rules};

fn position(text: &str) -> Position {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

fn oracle(misere: bool, takes: &[u64]) -> Oracle {
    let rules = if misere { Rules::default().misere() } else { Rules::default() };
    Oracle::new(if takes.is_empty() { rules } else { rules.take(takes.iter().copied()).unwrap() })
}

struct Run {
    status: i32,
    out: String,
    err: String,
}

/// Runs the program in an empty directory, so that there is no default table.
fn run(args: &[&str], stdin: &[u8]) -> Run {
    run_in(tempfile::tempdir().unwrap().path(), "", args, stdin)
}

/// `variable` is the value of `$SPICY_NIM_TABLE`; an empty one counts as unset.
fn run_in(dir: &Path, variable: &str, args: &[&str], stdin: &[u8]) -> Run {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_spicy-nim"));
    command.current_dir(dir).env("SPICY_NIM_TABLE", variable).env("TMPDIR", dir);
    let output = command.args(args).write_stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}
