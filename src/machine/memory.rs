//! How much memory the process may use. Where Linux's files are absent, they set no limit.

use std::fs;
use std::path::{Path, PathBuf};

use sysinfo::System;

/// For a system that does not tell how much memory it has.
const BLIND_BUDGET: u64 = 2 << 30;
/// A cgroup's limits, in versions 2 and 1. Past `memory.high` a process is not killed, but all but stopped.
const CGROUP_LIMITS: [&str; 3] = ["memory.max", "memory.high", "memory.limit_in_bytes"];

/// The rest is left to the system, its cache of files, and other programs.
fn safe_share(bytes: u64) -> u64 {
    bytes / 10 * 7
}

/// A safe share of the least of all limits.
pub(crate) fn machine_budget() -> u64 {
    shared_budget().min(process_budget())
}

/// A safe share of what the machine, the cgroup and Slurm allow all the processes of a job here together.
pub(crate) fn shared_budget() -> u64 {
    let installed = System::new().ok().map(|mut system| {
        system.refresh_memory();
        system.total_memory()
    });
    let limits = [cgroup_limit(), slurm_limit()].into_iter().flatten().map(safe_share);
    limits.fold(installed.map_or(BLIND_BUDGET, safe_share), u64::min)
}

/// A safe share of what `ulimit -v` and `ulimit -d` still leave this process.
pub(crate) fn process_budget() -> u64 {
    let left = |limit: Option<u64>, used: &str| {
        let limit = limit?;
        Some(limit.saturating_sub(number_after("/proc/self/status", used).unwrap_or(0) << 10))
    };
    let data_limit = number_after("/proc/self/limits", "Max data size");
    let limits = [left(address_space_limit(), "VmSize:"), left(data_limit, "VmData:")];
    limits.into_iter().flatten().min().map_or(u64::MAX, safe_share)
}

pub(super) fn address_space_limit() -> Option<u64> {
    number_after("/proc/self/limits", "Max address space")
}

/// The first word after the label that starts a line, if it is a number.
fn number_after(file: impl AsRef<Path>, label: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// Slurm may enforce its limit by watching the job, with no cgroup. It counts in MiB, and 0 is the whole machine.
fn slurm_limit() -> Option<u64> {
    let number = |name| std::env::var(name).ok()?.parse::<u64>().ok().filter(|&number| number > 0);
    let by_cores = || number("SLURM_MEM_PER_CPU")?.checked_mul(number("SLURM_CPUS_ON_NODE").unwrap_or(1));
    number("SLURM_MEM_PER_NODE").or_else(by_cores)?.checked_mul(1 << 20)
}

/// The least limit of the process's cgroups and of all above them. `sysinfo` reads neither `memory.high`, nor
/// the parents of a cgroup that has no memory controller.
fn cgroup_limit() -> Option<u64> {
    let memberships = fs::read_to_string("/proc/self/cgroup").ok()?;
    let mounts = mounts();
    let mut dirs = Vec::new();
    for membership in memberships.lines() {
        let Some((controllers, group)) =
            membership.split_once(':').and_then(|(_, rest)| rest.split_once(':'))
        else {
            continue;
        };
        let kind = match controllers {
            "" => "cgroup2",
            _ if controllers.split(',').any(|name| name == "memory") => "cgroup",
            _ => continue,
        };
        for mount in mounts.iter().filter(|mount| mount.kind == kind) {
            let below_root = Path::new(group).strip_prefix(&mount.root);
            dirs.extend(
                below_root.into_iter().flat_map(Path::ancestors).map(|group| mount.point.join(group)),
            );
        }
    }
    dirs.iter().flat_map(|dir| CGROUP_LIMITS.map(|name| number_after(dir.join(name), ""))).flatten().min()
}

/// Whether files in `dir`, which need not exist yet, would take memory in place of disk.
pub(crate) fn is_in_memory(dir: &Path) -> bool {
    let Some(dir) = dir.ancestors().chain([Path::new(".")]).find_map(|dir| dir.canonicalize().ok()) else {
        return false;
    };
    // Of mounts at one point the last counts, as it does for `max_by_key`.
    let above = mounts().into_iter().filter(|mount| dir.starts_with(&mount.point));
    let innermost = above.max_by_key(|mount| mount.point.as_os_str().len());
    innermost.is_some_and(|mount| ["tmpfs", "ramfs"].contains(&mount.kind.as_str()))
}

struct Mount {
    /// The directory of the file system that is seen at `point`.
    root: PathBuf,
    point: PathBuf,
    /// The type of the file system.
    kind: String,
}

fn mounts() -> Vec<Mount> {
    let path = |field: &str| PathBuf::from(field.replace("\\040", " "));
    let parse = |line: &str| {
        let (place, source) = line.split_once(" - ")?;
        let mut paths = place.split(' ').skip(3).map(path);
        Some(Mount { root: paths.next()?, point: paths.next()?, kind: source.split(' ').next()?.to_owned() })
    };
    let text = fs::read("/proc/self/mountinfo").unwrap_or_default();
    String::from_utf8_lossy(&text).lines().filter_map(parse).collect()
}
