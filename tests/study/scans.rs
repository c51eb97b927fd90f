//! The library's scans against a naive evaluation over every position.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;
use spicy_nim::{ErrorKind, Heat, Interrupt, Outcome, Position, Scan, Space, Table};

use crate::formula::{Formula, Generator, Scope};
use crate::{naive_outcomes, total};
use crate::{run_in, table};

fn evaluate(formula: &Formula<bool>, position: &Position, null: bool) -> Option<bool> {
    let [bland, spicy] =
        [position.bland(), position.spicy()].map(|rows| rows.iter().map(|&row| row.into()).collect());
    (formula.value)(&mut Scope { bland, spicy, null, variables: vec![] })
}

fn listed(scan: &Scan) -> Vec<Position> {
    scan.positions().unwrap().try_collect().unwrap()
}

fn assert_same(found: &[Position], expected: &[&Position], context: &str) {
    assert!(found.iter().map(total).is_sorted(), "{context}");
    assert_eq!(found.len(), expected.len(), "{context}");
    assert!(found.iter().collect::<HashSet<_>>() == expected.iter().copied().collect(), "{context}");
}

#[test]
fn random_filters_and_claims_agree_with_a_naive_evaluation() {
    const TOTAL: u32 = 11;
    let (table, _dir) = table(Space::default(), TOTAL);
    let (table, outcomes) = (Arc::new(table), naive_outcomes(TOTAL.into(), false));
    let mut generator = Generator { random: Rng::with_seed(6), variables: 0 };
    let (mut faults, mut divided) = (0, 0);
    for round in 0..600 {
        let heat = [Heat::Cold, Heat::Hot][round % 2];
        let (filter, claim) = (generator.boolean(round as u32 % 4), generator.boolean(3));
        let context = format!("{heat:?}: {} where {}", claim.text, filter.text);
        let value = |formula, position| evaluate(formula, position, outcomes[position]);
        let all = outcomes.keys().filter(|position| position.heat() == heat).collect_vec();
        let scan = Scan::new(Arc::clone(&table), TOTAL).heat(heat).threads(1 + round % 3);
        let scan = scan.filter(&filter.text).unwrap_or_else(|error| panic!("{error}"));
        // An error must name a position at which the formula does fail.
        let assert_names_fault = |error: spicy_nim::Error, formula, among: &[&Position]| {
            let at = among.iter().find(|position| error.to_string().ends_with(&format!(" at {position}")));
            let at = at.unwrap_or_else(|| panic!("{error}: {context}"));
            assert_eq!(evaluate(formula, at, outcomes[*at]), None, "{error}");
        };

        let kept =
            all.iter().copied().filter(|position| value(&filter, position) == Some(true)).collect_vec();
        match scan.positions().unwrap().collect::<Result<Vec<_>, _>>() {
            Ok(found) => assert_same(&found, &kept, &context),
            Err(error) => {
                assert_names_fault(error, &filter, &all);
                continue;
            }
        }
        assert_eq!(scan.count().unwrap(), kept.len() as u64, "{context}");

        let verdict = scan.check(&claim.text, usize::MAX);
        if kept.is_empty() {
            assert!(verdict.unwrap_err().to_string().contains("no position matches"), "{context}");
        } else if kept.iter().any(|position| value(&claim, position).is_none()) {
            assert_names_fault(verdict.expect_err(&context), &claim, &kept);
            faults += 1;
        } else {
            let verdict = verdict.expect(&context);
            let failures =
                kept.iter().copied().filter(|position| value(&claim, position) == Some(false)).collect_vec();
            assert_eq!(
                (verdict.checked, verdict.failures),
                (kept.len() as u64, failures.len() as u64),
                "{context}"
            );
            assert_same(&verdict.counterexamples, &failures, &context);
            assert_eq!(
                scan.check(&claim.text, 3).unwrap().counterexamples,
                verdict.counterexamples[..failures.len().min(3)]
            );
            divided += usize::from(!failures.is_empty() && failures.len() < kept.len());
        }
    }
    assert!(faults > 15 && divided > 150, "too few telling cases: {faults} and {divided}");
}

#[test]
fn any_bounds_give_the_naive_positions_in_one_order_from_any_table() {
    const TOTAL: u32 = 14;
    let mut random = Rng::with_seed(7);
    for misere in [false, true] {
        let whole = if misere { Space::default().misere() } else { Space::default() };
        let (wide, _dir) = table(whole, TOTAL + 2);
        let (wide, outcomes): (_, HashMap<_, _>) = (Arc::new(wide), naive_outcomes(TOTAL.into(), misere));
        for round in 0..24 {
            let bounds = [(); 4].map(|()| (round > 1 && random.bool()).then(|| random.u32(0..6)));
            let narrow = [Space::bland_rows, Space::spicy_rows, Space::longest_bland, Space::longest_spicy];
            let space = narrow
                .iter()
                .zip(bounds)
                .fold(whole, |space, (narrow, bound)| bound.map_or(space, |bound| narrow(space, bound)));
            let (heat, null, reduced) = ([Heat::Cold, Heat::Hot][round % 2], random.bool(), random.bool());
            let wanted = |position: &&Position| {
                let (bland, spicy) = (position.bland(), position.spicy());
                let longest = |rows: &[u64]| rows.iter().copied().max().unwrap_or(0);
                let sizes = [bland.len() as u64, spicy.len() as u64, longest(bland), longest(spicy)];
                sizes.iter().zip(bounds).all(|(&size, bound)| bound.is_none_or(|bound| size <= bound.into()))
                    && (position.heat(), outcomes[*position]) == (heat, null)
                    && !(reduced && bland.iter().any(|row| spicy.contains(row)))
            };
            let (own, _dir) = table(space, TOTAL);
            let [from_wide, from_own] = [Arc::clone(&wide), Arc::new(own)].map(|table| {
                let scan = Scan::new(table, TOTAL).space(space).heat(heat);
                let scan = scan.outcome(if null { Outcome::Null } else { Outcome::NonNull });
                listed(&if reduced { scan.reduced() } else { scan })
            });
            assert_same(&from_wide, &outcomes.keys().filter(wanted).collect_vec(), &space.to_string());
            assert_eq!(from_wide, from_own, "{space}");
        }
    }
}

