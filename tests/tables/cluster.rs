//! Real MPI jobs on this machine. Without `mpirun` they fail.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use spicy_nim::Space;

use super::{PROGRAM, Run, await_bytes, run, scratch, signal, table_of, undisturbed_digest, verified_digest};

/// Each rank first runs `prelude` in a shell, where `$1` is the table.
fn start(ranks: usize, prelude: &str, flags: &str, dir: impl AsRef<Path>) -> Child {
    let script = format!("{prelude}\nexec \"$0\" generate {flags} --table \"$1\"");
    Command::new("timeout")
        .args(["300".into(), std::env::var_os("MPIRUN").unwrap_or("mpirun".into())])
        .args(["-n", &ranks.to_string(), "sh", "-c", &script, PROGRAM])
        .arg(dir.as_ref())
        .env("OMPI_MCA_rmaps_base_oversubscribe", "1")
        .env("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe")
        .envs(["OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"].map(|name| (name, "1")))
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn finish(job: Child) -> Run {
    let run = Run::from(job.wait_with_output().unwrap());
    assert_ne!(run.status, 124, "the job hung: {}", run.err);
    run
}

#[test]
fn any_number_of_ranks_gives_the_digest_of_a_plain_run() {
    let digest = undisturbed_digest(44);
    for (ranks, flags) in [(1, ""), (2, "--threads 2"), (3, "--threads 1"), (2, "--threads 1 --memory 40M")] {
        let dir = scratch();
        let summary = finish(start(ranks, "", &format!("--max-total 44 {flags}"), &dir)).succeeds();
        assert_eq!(summary.matches("positions").count(), 1, "one report for the whole job");
        assert_eq!(verified_digest(&dir), digest, "{ranks} ranks");
    }
}

#[test]
fn more_ranks_than_a_table_has_work_for_do_no_harm() {
    for (flags, space, total) in
        [("", Space::default(), 1), ("--bland-rows 3", Space::default().bland_rows(3), 30)]
    {
        let dir = scratch();
        finish(start(4, "", &format!("--max-total {total} {flags}"), &dir)).succeeds();
        assert_eq!(verified_digest(&dir), table_of(space, total).1.digest());
    }
}

#[test]
fn ranks_and_plain_runs_extend_each_other() {
    let dir = scratch();
    finish(start(3, "", "--max-total 30", &dir)).succeeds();
    run("generate --max-total 35", &dir).succeeds();
    finish(start(2, "", "--max-total 42", &dir)).succeeds();
    assert_eq!(verified_digest(&dir), undisturbed_digest(42));
}

#[test]
fn a_job_with_a_killed_rank_ends_and_other_ranks_resume_it() {
    let (dir, ids) = (scratch(), tempfile::NamedTempFile::new().unwrap());
    let tell_id = format!("echo $$ >> '{}'", ids.path().display());
    for (ranks, name, bytes) in [(3, "KILL", 1 << 18), (2, "TERM", 1 << 19)] {
        let mut job = start(ranks, &tell_id, "--max-total 54 --threads 1 --checkpoint-every 0", &dir);
        await_bytes(&mut job, &dir, bytes);
        signal(name, fs::read_to_string(&ids).unwrap().lines().last().unwrap().parse().unwrap());
        let ended = finish(job);
        assert!(ended.status != 0 && !(ended.out + &ended.err).is_empty());
    }
    finish(start(3, "", "--max-total 54 --threads 1", &dir)).succeeds();
    assert_eq!(verified_digest(&dir), undisturbed_digest(54));
}

#[test]
fn a_rank_that_fails_ends_the_job_with_its_message() {
    let dir = scratch();
    fs::write(dir.path().join("thesis.tex"), "years of work").unwrap();
    finish(start(2, "", "--max-total 20", &dir)).fails(2, "thesis.tex");
}

#[test]
fn a_rank_that_sees_another_directory_writes_nothing_there() {
    let (dir, _) = table_of(Space::default(), 20);
    let elsewhere = r#"[ "${PMI_RANK-$OMPI_COMM_WORLD_RANK}" = 0 ] || set -- "$1/local""#;
    finish(start(2, elsewhere, "--max-total 30", &dir)).fails(2, "not the directory that rank 0 sees");
    assert!(!dir.path().join("local").exists());
    assert_eq!(verified_digest(&dir), undisturbed_digest(20));
}

#[test]
fn a_rank_that_falls_silent_ends_the_job() {
    let (dir, ids) = (scratch(), tempfile::NamedTempFile::new().unwrap());
    let tell_id = format!("echo $$ >> '{}'", ids.path().display());
    let mut job = start(2, &tell_id, "--max-total 80 --threads 1 --memory 200M --rank-timeout 10", &dir);
    await_bytes(&mut job, &dir, 1);
    signal("STOP", fs::read_to_string(&ids).unwrap().lines().last().unwrap().parse().unwrap());
    finish(job).fails(1, "has not answered for");
}
