//! `list`, `check` and `complete`, against a naive solver and a naive evaluator.

mod commands;
mod complete;
mod formula;
mod language;
mod naive;
mod pictures;
mod scans;
mod variants;

use std::process::Output;

use spicy_nim::{GenerateOptions, Space, Table, generate};
use tempfile::TempDir;

fn table(space: Space, max_total: u32) -> (Table, TempDir) {
    let dir = tempfile::tempdir().unwrap();
    (generate(dir.path(), &GenerateOptions::new(max_total).space(space)).unwrap(), dir)
}

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs the program in a directory, which is also where its temporary files go.
fn run_in(dir: &TempDir, args: &[&str]) -> Run {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_spicy-nim"));
    command.current_dir(dir).env("TMPDIR", dir.path()).env_remove("SPICY_NIM_TABLE").args(args);
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: status.code().unwrap(), stdout, stderr }
}

fn run(args: &[&str]) -> Run {
    run_in(&tempfile::tempdir().unwrap(), args)
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// The records that a command prints as JSON Lines. It must succeed.
fn records(line: &str) -> Vec<serde_json::Value> {
    let run = run(&words(&format!("{line} --format jsonl")));
    assert_eq!(run.status, 0, "{line}: {}", run.stderr);
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn expected(name: &str) -> Vec<csv::StringRecord> {
    let path = format!("{}/data/expected/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    csv::Reader::from_path(path).unwrap().records().map(Result::unwrap).collect()
}