#[test]
fn a_compact_table_gives_the_positions_of_its_full_one() {
    let few = Space::default().bland_rows(2).spicy_rows(2);
    // Small hot scans ask the compact table for each position; large ones, the last here, get a temporary table.
    for (space, max_total, filter) in [
        (Space::default(), 15, "true"),
        (Space::default().misere(), 13, "len(spicy) != 2"),
        (Space::default().bland_rows(3).longest_spicy(4), 18, "true"),
        (few, 272, "sum(bland) == 138 && sum(spicy) == 134"),
        (Space::default(), 22, "true"),
    ] {
        let (full, dir) = table(space, max_total);
        let (full, to) = (Arc::new(full), tempfile::tempdir().unwrap());
        let copied = run_in(&to, &["compact", "--table", dir.path().to_str().unwrap(), "--to", "small"]);
        assert_eq!(copied.status, 0, "{}", copied.err);
        let compact = Arc::new(Table::open(to.path().join("small")).unwrap());
        for heat in [Heat::Cold, Heat::Hot] {
            let [expected, found] = [&full, &compact].map(|table| {
                let scan = Scan::new(Arc::clone(table), max_total).space(space).heat(heat);
                listed(&scan.filter(filter).unwrap().outcome(Outcome::Null))
            });
            assert!(found == expected && !found.is_empty(), "{space}, {heat:?}");
        }
    }
}

#[test]
fn short_rows_give_the_positions_and_outcomes_of_the_table_when_many_share_a_batch() {
    let short = Space::default().longest_bland(3).longest_spicy(2);
    // The last has wide and narrow bands on both sides, and more than one piece on the short one.
    for (space, max_total, filter) in [
        (short, 44, "true"),
        (short.misere(), 40, "len(bland) % 3 != 1"),
        (Space::default(), 47, "sum(bland) == 24 && sum(spicy) == 23 && max(spicy) % 4 == 0"),
    ] {
        let (table, _dir) = table(space, max_total);
        let table = Arc::new(table);
        let scan = Scan::new(Arc::clone(&table), max_total).space(space).filter(filter).unwrap();
        let scan = scan.filter("(len(bland) + len(spicy)) % 5 == 0").unwrap();
        let all = listed(&scan);
        assert!(all.iter().all_unique() && all.len() > 5000);
        assert!(all.iter().all(|position| (position.bland().len() + position.spicy().len()) % 5 == 0));
        let outcomes = all.iter().zip(table.outcomes(&all));
        let null = outcomes.filter(|(_, outcome)| matches!(outcome, Ok(Some(Outcome::Null))));
        assert!(null.map(|(position, _)| position).eq(&listed(&scan.outcome(Outcome::Null))), "{space}");
    }
}

#[test]
fn a_reduced_scan_tells_long_rows_apart() {
    let space = Space::default().bland_rows(1).spicy_rows(1);
    let (table, _dir) = table(space, 200);
    let scan = Scan::new(table, 200).space(space);
    assert_eq!(scan.count().unwrap() - scan.reduced().count().unwrap(), 100);
}

#[test]
fn a_scan_refuses_a_table_that_lacks_some_of_its_positions() {
    let space = Space::default().bland_rows(2);
    let (table, _dir) = table(space, 8);
    let table = Arc::new(table);
    for (space, max_total) in [(space, 9), (Space::default(), 8), (space.misere(), 8)] {
        let error = Scan::new(Arc::clone(&table), max_total).space(space).count().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfReach);
    }
}

#[test]
fn positions_move_to_another_thread_and_end_with_an_interrupt() {
    let ((table, _dir), interrupt) = (table(Space::default(), 12), Interrupt::new());
    let scan = Scan::new(table, 12).interrupt(interrupt.clone());
    let mut positions = scan.null_positions().unwrap();
    let mut positions = std::thread::spawn(move || {
        assert_eq!(positions.next().unwrap().unwrap().to_string(), "(;)");
        positions
    })
    .join()
    .unwrap();
    interrupt.raise();
    assert_eq!(positions.next().unwrap().unwrap_err().kind(), ErrorKind::Interrupted);
    assert!(positions.next().is_none());
    assert_eq!(scan.check("null", 1).unwrap_err().kind(), ErrorKind::Interrupted);
}

/// A table leaves out the pairs that cancel, and here none of the blocks that they come from has been read before.
#[test]
fn the_top_layer_of_a_table_with_short_rows_is_restored_from_far_below() {
    let (space, nulls) = (Space::default().longest_bland(4).longest_spicy(3), naive_outcomes(22, false));
    let (table, _dir) = table(space, 22);
    let scan = Scan::new(table, 22).space(space).min_total(22);
    let mut positions = scan.positions_with(["null".parse().unwrap()]).unwrap();
    while let Some(position) = positions.next().transpose().unwrap() {
        assert_eq!(positions.values(), [i64::from(nulls[&position])], "{position}");
    }
    assert!(scan.count().unwrap() > 1000);
}
