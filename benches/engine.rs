//! Times the engine, compression and disk included, in several spaces, and beside a plain solver:
//! `cargo bench --bench engine`.

#[path = "../tests/common/naive.rs"]
#[allow(dead_code)]
mod naive;

use std::time::Instant;

use spicy_nim::{GenerateOptions, Space, generate};

fn time(name: &str, space: Space, max_total: u32) {
    let dir = tempfile::tempdir().unwrap();
    let start = Instant::now();
    let table = generate(&dir, &GenerateOptions::new(max_total).space(space).threads(1)).unwrap();
    let seconds = start.elapsed().as_secs_f64();
    let positions = 2 * table.census().unwrap().iter().map(|total| total.positions).sum::<u128>();
    let rate = positions as f64 / seconds / 1e9;
    println!(
        "{name}, to total {max_total}: {seconds:.2} s on one thread, {rate:.2} billion positions a second"
    );
}

/// The plain solver tries every move of every position, and keeps the outcomes in a hash map.
fn compare_with_plain_solver(max_total: u32) {
    let (dir, start) = (tempfile::tempdir().unwrap(), Instant::now());
    let table = generate(&dir, &GenerateOptions::new(max_total).threads(1)).unwrap();
    let (seconds, start) = (start.elapsed().as_secs_f64(), Instant::now());
    let solved = naive::solve(max_total, naive::UNLIMITED, naive::UNLIMITED, false);
    let plain_seconds = start.elapsed().as_secs_f64();
    let nulls: u128 = table.census().unwrap().iter().map(|total| total.cold_null).sum();
    assert_eq!(solved.values().filter(|(cold, _)| *cold).count() as u128, nulls);
    let rate = 2.0 * solved.len() as f64 / plain_seconds / 1e6;
    println!(
        "to total {max_total}: {seconds:.3} s, against {plain_seconds:.1} s for a plain solver, \
         which does {rate:.2} million positions a second"
    );
}

fn main() {
    compare_with_plain_solver(26);
    let all = Space::default();
    time("all positions", all, 70);
    time("spicy rows of at most 3", all.longest_spicy(3), 70);
    time("3 bland and 2 spicy rows", all.bland_rows(3).spicy_rows(2), 400);
    time("misère", all.misere(), 60);
}
