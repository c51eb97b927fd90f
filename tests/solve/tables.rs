//! The oracle and its commands with a table.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use itertools::Itertools;
use spicy_nim::{ErrorKind, GenerateOptions, Outcome, Position, Source, Space, Table, generate};
use tempfile::tempdir;

use crate::against_rules::{assert_everything, assert_outcomes};
use crate::known_answers::expected;
use crate::naive::{Game, Naive, games};
use crate::{Run, oracle, position, run_in};

const NORMAL: &str = "(3,8;6,4)";

fn make(dir: &Path, space: Space, max_total: u32) -> Table {
    generate(dir, &GenerateOptions::new(max_total).space(space)).unwrap()
}

fn total(position: &Position) -> u64 {
    position.bland().iter().chain(position.spicy()).sum()
}

/// Runs a command line whose arguments hold no spaces.
fn command(dir: &Path, variable: &str, line: &str) -> Run {
    run_in(dir, variable, &line.split(' ').collect_vec(), b"")
}

#[test]
fn no_table_changes_an_answer_and_each_holds_its_whole_space() {
    const MAX_TOTAL: u32 = 13;
    let (mut rng, games) = (Rng::with_seed(7), games(15));
    let positions = games.iter().map(|game| position(&game.text())).collect_vec();
    let mut naives = [false, true].map(|misere| Naive::new(misere, &[]));
    for round in 0..16 {
        let (misere, compact, dir) = (round & 1 > 0, round & 2 > 0, tempdir().unwrap());
        let bounds = [4, 4, 7, 7].map(|most| (round >= 4 && rng.bool()).then(|| rng.u32(1..=most)));
        let setters = [Space::bland_rows, Space::spicy_rows, Space::longest_bland, Space::longest_spicy];
        let whole = if misere { Space::default().misere() } else { Space::default() };
        let space = (bounds.iter().zip(setters))
            .fold(whole, |space, (bound, set)| bound.map_or(space, |bound| set(space, bound)));
        make(&dir.path().join("full"), space, MAX_TOTAL);
        if compact {
            assert_eq!(command(dir.path(), "full", "compact --to compact").status, 0);
        }
        let table = || Table::open(dir.path().join(if compact { "compact" } else { "full" })).unwrap();
        let (solving, naive) =
            (oracle(misere, &[]).table(table()).unwrap(), &mut naives[usize::from(misere)]);
        assert_outcomes(&solving, naive, &games);
        for _ in 0..30 {
            assert_everything(&solving, naive, misere, &Game::random(&mut rng, 1, 1, 3, 5));
        }
        let answers = oracle(misere, &[]).table(table()).unwrap().table_only().answers(&positions);
        for ((game, position), answer) in games.iter().zip(&positions).zip(answers) {
            let sides = [position.bland(), position.spicy()];
            let sizes =
                [sides.map(|rows| rows.len() as u64), sides.map(|rows| *rows.iter().max().unwrap_or(&0))];
            let within = |(&size, bound): (&u64, Option<u32>)| bound.is_none_or(|bound| size <= bound.into());
            let is_held =
                total(position) <= MAX_TOTAL.into() && sizes.concat().iter().zip(bounds).all(within);
            match answer {
                Ok(answer) => {
                    assert_eq!(answer.outcome == Outcome::Null, naive.is_null(game), "{position} in {space}");
                    assert_ne!(answer.source, Source::Solver);
                }
                Err(error) => {
                    assert!(error.kind() == ErrorKind::OutOfReach && !is_held, "{position} in {space}")
                }
            }
        }
    }
}

#[test]
fn tables_alone_reproduce_the_expected_positions_within_their_totals() {
    let all = Space::default();
    for (name, space, max_total) in [
        ("", all, 48),
        ("-rows-3-2", all.bland_rows(3).spicy_rows(2), 120),
        ("-rows-4-3", all.bland_rows(4).spicy_rows(3), 70),
        ("-longest-5-3", all.longest_bland(5).longest_spicy(3), 80),
        ("-misere", all.misere(), 40),
    ] {
        let dir = tempdir().unwrap();
        let oracle =
            oracle(name == "-misere", &[]).table(make(dir.path(), space, max_total)).unwrap().table_only();
        let mut from_table = 0;
        for (record, (column, heat)) in
            expected(&format!("positions{name}")).iter().cartesian_product([("cold", ""), ("hot", "H")])
        {
            let position = position(&format!("{}{heat}", record["position"]));
            if total(&position) <= max_total.into() {
                let answer = oracle.answer(&position).unwrap();
                assert_eq!(answer.outcome == Outcome::Null, record[column] == "P", "{position}");
                from_table += usize::from(answer.source == Source::Table);
            }
        }
        assert!(from_table >= 10, "{name}: {from_table}");
    }
}

