//! Runs that are killed, stopped or starved go on to the table of an undisturbed one.

#![cfg_attr(not(unix), allow(unused_imports))]

use std::fs;
use std::path::Path;
use std::process::{Child, Command};

use spicy_nim::{GenerateOptions, Space, generate};

#[cfg(unix)]
use super::signal;
use super::{
    CHECKPOINT, LINES, PROGRAM, Run, await_bytes, copy_of, parts, run, scratch, start, table_of,
    undisturbed_digest, verified_digest,
};

#[cfg(unix)]
fn run_under(limit: &str, args: &str, dir: impl AsRef<Path>) -> Run {
    let script = format!("ulimit {limit} && exec \"$0\" {args} --table \"$1\"");
    Command::new("sh").args(["-c", &script, PROGRAM]).arg(dir.as_ref()).output().unwrap().into()
}

fn await_checkpoint(job: &mut Child, dir: &Path) {
    while !dir.join(CHECKPOINT).exists() {
        assert!(job.try_wait().unwrap().is_none(), "the run ended without a checkpoint");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

#[test]
fn a_damaged_checkpoint_is_named_and_computed_again() {
    for name in [CHECKPOINT, LINES] {
        let dir = scratch();
        let mut job = start("generate --max-total 50 --checkpoint-every 0", &dir);
        await_bytes(&mut job, &dir, 100_000);
        await_checkpoint(&mut job, dir.path());
        job.kill().and_then(|()| job.wait()).unwrap();
        let bytes: Vec<_> = fs::read(dir.path().join(name)).unwrap().iter().map(|byte| byte ^ 1).collect();
        fs::write(dir.path().join(name), bytes).unwrap();
        let resumed = run("generate --max-total 50", &dir);
        assert!(resumed.err.contains("replacing") && resumed.err.contains(name), "{}", resumed.err);
        assert_eq!(verified_digest(&dir), undisturbed_digest(50));
    }
}

#[test]
fn a_checkpoint_does_not_serve_another_total() {
    let (dir, _) = table_of(Space::default(), 20);
    let mut job = start("generate --max-total 50 --checkpoint-every 0", &dir);
    await_bytes(&mut job, &dir, 100_000);
    await_checkpoint(&mut job, dir.path());
    job.kill().and_then(|()| job.wait()).unwrap();
    run("generate --max-total 20", &dir).succeeds();
    assert!(dir.path().join(CHECKPOINT).exists(), "a run with nothing to do keeps it");
    for max_total in [41, 51] {
        let copy = copy_of(&dir);
        run(&format!("generate --max-total {max_total} --restart"), &copy).succeeds();
        run(&format!("verify --sample 200 --digest {}", undisturbed_digest(max_total)), &copy).succeeds();
        assert!(!copy.path().join(CHECKPOINT).exists());
    }
}

#[cfg(unix)]
#[test]
fn a_signal_stops_a_run_which_says_how_to_go_on() {
    let dir = scratch();
    for (name, bytes) in [("INT", 1 << 20), ("TERM", 2 << 20), ("HUP", 3 << 20)] {
        let mut job = start("generate --max-total 56", &dir);
        await_bytes(&mut job, &dir, bytes);
        signal(name, job.id());
        Run::from(job.wait_with_output().unwrap()).fails(130, "run the same command again");
    }
    let saved = parts(&dir);
    run("generate --max-total 56", &dir).succeeds();
    assert!(saved.iter().all(|part| part.exists()), "no saved work is thrown away");
    assert_eq!(verified_digest(&dir), undisturbed_digest(56));
}

#[cfg(unix)]
#[test]
fn during_a_run_readers_work_and_a_second_writer_is_refused() {
    let (dir, _) = table_of(Space::default(), 24);
    let mut job = start("generate --max-total 56", &dir);
    await_bytes(&mut job, &dir, 1 << 20);
    signal("STOP", job.id());
    let [second, lookup, verify] =
        ["generate --max-total 56", "lookup 2,9/6,4 --table-only --format csv", "verify"]
            .map(|args| run(args, &dir));
    job.kill().and_then(|()| job.wait()).unwrap();
    second.fails(1, "another run is writing this table");
    assert!(lookup.succeeds().contains(",P,table"));
    verify.succeeds();
}

#[cfg(unix)]
#[test]
fn a_full_disk_ends_a_run_which_goes_on_once_there_is_room() {
    let dir = scratch();
    for (blocks, flags) in [(0, ""), (1, ""), (300, ""), (400, "--checkpoint-every 0")] {
        run_under(&format!("-f {blocks}"), &format!("generate --max-total 48 {flags}"), &dir)
            .fails(1, "make room");
    }
    run("generate --max-total 48", &dir).succeeds();
    assert_eq!(verified_digest(&dir), undisturbed_digest(48));
}

#[cfg(unix)]
#[test]
fn a_table_can_have_more_parts_than_open_files() {
    let (dir, space) = (scratch(), Space::default().bland_rows(2).spicy_rows(1));
    for total in 0..=80 {
        generate(&dir, &GenerateOptions::new(total).space(space)).unwrap();
    }
    assert!(parts(&dir).len() > 80);
    for args in ["generate --max-total 90 --threads 4", "verify --deep", "stats"] {
        run_under("-n 64", args, &dir).succeeds();
    }
    assert_eq!(verified_digest(&dir), table_of(space, 90).1.digest());
}
