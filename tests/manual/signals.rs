//! Commands stop when they are told to, whatever they are waiting for.

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, ExitStatus, Stdio};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use crate::{PROGRAM, command};

const SIGNALS: [(&str, i32); 3] = [("INT", libc::SIGINT), ("TERM", libc::SIGTERM), ("HUP", libc::SIGHUP)];

/// Only tells a hang from a stop, on however busy a machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// Starts a command with every stream on a pipe. `before` may be `nohup`.
fn start(before: &[&str], line: &str, dir: &Path) -> Child {
    let words = [before, &[PROGRAM]].concat();
    let mut program = command(words[0], dir);
    program.env("TMPDIR", dir).args(&words[1..]);
    program.args(line.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    program.spawn().unwrap()
}

fn await_output(job: &mut Child) {
    job.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
}

fn send(name: &str, job: &Child) {
    let script = format!("kill -{name} {}", job.id());
    assert!(command("sh", Path::new(".")).args(["-c", &script]).status().unwrap().success());
}

/// Waits with all pipes left open and unread.
fn end_of(mut job: Child) -> ExitStatus {
    let started = Instant::now();
    while job.try_wait().unwrap().is_none() && started.elapsed() < PATIENCE {
        sleep(Duration::from_millis(20));
    }
    job.kill().and_then(|()| job.wait()).unwrap()
}

#[test]
fn a_signal_stops_a_command_that_waits_on_a_pipe() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("many"), "1,2\n".repeat(20_000)).unwrap();
    let lines = [
        "list --max-total 26",
        "lookup --file many",
        "moves 5000 --all",
        "complete x,y,?;1 --range x=0..99 --range y=0..99 --format csv",
        "kernel --position 4,5,6;5,4 --dot /dev/stdout",
        "kernel --position 4,5,6;5,4 --dot -",
        "play",
    ];
    scope(|threads| {
        for (line, (name, number)) in itertools::iproduct!(lines, SIGNALS) {
            let mut job = start(&[], line, dir.path());
            threads.spawn(move || {
                await_output(&mut job);
                // Time to fill the pipe.
                sleep(Duration::from_millis(300));
                send(name, &job);
                let status = end_of(job);
                assert!(
                    status.code() == Some(130) || status.signal() == Some(number),
                    "{line}, {name}: {status}"
                );
            });
        }
    });
    assert_eq!(dir.path().read_dir().unwrap().count(), 1, "a temporary file is left");
}

#[test]
fn a_prover_shows_its_progress_and_stops_on_ctrl_c() {
    let dir = tempfile::tempdir().unwrap();
    let lines = ["prove period x,?;60,50", "prove shift 3,3"];
    for mut job in lines.map(|line| start(&[], &format!("{line} --max-steps 1000000000000"), dir.path())) {
        let mut first = [0; 9];
        job.stderr.as_mut().unwrap().read_exact(&mut first).unwrap();
        send("INT", &job);
        assert_eq!((&first, end_of(job).code()), (b"searching", Some(130)));
    }
}

#[test]
fn under_nohup_a_hangup_changes_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let mut job = start(&["nohup"], "list --max-total 26", dir.path());
    await_output(&mut job);
    send("HUP", &job);
    let whole = start(&[], "list --max-total 26", dir.path()).wait_with_output().unwrap();
    let rest = job.wait_with_output().unwrap();
    assert!(rest.status.success() && rest.stdout == whole.stdout[1..]);
}

#[test]
fn a_file_that_a_signal_cuts_short_leaves_no_draft_and_replaces_nothing() {
    let ends = |letter: char| (0..1500).map(|at| format!("{letter}{at} ")).collect::<String>();
    let file = format!("digraph {{ {{{}}} -> {{{}}} }}", ends('a'), ends('b'));
    for (name, _) in SIGNALS {
        let dir = tempfile::tempdir().unwrap();
        let (marked, files) = (dir.path().join("marked.dot"), || dir.path().read_dir().unwrap().count());
        std::fs::write(&marked, "digraph old {}").unwrap();
        let mut job = start(&[], "kernel - --dot marked.dot", dir.path());
        job.stdin.take().unwrap().write_all(file.as_bytes()).unwrap();
        while files() == 1 && job.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(1));
        }
        send(name, &job);
        assert_eq!(end_of(job).code(), Some(130), "{name}");
        assert_eq!((files(), std::fs::read_to_string(&marked).unwrap()), (1, "digraph old {}".into()));
    }
}
