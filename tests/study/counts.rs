//! Counts from the census, b-files, and random draws.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use itertools::{Itertools, iproduct};
use spicy_nim::{Heat, Outcome, Position, Scan, ScanEvent, Space};

use crate::{naive_outcomes, records, run, run_in, table, total, words};

fn bfile(line: &str) -> Vec<(i64, i64)> {
    let out = run(&words(&format!("{line} --format bfile"))).succeeds();
    out.lines()
        .map(|line| line.split(' ').map(|number| number.parse().unwrap()).collect_tuple().unwrap())
        .collect()
}

#[test]
fn a_count_that_totals_decide_visits_no_position_and_is_the_naive_one() {
    for (misere, heat, null, rows) in
        iproduct!([false, true], [Heat::Cold, Heat::Hot], [false, true], [2, 99])
    {
        let space = if rows == 2 { Space::default().bland_rows(2) } else { Space::default() };
        let space = if misere { space.misere() } else { space };
        let mut expected = BTreeMap::<_, u64>::new();
        for (position, is_null) in naive_outcomes(11, misere) {
            let spicy: u64 = position.spicy().iter().sum();
            let is_kept = total(&position) >= 3 && spicy != 2 && position.bland().len() <= rows;
            if is_kept && (position.heat(), is_null) == (heat, null) {
                *expected.entry(vec![total(&position) as i64 % 4, spicy as i64]).or_default() += 1;
            }
        }
        let (table, _dir) = table(space, 13);
        for scan in [Scan::new(table, 11), Scan::without_table(11)] {
            let started = Arc::new(AtomicBool::new(false));
            let told = Arc::clone(&started);
            let scan = scan.listener(move |event| {
                told.fetch_or(matches!(event, ScanEvent::Started { .. }), Ordering::Relaxed);
            });
            let scan = scan.space(space).heat(heat).min_total(3).filter("sum(spicy) != 2").unwrap();
            let scan = scan.outcome(if null { Outcome::Null } else { Outcome::NonNull });
            let counts = scan.count_by(["total % 4", "sum(spicy)"].map(|key| key.parse().unwrap())).unwrap();
            assert_eq!(counts, expected.clone().into_iter().collect_vec());
            assert_eq!(scan.count().unwrap(), expected.values().sum::<u64>());
            assert!(!started.load(Ordering::Relaxed));
            assert_eq!(
                scan.filter("len(bland) >= 0").unwrap().count().unwrap(),
                expected.values().sum::<u64>()
            );
            assert!(started.load(Ordering::Relaxed));
        }
    }
}

#[test]
fn a_wider_tables_census_is_not_taken_for_the_scans() {
    let (table, _dir) = table(Space::default(), 12);
    let scan = Scan::new(table, 12).space(Space::default().bland_rows(2)).outcome(Outcome::Null);
    assert_eq!(scan.count().unwrap(), scan.positions().unwrap().count() as u64);
}

#[test]
fn a_bfile_of_counts_has_a_line_for_every_index() {
    let nulls = naive_outcomes(13, false)
        .into_iter()
        .filter(|(position, null)| *null && position.heat() == Heat::Cold);
    let by_total = nulls.counts_by(|(position, _)| total(&position) as i64);
    let expected = |totals: std::ops::RangeInclusive<i64>| {
        totals.map(|n| (n, *by_total.get(&n).unwrap_or(&0) as i64)).collect_vec()
    };
    assert_eq!(bfile("list --count --by total --min-total 1 --max-total 9"), expected(1..=9));
    assert_eq!(bfile("list --count --by n=sum(spicy)+sum(bland) --max-total 13"), expected(0..=13));
    assert_eq!(bfile("list --count --by total --where false --max-total 1"), [(0, 0), (1, 0)]);
    assert_eq!(bfile("list --count --by -total --max-total 3"), [(-2, 2), (-1, 0), (0, 1)]);

    let dir = tempfile::tempdir().unwrap();
    run_in(&dir, &words("generate --max-total 13")).succeeds();
    let lines = expected(0..=13).iter().map(|(n, count)| format!("{n} {count}\n")).join("");
    assert_eq!(run_in(&dir, &words("stats --format bfile")).succeeds(), lines);
    run_in(&dir, &words("stats --by sides --format bfile")).fails(2, "one index");
}

