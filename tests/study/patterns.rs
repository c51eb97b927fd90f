//! Patterns with arithmetic, and the period of what is plotted.

use spicy_nim::{ErrorKind, Family, Heat, Oracle, Position, Prover};

use crate::common::naive::{Game, Naive};
use crate::{records, run, words};

type Sides = fn(u64) -> (Vec<u64>, Vec<u64>);

#[test]
fn computed_rows_are_completed_as_the_naive_solver_completes_them() {
    let cases: [(&str, Sides); 10] = [
        ("x,?;x+1,4", |x| (vec![x], vec![x + 1, 4])),
        ("x ? / x + 1 4", |x| (vec![x], vec![x + 1, 4])),
        ("(2*x+1,?;5-x)", |x| (vec![2 * x + 1], vec![5 - x])),
        ("(x+1)*2,?;1+2", |x| (vec![2 * x + 2], vec![3])),
        ("4,?;[3]*x", |x| (vec![4], vec![3; x as usize])),
        ("x*[1,2],?;3", |x| ([1, 2].repeat(x as usize), vec![3])),
        ("2,?;[x/2]", |x| (vec![2], vec![x / 2])),
        ("2,?/[x / 2, min(x, 3)] 1", |x| (vec![2], vec![x / 2, x.min(3), 1])),
        ("?,[if x % 2 == 0 then 3 else 0];[2]*(x+1)-[2]", |x| (vec![3 * (1 - x % 2)], vec![2; x as usize])),
        ("2,?/x/2", |x| (vec![2], vec![x, 2])),
    ];
    let oracle = Oracle::new(Default::default());
    let mut naive = Naive::new(false, &[]);
    for (pattern, sides) in cases {
        let family = Family::new(pattern, [("x", 0..=4)]).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(family.members(&oracle).count(), 5);
        for member in family.members(&oracle).map(Result::unwrap) {
            let (bland, spicy) = sides(member.values[0]);
            let with = |row| [&bland[..], &[row]].concat();
            let row = (0..).find(|&row| naive.is_null(&Game::simple(&with(row), &spicy, false))).unwrap();
            assert_eq!(member.row, Some(row), "{pattern}, {:?}", member.values);
            assert_eq!(member.position, Some(Position::new(with(row), spicy, Heat::Cold)));
        }
    }
}

#[test]
fn the_shift_counts_computed_rows() {
    for member in records("complete 4,?;[5]*m,m+1 --range m=0..4") {
        let [m, row, shift] = ["m", "row", "shift"].map(|name| member[name].as_i64().unwrap());
        assert_eq!(shift, row - 6 * m - 1);
    }
}

#[test]
fn a_filter_on_the_variables_guards_a_negative_row() {
    let family = "complete 2,?;x-y --range x=0..200 --range y=0..200";
    assert_eq!(records(&format!("{family} --where x>=y")).len(), 201 * 202 / 2);
    run(&words(family)).fails(2, "a negative row, of -1 sticks, in `x-y` at x = 0, y = 1");
}

#[test]
fn a_mistake_in_a_pattern_is_named_and_pointed_at() {
    for (pattern, message, character) in [
        ("x,?;x+,4", "expected a value", 7),
        ("x,?;x -1", "a space parts two rows", 7),
        ("x,?;2x", "2*x+1", 5),
        ("x,?;2(x+1)", "expected an operator", 6),
        ("x,?;[5]x", "expected an operator", 8),
        ("x,?;[x/2", "never closed", 5),
        ("x,?;x%2", "write [x % 2]", 6),
        ("x,?;[x]+1", "rows on both sides", 5),
        ("x,?;[x > 1]", "a row needs a number", 6),
        ("x,?;(x > 1)", "a row needs a number", 5),
        ("x,?+1;4", "cannot start with an operator", 4),
        ("é,?;[1, é ** 2]", "expected a value", 12),
        ("x,?;[completion([x],[1])]", "cannot ask about other positions", 6),
    ] {
        let error = Family::new(pattern, [("x", 0..=1)]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Input);
        let error = error.to_string();
        assert!(error.contains(message), "{error}");
        assert!(error.ends_with(&format!("\n  {pattern}\n  {:>character$}", "^")), "{error}");
    }
    for (arguments, cause) in [
        ("2,?;[5]*m", "`m` needs a range"),
        ("2,?;1-2", "a negative row, of -1 sticks, in `1-2` at (2,F;1-2)"),
        ("2,?;[4/x] --range x=0..1", "division by zero in `[4/x]` at x = 0"),
        ("2,?;[1]*x --range x=10001", "more than 10000 rows"),
        ("[1]*x,?;[1]*x --range x=5001", "more than 10000 rows"),
        ("x*x,? --range x=4294967296", "overflow"),
    ] {
        run(&words(&format!("complete {arguments}"))).fails(2, cause);
    }
}

#[test]
fn the_prover_refuses_arithmetic_on_its_variable() {
    for pattern in ["2*x,?;6,4", "x+1,?;6,4", "x,?;x+1,4", "[x/2],?;3", "[1]*x,?;3", "x,?;[x/9]"] {
        let error = Prover::new().period(pattern).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains("a row by itself"), "{error}");
    }
    let [computed, plain] =
        ["x,?;[3]*2,1+1", "x,?;3,3,2"].map(|pattern| Prover::new().period(pattern).unwrap());
    assert!((0..200).all(|x| computed.completion(x) == plain.completion(x)));
    assert_eq!(Prover::new().period("x,?;1-2").unwrap_err().kind(), ErrorKind::Input);
}

#[test]
fn the_period_is_that_of_what_is_plotted() {
    let last_line = |plot| {
        let out = run(&words(&format!("complete 2,?;x,x --range x=0..60 --picture f.svg --plot {plot}")))
            .succeeds();
        out.lines().last().unwrap().to_owned()
    };
    assert!(last_line("shift").starts_with("Observed, not proved: shift has period 1 from x = 8 to 60"));
    assert!(last_line("x%3==0").ends_with("period 3 from x = 0 to 60 (preperiod 0): true false false"));
    assert_eq!(last_line("row"), "No period of row is observed for x = 0..60.");
}
