//! Runs that are killed, stopped or starved go on to the table of an undisturbed one.

use std::path::Path;
use std::process::{Child, Command, Stdio};

use spicy_nim::{GenerateOptions, Space, Table, generate};

use super::{
    PROGRAM, Run, await_bytes, command, parts, run, scratch, signal, table_of, undisturbed_digest,
    verified_digest,
};

fn start(args: &str, dir: impl AsRef<Path>) -> Child {
    command(args, dir).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run_under(limit: &str, args: &str, dir: impl AsRef<Path>) -> Run {
    let script = format!("ulimit {limit} && exec \"$0\" {args} --table \"$1\"");
    Command::new("sh").args(["-c", &script, PROGRAM]).arg(dir.as_ref()).output().unwrap().into()
}

#[test]
fn a_run_killed_at_any_points_ends_with_the_same_digest() {
    let ((_dir, whole), mut random) = (table_of(Space::default(), 48), fastrand::Rng::with_seed(15));
    let mut kills = 0;
    for memory in ["1G", "17M", "1G", "18M"] {
        let (dir, args) = (scratch(), format!("generate --max-total 48 --threads 2 --memory {memory}"));
        let mut points: Vec<_> = [0, 0, 0, 1, 3, 5].map(|early| random.u64(..whole.bytes() >> early)).into();
        points.sort_unstable();
        for bytes in points {
            let mut job = start(&args, &dir);
            await_bytes(&mut job, &dir, bytes);
            job.kill().unwrap();
            kills += usize::from(job.wait().unwrap().code().is_none());
            if let Ok(table) = Table::open(&dir) {
                assert_eq!(verified_digest(&dir), undisturbed_digest(table.max_total()));
            }
        }
        run(&args, &dir).succeeds();
        assert_eq!(verified_digest(&dir), whole.digest());
    }
    assert!(kills >= 12, "only {kills} runs were killed before their end");
}

#[test]
fn a_signal_stops_a_run_which_says_how_to_go_on() {
    let dir = scratch();
    for (name, bytes) in [("INT", 3 << 20), ("TERM", 8 << 20)] {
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

#[test]
fn during_a_run_readers_work_and_a_second_writer_is_refused() {
    let (dir, _) = table_of(Space::default(), 24);
    let mut job = start("generate --max-total 56", &dir);
    await_bytes(&mut job, &dir, 5 << 20);
    signal("STOP", job.id());
    let [second, lookup, verify] =
        ["generate --max-total 56", "lookup 2,9/6,4 --table-only --format csv", "verify"]
            .map(|args| run(args, &dir));
    job.kill().and_then(|()| job.wait()).unwrap();
    second.fails(1, "another run is writing this table");
    assert!(lookup.succeeds().contains(",P,table"));
    verify.succeeds();
}

#[test]
fn a_full_disk_ends_a_run_which_goes_on_once_there_is_room() {
    let dir = scratch();
    for blocks in [0, 1, 300, 1000] {
        run_under(&format!("-f {blocks}"), "generate --max-total 48", &dir).fails(1, "make room");
    }
    run("generate --max-total 48", &dir).succeeds();
    assert_eq!(verified_digest(&dir), undisturbed_digest(48));
}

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
