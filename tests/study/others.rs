//! Claims about other positions, remoteness and wins, and stopping at the first counterexample.

use std::collections::HashSet;

use itertools::{Itertools, iproduct};
use spicy_nim::{ErrorKind, Heat, Position, Rules, Scan, Space};

use crate::common::naive::{Game, Naive, Part};
use crate::{naive_outcomes, records, run, run_in, table, total, words};

/// No theorem, table or solver reaches it.
const FAR: &str = "null(bland + [900,800,701,333], spicy + [600,500,400,300,77])";

#[test]
fn questions_keep_their_own_rules_whatever_the_scan_and_its_table() {
    let (normal, misere) = (naive_outcomes(14, false), naive_outcomes(14, true));
    let questions =
        ["null", "hot_null", "misere_null"].map(|name| format!("{name}(bland + [3], spicy + [1])"));
    let narrow = Space::default().bland_rows(2);
    let (normal_table, _normal_dir) = table(narrow, 10);
    let (misere_table, _misere_dir) = table(Space::default().misere(), 12);
    for scan in [
        Scan::without_table(10),
        Scan::without_table(10).heat(Heat::Hot).threads(3),
        Scan::without_table(10).moves(&Rules::default().take([1, 3]).unwrap(), true),
        Scan::new(normal_table, 10).space(narrow),
        Scan::new(misere_table, 10).space(Space::default().misere()),
    ] {
        let mut positions = scan.positions_with(questions.iter().map(|text| text.parse().unwrap())).unwrap();
        let mut seen = 0;
        while let Some(position) = positions.next().transpose().unwrap() {
            let other = |heat| {
                Position::new([position.bland(), &[3]].concat(), [position.spicy(), &[1]].concat(), heat)
            };
            let expected =
                [normal[&other(Heat::Cold)], normal[&other(Heat::Hot)], misere[&other(Heat::Cold)]];
            assert_eq!(positions.values(), expected.map(i64::from), "{position}");
            seen += 1;
        }
        assert!(seen > 500);
    }
}

#[test]
fn cancellation_holds_in_normal_play_and_fails_in_misere_play() {
    let verdict = Scan::without_table(24).check("null(bland + [4], spicy + [4]) == null", 1).unwrap();
    assert_eq!((verdict.checked, verdict.failures), (326_774, 0));

    let misere = naive_outcomes(14, true);
    let changes = |position: &&Position| {
        let with = |rows: &[u64]| [rows, &[2]].concat();
        misere[*position]
            != misere[&Position::new(with(position.bland()), with(position.spicy()), Heat::Cold)]
    };
    let small = misere.keys().filter(|position| position.heat() == Heat::Cold && total(position) <= 10);
    let expected: HashSet<_> = small.filter(changes).collect();
    let claim = "misere_null(bland + [2], spicy + [2]) == misere_null(bland, spicy)";
    let found = Scan::without_table(10).check(claim, usize::MAX).unwrap().counterexamples;
    assert!(!expected.is_empty() && found.iter().collect::<HashSet<_>>() == expected);
}

#[test]
fn a_question_out_of_reach_stops_the_scan_and_names_both_positions() {
    let claim = format!("total < 3 || len(spicy) != 1 || {FAR}");
    let err = run(&["check", &claim, "--max-total", "30"]).failed(3);
    assert!(err.contains("at (2;1): (2,333,701,800,900;600,500,400,300,77,1) is unknown"), "{err}");
    let error = Scan::without_table(30).min_total(30).filter(FAR).unwrap().count().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfReach);
}

#[test]
fn a_question_is_not_asked_where_its_answer_is_not_used() {
    // Out of reach exactly where the position has two bland rows, so that the lanes of a batch differ.
    let far = "null([900,800,701,333] * (if len(bland) == 2 then 1 else 0), [600,500,400,300,77])";
    let scan = Scan::without_table(9);
    for claim in [
        format!("len(bland) == 2 || !{far}"),
        format!("!(len(bland) != 2 && {far})"),
        format!("let q = {far} in if len(bland) < 2 then !q else if len(bland) > 2 then !q else true"),
        format!("!any(filter(bland, r -> len(bland) != 2), r -> {far})"),
        format!("len(if len(bland) == 2 then [] else filter([1], r -> {far})) == 0"),
    ] {
        assert_eq!(scan.check(&claim, 0).unwrap_or_else(|error| panic!("{error}")).failures, 0, "{claim}");
    }
    let narrowed =
        scan.clone().filter(&format!("!{far}")).unwrap().filter("len(bland) + 0 * len(spicy) != 2").unwrap();
    assert!(narrowed.check(&format!("!{far}"), 0).unwrap().checked > 500);
    assert_eq!(scan.check(&format!("!{far}"), 0).unwrap_err().kind(), ErrorKind::OutOfReach);
}

