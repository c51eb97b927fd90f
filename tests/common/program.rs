//! Running the program as a user would.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output};

/// Tests for another processor are built with a command that runs the program in an emulator.
pub const PROGRAM: &str = match option_env!("SPICY_NIM_EMULATED") {
    Some(command) => command,
    None => env!("CARGO_BIN_EXE_spicy-nim"),
};

/// Variables of the caller's that would change what the program does.
pub const SETTINGS: [&str; 5] = ["SPICY_NIM_TABLE", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLUMNS"];

/// A command without those.
pub fn plain(name: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(name);
    for name in SETTINGS {
        command.env_remove(name);
    }
    // A shell's background jobs ignore Ctrl-C, and those of `nohup` SIGHUP. Their children would inherit that.
    #[cfg(unix)]
    #[expect(unsafe_code, reason = "no safe call resets a signal")]
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
                libc::signal(signal, libc::SIG_DFL);
            }
            Ok(())
        });
    }
    command
}

/// The program in a directory, which is also where its temporary files go.
pub fn program_in(dir: impl AsRef<Path>) -> Command {
    let mut command = plain(PROGRAM);
    command.current_dir(&dir).env("TMPDIR", dir.as_ref());
    command
}

/// What a run of the program left behind.
pub struct Run {
    /// It is -1 after a fatal signal.
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code().unwrap_or(-1), out, err }
    }
}

impl Run {
    pub fn of(command: Command, args: &[&str], input: impl Into<Vec<u8>>) -> Self {
        assert_cmd::Command::from_std(command).args(args).write_stdin(input).output().unwrap().into()
    }

    /// Runs the program in an empty directory, so that there is no default table.
    pub fn alone(args: &[&str], input: impl Into<Vec<u8>>) -> Self {
        let dir = tempfile::tempdir().unwrap();
        Self::of(program_in(&dir), args, input)
    }

    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    /// The message of a run that must have failed with this status.
    #[track_caller]
    pub fn failed(self, status: i32) -> String {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self.err
    }

    #[track_caller]
    pub fn fails(self, status: i32, message: &str) {
        let err = self.failed(status);
        assert!(err.contains(message), "{err}");
    }
}
