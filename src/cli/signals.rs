//! Signals, for commands that have work to save or a draft to remove. Any other simply dies of them.

use std::ffi::c_int;
use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use signal_hook::low_level;

use crate::cli::status::Status;
use crate::interrupt::Interrupt;

/// How long a command has to stop by itself. One that waits on a full or silent pipe never would.
const GRACE: Duration = Duration::from_millis(1500);
const POLL: Duration = Duration::from_millis(50);

/// Makes Ctrl-C, SIGTERM and SIGHUP raise the interrupt, and end the program soon after if that has not.
/// A second Ctrl-C ends it at once.
pub fn interrupt_on_signal() -> Interrupt {
    static RAISED_BY_SIGNALS: OnceLock<Interrupt> = OnceLock::new();
    let watch = || {
        let interrupt = Interrupt::new();
        register(&interrupt).expect("these signals can be caught");
        let watched = interrupt.clone();
        // Past a limit on threads the command still runs, with the flag alone to stop it.
        let _ = thread::Builder::new().stack_size(1 << 16).spawn(move || exit_after_grace(&watched));
        interrupt
    };
    RAISED_BY_SIGNALS.get_or_init(watch).clone()
}

#[cfg(unix)]
fn register(interrupt: &Interrupt) -> std::io::Result<()> {
    use libc::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::flag;

    flag::register_conditional_shutdown(SIGINT, Status::Interrupted as c_int, interrupt.flag())?;
    flag::register(SIGINT, interrupt.flag())?;
    flag::register(SIGTERM, interrupt.flag())?;
    // Caught, this signal turns a write past `ulimit -f` into an error that can be explained.
    flag::register(SIGXFSZ, Interrupt::new().flag())?;
    // `nohup` works by having it ignored, which a handler would undo.
    if !is_ignored(SIGHUP) {
        flag::register(SIGHUP, interrupt.flag())?;
    }
    Ok(())
}

/// The console's own handler also hears Ctrl-Break. The C library's signals, which `signal_hook` would use, crash
/// under Wine.
#[cfg(windows)]
fn register(interrupt: &Interrupt) -> Result<(), ctrlc::Error> {
    let interrupt = interrupt.clone();
    ctrlc::set_handler(move || match interrupt.check() {
        Ok(()) => interrupt.raise(),
        Err(_) => low_level::exit(Status::Interrupted as c_int),
    })
}

/// Says nothing and flushes nothing, since stdout and stderr may be what the command is stuck on.
fn exit_after_grace(interrupt: &Interrupt) {
    while interrupt.check().is_ok() {
        thread::sleep(POLL);
    }
    thread::sleep(GRACE);
    low_level::exit(Status::Interrupted as c_int);
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call reads a signal's action without changing it")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only writes into that one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
