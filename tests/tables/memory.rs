//! `--memory` is a hard budget.

use std::fs;
use std::process::Stdio;

use super::{LINES, command, least_memory, scratch, verified_digest};

/// The most memory that a run had at any look, by one of Linux's measures; and whether it put lines in a file.
fn watch(args: &str, measure: &str) -> (u64, bool, String) {
    let dir = scratch();
    let (mut job, mut most, mut has_lines) =
        (command(args, &dir).stdout(Stdio::null()).spawn().unwrap(), 0, false);
    while job.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", job.id())).unwrap_or_default();
        let kilobytes = status
            .lines()
            .find_map(|line| line.strip_prefix(measure)?.trim_end_matches("kB").trim().parse().ok());
        (most, has_lines) =
            (most.max(1024 * kilobytes.unwrap_or(0)), has_lines || dir.path().join(LINES).exists());
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert!(!dir.path().join(LINES).exists());
    (most, has_lines, verified_digest(&dir))
}

#[test]
fn a_run_stays_within_a_budget_that_its_lines_exceed() {
    let args = "generate --max-total 68 --compact --threads 2";
    let (unlimited, has_lines, digest) = watch(args, "VmHWM:");
    assert!(unlimited > 120 << 20 && !has_lines, "{unlimited}");
    let (limited, has_lines, same_digest) = watch(&format!("{args} --memory 100M"), "VmHWM:");
    assert!(limited <= 100 << 20 && has_lines, "{limited}");
    assert_eq!(same_digest, digest);
}

#[test]
fn at_the_least_budget_the_excess_is_in_pages_that_the_system_can_drop() {
    for flags in ["56", "44 --misere", "100 --longest-bland 6 --longest-spicy 4"] {
        let args = format!("generate --max-total {flags} --compact --threads 2");
        let least = least_memory(&args);
        let (used, ..) = watch(&format!("{args} --memory {least}"), "RssAnon:");
        assert!((1..=least).contains(&used) && least <= 14 << 20, "{flags}: {used} of {least}");
    }
}
