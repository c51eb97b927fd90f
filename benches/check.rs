//! Positions a second that `check` tests on one core, and how a claim about other positions compares with a file of
//! lookups. Run with `cargo bench --bench check [-- TOTAL]`.

use std::fmt::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use spicy_nim::{GenerateOptions, Position, Scan, Space, generate};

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

/// It should run at twice the rate of a file of lookups, or better.
const CANCELLATION: &str = "null(bland + [4], spicy + [4]) == null";
const CANCELLATION_TOTAL: u32 = 40;
const LOOKUPS: usize = 1_000_000;

type Measured = Result<(), Box<dyn std::error::Error>>;

fn main() -> Measured {
    let max_total = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(60u32);
    measure(Space::default(), max_total, &CLAIMS)?;
    measure(Space::default().longest_bland(3).longest_spicy(2), SHORT_ROWS_TOTAL, &CLAIMS[..2])?;
    compare_with_lookups(CANCELLATION_TOTAL.min(max_total))
}

/// Both commands read one table. The file has a sample of the positions that the claim asks about, in its order.
fn compare_with_lookups(max_total: u32) -> Measured {
    let dir = tempfile::tempdir()?;
    let scan = Scan::new(generate(dir.path().join("table"), &GenerateOptions::new(max_total))?, max_total);
    let mut file = String::new();
    for position in scan.sample(LOOKUPS, 1)? {
        let position = position?;
        let [bland, spicy] = [position.bland(), position.spicy()].map(|rows| [rows, &[4]].concat());
        writeln!(file, "{}", Position::new(bland, spicy, position.heat()))?;
    }
    std::fs::write(dir.path().join("asked.txt"), &file)?;

    println!("total {max_total}, on all cores\n    positions  processor seconds  million/s  command");
    let rate = |positions: u64, arguments: &[&str]| -> std::io::Result<f64> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spicy-nim"));
        command.args(arguments).args(["--table", "table"]).current_dir(&dir);
        let before = children_seconds();
        assert!(command.stdout(Stdio::null()).stderr(Stdio::null()).status()?.success(), "{arguments:?}");
        let seconds = children_seconds() - before;
        let rate = positions as f64 / seconds / 1e6;
        println!("{positions:13} {seconds:18.2} {rate:10.2}  {}", arguments.join(" "));
        Ok(rate)
    };
    let lookups = rate(file.lines().count() as u64, &["lookup", "--file", "asked.txt", "--format", "csv"])?;
    let claim = rate(scan.count()?, &["check", CANCELLATION, "--max-total", &max_total.to_string()])?;
    println!("The claim runs at {:.1} times the rate of the file. The target is 2.", claim / lookups);
    Ok(())
}

/// The processor time of the child processes that have ended, from Linux. It is not a number elsewhere.
fn children_seconds() -> f64 {
    const TICKS_A_SECOND: f64 = 100.0;
    let Ok(status) = std::fs::read_to_string("/proc/self/stat") else { return f64::NAN };
    // Fields 16 and 17 of proc_pid_stat(5). The second, the program's name, is in brackets and may hold spaces.
    let fields = status.rsplit(')').next().unwrap_or_default().split_whitespace();
    fields.skip(13).take(2).map(|ticks| ticks.parse().unwrap_or(f64::NAN)).sum::<f64>() / TICKS_A_SECOND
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
