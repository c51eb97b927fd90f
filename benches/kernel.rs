//! Times the kernel, compression and disk included, on wide and on narrow blocks: `cargo bench --bench kernel`.

use std::hint::black_box;
use std::time::Instant;

use spicy_nim::{GenerateOptions, Multisets, Space, generate};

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

/// The bytes of lines that the kernel must update to reach a total. Each is read and written back.
fn line_bytes(max_total: i64) -> f64 {
    let partitions =
        |total: i64| u32::try_from(total).map_or(0.0, |total| Multisets::new(total).unwrap().count() as f64);
    let cores: Vec<_> = (0..=max_total).map(|total| partitions(total) - partitions(total - 1)).collect();
    let lines = |total: i64| cores.iter().take((total - 1).max(0) as usize).sum::<f64>();
    let mut bits = 0.0;
    for (bland, spicy, singles) in itertools::iproduct!(0..=max_total, 0..=max_total, -max_total..=max_total)
    {
        if bland + spicy + singles.abs() <= max_total && spicy <= bland + singles {
            bits += lines(bland) * cores[spicy as usize] + cores[bland as usize] * lines(spicy);
        }
    }
    bits / 8.0
}

/// Bytes a second at which one thread updates words that no cache holds, as the kernel does its lines.
fn memory_bandwidth() -> f64 {
    let mut words = vec![1u64; 1 << 27];
    let pass = |bit: u32| {
        let start = Instant::now();
        black_box(&mut words).iter_mut().for_each(|word| *word |= 1 << bit);
        (8 * words.len()) as f64 / start.elapsed().as_secs_f64()
    };
    (0..5).map(pass).fold(0.0, f64::max)
}

fn main() {
    let all = Space::default();
    time("all positions", all, 70);
    time("narrow blocks (spicy rows of at most 3)", all.longest_spicy(3), 70);
    time("3 bland and 2 spicy rows", all.bland_rows(3).spicy_rows(2), 400);
    time("misère", all.misere(), 60);
    println!("line updates to total 70: {:.1} GB", line_bytes(70) / 1e9);
    println!("updates in main memory: {:.1} GB/s on one thread", memory_bandwidth() / 1e9);
}
