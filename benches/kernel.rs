//! Times the kernel, compression and disk included, on wide and on narrow blocks: `cargo bench --bench kernel`.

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

fn main() {
    let all = Space::default();
    time("all positions", all, 70);
    time("narrow blocks (spicy rows of at most 3)", all.longest_spicy(3), 70);
    time("3 bland and 2 spicy rows", all.bland_rows(3).spicy_rows(2), 400);
    time("misère", all.misere(), 60);
}
