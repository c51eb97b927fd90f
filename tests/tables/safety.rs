//! By default nothing is lost, and limits hold. These tests use only the command line, and assume little of the
//! engine: faults strike at a chosen system call, and sizes are asked of `--dry-run`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::{
    CHECKPOINT, MANIFEST, PROGRAM, Run, await_bytes, command, compact, contents, copy_of, least_memory,
    parts, plain, run, scratch, signal, start,
};

const MIB: u64 = 1 << 20;
/// No test waits for its end.
const LONG_RUN: &str = "generate --max-total 90 --threads 1 --memory 200M";

fn made(flags: &str) -> TempDir {
    let dir = scratch();
    run(&format!("generate {flags}"), &dir).succeeds();
    dir
}

/// A number of the one record that a command has printed as JSON.
fn field(run: Run, name: &str) -> u64 {
    serde_json::from_str::<serde_json::Value>(&run.succeeds()).unwrap()[name].as_u64().unwrap()
}

fn verified_total(dir: impl AsRef<Path>) -> u64 {
    field(run("verify --sample 50 --format jsonl", dir), "max_total")
}

fn kill(mut job: Child) {
    job.kill().and_then(|()| job.wait()).unwrap();
}

/// Runs a command on the system of `faulty_system.c`.
fn on_faulty_system(command: &mut Command) -> Run {
    let dir = tempfile::tempdir_in("/tmp").unwrap();
    let library = dir.path().join("faulty_system.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tables/faulty_system.c");
    let mut build = Command::new("cc");
    Run::from(build.args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(&library).output().unwrap())
        .succeeds();
    command.env("LD_PRELOAD", &library).output().unwrap().into()
}

fn with_fault(fault: &str, args: &str, dir: impl AsRef<Path>) -> Run {
    on_faulty_system(command(args, dir).env("FAULT", fault))
}

fn compact_with_fault(fault: &str, from: &TempDir, to: &TempDir) -> Run {
    on_faulty_system(command("compact", from).arg("--to").arg(to.path()).env("FAULT", fault))
}

fn under_ulimit(limit: &str, args: &str, dir: impl AsRef<Path>) -> Run {
    let script = format!("ulimit {limit} && exec \"$0\" {args} --table \"$1\"");
    plain("bash").args(["-c", &script, PROGRAM]).arg(dir.as_ref()).output().unwrap().into()
}

#[test]
fn a_checkpoint_is_discarded_only_with_restart() {
    let dir = scratch();
    let mut job = start("generate --max-total 56 --threads 1 --checkpoint-every 0", &dir);
    while !dir.path().join(CHECKPOINT).exists() {
        assert!(job.try_wait().unwrap().is_none(), "the run ended without a checkpoint");
        std::thread::sleep(Duration::from_millis(1));
    }
    signal("TERM", job.id());
    Run::from(job.wait_with_output().unwrap()).failed(130);
    let before = contents(&dir);
    for max_total in [40, 57] {
        let refusal = run(&format!("generate --max-total {max_total}"), &dir).failed(2);
        assert!(refusal.contains("--max-total 56") && refusal.contains("--restart"), "{refusal}");
        assert!(contents(&dir) == before);
    }
    let restarted = copy_of(&dir);
    run("generate --max-total 40 --restart", &restarted).succeeds();
    assert!(verified_total(&restarted) == 40 && !restarted.path().join(CHECKPOINT).exists());
    run("generate --max-total 56", &dir).succeeds();
    assert_eq!(verified_total(&dir), 56);
}

#[test]
fn a_copy_does_not_replace_a_table_of_which_only_parts_are_left() {
    let (small, large) = (made("--max-total 10"), made("--max-total 20 --compact"));
    for name in contents(&large).into_keys().filter(|name| name.extension().unwrap() != "part") {
        fs::remove_file(large.path().join(name)).unwrap();
    }
    let before = contents(&large);
    compact("", &small, &large).fails(2, "there is a table here already");
    assert!(contents(&large) == before);
    run("generate --max-total 0", &large).succeeds();
    assert_eq!(verified_total(&large), 20);
}

#[test]
fn an_unfinished_copy_that_generate_has_finished_is_a_table() {
    let (full, copy) = (made("--max-total 20"), scratch());
    compact_with_fault("truncate", &full, &copy).failed(1);
    run("generate --max-total 24 --compact", &copy).succeeds();
    for name in contents(&copy).into_keys().filter(|name| name.extension().unwrap() == "json") {
        fs::remove_file(copy.path().join(name)).unwrap();
    }
    compact("", &full, &copy).fails(2, "there is a table here already");
}

