//! What the manual promises: the examples of its pages, and the manners that all commands share.
#![cfg(unix)]

mod manners;
mod pages;
mod signals;

const PROGRAM: &str = env!("CARGO_BIN_EXE_spicy-nim");

/// Variables of the caller's that would change what the program does.
const SETTINGS: [&str; 5] = ["SPICY_NIM_TABLE", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLUMNS"];

/// A command that runs in `dir`, and finds the program under test first on its path.
fn command(name: &str, dir: &std::path::Path) -> std::process::Command {
    let own = std::path::Path::new(PROGRAM).parent().unwrap();
    let mut command = std::process::Command::new(name);
    command.current_dir(dir).env("PATH", format!("{}:{}", own.display(), std::env::var("PATH").unwrap()));
    for name in SETTINGS {
        command.env_remove(name);
    }
    command
}
