//! What this machine offers the process.

#[cfg(not(target_family = "wasm"))]
mod memory;
#[cfg(feature = "cli")]
mod threads;

#[cfg(not(target_family = "wasm"))]
pub(crate) use memory::{is_in_memory, machine_budget, process_budget, shared_budget};
#[cfg(feature = "cli")]
pub(crate) use threads::{share_one_heap_if_limited, start_global_pool, stay_on_this_thread};

#[cfg(not(target_family = "wasm"))]
pub(crate) fn host_name() -> String {
    sysinfo::System::host_name().unwrap_or_default()
}

/// Tells apart machines of one name, on Linux. Elsewhere it is empty.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn boot_id() -> String {
    std::fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default().trim().to_owned()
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
