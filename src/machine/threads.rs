//! Threads within the system's limits. These settings are of the whole process, so only the command makes them.

use std::sync::mpsc::channel;
use std::{io, thread};

use rayon::{ThreadBuilder, ThreadPoolBuilder};

use super::cores;

/// Gives rayon's global pool a thread for each core, as far as they start.
pub(crate) fn start_global_pool() {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
    build_global_pool(asked.filter(|&threads| threads > 0).unwrap_or(usize::MAX).min(cores()));
}

/// Gives it only the caller's own. Starting threads takes longer than a lookup.
pub(crate) fn stay_on_this_thread() {
    build_global_pool(0);
}

/// Left to itself, rayon panics if a thread is refused, and it allows no second attempt.
fn build_global_pool(wanted: usize) {
    let start = |_| {
        let (sender, receiver) = channel::<ThreadBuilder>();
        thread::Builder::new().spawn(move || receiver.recv().map(ThreadBuilder::run)).ok().map(|_| sender)
    };
    let waiting: Vec<_> = (0..wanted).map_while(start).collect();
    let builder = ThreadPoolBuilder::new().num_threads(waiting.len().max(1));
    let builder = if waiting.is_empty() { builder.use_current_thread() } else { builder };
    let hand_over = |worker: ThreadBuilder| {
        waiting[worker.index()].send(worker).map_err(|_| io::ErrorKind::BrokenPipe.into())
    };
    // This fails only if the process has its pool already.
    let _ = builder.spawn_handler(hand_over).build_global();
}

/// The GNU allocator sets aside 64 MiB of addresses for each thread, which `ulimit -v` counts as used.
pub(crate) fn share_one_heap_if_limited() {
    if super::memory::address_space_limit().is_some() {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        #[expect(unsafe_code, reason = "no safe call tunes the allocator")]
        // SAFETY: it takes two numbers, and locks what it changes.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}