#[test]
fn the_flag_comes_before_the_variable_and_the_variable_before_the_default() {
    let dir = tempdir().unwrap();
    make(&dir.path().join("spicy-nim-table"), Space::default(), 21);
    make(&dir.path().join("small"), Space::default(), 10);
    for (variable, flag, source) in
        [("", "", "table"), ("small", "", "solver"), ("small", " --table spicy-nim-table", "table")]
    {
        let out = command(dir.path(), variable, &format!("lookup {NORMAL}{flag}")).out;
        assert_eq!(out, format!("{NORMAL}  null      by {source}\n"));
    }
    for (variable, flag) in [("absent", ""), ("", " --table absent")] {
        let Run { status, out, err } = command(dir.path(), variable, &format!("moves {NORMAL}{flag}"));
        assert!(status == 2 && out.is_empty() && err.contains("absent: there is no such table"), "{err}");
    }
}

#[test]
fn a_default_directory_that_is_no_table_is_mentioned_and_passed_over() {
    let dir = tempdir().unwrap();
    fs::create_dir(dir.path().join("spicy-nim-table")).unwrap();
    let Run { status, out, err } = command(dir.path(), "", &format!("lookup {NORMAL}"));
    assert!(status == 0 && out.contains("by solver") && err.contains("not a table"), "{err}");
}

#[test]
fn a_table_for_other_rules_is_passed_over_unless_the_flag_named_it() {
    let dir = tempdir().unwrap();
    make(&dir.path().join("normal"), Space::default(), 21);
    make(&dir.path().join("spicy-nim-table"), Space::default().misere(), 21);
    for (table, rules, advice) in [
        ("spicy-nim-table", "", "add --misere"),
        ("normal", " --misere", "leave out --misere"),
        ("normal", " --take 1-3", "leave out --take"),
    ] {
        let line = format!("lookup {NORMAL} (1;1){rules}");
        let alone = command(tempdir().unwrap().path(), "", &line).out;
        let Run { status, out, .. } = command(dir.path(), table, &line);
        assert_eq!((status, out), (0, alone));
        let Run { status, out, err } = command(dir.path(), "", &format!("{line} --table {table}"));
        assert!(status == 2 && out.is_empty() && err.contains(advice), "{err}");
    }
}

#[test]
fn the_advised_command_makes_a_table_that_holds_the_position() {
    for (first, question) in [
        ("", "(3,8,50;50,6,4)"),
        ("", "(3,9;6,4)H --misere"),
        ("", "(30,41;25,4)"),
        ("generate --max-total 9", NORMAL),
        ("generate --max-total 9 --bland-rows 2 --spicy-rows 2", "(30,41;25,4)"),
        ("generate --max-total 30 --bland-rows 1", NORMAL),
    ] {
        let (dir, lookup) = (tempdir().unwrap(), format!("lookup --table-only {question}"));
        assert!(first.is_empty() || command(dir.path(), "", first).status == 0);
        let Run { status, err, .. } = command(dir.path(), "", &lookup);
        assert_eq!(status, 3);
        let advised = err.split('`').nth(1).unwrap().strip_prefix("spicy-nim ").unwrap();
        let table = if err.contains("new --table") { "new" } else { "" };
        assert_eq!(command(dir.path(), table, advised).status, 0, "{err}");
        assert!(command(dir.path(), table, &lookup).out.contains("by table"), "{err}");
    }
}

#[test]
fn a_missing_part_is_named_with_status_1_and_the_other_positions_are_answered() {
    let dir = tempdir().unwrap();
    let files = || fs::read_dir(dir.path()).unwrap().map(|entry| entry.unwrap().path()).collect_vec();
    make(dir.path(), Space::default(), 21);
    let older = files();
    make(dir.path(), Space::default(), 30);
    let newer = files()
        .into_iter()
        .filter(|file| !older.contains(file) && file.extension().unwrap() == "part")
        .exactly_one()
        .unwrap();
    fs::remove_file(&newer).unwrap();
    let line = format!("lookup (5,12;7,4) {NORMAL} (30,41;25,4) --table-only --format csv");
    let Run { status, out, err } = command(dir.path(), ".", &line);
    assert_eq!(status, 1);
    assert!(out.contains("(5,12;7,4)\",unknown,\n") && out.contains("P,table"), "{out}");
    assert!(err.contains(newer.file_name().unwrap().to_str().unwrap()), "{err}");
}

#[test]
fn all_moves_name_the_damage_that_hides_the_outcome_before_them() {
    let dir = tempdir().unwrap();
    let table = dir.path().join("table");
    make(&table, Space::default(), 21);
    make(&table, Space::default(), 30);
    let parts = fs::read_dir(&table).unwrap().map(|entry| entry.unwrap().path());
    fs::remove_file(parts.filter(|path| path.extension().unwrap() == "part").max().unwrap()).unwrap();
    command(dir.path(), "table", "moves 5,7/6,4 --all").fails(1, "damaged");
}