#[test]
fn a_part_that_is_harmed_or_fails_to_be_written_is_never_committed() {
    for fault in ["delete", "truncate", "overwrite", "failed-write"] {
        let (dir, copy) = (made("--max-total 12"), scratch());
        with_fault(fault, "generate --max-total 30", &dir).fails(1, ".part");
        assert_eq!(verified_total(&dir), 12, "{fault}");
        assert!(fault != "failed-write" || parts(&dir).len() == 1, "the next run must not adopt it");
        run("generate --max-total 30", &dir).succeeds();
        assert_eq!(verified_total(&dir), 30, "{fault}");

        compact_with_fault(fault, &dir, &copy).fails(1, ".part");
        assert!(!copy.path().join(MANIFEST).exists(), "{fault}");
        compact("", &dir, &copy).succeeds();
        assert_eq!(verified_total(&copy), 30, "{fault}");
    }
}

#[test]
fn an_old_part_that_goes_during_an_extension_fails_the_run() {
    let dir = made("--max-total 12");
    let (old, stored) = (parts(&dir).remove(0), field(run("info --format jsonl", &dir), "bytes"));
    let mut job = start("generate --max-total 56 --threads 1", &dir);
    await_bytes(&mut job, &dir, stored + 1);
    fs::remove_file(&old).unwrap();
    Run::from(job.wait_with_output().unwrap()).fails(1, old.file_name().unwrap().to_str().unwrap());
}

#[test]
fn deleting_the_lock_lets_no_second_writer_in() {
    let (dir, other) = (scratch(), made("--max-total 10"));
    let mut job = start(LONG_RUN, &dir);
    await_bytes(&mut job, &dir, 1);
    fs::remove_file(dir.path().join("spicy-nim.lock")).unwrap();
    let attempts = [(); 2].map(|()| run("generate --max-total 20", &dir));
    let copy = compact("", &other, &dir);
    let is_running = job.try_wait().unwrap().is_none();
    kill(job);
    attempts.into_iter().for_each(|attempt| attempt.fails(1, "another run is writing this table"));
    assert!(copy.status != 0 && is_running);
}

/// It would take far more than any limit here.
const LARGE_PLAN: &str = "generate --max-total 96 --compact --threads 1 --dry-run --format jsonl";

#[track_caller]
fn assert_plans_within(plan: Run, limit: u64) {
    let planned = field(plan, "memory_bytes");
    assert!((limit / 8..=limit / 10 * 7).contains(&planned), "{planned} of {limit}");
}

#[test]
fn the_default_budget_is_within_ulimit() {
    for flag in ["-v", "-d"] {
        assert_plans_within(under_ulimit(&format!("{flag} {}", 400 << 10), LARGE_PLAN, scratch()), 400 * MIB);
        let dir = scratch();
        under_ulimit(&format!("{flag} {}", 100 << 10), "generate --max-total 64 --compact --threads 2", &dir)
            .succeeds();
        assert_eq!(verified_total(&dir), 64);
    }
}

#[test]
fn the_default_budget_is_within_the_limit_of_slurm() {
    for variables in
        [&[("SLURM_MEM_PER_NODE", "400")][..], &[("SLURM_MEM_PER_CPU", "100"), ("SLURM_CPUS_ON_NODE", "4")]]
    {
        let plan = command(LARGE_PLAN, scratch()).envs(variables.iter().copied()).output().unwrap();
        assert_plans_within(plan.into(), 400 * MIB);
    }
}

#[test]
fn the_default_budget_is_within_every_limit_of_every_cgroup_above() {
    for (kind, membership, limit) in [
        ("cgroup2", "0::/host/job/step", "job/step/memory.high"),
        ("cgroup2", "0::/host/job/step", "job/memory.max"),
        ("cgroup", "4:cpu,memory:/host/job/step", "memory.limit_in_bytes"),
    ] {
        let mock = scratch();
        let point = mock.path().to_str().unwrap().replace(' ', "\\040");
        fs::create_dir_all(mock.path().join("job/step")).unwrap();
        for (name, text) in [
            ("cgroup", membership.to_owned()),
            ("mountinfo", format!("30 20 0:26 /host {point} rw shared:4 - {kind} {kind} rw")),
            ("job/memory.high", "max".to_owned()),
            (limit, (400 * MIB).to_string()),
        ] {
            fs::write(mock.path().join(name), text + "\n").unwrap();
        }
        let plan = on_faulty_system(command(LARGE_PLAN, scratch()).env("MOCK_PROC", mock.path()));
        assert_plans_within(plan, 400 * MIB);
    }
}

