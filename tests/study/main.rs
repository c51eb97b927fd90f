//! `list`, `check` and `complete`, against a naive solver and a naive evaluator.

#[path = "../common/mod.rs"]
mod common;

mod commands;
mod complete;
mod counts;
mod formula;
mod language;
mod library;
mod others;
mod patterns;
mod pictures;
mod scans;
mod sources;
mod variants;

use std::collections::HashMap;

use common::naive::{self, UNLIMITED};
use common::program::{Run, program_in};
use spicy_nim::{GenerateOptions, Heat, Position, Space, Table, generate};
use tempfile::TempDir;

fn table(space: Space, max_total: u32) -> (Table, TempDir) {
    let dir = tempfile::tempdir().unwrap();
    (generate(dir.path(), &GenerateOptions::new(max_total).space(space)).unwrap(), dir)
}

fn run_in(dir: &TempDir, args: &[&str]) -> Run {
    Run::of(program_in(dir), args, "")
}

fn run(args: &[&str]) -> Run {
    Run::alone(args, "")
}

/// Whether each position is null by the naive solver, hot and cold ones alike.
fn naive_outcomes(max_total: u64, misere: bool) -> HashMap<Position, bool> {
    let solved = naive::solve(max_total as u32, UNLIMITED, UNLIMITED, misere).into_iter();
    let both =
        solved.flat_map(|(sides, (cold, hot))| [(sides.clone(), Heat::Cold, cold), (sides, Heat::Hot, hot)]);
    both.map(|((bland, spicy), heat, null)| (Position::new(bland, spicy, heat), null)).collect()
}

fn total(position: &Position) -> u64 {
    position.bland().iter().chain(position.spicy()).sum()
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// The records that a command prints as JSON Lines. It must succeed.
fn records(line: &str) -> Vec<serde_json::Value> {
    let run = run(&words(&format!("{line} --format jsonl")));
    assert_eq!(run.status, 0, "{line}: {}", run.err);
    run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn expected(name: &str) -> Vec<csv::StringRecord> {
    let path = format!("{}/data/expected/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    csv::Reader::from_path(path).unwrap().records().map(Result::unwrap).collect()
}
