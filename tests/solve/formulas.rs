//! The proved families against tables, whose kernel uses none of them.

use std::sync::Arc;

use itertools::Itertools;
use spicy_nim::{GenerateOptions, Heat, Position, Scan, Source, Space, generate};

use crate::oracle;

/// Every position of the space that is in the family, cold and hot, is decided by theorem as the table has it.
fn assert_decided(space: Space, max_total: u32, family: &str) {
    let dir = tempfile::tempdir().unwrap();
    let table = Arc::new(generate(dir.path(), &GenerateOptions::new(max_total).space(space)).unwrap());
    let scan = Scan::new(Arc::clone(&table), max_total).space(space).reduced();
    let scan = scan.filter("sum(bland) >= sum(spicy)").unwrap().filter(family).unwrap();
    for heat in [Heat::Cold, Heat::Hot] {
        let positions: Vec<Position> = scan.clone().heat(heat).positions().unwrap().try_collect().unwrap();
        assert!(positions.len() > 1000, "{family}: {}", positions.len());
        let answers = oracle(false, &[]).table_only().answers(&positions);
        for (position, answer, stored) in itertools::izip!(&positions, answers, table.outcomes(&positions)) {
            assert_eq!(answer.ok().map(|answer| answer.outcome), stored.unwrap(), "{position}");
        }
    }
}

#[test]
fn one_long_row_beside_single_sticks_is_decided() {
    assert_decided(Space::default(), 40, "count(bland, r -> r > 1) <= 1");
}

#[test]
fn two_bland_rows_are_decided_if_one_has_at_most_two_sticks() {
    assert_decided(Space::default().bland_rows(2), 52, "bland[0] <= 2");
}

#[test]
fn the_rule_of_three_is_exact() {
    let family = "len(bland) == 2 && bland[0] == 3 && bland[1] <= sum(spicy) + 5 \
                  && (all(spicy, r -> r % 4 == 0) || len(spicy) >= 3 && min(spicy) >= 9)";
    assert_decided(Space::default().bland_rows(2).spicy_rows(4), 110, family);
}

#[test]
fn short_spicy_rows_near_balance_are_decided() {
    let family = "sum(bland) - sum(spicy) <= 2 || sum(bland, r -> r / 2) <= sum(spicy, r -> r / 2)";
    assert_decided(Space::default().longest_spicy(3), 50, family);
}

#[test]
fn whatever_a_theorem_decides_is_what_the_table_has() {
    let dir = tempfile::tempdir().unwrap();
    let table = Arc::new(generate(dir.path(), &GenerateOptions::new(25)).unwrap());
    for heat in [Heat::Cold, Heat::Hot] {
        let positions: Vec<Position> =
            Scan::new(Arc::clone(&table), 25).heat(heat).positions().unwrap().try_collect().unwrap();
        let answers = oracle(false, &[]).table_only().answers(&positions);
        assert!(answers.iter().flatten().count() > positions.len() / 2);
        for (position, answer, stored) in itertools::izip!(&positions, answers, table.outcomes(&positions)) {
            assert!(
                answer.is_err() || answer.ok().map(|answer| answer.outcome) == stored.unwrap(),
                "{position}"
            );
        }
    }
}

/// A theorem that never applied would give no wrong answer, but these would be out of reach.
#[test]
fn each_theorem_decides_long_rows_and_is_named() {
    for (text, reason) in [
        ("5000,7001,9000;8000,7000,6000,3000", "(eat the spice)"),
        ("5000,7000,9000;8000,7500,5500 H", "the move must be bland"),
        ("5000,7000,8000;9000,3000,1000", "(top digit)"),
        ("5000,7000,9000;11256,100", "(last row)"),
        ("5000,7000,20001;6000,1000,1000", "(completion)"),
        ("1000;600,400", "(one bland row); here the bland row of 1000 has just that length"),
        ("1,999;600,400", "(parity rule); here the bland row of 999 would have to be 1001"),
        ("1,999;600,400|", "(parity rule)"),
        ("1,1,1,999;600,400", "(single sticks)"),
        ("2,999;600,400", "(rule of two)"),
        ("3,1003;600,400", "(rule of three)"),
        ("500,700,900;300", "(one spicy row)"),
        ("50,70,90;2,2,2,1", "(carry rule)"),
        ("5,6;3,3,3,1", "(short spicy rows)"),
        ("4,5,5;3,3,3,3,1", "(near balance)"),
    ] {
        let (oracle, position) = (oracle(false, &[]).table_only(), text.parse().unwrap());
        assert_eq!(oracle.answer(&position).expect(text).source, Source::Theorem);
        let given = oracle.reason(&position).unwrap_or_default();
        assert!(given.contains(reason), "{text}: {given}");
    }
}
