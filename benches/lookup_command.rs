//! Times the `lookup` command, process start included: `cargo bench --bench lookup_command [-- TOTAL]`.
//!
//! It reads the table that `$SPICY_NIM_TABLE` names, or else makes a temporary one of total 70.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use fastrand::Rng;
use itertools::Itertools;
use spicy_nim::{GenerateOptions, Heat, Position, Table, generate};

const FILE_POSITIONS: usize = 1_000_000;
const SINGLE_LOOKUPS: usize = 101;

fn random_rows(rng: &mut Rng, mut sticks: u64) -> Vec<u64> {
    let mut rows = Vec::new();
    while sticks > 0 {
        let longest = if rng.u8(..3) == 0 { sticks } else { sticks.min(9) };
        rows.push(rng.u64(1..=longest));
        sticks -= rows[rows.len() - 1];
    }
    rows
}

/// In the last ten layers, where the blocks are largest, and not settled by eating the spice.
fn random_position(rng: &mut Rng, max_total: u64) -> Position {
    let total = rng.u64(max_total.saturating_sub(9)..=max_total);
    let spicy = rng.u64(..=total / 2);
    let heat = if rng.bool() { Heat::Hot } else { Heat::Cold };
    Position::new(random_rows(rng, total - spicy), random_rows(rng, spicy), heat)
}

fn seconds(table: Option<&Path>, dir: &Path, args: &[&str]) -> f64 {
    let mut command = Command::new(env!("CARGO_BIN_EXE_spicy-nim"));
    command.current_dir(dir).env("SPICY_NIM_TABLE", table.unwrap_or(Path::new("")));
    let start = Instant::now();
    assert!(command.arg("lookup").args(args).stdout(Stdio::null()).status().unwrap().success());
    start.elapsed().as_secs_f64()
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let named = std::env::var_os("SPICY_NIM_TABLE").map(|dir| std::path::absolute(dir).unwrap());
    let dir: PathBuf = named.unwrap_or_else(|| {
        let total = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(70);
        let dir = scratch.path().join("table");
        generate(&dir, &GenerateOptions::new(total)).unwrap();
        dir
    });
    let (max_total, mut rng) = (Table::open(&dir).unwrap().max_total().into(), Rng::with_seed(1));
    println!("table of total {max_total}");

    let one = |_| seconds(Some(&dir), scratch.path(), &[&random_position(&mut rng, max_total).to_string()]);
    let times = (0..SINGLE_LOOKUPS).map(one).sorted_by(f64::total_cmp).collect_vec();
    let [median, slowest] = [SINGLE_LOOKUPS / 2, SINGLE_LOOKUPS - 1].map(|rank| times[rank] * 1e3);
    println!("one lookup: median {median:.1} ms, slowest of {SINGLE_LOOKUPS} {slowest:.1} ms");

    let mut write_file = |max_total| {
        let lines = (0..FILE_POSITIONS).map(|_| random_position(&mut rng, max_total)).join("\n");
        std::fs::write(scratch.path().join("positions.txt"), lines).unwrap();
    };
    let report = |name: &str, table, format| {
        let seconds = seconds(table, scratch.path(), &["--file", "positions.txt", "--format", format]);
        println!(
            "a million positions, {name}: {seconds:.2} s, {:.0} a second",
            FILE_POSITIONS as f64 / seconds
        );
    };
    write_file(max_total);
    for format in ["text", "csv", "jsonl"] {
        report(format, Some(&*dir), format);
    }
    write_file(60);
    report("to total 60 with no table", None, "csv");
}
