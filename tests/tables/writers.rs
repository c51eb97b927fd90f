//! Two runs never write one table together, even if their locks cannot see each other.

use std::fs;
use std::io::Write;
use std::time::Duration;

use spicy_nim::Space;

use super::{
    Run, await_bytes, command, contents, run, scratch, start, table_of, undisturbed_digest, verified_digest,
};

const LEASE: &str = "spicy-nim-0.lease";
const LONG_RUN: &str = "generate --max-total 90 --threads 1 --memory 200M";

#[test]
fn a_second_run_on_the_machine_is_refused_until_the_first_is_killed() {
    let dir = scratch();
    let mut job = start(LONG_RUN, &dir);
    await_bytes(&mut job, &dir, 1);
    let second = run("generate --max-total 30", &dir);
    job.kill().and_then(|()| job.wait()).unwrap();
    second.fails(1, "another run is writing this table");
    let third = run("generate --max-total 30", &dir);
    assert!(!third.err.contains("waiting"), "the lock shows that the first is dead");
    assert_eq!(verified_digest(&dir), undisturbed_digest(30));
}

#[test]
fn a_run_on_another_machine_is_respected_while_it_lives() {
    let (dir, _) = table_of(Space::default(), 20);
    let (before, lease) = (contents(&dir), dir.path().join(LEASE));
    fs::write(&lease, "0 token another-machine").unwrap();
    let mut job = start("generate --max-total 30", &dir);
    for beat in (0..10).cycle() {
        write!(fs::File::options().write(true).open(&lease).unwrap(), "{beat}").unwrap();
        std::thread::sleep(Duration::from_millis(30));
        if job.try_wait().unwrap().is_some() {
            break;
        }
    }
    Run::from(job.wait_with_output().unwrap()).fails(1, "another run is writing this table");
    assert!(before.iter().all(|(name, bytes)| contents(&dir)[name] == *bytes));

    let after_its_death = run("generate --max-total 30", &dir);
    assert!(after_its_death.err.contains("waiting 15 seconds") && !lease.exists(), "{}", after_its_death.err);
    assert_eq!(verified_digest(&dir), undisturbed_digest(30));
}

#[cfg(unix)]
#[test]
fn a_stalled_run_that_lost_the_table_changes_nothing_when_it_wakes() {
    let dir = scratch();
    let mut job = start(LONG_RUN, &dir);
    await_bytes(&mut job, &dir, 1);
    super::signal("STOP", job.id());
    // The next run locks a new file, as if on another machine.
    fs::remove_file(dir.path().join("spicy-nim.lock")).unwrap();
    let second = run("generate --max-total 40", &dir);
    let before = contents(&dir);
    super::signal("CONT", job.id());
    second.succeeds();
    Run::from(job.wait_with_output().unwrap()).fails(1, "");
    assert!(before.iter().all(|(name, bytes)| fs::read(dir.path().join(name)).unwrap() == *bytes));
    assert_eq!(verified_digest(&dir), undisturbed_digest(40));
}

#[test]
fn processes_that_a_launcher_starts_do_not_act_as_lone_writers() {
    for variable in ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"]
        .into_iter()
        .skip(if cfg!(feature = "mpi") { 2 } else { 0 })
    {
        let dir = scratch();
        Run::from(command("generate --max-total 10", &dir).env(variable, "3").output().unwrap())
            .fails(2, "ranks");
        assert!(contents(&dir).is_empty());
    }
    let dir = scratch();
    Run::from(command("generate --max-total 10", &dir).env("SLURM_NTASKS", "3").output().unwrap()).succeeds();
}

#[test]
fn a_launched_process_with_fewer_cores_than_threads_says_so() {
    let (dir, threads) = (scratch(), std::thread::available_parallelism().unwrap().get() + 1);
    let mut job = command(&format!("generate --max-total 10 --threads {threads}"), &dir);
    let ended = Run::from(job.env("SLURM_STEP_NUM_TASKS", "1").output().unwrap());
    assert!(ended.err.contains(&format!("for its {threads} threads")), "{}", ended.err);
    ended.succeeds();
}
