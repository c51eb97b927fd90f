//! Tables: their bits, their commands, and what kills and damage do to them.

#[path = "../common/mod.rs"]
mod common;

mod answers;
#[cfg(feature = "mpi")]
mod cluster;
mod damage;
mod fingerprints;
mod fixtures;
#[cfg(target_os = "linux")]
mod memory;
mod migration;
#[cfg(unix)]
mod ordeal;
mod refusals;
mod resume;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod safety;
mod writers;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use common::naive;
use common::program::{PROGRAM, Run, plain};
use spicy_nim::{GenerateOptions, Space, Table, generate};
use tempfile::TempDir;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/fixtures");
const MANIFEST: &str = "spicy-nim-manifest.json";
const CHECKPOINT: &str = "spicy-nim-checkpoint.json";
const LINES: &str = "spicy-nim.lines";

/// Every path in these tests has a space and an accent. It is on a disk, as the system's temporary files may not be.
fn scratch() -> TempDir {
    TempDir::with_prefix_in("nim épicé ", env!("CARGO_TARGET_TMPDIR")).unwrap()
}

fn table_of(space: Space, max_total: u32) -> (TempDir, Table) {
    let dir = scratch();
    let table = generate(&dir, &GenerateOptions::new(max_total).space(space)).unwrap();
    (dir, table)
}

fn undisturbed_digest(max_total: u32) -> String {
    table_of(Space::default(), max_total).1.digest().to_owned()
}

fn command(args: &str, dir: impl AsRef<Path>) -> Command {
    let mut command = plain(PROGRAM);
    command.args(args.split_whitespace()).arg("--table").arg(dir.as_ref());
    command
}

fn run(args: &str, dir: impl AsRef<Path>) -> Run {
    command(args, dir).output().unwrap().into()
}

fn start(args: &str, dir: impl AsRef<Path>) -> Child {
    command(args, dir).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn compact(flags: &str, from: impl AsRef<Path>, to: impl AsRef<Path>) -> Run {
    command(&format!("compact {flags}"), from).arg("--to").arg(to.as_ref()).output().unwrap().into()
}

/// The least budget that the refusal of a smaller one names.
fn least_memory(args: &str) -> u64 {
    let refusal = run(&format!("{args} --memory 0"), scratch()).err;
    refusal.trim_end().rsplit_once("--memory ").unwrap().1.trim_end_matches('M').parse::<u64>().unwrap() << 20
}

/// The digest of a table whose every byte is sound, and whose bits give it.
#[track_caller]
fn verified_digest(dir: impl AsRef<Path>) -> String {
    let digest = Table::open(&dir).unwrap().digest().to_owned();
    run(&format!("verify --digest {digest}"), &dir).succeeds();
    digest
}

fn parts(dir: impl AsRef<Path>) -> Vec<PathBuf> {
    let paths = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let mut parts: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "part")).collect();
    parts.sort();
    parts
}

fn contents(dir: impl AsRef<Path>) -> BTreeMap<PathBuf, Vec<u8>> {
    let read = |entry: fs::DirEntry| (entry.file_name().into(), fs::read(entry.path()).unwrap());
    fs::read_dir(dir).unwrap().map(|entry| read(entry.unwrap())).collect()
}

fn copy_of(dir: impl AsRef<Path>) -> TempDir {
    let copy = scratch();
    contents(dir).into_iter().for_each(|(name, bytes)| fs::write(copy.path().join(name), bytes).unwrap());
    copy
}

/// Waits until a running job has written this many bytes, or has ended. A point of progress is the same
/// on any machine, where a delay is not.
fn await_bytes(job: &mut Child, dir: impl AsRef<Path>, bytes: u64) {
    let written =
        || parts(&dir).iter().filter_map(|part| part.metadata().ok()).map(|file| file.len()).sum::<u64>();
    while written() < bytes && job.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[cfg(unix)]
fn signal(name: &str, process: u32) {
    assert!(
        Command::new("sh").args(["-c", &format!("kill -s {name} {process}")]).status().unwrap().success()
    );
}
