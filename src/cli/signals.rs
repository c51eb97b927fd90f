//! Signals, for commands that have work to save.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::cli::status::Status;
use crate::interrupt::Interrupt;

/// Makes Ctrl-C and SIGTERM raise the interrupt. A second Ctrl-C ends the program at once.
pub fn interrupt_on_signal() -> Interrupt {
    let interrupt = Interrupt::new();
    let register = || {
        flag::register_conditional_shutdown(SIGINT, Status::Interrupted as i32, interrupt.flag())?;
        flag::register(SIGINT, interrupt.flag())?;
        // Caught, this signal turns a write past `ulimit -f` into an error that can be explained.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Interrupt::new().flag())?;
        flag::register(SIGTERM, interrupt.flag())
    };
    register().expect("these signals can be caught");
    interrupt
}
