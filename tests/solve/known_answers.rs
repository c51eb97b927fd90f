//! Answers from independent programs, and the statements of the game's author.

use std::collections::HashMap;

use itertools::Itertools;
use spicy_nim::{Heat, Oracle, Outcome, Position, Source};

use crate::naive::{partitions, sides};
use crate::{oracle, position};

pub fn expected(name: &str) -> Vec<HashMap<String, String>> {
    let path = format!("{}/data/expected/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    let records: Vec<_> = csv::Reader::from_path(path).unwrap().deserialize().try_collect().unwrap();
    assert!(records.len() > 30);
    records
}

fn is_null(oracle: &Oracle, text: &str) -> bool {
    oracle.outcome(&position(text)).unwrap_or_else(|error| panic!("{text}: {error}")) == Outcome::Null
}

fn winning(oracle: &Oracle, text: &str) -> Vec<String> {
    oracle.winning_moves(&position(text)).unwrap().iter().map(|reply| reply.position.to_string()).collect()
}

fn is_cold_null(oracle: &Oracle, bland: &[u64], spicy: &[u64]) -> bool {
    oracle.outcome(&Position::new(bland.to_vec(), spicy.to_vec(), Heat::Cold)).unwrap() == Outcome::Null
}

#[test]
fn the_expected_positions_are_solved_without_a_table() {
    for space in ["", "-rows-3-2", "-rows-4-3", "-longest-5-3", "-misere"] {
        let oracle = oracle(space == "-misere", &[]);
        for record in expected(&format!("positions{space}")) {
            let text = &record["position"];
            assert_eq!(position(text).to_string(), *text);
            assert_eq!(is_null(&oracle, text), record["cold"] == "P", "{text}");
            assert_eq!(is_null(&oracle, &format!("{text}H")), record["hot"] == "P", "{text}H");
        }
    }
}

#[test]
fn the_expected_variants_are_reproduced() {
    for record in expected("variants") {
        let text = &record["position"];
        let takes = record["take"].split_terminator(',').map(|take| take.parse().unwrap()).collect_vec();
        assert_eq!(
            oracle(false, &takes).grundy(&position(text)).unwrap().to_string(),
            record["grundy"],
            "{text}"
        );
        assert_eq!(is_null(&oracle(false, &takes), text), record["normal"] == "P", "{text}");
        assert_eq!(is_null(&oracle(true, &takes), text), record["misere"] == "P", "{text}");
    }
}

#[test]
fn the_expected_completions_are_reproduced() {
    for record in expected("completions") {
        let row = oracle(false, &[]).completion(&position(&record["pattern"].replace('?', "0"))).unwrap();
        assert_eq!(row.to_string(), record["row"], "{}", record["pattern"]);
    }
}

#[test]
fn the_authors_examples_with_spicy_6_and_4_hold() {
    let oracle = oracle(false, &[]);
    assert!(["(2,9;6,4)", "(3,8;6,4)", "(1,2,8;6,4)"].iter().all(|text| is_null(&oracle, text)));
    let lengths = (0..100).chain([1_000_000]);
    assert_eq!(lengths.filter(|&n| is_cold_null(&oracle, &[2, n], &[6, 4])).collect_vec(), [9]);
    assert_eq!(winning(&oracle, "(2,8;6,4)"), ["(2,8;4,3)H", "(2,8;6,1)H"]);
}

#[test]
fn one_bland_row_is_null_when_it_equals_the_spice() {
    let oracle = oracle(false, &[]);
    for (bland, spicy) in sides(24).iter().filter(|(bland, _)| bland.len() == 1) {
        assert_eq!(is_cold_null(&oracle, bland, spicy), bland[0] == spicy.iter().sum::<u64>());
    }
}

#[test]
fn the_parity_rule_holds() {
    let oracle = oracle(false, &[]);
    for (bland, spicy) in sides(24).iter().filter(|(bland, _)| matches!(bland[..], [1, _])) {
        let excess = if spicy.iter().all(|row| row % 2 == 0) { 2 } else { 0 };
        assert_eq!(is_cold_null(&oracle, bland, spicy), 1 + bland[1] == spicy.iter().sum::<u64>() + excess);
    }
}

#[test]
fn against_single_spicy_sticks_equality_suffices_but_is_not_needed() {
    let oracle = oracle(false, &[]);
    for sticks in 0..=12 {
        assert!(partitions(sticks).iter().all(|bland| is_cold_null(
            &oracle,
            bland,
            &vec![1; sticks as usize]
        )));
    }
    assert!(is_null(&oracle, "(1,1,1;1)") && is_null(&oracle, "(2,3;1)"));
}

#[test]
fn the_authors_sample_game_is_legal_and_lost_from_the_start() {
    let oracle = oracle(false, &[]);
    let game = [
        "(1,2,11;4;4)",
        "(1,2,5;4;4)",
        "(1,2,5;4;2)H",
        "(1,2,3;4;2)",
        "(1,2,3;2;2)H",
        "(1,2,1;2;2)",
        "(1,2,1;2)H",
    ];
    for (from, to) in game.iter().tuple_windows() {
        assert!(oracle.moves(&position(from)).unwrap().iter().any(|reply| reply.position == position(to)));
    }
    assert!(game.iter().step_by(2).all(|text| is_null(&oracle, text)));
}

#[test]
fn the_pattern_beyond_parity_fails_at_total_35() {
    assert_eq!(oracle(false, &[]).completion(&position("4;8,8")).unwrap(), 15);
}

#[test]
fn long_rows_are_decided_by_theorem() {
    let oracle = oracle(false, &[]).table_only();
    for (text, null) in [
        ("(2,1000000;6,4)", false),
        ("(1,1000001;600000,400000)", true),
        ("(1,1000000;600000,400000)H", false),
        ("(1,999999;600000,400000)H", true),
        ("(1,1000001;600000,400000)H", true),
        ("(1,1,1,1000001;600000,400000)", true),
        ("(3,1000003;600000,400000)", true),
        ("(2,1000002;600000,400000)", true),
        ("999999999999999999 999999999999999998 1", true),
        ("(999999999999999999,2,9;999999999999999999,6,4)", true),
    ] {
        assert_eq!(is_null(&oracle, text), null, "{text}");
        assert!(oracle.reason(&position(text)).is_some());
    }
    assert_eq!(winning(&oracle, "(2,1000000000000000000;6,4)"), ["(2,9;6,4)"]);
    assert_eq!(winning(&oracle, "1000000000000000000 5"), ["(5,5;)"]);
}

#[test]
fn misere_nim_differs_from_nim_only_with_single_sticks() {
    let (normal, misere) = (oracle(false, &[]), oracle(true, &[]));
    assert!(is_null(&normal, "1,3,5,7") && is_null(&misere, "1,3,5,7"));
    assert_eq!(winning(&normal, "1,1,4"), ["(1,1;)"]);
    assert_eq!(winning(&misere, "1,1,4"), ["(1,1,1;)"]);
}

#[test]
fn grundy_values_of_limited_takes_repeat_as_known() {
    for (takes, period) in
        [([1, 2, 3], &[0, 1, 2, 3][..]), ([2, 3, 5], &[0, 0, 1, 1, 2, 2, 3]), ([2, 3, 7], &[0, 0, 1, 1, 2])]
    {
        let oracle = oracle(false, &takes);
        for row in (0..50).chain(10u64.pow(18)..10u64.pow(18) + 10) {
            let value = oracle.grundy(&Position::new([row], [], Heat::Cold)).unwrap();
            assert_eq!(value, period[(row % period.len() as u64) as usize]);
        }
    }
}

#[test]
fn fort_boyard_rows_of_4n_plus_1_lose() {
    let oracle = oracle(true, &[1, 2, 3]);
    for row in (1..=21).chain([10u64.pow(18), 10u64.pow(18) + 1]) {
        assert_eq!(is_null(&oracle, &row.to_string()), row % 4 == 1);
    }
    assert_eq!(winning(&oracle, "20"), ["(17;)"]);
    assert_eq!(oracle.answer(&position("20")).unwrap().source, Source::Theorem);
    assert!(oracle.reason(&position("20")).unwrap().contains("4n+1"));
}

#[test]
fn a_null_component_too_large_for_grundy_values_drops_out_of_a_sum() {
    let reply = oracle(false, &[]).winning_move(&position("(1000000;600000,400000) + (2,3;)")).unwrap();
    assert_eq!(reply.unwrap().position, position("(1000000;600000,400000) + (2,2;)"));
}
