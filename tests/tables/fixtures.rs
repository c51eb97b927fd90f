//! Tables that earlier releases stored. They must open for ever, so they are never made again.

use std::sync::mpsc::channel;

use spicy_nim::{Audit, Space, Table};

use super::answers::assert_holds;
use super::naive::{self, Limits, UNLIMITED};
use super::{FIXTURES, copy_of, run, table_of, undisturbed_digest, verified_digest};

#[test]
fn every_stored_table_opens_whole() {
    let (all, limits) = (Space::default(), |rows, longest| Limits { rows, longest });
    let one_stick = all.misere().bland_rows(1).longest_bland(1);
    let bounded = all.bland_rows(4).spicy_rows(1).longest_spicy(3);
    for (names, space, max_total, bland, spicy, misere) in [
        ("1/plain 1/compact 2/plain 2/compact 2/from-format-1", all, 12, UNLIMITED, UNLIMITED, false),
        ("2/extended", all, 32, UNLIMITED, UNLIMITED, false),
        ("1/misere 2/misere", all.misere(), 12, UNLIMITED, UNLIMITED, true),
        // It has blocks of several strips, and rows that run from one frame into the next.
        ("1/wide", all.misere(), 38, UNLIMITED, UNLIMITED, true),
        ("1/bounded 2/bounded", bounded, 44, limits(4, 44), limits(1, 3), false),
        ("1/many-frames 1/many-frames-compact 2/many-frames", one_stick, 37, limits(1, 1), UNLIMITED, true),
    ] {
        let ((fresh_dir, fresh), solution) =
            (table_of(space, max_total), naive::solve(12, bland, spicy, misere));
        for name in names.split(' ') {
            let dir = format!("{FIXTURES}/{name}");
            let stored = Table::open(&dir).unwrap();
            assert_eq!(
                (stored.space(), stored.census().unwrap()),
                (space, fresh.census().unwrap()),
                "{name}"
            );
            assert_eq!(stored.digest() == fresh.digest(), !name.contains('1'), "{name}");
            assert_holds(&stored, &solution);
            run(&format!("verify --deep --digest {}", fresh.digest()), &dir).succeeds();
            run(&format!("verify --digest {}", stored.digest()), &fresh_dir).succeeds();
            assert!(
                run("info --format csv", &dir).succeeds().trim_end().ends_with(&format!(",{}", &name[..1]))
            );
        }
    }
}

#[test]
fn a_stored_table_extends() {
    for name in ["1/plain", "2/plain", "2/compact", "2/from-format-1"] {
        let dir = copy_of(format!("{FIXTURES}/{name}"));
        run("generate --max-total 24", &dir).succeeds();
        assert_eq!(verified_digest(&dir), undisturbed_digest(24), "{name}");
    }
}

/// The directory is that of every test here, so none may have a relative path.
#[test]
fn an_open_table_answers_after_the_process_changes_its_directory() {
    std::env::set_current_dir(FIXTURES).unwrap();
    let table = Table::open("2/extended").unwrap();
    std::env::set_current_dir("..").unwrap();
    assert!(Audit::new().faults(&table).unwrap().is_empty());
}

#[test]
fn the_test_of_checksums_reports_its_way_to_the_end() {
    for name in ["1/plain", "2/extended"] {
        let (table, (tell, told)) = (Table::open(format!("{FIXTURES}/{name}")).unwrap(), channel());
        Audit::new()
            .listener(move |_, done, total| tell.send((done, total)).unwrap())
            .faults(&table)
            .unwrap();
        assert_eq!(told.try_iter().max(), Some((table.bytes(), table.bytes())));
    }
}
