//! Scans that need the solver, against the oracle, which shares no search with it.

use itertools::{Itertools, iproduct};
use spicy_nim::{Heat, Oracle, Outcome, Position, Rules};

use crate::{naive_outcomes, records, run, run_in, words};

#[test]
fn outcomes_and_grundy_values_are_the_oracles_under_any_rules() {
    const TOTAL: u64 = 10;
    let positions = naive_outcomes(TOTAL, false).len() / 2;
    let takes: [&[u64]; 4] = [&[], &[1, 2], &[2, 3, 7], &[99]];
    for (takes, no_repeat, misere, hot) in iproduct!(takes, [false, true], [false, true], [false, true]) {
        let (mut rules, mut line) = (Rules::default(), format!("list --max-total {TOTAL} --outcome any"));
        if !takes.is_empty() {
            (rules, line) =
                (rules.take(takes.to_vec()).unwrap(), format!("{line} --take {}", takes.iter().join(",")));
        }
        line += if misere { " --misere" } else { "" };
        line += if no_repeat { " --no-repeat" } else { "" };
        line += if hot { " --hot" } else { "" };
        let (oracle, listed) = (Oracle::new(if misere { rules.misere() } else { rules }), records(&line));
        // Outcomes alone are solved in another way than values.
        let valued = if misere { listed.clone() } else { records(&format!("{line} --show g=grundy")) };
        assert_eq!([listed.len(), valued.len()], [positions; 2], "{line}");
        for (record, valued) in listed.iter().zip(valued) {
            let position: Position = record["position"].as_str().unwrap().parse().unwrap();
            assert_eq!(position.heat() == Heat::Hot, hot);
            let position = if no_repeat { position.no_repeat() } else { position };
            let is_null = oracle.outcome(&position).unwrap() == Outcome::Null;
            assert_eq!(record["outcome"], if is_null { "P" } else { "N" }, "{line}: {record}");
            assert_eq!(valued["outcome"], record["outcome"], "{line}: {valued}");
            assert_eq!(valued["g"].as_u64(), oracle.grundy(&position).ok(), "{line}: {valued}");
        }
    }
}

#[test]
fn bounds_give_the_same_values_as_the_filters_that_say_the_same() {
    let list = |flags| {
        let listed = records(&format!(
            "list --max-total 16 --no-repeat --take 1,3,4 --outcome any --show g=grundy {flags}"
        ));
        listed.iter().map(ToString::to_string).sorted().collect_vec()
    };
    assert!(list("--bland-rows 3 --longest-spicy 4") == list("--where len(bland)<=3&&max(spicy)<=4"));
    assert!(list("--longest-bland 5 --spicy-rows 1") == list("--where max(bland)<=5&&len(spicy)<=1"));
}

#[test]
fn known_rules_of_other_games_hold_far_out() {
    for line in [
        "check grundy==xor(bland,r->r%4) --take 1-3 --spicy-rows 0 --bland-rows 2 --max-total 300",
        "check grundy==xor(bland) --spicy-rows 0 --bland-rows 2 --max-total 300",
        "check null==(sum(bland)%4==1) --take 1-3 --misere --spicy-rows 0 --bland-rows 1 --max-total 1000",
    ] {
        assert_eq!(records(line)[0]["failures"], 0, "{line}");
    }
}

#[test]
fn eating_the_spice_is_not_assumed_with_limited_takes() {
    let check = |flags| run(&words(&format!("check !null||sum(spicy)<=sum(bland) --max-total 8 {flags}")));
    assert_eq!(check("--limit 0").status, 0);
    let refuted = check("--take 2,3");
    assert!(refuted.status == 4 && refuted.out.contains("taking 2 or 3.\nRefuted"), "{}", refuted.out);
}

#[test]
fn the_default_table_is_not_read_under_other_rules() {
    let (dir, line) = (tempfile::tempdir().unwrap(), words("list --max-total 9 --take 1-2"));
    assert_eq!(run_in(&dir, &words("generate --max-total 9")).status, 0);
    assert_eq!(run_in(&dir, &line).out, run(&line).out);
    let named = run_in(&dir, &[&line[..], &["--table", "spicy-nim-table"]].concat());
    assert!(named.status == 2 && named.err.contains("leave out --take or --table"), "{}", named.err);
}
