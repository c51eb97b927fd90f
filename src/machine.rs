//! What this machine offers the process.

#[cfg(not(target_family = "wasm"))]
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// For a system that does not tell how much memory it has.
const BLIND_BUDGET: u64 = 2 << 30;

#[cfg(not(target_family = "wasm"))]
pub(crate) fn host_name() -> String {
    System::host_name().unwrap_or_default()
}

/// How many cores the process may use.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Which cores those are, as Linux names them. Elsewhere it is empty.
pub(crate) fn core_names() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("Cpus_allowed:")).unwrap_or_default().to_owned()
}

/// A safe share of the memory that the machine, or this process's cgroup, allows.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn machine_budget() -> u64 {
    let Ok(mut system) = System::new() else { return BLIND_BUDGET };
    system.refresh_memory();
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            false,
            ProcessRefreshKind::nothing(),
        );
        system.process(pid)?.cgroup_limits()
    });
    cgroup.map_or(u64::MAX, |limits| limits.total_memory).min(system.total_memory()) / 10 * 7
}
