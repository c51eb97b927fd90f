//! Times lookups in a table: `cargo bench --bench lookup [-- TABLE]`. Without a table it makes total 70.

use std::fmt::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use fastrand::Rng;
use spicy_nim::{GenerateOptions, Heat, Multisets, Position, Table, generate};

/// Positions of the top ten totals with no more spicy sticks than bland ones, which no block settles.
fn random_positions(max_total: u32, count: usize) -> Vec<Position> {
    let multisets: Vec<_> = (0..=max_total).map(|total| Multisets::new(total).unwrap()).collect();
    let mut random = Rng::with_seed(1);
    let mut position = || {
        let total = random.u32(max_total.saturating_sub(9)..=max_total);
        let (spicy, heat) = (random.u32(0..=total / 2), if random.bool() { Heat::Hot } else { Heat::Cold });
        let [bland, spicy] = [total - spicy, spicy].map(|sticks| {
            let side = &multisets[sticks as usize];
            side.unrank(random.u64(..side.count())).unwrap()
        });
        Position::new(bland, spicy, heat)
    };
    (0..count).map(|_| position()).collect()
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(times: impl Iterator<Item = f64>) -> f64 {
    let mut times: Vec<_> = times.collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() {
    let scratch = tempfile::tempdir().unwrap();
    let dir = std::env::args_os().skip(1).find(|arg| arg != "--bench").unwrap_or_else(|| {
        let dir = scratch.path().join("table");
        generate(&dir, &GenerateOptions::new(70)).unwrap();
        dir.into()
    });
    let table = Table::open(&dir).unwrap();
    let positions = random_positions(table.max_total(), 1_000_000);
    let lookup = |args: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spicy-nim"));
        command.args(["lookup", "--table-only", "--table"]).arg(&dir).args(args).stdout(Stdio::null());
        seconds(|| assert!(command.status().unwrap().success()))
    };
    println!("{table:?}");

    let process = median(positions[..200].iter().map(|position| lookup(&[&position.to_string()])));
    println!("one lookup, process start included: {:.2} ms", process * 1e3);
    let call = median(positions[..5000].iter().map(|position| seconds(|| table.outcome(position).unwrap())));
    println!("one lookup in an open table: {:.0} µs", call * 1e6);

    let (file, mut text) = (scratch.path().join("positions.txt"), String::new());
    positions.iter().for_each(|position| writeln!(text, "{position}").unwrap());
    std::fs::write(&file, text).unwrap();
    let batch = median((0..3).map(|_| lookup(&["--file", file.to_str().unwrap()])));
    println!("a file of a million positions: {:.0} a second", positions.len() as f64 / batch);
}
