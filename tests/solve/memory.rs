//! The solvers keep to their memory, and a refusal of memory is an error.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};

use crate::common::program::{PROGRAM, Run, plain};

/// The program, with a limit such as `-v 1000`.
fn limited(limit: &str, dir: &tempfile::TempDir) -> Command {
    let mut command = plain("bash");
    command.args(["-c", &format!(r#"ulimit {limit} && exec "$0" "$@""#), PROGRAM]);
    command.current_dir(dir).env("RAYON_NUM_THREADS", "2");
    command
}

fn run(limit: &str, line: &str) -> Run {
    let dir = tempfile::tempdir().unwrap();
    Run::of(limited(limit, &dir), &line.split(' ').collect::<Vec<_>>(), "")
}

#[test]
fn the_sweep_answers_or_refuses_within_its_gibibyte() {
    let limit = format!("-d {}", 1 << 20);
    assert!(run(&limit, "complete 5,?;1700,1699").succeeds().contains("is null"));
    run(&limit, "complete 5,?;2011,2010").fails(3, "too long or too many for the solver");
}

#[test]
fn every_solver_and_prover_says_when_it_is_short_of_memory() {
    for limit in ["-d 50000", "-v 120000"] {
        for line in [
            "complete 5,?;1700,1699",
            "lookup --misere 5,7000,7001;40,39",
            "lookup --remoteness --take 1,2 80,90;85,75",
            "lookup --take 1,2 16000000;1",
            "prove period x,?;600,300,3",
        ] {
            run(limit, line).fails(3, "memory");
        }
    }
    run("-d 30000", "prove shift 3,3").fails(3, "memory");
}

#[test]
#[cfg(feature = "serve")]
fn the_server_outlives_a_request_for_more_memory_than_it_may_have() {
    let dir = tempfile::tempdir().unwrap();
    let mut command = limited("-d 300000", &dir);
    let mut server = command.args(["serve", "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap());
    let mut greeting = String::new();
    output.read_line(&mut greeting).unwrap();
    let address = greeting.split("//").nth(1).unwrap().split(['/', ' ', '\n']).next().unwrap();
    let get = |target: &str| -> std::io::Result<String> {
        let mut stream = std::net::TcpStream::connect(address)?;
        write!(stream, "GET {target} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")?;
        let mut reply = String::new();
        stream.read_to_string(&mut reply).map(|_| reply)
    };
    let heavy = get("/api/family?pattern=5,?;x,y&from=1500&to=1510");
    let light = get("/api/position?position=1,2");
    server.kill().and_then(|()| server.wait()).unwrap();
    assert!(heavy.unwrap().contains("memory"));
    assert!(light.unwrap().contains(r#""outcome":"N""#));
}