#[test]
fn working_files_that_are_kept_in_memory_count_against_the_budget() {
    let dir = tempfile::tempdir_in("/dev/shm").unwrap();
    let args = "generate --max-total 76 --compact --threads 1";
    run(&format!("{args} --memory {}", least_memory(args) + 16 * MIB), &dir).fails(2, "kept in memory");
    assert!(contents(&dir).is_empty());
    run("generate --max-total 30 --memory 64M", &dir).succeeds();
}

#[test]
fn a_run_is_refused_if_a_dry_run_asks_for_more_disk_than_is_free() {
    let (dir, args) = (scratch(), "generate --max-total 50 --threads 1");
    let needed = field(run(&format!("{args} --dry-run --format jsonl"), &dir), "disk_bytes");
    let on_disk_of = |bytes: u64, then: &str| {
        let script = format!("mount -t tmpfs -o size={bytes} none \"$1\" && {then}");
        plain("unshare").args(["-rm", "sh", "-c", &script, PROGRAM]).arg(dir.path()).output().map(Run::from)
    };
    if !on_disk_of(MIB, "true").is_ok_and(|probe| probe.status == 0) {
        return eprintln!("skipped: this system lets no user mount a small disk");
    }
    let generate = format!("exec \"$0\" {args} --table \"$1\"");
    on_disk_of(needed / 10 * 9, &generate).unwrap().fails(1, "the run needs about");
    on_disk_of(needed * 2, &generate).unwrap().succeeds();
}

#[test]
fn no_more_threads_start_than_there_are_cores_for() {
    let dir = scratch();
    let mut job = start("generate --max-total 90 --threads 1024 --memory 2G", &dir);
    await_bytes(&mut job, &dir, 1);
    let threads = fs::read_dir(format!("/proc/{}/task", job.id())).unwrap().count();
    kill(job);
    // A few more wait for the disk, for signals and for the clock.
    let cores = std::thread::available_parallelism().unwrap().get();
    assert!((2..=cores + 16).contains(&threads), "{threads}");
}

#[test]
fn where_no_thread_can_start_readers_work_and_writers_say_so() {
    // Root is above the limit, so it runs a copy of the program as another user.
    let home = tempfile::tempdir_in("/tmp").unwrap();
    fs::set_permissions(&home, fs::Permissions::from_mode(0o777)).unwrap();
    assert!(Command::new("cp").arg(PROGRAM).arg(home.path().join("program")).status().unwrap().success());
    run("generate --max-total 20", home.path().join("table")).succeeds();
    let alone = |args: &str| {
        let mut shell = plain("bash");
        if std::os::unix::fs::MetadataExt::uid(&home.path().metadata().unwrap()) == 0 {
            std::os::unix::process::CommandExt::uid(&mut shell, 65534);
        }
        shell.args(["-c", &format!("ulimit -u 1 && exec ./program {args}")]);
        Run::from(shell.current_dir(&home).stdin(Stdio::null()).output().unwrap())
    };
    for args in
        ["verify", "verify --deep --sample 20", "stats", "info", "lookup 2,5/3,1", "list --max-total 6"]
    {
        alone(&format!("{args} --table table")).succeeds();
    }
    alone("generate --max-total 20 --table new").fails(1, "cannot start");
    alone("compact --table table --to copy").fails(1, "cannot start");
}

/// Slurm refuses a job that has both `--mem` and `--mem-per-cpu`, wherever each comes from.
#[test]
fn the_script_for_slurm_takes_either_way_to_ask_for_memory() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm-job.sh");
    assert!(!fs::read_to_string(script).unwrap().contains("#SBATCH --mem"));
    for variable in ["SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU"] {
        let mut job = plain("bash");
        // This `srun` drops its five words of options, and runs the rest.
        job.args(["-c", "srun() { shift 5; \"$@\"; }; source \"$0\"", script]);
        job.args(["--max-total", "96", "--compact", "--dry-run", "--format", "jsonl", "--table"]);
        let plan = job.arg(scratch().path()).env(variable, "400").env("SPICY_NIM", PROGRAM).output().unwrap();
        assert!(field(plan.into(), "memory_bytes") <= 360 * MIB, "{variable}");
    }
}
