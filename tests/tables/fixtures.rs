//! Tables that earlier releases stored. They must open for ever, so they are never made again.

use std::process::Command;
use std::sync::mpsc::channel;

use spicy_nim::{Audit, Space, Table};

use super::answers::assert_holds;
use super::naive::{self, Limits, UNLIMITED};
use super::{FIXTURES, Run, copy_of, run, table_of, undisturbed_digest, verified_digest};

#[test]
fn every_stored_table_opens_whole() {
    let (all, limits) = (Space::default(), |rows, longest| Limits { rows, longest });
    let one_stick = all.misere().bland_rows(1).longest_bland(1);
    let bounded = all.bland_rows(4).spicy_rows(1).longest_spicy(3);
    for (names, space, max_total, bland, spicy, misere) in [
        (
            "1/plain 1/compact 2/plain 2/compact 2/from-format-1 3/plain 3/compact",
            all,
            12,
            UNLIMITED,
            UNLIMITED,
            false,
        ),
        // The last is a whole compact copy of the one before.
        ("2/extended 3/extended 3/copied", all, 32, UNLIMITED, UNLIMITED, false),
        ("1/misere 2/misere 2/repaired-format-1 3/misere", all.misere(), 12, UNLIMITED, UNLIMITED, true),
        ("2/compact-misere 3/compact-misere", all.misere(), 26, UNLIMITED, UNLIMITED, true),
        (
            "2/compact-rows 3/compact-rows",
            all.bland_rows(3).spicy_rows(2),
            40,
            limits(3, 40),
            limits(2, 40),
            false,
        ),
        ("2/compact-spicy-rows 3/compact-spicy-rows", all.spicy_rows(2), 30, UNLIMITED, limits(2, 30), false),
        // Its top bland totals have several strips.
        (
            "2/longest 3/longest",
            all.longest_bland(7).longest_spicy(2),
            44,
            limits(44, 7),
            limits(44, 2),
            false,
        ),
        // A compact copy of `extended`, cut to a lower total.
        ("2/cut 3/cut", all, 21, UNLIMITED, UNLIMITED, false),
        ("2/extended-format-1 3/converted", all, 18, UNLIMITED, UNLIMITED, false),
        // Its lowest layers are in its last part.
        ("2/repaired 3/repaired", all, 16, UNLIMITED, UNLIMITED, false),
        // A run to total 22 left parts and a checkpoint that its manifest does not list.
        ("2/stopped 3/stopped", all, 12, UNLIMITED, UNLIMITED, false),
        // It splits its rows at 1.
        ("3/short-rows", all.longest_bland(3).longest_spicy(3), 60, limits(60, 3), limits(60, 3), false),
        // Each has records of several strips, and records of several frames.
        ("3/wide", all, 48, UNLIMITED, UNLIMITED, false),
        ("3/no-spice", all.spicy_rows(0), 66, UNLIMITED, limits(0, 0), false),
        // The same in the sided layout.
        ("3/many-strips", all.misere().spicy_rows(1), 34, UNLIMITED, limits(1, 34), true),
        ("3/many-frames", all.misere().bland_rows(1), 50, limits(1, 50), UNLIMITED, true),
        // It has blocks of several strips, and rows that run from one frame into the next.
        ("1/wide", all.misere(), 38, UNLIMITED, UNLIMITED, true),
        ("1/bounded 2/bounded 3/bounded", bounded, 44, limits(4, 44), limits(1, 3), false),
        ("1/many-frames 1/many-frames-compact 2/many-frames", one_stick, 37, limits(1, 1), UNLIMITED, true),
    ] {
        let (_dir, fresh) = table_of(space, max_total);
        let solution = naive::solve(12, bland, spicy, misere);
        for name in names.split(' ') {
            let dir = format!("{FIXTURES}/{name}");
            let stored = Table::open(&dir).unwrap();
            assert_eq!(
                (stored.space(), stored.census().unwrap()),
                (space, fresh.census().unwrap()),
                "{name}"
            );
            assert_eq!(stored.digest() == fresh.digest(), name.starts_with('3'), "{name}");
            assert_eq!(stored.fingerprints().unwrap(), fresh.fingerprints().unwrap(), "{name}");
            assert_holds(&stored, &solution);
            run(&format!("verify --deep --digest {}", fresh.digest()), &dir).succeeds();
            run(&format!("verify --digest {}", stored.digest()), &dir).succeeds();
            assert!(
                run("info --format csv", &dir).succeeds().trim_end().ends_with(&format!(",{}", &name[..1]))
            );
        }
    }
}

#[test]
fn a_stored_table_extends() {
    for name in [
        "1/plain",
        "2/plain",
        "2/compact",
        "2/from-format-1",
        "2/cut",
        "2/repaired",
        "3/plain",
        "3/cut",
        "3/repaired",
    ] {
        let dir = copy_of(format!("{FIXTURES}/{name}"));
        run("generate --max-total 24", &dir).succeeds();
        assert_eq!(verified_digest(&dir), undisturbed_digest(24), "{name}");
    }
}

/// `unborn` is a first run, which was stopped before it had committed any total.
#[test]
fn a_run_that_an_earlier_release_left_unfinished_ends_in_the_right_table() {
    for (name, max_total) in [("2/stopped", 22), ("2/unborn", 16), ("3/stopped", 22), ("3/unborn", 16)] {
        let dir = copy_of(format!("{FIXTURES}/{name}"));
        run(&format!("generate --max-total {max_total}"), &dir).succeeds();
        assert_eq!(verified_digest(&dir), undisturbed_digest(max_total), "{name}");
        assert_eq!(Table::open(&dir).unwrap().is_compact(), name.ends_with("unborn"));
    }
}

/// All threads share the directory, so this test starts itself again in a process of its own.
#[test]
fn an_open_table_answers_after_the_process_changes_its_directory() {
    const ALONE: &str = "SPICY_NIM_TEST_ALONE";
    if option_env!("SPICY_NIM_EMULATED").is_some() {
        // A program for another processor cannot start itself.
        return;
    } else if std::env::var_os(ALONE).is_none() {
        let mut alone = Command::new(std::env::current_exe().unwrap());
        alone.arg("after_the_process_changes_its_directory").env(ALONE, "1");
        assert!(Run::from(alone.output().unwrap()).succeeds().contains("1 passed"));
        return;
    }
    std::env::set_current_dir(FIXTURES).unwrap();
    let table = Table::open("2/extended").unwrap();
    std::env::set_current_dir("..").unwrap();
    assert!(Audit::new().faults(&table).unwrap().is_empty());
}

#[test]
fn the_test_of_checksums_reports_its_way_to_the_end() {
    for name in ["1/plain", "2/extended", "3/extended"] {
        let (table, (tell, told)) = (Table::open(format!("{FIXTURES}/{name}")).unwrap(), channel());
        Audit::new()
            .listener(move |_, done, total| tell.send((done, total)).unwrap())
            .faults(&table)
            .unwrap();
        assert_eq!(told.try_iter().max(), Some((table.bytes(), table.bytes())));
    }
}
