//! Certificates: writing them, the two checkers, and `--proof`.

use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use serde_json::{Value, json};
use spicy_nim::{ErrorKind, Outcome, Prover, Source};

use crate::naive::{Game, Naive, partitions};
use crate::{oracle, position, run, run_in};

fn certificate(rows: &str) -> String {
    run(&["prove", "shift", rows, "--certificate", "-"], b"").succeeds()
}

/// The JSON pointer of every number and text.
fn leaves(value: &Value, path: String) -> Vec<String> {
    match value {
        Value::Array(items) => {
            (0..).zip(items).flat_map(|(at, item)| leaves(item, format!("{path}/{at}"))).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, item)| leaves(item, format!("{path}/{name}"))).collect()
        }
        _ => vec![path],
    }
}

/// Certificates with one value changed: every value of a small one in several ways, and some of a larger one.
fn forgeries() -> Vec<String> {
    let mut all = Vec::new();
    for (rows, stride) in [("1", 1), ("1,1", 1), ("2", 151)] {
        let whole: Value = serde_json::from_str(&certificate(rows)).unwrap();
        for path in leaves(&whole, String::new()).into_iter().step_by(stride) {
            let old = whole.pointer(&path).unwrap().as_i64().unwrap_or(0);
            let others = [json!(old + 1), json!(old - 1), json!(old + 2), json!(old == 1), json!(old as f64)];
            for new in others.into_iter().take(if stride == 1 { 5 } else { 2 }) {
                let mut forged = whole.clone();
                *forged.pointer_mut(&path).unwrap() = new;
                all.push(forged.to_string());
            }
        }
    }
    assert!(all.len() > 1000);
    all
}

#[test]
fn the_library_refuses_every_certificate_with_one_value_changed() {
    for forged in forgeries() {
        assert_eq!(
            Prover::new().check_certificate(forged.as_bytes()).expect_err(&forged).kind(),
            ErrorKind::Input
        );
    }
}

#[test]
fn the_checker_in_python_accepts_true_certificates_and_none_with_one_value_changed() {
    let interpreter = if cfg!(windows) { "python" } else { "python3" };
    if !Command::new(interpreter).arg("--version").output().is_ok_and(|run| run.status.success()) {
        return eprintln!("skipped, since Python is not installed");
    }
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/check-certificate.py");
    let file = tempfile::NamedTempFile::new().unwrap();
    let holds = |text: &str| {
        std::fs::write(&file, text).unwrap();
        let output = Command::new(interpreter).arg(&script).arg(file.path()).output().unwrap();
        assert!(!String::from_utf8_lossy(&output.stderr).contains("Traceback"));
        output.status.success()
    };
    assert!(["0", "1", "2", "1,1,1"].into_iter().all(|rows| holds(&certificate(rows))));
    assert!(!["", "[]", "{}", "7", &certificate("2").replace("[2]", "[3]")].into_iter().any(holds));
    // One process checks them all, as starting a thousand would take a minute.
    let count_accepted = "import json, runpy, sys
check = runpy.run_path(sys.argv[1])['check']
def holds(line):
    try: return bool(check(json.loads(line)))
    except ValueError: return False
print(sum(map(holds, sys.stdin)))";
    let mut python = assert_cmd::Command::new(interpreter);
    python.args(["-c", count_accepted]).arg(&script).write_stdin(certificate("2") + &forgeries().join("\n"));
    assert_eq!(String::from_utf8(python.assert().success().get_output().stdout.clone()).unwrap().trim(), "1");
}

#[test]
fn an_oracle_with_a_proof_follows_the_rules_and_needs_no_solver() {
    let proof = Prover::new().check_certificate(certificate("1,2").as_bytes()).unwrap();
    let oracle = oracle(false, &[]).table_only().proof(&proof).unwrap();
    let mut naive = Naive::new(false, &[]);
    for ((spicy, row), hot) in
        (0..=11).flat_map(partitions).cartesian_product(2..=15).cartesian_product([false, true])
    {
        let game = Game::simple(&[1, 2, row], &spicy, hot);
        let answer = oracle.answer(&position(&game.text())).unwrap();
        assert_eq!((answer.outcome == Outcome::Null, answer.source), (naive.is_null(&game), Source::Theorem));
    }
}

#[test]
fn four_commands_answer_from_a_certificate_and_refuse_a_bad_one() {
    let dir = tempfile::tempdir().unwrap();
    let run = |line: &str| run_in(dir.path(), "", &line.split(' ').collect_vec(), b"");
    let write = |name: &str, text: &str| std::fs::write(dir.path().join(name), text).unwrap();
    for _ in 0..2 {
        assert!(run("prove shift 1,1,1 --certificate good.json").succeeds().starts_with("Proved"));
    }
    let good = certificate("1,2");
    write("good.json", &format!("\u{feff}{}", good.replace("],", "],\r\n")));
    write("cut.json", &good[..good.len() / 2]);
    write("wrong.json", &good.replacen("\"shifts\":[0,1,", "\"shifts\":[0,-1,", 1));
    assert!(run("lookup 1,2,8;6,4").succeeds().contains("by solver"));
    assert!(run("lookup 1,2,8;6,4 --proof good.json").succeeds().contains("null      by theorem"));
    assert!(run("moves 1,2,9;6,4 --proof good.json").succeeds().contains("shift automaton"));
    for line in ["lookup 1,2,8;6,4", "moves 1,2,9;6,4", "explain 1,2,8;6,4", "complete 1,2,?;6,4"] {
        run(&format!("{line} --proof good.json")).succeeds();
        run(&format!("{line} --proof cut.json")).fails(2, "cut.json: this is not a certificate");
        run(&format!("{line} --proof wrong.json")).fails(2, "the recurrence fails at the spicy rows ()");
        run(&format!("{line} --proof none.json")).fails(2, "none.json");
    }
    run("lookup 1 --misere --proof good.json").fails(2, "normal play");
    write("thesis.json", "{}");
    run("prove shift 1 --certificate thesis.json").fails(2, "is not a certificate, so it is not replaced");
}
