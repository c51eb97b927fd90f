//! Positions of thousands of rows, under a cap on memory.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use itertools::Itertools;

/// Runs the program with 100 MB of data at most. Gives its status, its number of lines, and the last one.
fn capped(args: &[&str], input: &str) -> (Option<i32>, usize, String) {
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("input"), input).unwrap();
    let mut command = Command::new("bash");
    command.args(["-c", r#"ulimit -d 100000 && exec "$0" "$@" < input"#, crate::common::program::PROGRAM]);
    command.args(args).current_dir(&dir).env_remove("SPICY_NIM_TABLE").env("RAYON_NUM_THREADS", "2");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let (count, last) = lines.fold((0, String::new()), |(count, _), line| (count + 1, line.unwrap()));
    (child.wait().unwrap().code(), count, last)
}

fn sum(term: &str, terms: usize) -> String {
    vec![term; terms].join("+")
}

#[test]
fn the_moves_of_a_long_sum_are_not_all_held_at_once() {
    let (status, lines, last) = capped(&["moves", &sum("1", 1501)], "");
    assert_eq!((status, lines), (Some(0), 1502));
    assert!(last.ends_with("+ (;)  null      take 1 from the row of 1 in component 1501"));
}

#[test]
fn the_one_winning_move_among_40000_terms_is_found() {
    for (last_term, flags) in [("2", &[][..]), ("2", &["--misere"]), ("(2;1)H+(1;1)", &[])] {
        let position = format!("{}+{last_term}", sum("1", 40_000));
        let (status, lines, last) = capped(&[&["moves", &position], flags].concat(), "");
        assert!(status == Some(0) && lines == 2 && last.ends_with("in component 40001"), "{last_term}");
    }
}

#[test]
fn a_long_line_of_play_keeps_no_board_for_each_move() {
    let (status, _, last) = capped(&["explain", &sum("1", 1001), "--moves", "10000"], "");
    assert_eq!((status, &*last), (Some(0), "B has no move, so A wins."));
    let rows = vec!["1"; 4000].join(",");
    let (status, _, last) = capped(&["explain", &rows, "--moves", "10000"], "");
    assert_eq!((status, &*last), (Some(0), "A has no move, so B wins."));
}

#[test]
fn a_game_of_many_terms_is_reviewed() {
    let game = (1..=5).map(|row| format!("{}+{}", sum("1", 20_000), 6 - row)).join("\n");
    let (status, _, last) = capped(&["explain", "--file", "-"], &game);
    assert_eq!((status, &*last), (Some(0), "B lost the game at move 4."));
}

#[test]
fn a_long_game_keeps_no_board_for_each_turn() {
    let position = format!("1000+1000+{}", sum("0", 1000));
    let (status, _, last) = capped(&["play", &position], &"a 1\n".repeat(1000));
    assert!(status == Some(0) && last.starts_with("You never had a winning move"), "{last}");
}

#[test]
fn a_file_of_long_sums_is_answered_in_small_batches() {
    let file = format!("{}\n", sum("1", 4001)).repeat(500);
    let (status, lines, last) = capped(&["lookup", "--file", "-"], &file);
    assert!(status == Some(0) && lines == 500 && last.ends_with("non-null  by theorem"));
}
