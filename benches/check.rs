//! Positions a second that `check` tests on one core. Run with `cargo bench --bench check [-- TOTAL]`.

use std::time::Instant;

use spicy_nim::{GenerateOptions, Scan, Space, generate};

/// Leaves out what eating the spice settles, which would be counted at no cost and flatter the rate.
const STORED: &str = "sum(spicy) <= sum(bland)";
/// Each claim, with how far below the table's total it is scanned.
const CLAIMS: [(&str, u32); 4] = [
    ("!null || (sum(bland) + sum(spicy)) % 2 == 0", 0),
    ("!null || sum(bland, r -> r / 2) >= sum(spicy, r -> r / 2)", 0),
    ("null == ((xor(bland) + max(spicy) * len(bland)) % 3 == min(bland[0], spicy[-1]))", 8),
    ("null == any(bland, r -> r == spicy[0])", 12),
];

/// Short rows give thousands of small rectangles and blocks, where overheads show.
const SHORT_ROWS_TOTAL: u32 = 90;

type Measured = Result<(), Box<dyn std::error::Error>>;

fn main() -> Measured {
    let max_total = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(60u32);
    measure(Space::default(), max_total, &CLAIMS)?;
    measure(Space::default().longest_bland(3).longest_spicy(2), SHORT_ROWS_TOTAL, &CLAIMS[..2])
}

fn measure(space: Space, max_total: u32, claims: &[(&str, u32)]) -> Measured {
    let dir = tempfile::tempdir()?;
    let table = std::sync::Arc::new(generate(dir.path(), &GenerateOptions::new(max_total).space(space))?);
    println!("{space}\ntotal     positions  seconds  million/s  claim");
    for &(claim, below) in claims {
        let (total, start) = (max_total.saturating_sub(below), Instant::now());
        let scan = Scan::new(table.clone(), total).space(space).threads(1);
        let checked = scan.filter(STORED)?.check(claim, 10)?.checked;
        let seconds = start.elapsed().as_secs_f64();
        println!("{total:5} {checked:13} {seconds:8.2} {:10.0}  {claim}", checked as f64 / seconds / 1e6);
    }
    Ok(())
}
