//! `lookup` and `moves` without a table.

use crate::{Run, run};

const HUGE: &str = "(1000,2000,3000,4000;3500,2500,1500)";

fn csv(args: &[&str]) -> Vec<String> {
    let Run { status, out, err } = run(&[args, &["--format", "csv"]].concat(), b"");
    assert_eq!((status, &*err), (0, ""));
    out.lines().skip(1).map(String::from).collect()
}

#[test]
fn lookup_shows_each_position_as_understood() {
    let Run { status, out, .. } = run(&["lookup", "8,3/4,6", "1 2"], b"");
    assert_eq!((status, &*out), (0, "(3,8;6,4)  null      by solver\n(1,2;)     non-null  by theorem\n"));
}

#[test]
fn grundy_values_line_up_whatever_their_source() {
    let out = run(&["lookup", "--grundy", "(3,7;6,4)", "1,2"], b"").out;
    let columns: Vec<_> = out.lines().map(|line| line.find("Grundy").unwrap()).collect();
    assert!(out.contains("by solver") && out.contains("by theorem") && columns[0] == columns[1], "{out}");
}

#[test]
fn a_grundy_value_names_its_own_source_where_the_outcome_has_another() {
    let out = run(&["lookup", "--grundy", "(2,8;6,4)"], b"").out;
    assert!(out.contains("non-null  by theorem  Grundy value ") && out.ends_with(" by solver\n"), "{out}");
    assert!(csv(&["lookup", "--grundy", "(2,8;6,4)"])[0].contains(",N,theorem,"));
}

#[test]
fn a_row_is_computed_up_to_its_own_length_however_many_amounts_may_be_taken() {
    // Taking 2 or more, a row of n reaches the values below n / 2, until 100,000 is too little.
    for (row, value) in [("25000", 12_500), ("100001", 50_000), ("100002", 0), ("1000020000007", 3)] {
        let record = csv(&["lookup", "--take", "2-100000", "--grundy", row]).remove(0);
        assert!(record.ends_with(&format!(",{value}")), "{record}");
    }
}

#[test]
fn a_file_without_positions_is_remarked_on() {
    let Run { status, out, err } = run(&["lookup", "--file", "-"], b"position\n# none\n");
    assert_eq!((status, &*out, &*err), (0, "", "spicy-nim: stdin holds no position\n"));
}

#[test]
fn json_lines_have_letters_and_numbers() {
    let out = run(&["lookup", "--grundy", "--format", "jsonl", "(3,7;6,4)"], b"").out;
    assert_eq!(out, "{\"position\":\"(3,7;6,4)\",\"outcome\":\"N\",\"source\":\"solver\",\"grundy\":5}\n");
}

#[test]
fn what_is_out_of_reach_is_unknown_with_status_3_unless_input_was_bad_too() {
    let Run { status, out, err } = run(&["lookup", HUGE, "1", "--format", "csv"], b"");
    assert_eq!(status, 3);
    assert!(out.contains("\",unknown,\n(1;),N,theorem") && err.contains(HUGE), "{out}{err}");
    assert_eq!(run(&["lookup", HUGE, "x"], b"").status, 2);
    assert_eq!(run(&["moves", HUGE], b"").status, 3);
}

#[test]
fn a_win_whose_many_candidates_are_all_out_of_reach_is_reported_as_such() {
    for position in ["(10000,20000,30000,9000000;5,4)", "(20000,9000000;5000,7|4000)"] {
        let Run { status, err, .. } = run(&["moves", position], b"");
        assert!(status == 3 && err.contains("solver"), "{err}");
    }
}

#[test]
fn table_only_names_the_total_that_would_settle_a_position() {
    let Run { status, err, .. } = run(&["lookup", "--table-only", "(3,8,50;50,6,4)"], b"");
    assert_eq!(status, 3);
    assert!(err.contains("--max-total 21"), "{err}");
}

#[test]
fn bad_usage_has_status_2_and_names_the_cause() {
    for (args, cause) in [
        (&["lookup"][..], "give a position"),
        (&["lookup", "1", "--grundy", "--misere"], "no Grundy values"),
        (&["lookup", "1", "--take", "0-2"], "not 0"),
        (&["lookup", "1", "--take", "3-1"], "1-3"),
        (&["lookup", "1", "--take", "1-999999999999"], "100000"),
        (&["lookup", "--file", "absent.txt"], "absent.txt"),
        (&["moves", "--game", "chess"], "fort-boyard"),
    ] {
        let Run { status, out, err } = run(args, b"");
        assert_eq!((status, &*out), (2, ""), "{args:?}");
        assert!(err.contains(cause), "{err}");
    }
}

#[test]
fn from_20_fort_boyard_sticks_only_17_wins() {
    for rules in [
        &["20", "--take", "1-3", "--misere"][..],
        &["20", "--take", "1..2,3", "--misere"],
        &["--game", "fort-boyard"],
    ] {
        assert_eq!(csv(&[&["moves"], rules].concat()), ["(17;),P,take 3 from the row of 20"]);
    }
}

#[test]
fn presets_and_no_repeat_choose_the_rules() {
    assert_eq!(csv(&["lookup", "--game", "marienbad"]), ["\"(1,3,5,7;)\",P,theorem"]);
    assert_eq!(csv(&["lookup", "--game", "marienbad", "1"]), ["(1;),P,theorem"]);
    assert_eq!(csv(&["lookup", "--no-repeat", "2,2"]), csv(&["lookup", "(;2|2)"]));
}

#[test]
fn all_moves_lists_each_result_once_and_respects_the_heat() {
    let results = csv(&["moves", "--all", "(2,2;1)H"]);
    assert_eq!(
        results,
        ["\"(1,2;1)\",N,take 1 from the bland row of 2", "(2;1),N,take 2 from the bland row of 2"]
    );
}

#[test]
fn with_too_many_winning_moves_one_is_given_and_the_status_says_so() {
    let Run { status, out, err } = run(&["moves", "(1;1000000000000)"], b"");
    assert_eq!(status, 3);
    assert!(out.contains("(1;999999999999)H") && err.contains("only one"), "{out}{err}");
}
