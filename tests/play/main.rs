//! The commands `kernel`, `explain` and `play`, and the library's graphs.

mod dot;
mod edge_lists;
mod explain;
mod kernel;
mod play;
mod tables;

use assert_cmd::Command;
use itertools::Itertools;

/// What a run of the program left behind.
struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    /// The output of a run that must have succeeded.
    #[track_caller]
    fn done(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    /// The message of a run that must have failed with this status.
    #[track_caller]
    fn failed(self, status: i32) -> String {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self.err
    }
}

/// Runs the program with no table at hand.
fn run_args(args: &[&str], input: impl Into<Vec<u8>>) -> Run {
    let dir = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_spicy-nim"));
    command.current_dir(dir.path()).env_remove("SPICY_NIM_TABLE").env("NO_COLOR", "1");
    let output = command.args(args).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// The same, with the arguments split at spaces.
fn run(line: &str, input: impl Into<Vec<u8>>) -> Run {
    run_args(&line.split(' ').collect::<Vec<_>>(), input)
}

fn records(jsonl: &str) -> Vec<serde_json::Value> {
    jsonl.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each vertex with its Grundy value, in the order of their names.
#[track_caller]
fn values(flags: &str, file: impl Into<Vec<u8>>) -> String {
    let all = records(&run(&format!("kernel - --format jsonl{flags}"), file).done());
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