#[test]
fn a_bfile_of_a_family_gives_the_row_or_the_one_column() {
    assert_eq!(bfile("complete x,3,? --range x=2..5"), [(2, 1), (3, 0), (4, 7), (5, 6)]);
    assert_eq!(bfile("complete x,3,? --range x=2..5 --where x>3 --show d=row-x"), [(4, 3), (5, 1)]);
    let cut =
        run(&words("complete [900,800,701,333]*x,?;[600,500,400,300,77]*x --range x=0..1 --format bfile"));
    assert_eq!((cut.status, &*cut.out), (3, "0 0\n"));
}

#[test]
fn what_is_not_one_sequence_is_refused_before_any_work() {
    for (line, cause) in [
        ("list --max-total 5", "one --by"),
        ("list --count --max-total 5", "one --by"),
        ("list --count --by a=total --by b=len(bland) --max-total 5", "one --by"),
        ("list --count --by total<<40 --max-total 5", "at most 10000000 lines"),
        ("complete 2,?;6,4", "one --range"),
        ("complete x,y,? --range x=0..2 --range y=0..2", "one --range"),
        ("complete x,? --range x=0..2 --show a=x --show b=x", "at most one --show"),
        ("complete x,? --range x=0..5 --where x!=3", "leaves out x = 3"),
        ("check true --max-total 5", "only `list --count --by`"),
        ("lookup 1,2", "only `list --count --by`"),
        ("generate --max-total 5", "only `list --count --by`"),
    ] {
        let dir = tempfile::tempdir().unwrap();
        let refused = run_in(&dir, &words(&format!("{line} --format bfile")));
        assert!(refused.out.is_empty() && dir.path().read_dir().unwrap().next().is_none(), "{line}");
        refused.fails(2, cause);
    }
}

#[test]
fn every_position_is_drawn_about_as_often() {
    let (table, _dir) = table(Space::default(), 10);
    let scan = Scan::new(table, 10).outcome(Outcome::Null).threads(1);
    let all: Vec<Position> = scan.positions().unwrap().try_collect().unwrap();
    let (draws, size) = (600, 20);
    let drawn = (0..draws).flat_map(|seed| {
        let sample: Vec<_> = scan.sample(size, seed).unwrap().try_collect().unwrap();
        assert!(all.iter().filter(|position| sample.contains(position)).eq(&sample) && sample.len() == size);
        sample
    });
    let counts = drawn.counts();
    let mean = (draws as usize * size) as f64 / all.len() as f64;
    let deviation = |position| (counts[position] as f64 - mean).powi(2) / mean;
    // Pearson's statistic is about the number of positions, give or take a seventh of it.
    let chi_squared: f64 = all.iter().map(deviation).sum();
    assert!(all.len() > 100 && chi_squared < 1.4 * all.len() as f64, "{chi_squared} for {}", all.len());
}

#[test]
fn a_seed_makes_one_draw_from_any_table_with_any_threads() {
    let space = Space::default().bland_rows(5);
    let (wide, _dir) = table(Space::default(), 30);
    let draw = |scan: Scan, seed| -> Vec<_> {
        scan.space(space).outcome(Outcome::Null).sample(50, seed).unwrap().try_collect().unwrap()
    };
    let first = draw(Scan::without_table(28).threads(1), 7);
    assert_eq!(first, draw(Scan::new(wide, 28).threads(5), 7));
    assert_ne!(first, draw(Scan::without_table(28), 8));
}

#[test]
fn a_draw_has_the_records_of_the_whole_list() {
    let list = "list --outcome any --max-total 9 --where len(spicy)==1 --show r=remoteness --show c=completion(bland,spicy)";
    let all = records(list);
    assert_eq!(records(&format!("{list} --random 1000")), all);
    let drawn = records(&format!("{list} --random 9 --seed 1"));
    assert!(
        drawn.iter().collect::<HashSet<_>>().len() == 9 && drawn.iter().all(|record| all.contains(record))
    );

    let unseeded = run(&words("list --max-total 12 --random 5"));
    let seed = unseeded.err.trim().trim_end_matches('.').rsplit(' ').next().unwrap();
    assert_eq!(run(&words(&format!("list --max-total 12 --random 5 --seed {seed}"))).out, unseeded.out);
    assert_eq!(run(&words("list --max-total 12 --random 0")).succeeds(), "");
    run(&words("list --max-total 12 --random 1000001")).fails(2, "at most 1000000");
    run(&words("list --max-total 12 --seed 1")).fails(2, "--random");
}
