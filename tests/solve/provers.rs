//! The `prove` command, and the oracle's use of what is proved.

use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use spicy_nim::{Outcome, Source};

use crate::{Run, oracle, position, run};

fn done(args: &[&str]) -> String {
    let Run { status, out, err } = run(args, b"");
    assert_eq!(status, 0, "{args:?}: {err}");
    out
}

#[test]
fn periods_and_preperiods_are_the_least() {
    for (pattern, period, preperiod) in
        [("x,?;6,4", 48, 121), ("?,n/3,1", 4, 6), ("12,x,?;3,1", 96, 51), ("x,?", 1, 0), ("x,?;100", 128, 0)]
    {
        let out = done(&["prove", "period", pattern, "--format", "csv"]);
        assert!(out.starts_with(&format!("period,preperiod,pattern,values\n{period},{preperiod},")), "{out}");
    }
}

#[test]
fn a_whole_period_is_given_in_every_format() {
    let oracle = oracle(false, &[]);
    let difference = |x: i64| oracle.completion(&position(&format!("{x};6,4"))).unwrap() as i64 - x;
    let values = (121..121 + 48).map(difference).collect_vec();
    let printed = |format| done(&["prove", "period", "x,?;6,4", "--format", format]);
    assert!(
        printed("text").replace('\n', " ").contains(&format!("it is {}, and so on", values.iter().join(" ")))
    );
    assert!(printed("csv").ends_with(&format!(",{}\n", values.iter().join(" "))));
    assert!(printed("jsonl").ends_with(&format!("\"values\":[{}]}}\n", values.iter().join(","))));
}

#[test]
fn the_least_automaton_forgets_the_shifts_beside_shorter_rows() {
    for (rows, least) in [("0", 1), ("1", 2), ("2", 17)] {
        assert!(
            done(&["prove", "shift", rows, "--format", "csv"]).ends_with(&format!(",{least}\n")),
            "{rows}"
        );
    }
}

#[test]
fn automata_have_the_known_numbers_of_states_and_views() {
    for (rows, states, views) in [("0", 1, 1), ("1", 2, 7), ("2,1", 75, 5119), ("3", 182, 4246)] {
        let out = done(&["prove", "shift", rows, "--format", "jsonl"]);
        assert!(out.starts_with(&format!("{{\"states\":{states},\"views\":{views},")), "{out}");
    }
}

#[test]
fn the_parity_rule_is_drawn_as_two_states() {
    let dot = done(&["prove", "shift", "1", "--dot", "-"]);
    for line in
        ["0 [label=\"+1\"", "1 [label=\"-1\"]", "0 -> 1 [label=\"1+4n, 3+4n\"]", "1 -> 1 [label=\"any\"]"]
    {
        assert!(dot.contains(line), "{dot}");
    }
}

#[test]
fn a_prover_says_why_it_refuses_or_gives_up() {
    for (args, expected, cause) in [
        (&["period", "2,?;6,4"][..], 2, "one variable"),
        (&["period", "x,y,?;6,4"], 2, "one variable"),
        (&["period", "x,x,?;6,4"], 2, "used once"),
        (&["period", "2,?;x,4"], 2, "among the bland rows"),
        (&["period", "x,?;6|4"], 2, "one spice"),
        (&["period", "x;6,4"], 2, "`?`"),
        (&["period", "x,?;6,4", "--misere"], 2, "unexpected argument '--misere'"),
        (&["shift", "1;3"], 2, "more than bland rows"),
        (&["period", "x,?;600,600"], 3, "1000 sticks"),
        (&["period", "x,?;6,4", "--max-steps", "1000"], 3, "--max-steps"),
        (&["shift", "3,3", "--max-steps", "1000000"], 3, "--max-steps"),
        (&["shift", "4"], 3, "no finite automaton"),
        (&["shift", "3,3,3,3,3"], 3, "12 bland sticks"),
    ] {
        let Run { status, out, err } = run(&[&["prove"], args].concat(), b"");
        assert_eq!((status, &*out), (expected, ""), "{args:?}");
        assert!(err.contains(cause), "{err}");
    }
}

#[test]
fn each_theorem_answers_far_past_the_solvers_and_is_named() {
    let fives_and_eights = format!("4,1802;{}{}", "8,".repeat(101), "5,".repeat(198));
    for (text, name) in [
        ("3,13000000000009;7000000000000,6000000000000,7", "shift automaton"),
        ("1,2,2000000;700000,650000,649999", "shift automaton"),
        ("999999999996,1000000000005;6,4", "periodicity"),
        ("4,1000000000000,1000000000002;3,1H", "periodicity"),
        (fives_and_eights.trim_end_matches(','), "beside four"),
        ("1000000,1000001,1000002;1048576,500", "top digit"),
        ("1000000000000,1000000000005;6,4", "last row"),
        ("1000001,3000003,5000005;1000000,3000000,5000000,1,3,5", "packing"),
        ("1000001,3000003,9000000;1000000,3000000,5000000,1,3,5", "packing"),
    ] {
        let oracle = oracle(false, &[]).table_only();
        let start = position(text);
        let answer = oracle.answer(&start).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(answer.source, Source::Theorem);
        assert!(oracle.reason(&start).unwrap().contains(name), "{text}: {:?}", oracle.reason(&start));
        let reply = oracle.winning_move(&start).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(reply.is_none(), answer.outcome == Outcome::Null, "{text}");
    }
}

#[test]
fn moves_and_explain_follow_a_period_and_an_automaton() {
    for (text, name) in
        [("999999999996,1000000000005;6,4", "periodicity"), ("3,13509;7000,6500,7", "shift automaton")]
    {
        assert!(done(&["moves", text]).contains(&format!("(theorem: {name})")));
        let words = done(&["explain", text]).replace('\n', " ");
        assert!(words.contains(name) && words.contains("A winning line"), "{words}");
    }
}

#[test]
fn a_completion_found_by_a_theorem_is_null() {
    let oracle = oracle(false, &[]);
    for others in [
        "3;7000,6500,7",
        "1,2;700,650,649",
        "1000000000000;6,4",
        "1000001,3000003;1000000,3000000,5000000,1,3",
    ] {
        let row = oracle.completion(&position(others)).unwrap();
        assert_eq!(oracle.outcome(&position(&format!("{row},{others}"))).unwrap(), Outcome::Null, "{others}");
    }
}

#[test]
fn the_referees_solver_is_the_one_in_the_docs_and_catches_a_wrong_bit() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |name| std::fs::read_to_string(root.join(name)).unwrap();
    assert!(read("docs/proofs.md").contains(&read("examples/referee.py")));
    let interpreter = if cfg!(windows) { "python" } else { "python3" };
    if !Command::new(interpreter).arg("--version").output().is_ok_and(|run| run.status.success()) {
        return eprintln!("the rest is skipped, since Python is not installed");
    }
    let referee = |csv: &str| {
        let mut python = Command::new(interpreter);
        python.arg(root.join("examples/referee.py"));
        assert_cmd::Command::from_std(python).write_stdin(csv).output().unwrap()
    };
    for heat in [&[][..], &["--hot"]] {
        let csv =
            done(&[&["list", "--outcome", "any", "--max-total", "12", "--format", "csv"], heat].concat());
        assert_eq!(
            String::from_utf8(referee(&csv).stdout).unwrap().trim_end(),
            "All 3132 outcomes follow the rules."
        );
        let wrong = referee(&csv.replacen(",P", ",N", 1));
        assert!(!wrong.status.success() && wrong.stderr.starts_with(b"wrong: "));
    }
}
