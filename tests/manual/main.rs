//! What the manual promises: the examples of its pages, and the manners that all commands share.
#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;

mod manners;
mod pages;
mod signals;

use common::program::{PROGRAM, SETTINGS, plain};

/// A command that runs in `dir`, and finds the program under test and the scripts first on its path.
fn command(name: &str, dir: &std::path::Path) -> std::process::Command {
    let own = std::path::Path::new(PROGRAM).parent().unwrap();
    let mut command = plain(name);
    let scripts = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts");
    let path = format!("{}:{scripts}:{}", own.display(), std::env::var("PATH").unwrap());
    command.current_dir(dir).env("PATH", path);
    command
}
