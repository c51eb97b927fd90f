//! Time and peak memory of large workbench commands, with no table. Run on Linux with `cargo bench --bench workbench`.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const COMMANDS: [&str; 4] = [
    "complete x,y,?;3,1 --range x=0..2047 --range y=0..2047",
    "check !null||(sum(bland)+sum(spicy))%2==0 --longest-bland 3 --longest-spicy 2 --max-total 90",
    "list --count --take 1-3 --max-total 40",
    "list --count --no-repeat --max-total 40",
];

/// The most memory that a running process has had, in KiB.
fn peak(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let dir = tempfile::tempdir()?;
    println!("seconds    MiB  command");
    for line in COMMANDS {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spicy-nim"));
        command.args(line.split(' ')).current_dir(&dir).env_remove("SPICY_NIM_TABLE").stdout(Stdio::null());
        let (start, mut child, mut most) = (Instant::now(), command.spawn()?, 0);
        while child.try_wait()?.is_none() {
            most = peak(child.id()).unwrap_or(most);
            std::thread::sleep(Duration::from_millis(2));
        }
        assert!(child.wait()?.success(), "{line}");
        println!("{:7.2} {:6}  {line}", start.elapsed().as_secs_f64(), most / 1024);
    }
    Ok(())
}