#[test]
fn a_stored_table_answers_questions_even_if_the_scan_reads_no_outcome() {
    let dir = tempfile::tempdir().unwrap();
    run_in(&dir, &words("generate --max-total 24")).succeeds();
    let check = words("check null(bland+[5,3],spicy+[4,2])||true --max-total 10");
    run_in(&dir, &check).succeeds();
    for file in walk(&dir.path().join("spicy-nim-table")) {
        let mut bytes = std::fs::read(&file).unwrap();
        if !file.to_string_lossy().ends_with(".json") {
            let middle = bytes.len() / 8..bytes.len() / 2;
            bytes[middle].iter_mut().for_each(|byte| *byte ^= 0x55);
            std::fs::write(file, bytes).unwrap();
        }
    }
    run_in(&dir, &check).failed(1);
}

fn walk(dir: &std::path::Path) -> Vec<std::path::PathBuf> {
    let paths = std::fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { walk(&path) } else { vec![path] }).collect()
}

#[test]
fn a_family_may_ask_about_other_positions() {
    let misere = naive_outcomes(16, true);
    let flags = "--where !null([x],[1,1]) --show m=misere_null([x,row],[2,1]) --show c=completion([row],[2,1]) --show t=total";
    let members = records(&format!("complete x,?;2,1 --range x=0..5 {flags}"));
    assert!(members.iter().map(|member| member["x"].as_u64().unwrap()).eq([0, 1, 3, 4, 5]));
    for member in members {
        let position: Position = member["position"].as_str().unwrap().parse().unwrap();
        assert_eq!(member["m"], misere[&position]);
        assert_eq!((&member["c"], member["t"].as_u64()), (&member["x"], Some(total(&position))));
    }
    let far = "m=null([x,900,800,701,333],[600,500,400,300,77])";
    run(&["complete", "x,?;2,1", "--range", "x=2..3", "--show", far]).fails(3, "at (2,?;2,1): (2,333,");
}

#[test]
fn remoteness_and_wins_are_those_of_the_naive_solver() {
    let variants: [(&[u64], bool, u32); 4] =
        [(&[], false, 14), (&[2, 3], false, 10), (&[], true, 8), (&[1, 3], true, 8)];
    for (misere, heat, (takes, no_repeat, max_total)) in
        iproduct!([false, true], [Heat::Cold, Heat::Hot], variants)
    {
        let mut naive = Naive::new(misere, takes);
        let rules =
            if takes.is_empty() { Rules::default() } else { Rules::default().take(takes.to_vec()).unwrap() };
        let space = if misere { Space::default().misere() } else { Space::default() };
        let scan = Scan::without_table(max_total).space(space).heat(heat).moves(&rules, no_repeat);
        let mut positions =
            scan.positions_with(["remoteness", "wins"].map(|name| name.parse().unwrap())).unwrap();
        while let Some(position) = positions.next().transpose().unwrap() {
            let spicy = position.spicy().iter().copied().sorted().collect_vec();
            let mut game = Game::simple(position.bland(), &spicy, heat == Heat::Hot);
            if no_repeat {
                let bland = std::mem::take(&mut game.0[0].groups[0]);
                game.0[0].groups.extend(bland.into_iter().map(|row| vec![row]));
            }
            // Rows that are spices of their own are still interchangeable.
            let result = |Game(parts): &Game| {
                let Part { groups, last } = &parts[0];
                let barred = (*last > 1).then(|| groups[*last].clone()).filter(|rows| !rows.is_empty());
                (groups[..2].to_vec(), groups[2..].iter().cloned().sorted().collect_vec(), *last == 1, barred)
            };
            let wins =
                naive.options(&game).iter().filter(|next| naive.is_null(next)).map(result).unique().count();
            let expected = [naive.remoteness(&game) as i64, wins as i64];
            assert_eq!(positions.values(), expected, "{position}, misère {misere}, {takes:?}, {no_repeat}");
        }
    }
    run(&words("list --show r=remoteness --max-total 60")).fails(3, "reaches total");
}

#[test]
fn first_gives_the_verdict_of_a_scan_to_the_first_total_that_fails() {
    for (claim, min_total, expected) in [
        ("!null || total % 2 == 0", 0, 11),
        ("!null || total % 2 == 0", 20, 21),
        ("!null || total < 22 || len(bland) < 9", 3, 22),
        ("total < 23", 0, 23),
        ("!null || sum(bland) >= sum(spicy)", 0, 30),
        // The fault lies past the counterexamples.
        ("1 / (18 - total) < 1", 0, 17),
    ] {
        let scan = |max_total| Scan::without_table(max_total).min_total(min_total);
        let verdict = scan(30).check_first(claim, 5).unwrap();
        assert_eq!(verdict, scan(expected).check(claim, 5).unwrap(), "{claim}");
        assert_eq!(verdict.max_total, expected);
    }
    // Neither the solver nor the scan would reach this total.
    let stopped = run(&words("check grundy<9 --max-total 100 --first"));
    assert_eq!((stopped.status, stopped.out), (4, run(&words("check grundy<9 --max-total 9")).out));
    run(&words("check true --max-total 5000 --first")).fails(2, "scans stop at 1000");
}
