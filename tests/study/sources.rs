//! Scans of tables of each format and layout, against the naive solver and against each other.

use std::sync::Arc;

use itertools::{Itertools, iproduct};
use spicy_nim::{GenerateOptions, Heat, Position, Scan, Space, Table, generate};

use crate::common::naive::{Game, Naive};
use crate::table;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/fixtures");
const HEATS: [Heat; 2] = [Heat::Cold, Heat::Hot];

/// Each position, with whether it is null.
fn records(scan: &Scan) -> Vec<(Position, bool)> {
    let mut positions = scan.positions_with(["null".parse().unwrap()]).unwrap();
    std::iter::from_fn(|| Some((positions.next()?.unwrap(), positions.values() == [1]))).collect()
}

fn null_positions(scan: &Scan) -> Vec<Position> {
    scan.null_positions().unwrap().try_collect().unwrap()
}

#[track_caller]
fn assert_naive(records: &[(Position, bool)], naive: &mut Naive, context: &str) {
    assert!(records.iter().any(|record| record.1) && records.iter().any(|record| !record.1), "{context}");
    for (position, null) in records {
        let bland = position.bland();
        let spicy = position.spicy().iter().rev().copied().collect_vec();
        let game = Game::simple(bland, &spicy, position.heat() == Heat::Hot);
        assert_eq!(*null, naive.is_null(&game), "{position} in {context}");
    }
}

#[test]
fn stored_tables_give_the_naive_outcomes_in_the_order_of_a_new_table() {
    let mut solvers = [false, true].map(|misere| Naive::new(misere, &[]));
    let names = "1/plain 1/compact 1/wide 1/bounded 2/extended 2/cut 2/longest 2/bounded 2/compact-rows 2/misere \
                 2/compact-misere 3/plain 3/compact 3/bounded 3/misere 3/compact-misere 3/short-rows";
    for name in names.split(' ') {
        let stored = Arc::new(Table::open(format!("{FIXTURES}/{name}")).unwrap());
        let max_total = stored.max_total().min(15);
        let space = stored.space();
        let (fresh, _dir) = table(space, max_total);
        let tables = [stored, Arc::new(fresh)];
        for (space, heat) in iproduct!([space, space.bland_rows(2)], HEATS) {
            let scan = |table| Scan::new(Arc::clone(table), max_total).space(space).heat(heat);
            let [old, new] = tables.each_ref().map(|table| records(&scan(table)));
            assert!(old == new, "{name}, {space}, {heat:?}");
            assert_naive(&new, &mut solvers[usize::from(space.is_misere())], name);
        }
    }
}

#[test]
fn the_top_layers_of_stored_tables_have_the_null_positions_of_a_new_table() {
    for (name, filter) in [("2/extended", "true"), ("2/longest", "true"), ("1/wide", "sum(spicy) % 8 == 4")] {
        let stored = Arc::new(Table::open(format!("{FIXTURES}/{name}")).unwrap());
        let max_total = stored.max_total();
        let space = stored.space();
        let (fresh, _dir) = table(space, max_total);
        let tables = [stored, Arc::new(fresh)];
        for heat in HEATS {
            let [old, new] = tables.each_ref().map(|table| {
                let scan =
                    Scan::new(Arc::clone(table), max_total).min_total(max_total).space(space).heat(heat);
                null_positions(&scan.filter("sum(spicy) <= sum(bland)").unwrap().filter(filter).unwrap())
            });
            assert!(old == new && old.len() > 1000, "{name}, {heat:?}");
        }
    }
}

/// The bounds on length give every length at which rows are split between core and column.
#[test]
fn every_split_of_the_reduced_layout_gives_the_naive_outcomes() {
    let mut naive = Naive::new(false, &[]);
    for (bland, spicy) in [(1, 1), (3, 2), (2, 5), (7, 3), (4, 9), (18, 0), (18, 18)] {
        let space = Space::default().longest_bland(bland).longest_spicy(spicy);
        let (table, _dir) = table(space, 19);
        let scan = Scan::new(table, 18).space(space);
        for heat in HEATS {
            assert_naive(&records(&scan.clone().heat(heat)), &mut naive, &space.to_string());
            assert_naive(&records(&scan.clone().heat(heat).reduced()), &mut naive, &space.to_string());
        }
    }
}

/// The heavy cores fill several strips, and extending has split the columns of the others among records.
#[test]
fn long_cores_of_an_extended_table_give_the_naive_outcomes_and_those_of_the_sided_layout() {
    const TOTAL: u32 = 44;
    let dir = tempfile::tempdir().unwrap();
    let [_, _, reduced] =
        [23, 37, TOTAL].map(|total| generate(dir.path(), &GenerateOptions::new(total)).unwrap());
    let space = Space::default().spicy_rows(TOTAL);
    let (sided, _sided_dir) = table(space, TOTAL);
    let tables = [reduced, sided].map(Arc::new);
    let mut naive = Naive::new(false, &[]);
    for heat in HEATS {
        let scans = tables.each_ref().map(|table| {
            let scan = Scan::new(Arc::clone(table), TOTAL).min_total(TOTAL).space(space).heat(heat);
            scan.filter("sum(spicy) == 6 || sum(spicy) == 22").unwrap()
        });
        // The first filter reads both sides, so every outcome is gathered. The second leaves few, to be looked up.
        for filter in ["len(bland) + len(spicy) <= 4", "len(bland) <= 2 && len(spicy) <= 2"] {
            for scan in &scans {
                assert_naive(&records(&scan.clone().filter(filter).unwrap()), &mut naive, filter);
            }
        }
        let [reduced, sided] = scans.each_ref().map(null_positions);
        assert!(reduced == sided && reduced.len() > 10_000, "{heat:?}");
    }
}
