//! The commands `kernel`, `explain` and `play`, and the library's graphs.

#[path = "../common/mod.rs"]
mod common;

mod dot;
mod edge_lists;
mod explain;
mod kernel;
mod play;
mod saving;
mod tables;

use common::program::Run;
use itertools::Itertools;

/// Runs the program with no table at hand, and the arguments split at spaces.
fn run(line: &str, input: impl Into<Vec<u8>>) -> Run {
    Run::alone(&line.split(' ').collect::<Vec<_>>(), input)
}

fn records(jsonl: &str) -> Vec<serde_json::Value> {
    jsonl.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each vertex with its Grundy value, in the order of their names.
#[track_caller]
fn values(flags: &str, file: impl Into<Vec<u8>>) -> String {
    let all = records(&run(&format!("kernel - --format jsonl{flags}"), file).succeeds());
    let pairs =
        all.iter().map(|record| format!("{}={}", record["vertex"].as_str().unwrap(), record["grundy"]));
    pairs.sorted().join(" ")
}

/// Where lines break does not matter.
#[track_caller]
fn assert_has(text: &str, part: &str) {
    let words = |text: &str| text.split_whitespace().join(" ");
    assert!(words(text).contains(&words(part)), "no {part:?} in:\n{text}");
}

/// A small position of any kind, and the flags of some rules, each after a space.
fn random_game(random: &mut fastrand::Rng) -> (String, String) {
    let [a, b, c] = [(); 3].map(|()| (0..random.usize(1..=2)).map(|_| random.u8(1..=4)).join(","));
    let position = match random.u8(..6) {
        0 => format!("{a},{b}"),
        1 => format!("{a},{b};{c}"),
        2 => format!("{a},{b};{c}H"),
        3 => format!("{a};{b}|{c}"),
        4 => format!("({a};{b})+({c};2)H"),
        _ => format!("{a},{b} --no-repeat"),
    };
    let flags =
        [["", " --misere"][random.usize(..2)], ["", "", " --take 1,2", " --take 2,3"][random.usize(..4)]];
    (position, flags.concat())
}
