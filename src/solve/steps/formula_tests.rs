//! The closed forms and the searches against the sweep, which uses none of them, far past the totals that a naive solver reaches.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

use crate::game::theorems::Theorem;
use crate::game::{Heat, Outcome, Position, Rules, closed_forms};
use crate::interrupt::Interrupt;
use crate::solve::context::Context;
use crate::solve::solvers::one_spice::OneSpice;
use crate::solve::solvers::shapes::Shapes;
use crate::solve::solvers::solutions::Solution;
use crate::solve::steps::{by_rule, general_solver, one_move_ahead, packings, provers};

fn shapes(bound: &[u64]) -> Vec<Vec<u64>> {
    let mut all = Vec::new();
    let keep = |rows: &[u64], _: &[_]| {
        all.push(rows.iter().copied().filter(|&row| row > 0).collect());
        Ok(())
    };
    Shapes::new(bound).unwrap().walk(keep).unwrap();
    all
}

/// Compares everything within the bounds that has a formula, and gives the number of completions compared.
fn compare(bland: &[u64], spicy: &[u64]) -> usize {
    let rules = Rules::default();
    let longest = bland.iter().chain(spicy).sum::<u64>() + 1;
    let sweep = OneSpice::solve(&OneSpice::extent(bland, spicy, longest), &rules, &Interrupt::new()).unwrap();
    let mut compared = 0;
    for (mut others, spicy) in
        shapes(&bland.iter().rev().copied().collect_vec()).into_iter().cartesian_product(shapes(spicy))
    {
        others.reverse();
        let Some((row, _)) = closed_forms::completion(&others, &spicy) else { continue };
        assert_eq!(row, u128::from(sweep.completion(&others, &spicy)), "{others:?} {spicy:?}");
        compared += 1;
        let row = row as u64;
        for (row, heat) in (row.saturating_sub(5).max(1)..=row + 1).cartesian_product([Heat::Cold, Heat::Hot])
        {
            let position = Position::new([&others[..], &[row]].concat(), spicy.clone(), heat);
            if let Some((outcome, _)) = closed_forms::decide(&position, &rules) {
                assert_eq!(outcome, sweep.outcome(&position), "{position}");
            }
        }
    }
    compared
}

#[test]
fn the_formulas_beside_a_bland_row_of_at_most_2_are_exact() {
    assert_eq!(compare(&[2], &[13; 6]), 3 * 27_132);
    assert_eq!(compare(&[2], &[140, 140]), 3 * 10_011);
}

#[test]
fn the_carry_rule_is_exact() {
    assert_eq!(compare(&[9; 4], &[2; 9]), 715 * 55);
    assert_eq!(compare(&[33; 2], &[70]), 595 * 71);
}

#[test]
fn the_formula_for_short_spicy_rows_is_exact() {
    assert!(compare(&[40], &[3; 13]) > 10_000);
}

/// Compares every completion within the bounds, and the outcomes around it, with what a search gives.
fn compare_searches(bland: &[u64], spicy: &[u64], wanted: impl Fn(&[u64], &[u64]) -> bool) -> usize {
    let context = Context::default();
    let longest = bland.iter().chain(spicy).sum::<u64>() + 1;
    let sweep = OneSpice::solve(&OneSpice::extent(bland, spicy, longest), &context.rules, &context.interrupt)
        .unwrap();
    let mut compared = 0;
    let bland = shapes(&bland.iter().rev().copied().collect_vec());
    for (mut others, spicy) in bland.into_iter().rev().cartesian_product(shapes(spicy)) {
        others.reverse();
        if !wanted(&others, &spicy) {
            continue;
        }
        let row = sweep.completion(&others, &spicy);
        let position = Position::new(others.clone(), spicy.clone(), Heat::Cold);
        assert_eq!(
            provers::completion(&context, &position, u64::MAX).unwrap(),
            Some(row.into()),
            "{position}"
        );
        let least = others.last().map_or(1, |&second| second.max(row.saturating_sub(6)));
        for (row, heat) in (least..=row + 1).cartesian_product([Heat::Cold, Heat::Hot]) {
            let position = Position::new([&others[..], &[row]].concat(), spicy.clone(), heat);
            let (outcome, _) = provers::outcome(&context, &position, u64::MAX).unwrap().unwrap();
            assert!(closed_forms::last_row(&position).is_none_or(|(by_last_row, _)| by_last_row == outcome));
            assert_eq!(outcome, sweep.outcome(&position), "{position}");
        }
        compared += 1;
    }
    compared
}

#[test]
fn automata_are_exact_past_the_rows_that_they_were_learned_from() {
    assert!(compare_searches(&[3], &[60, 45, 9], |_, _| true) > 20_000);
    assert!(compare_searches(&[1, 2], &[45, 9, 7, 5, 3], |_, _| true) > 20_000);
}

#[test]
fn the_rule_beside_four_is_exact() {
    assert_eq!(compare_searches(&[4], &[8; 9], |bland, _| bland == [4]), 24_310);
}

#[test]
fn periods_are_exact_long_after_they_start() {
    assert!(compare_searches(&[2000], &[6, 4], |_, _| true) > 20_000);
    assert!(compare_searches(&[2, 5, 700], &[3, 1], |bland, _| bland.last() > Some(&5)) > 20_000);
    assert!(compare_searches(&[33, 900], &[2, 1], |bland, _| bland.last() > Some(&33)) > 20_000);
}

/// Every shortening of the bland rows that is near the gadget, cold and hot.
fn compare_packings(small: &[u64], w: u64, rows: &[u64], theorem: Theorem) {
    let context = Context::default();
    let x = 9 * w;
    let y = 12 * w - 1;
    let spicy = [&[y, x], rows].concat();
    let extent = OneSpice::extent(&[small, &[x + w - 1]].concat(), &spicy, y + w);
    let sweep = OneSpice::solve(&extent, &context.rules, &context.interrupt).unwrap();
    let mut null = 0;
    let small = shapes(&small.iter().rev().copied().collect_vec());
    for (small, rows, a, b, heat) in
        iproduct!(small, shapes(rows), x - 1..x + w, y - 1..y + w, [Heat::Cold, Heat::Hot])
    {
        let position = Position::new([small, vec![a, b]].concat(), [rows, vec![x, y]].concat(), heat);
        if let Some((outcome, by)) = packings::Search::new(&context).outcome(&position, u64::MAX).unwrap() {
            assert_eq!(outcome, sweep.outcome(&position), "{position}");
            null += usize::from(by == theorem && heat == Heat::Cold && outcome == Outcome::Null);
        }
    }
    assert!(null > 0);
}

#[test]
fn what_packings_decide_is_exact() {
    compare_packings(&[], 8, &[5, 4, 3], Theorem::SubsetSum);
    compare_packings(&[1], 4, &[3, 3, 2, 1], Theorem::BinPacking);
    compare_packings(&[1, 1], 4, &[3, 3, 2, 1, 1], Theorem::BinPacking);
    compare_packings(&[2], 8, &[4, 3, 2], Theorem::BinPacking);
}

/// Puts every position within the bounds to a search, and compares what it decides with the general solver, which
/// knows only the rules. Gives the names of the theorems, with the outcomes that they gave.
fn compare_with_rules(
    rules: Rules,
    search: impl Fn(&Context, &Position) -> Option<(Outcome, Theorem)>,
) -> FxHashSet<(&'static str, Outcome, Heat)> {
    let context = Context { rules, ..Context::default() };
    let sides = iproduct!(shapes(&[8, 6, 5, 3, 1]), shapes(&[6, 4, 2, 2]), [Heat::Cold, Heat::Hot]);
    let positions = sides.map(|(bland, spicy, heat)| Position::new(bland, spicy, heat));
    let positions = positions.filter(|position| by_rule(position, &context.rules).is_none()).collect_vec();
    let mut seen = FxHashSet::default();
    for (position, value) in positions.iter().zip(general_solver::values(&context, &positions)) {
        if let Some((outcome, theorem)) = search(&context, position) {
            assert_eq!(outcome, Outcome::null_if(value.unwrap() == 0), "{position}: {theorem}");
            seen.insert((theorem.name().unwrap(), outcome, position.heat()));
        }
    }
    seen
}

#[test]
fn packings_by_xor_and_in_misere_play_follow_the_rules() {
    let search = |context: &Context, position: &Position| {
        packings::Search::new(context).outcome(position, u64::MAX).unwrap()
    };
    let normal = compare_with_rules(Rules::default(), search);
    for (outcome, heat) in iproduct!([Outcome::Null, Outcome::NonNull], [Heat::Cold, Heat::Hot]) {
        assert!(normal.contains(&("XOR packing", outcome, heat)), "{outcome} {heat:?}");
    }
    let misere = compare_with_rules(Rules::default().misere(), search);
    for outcome in [Outcome::Null, Outcome::NonNull] {
        assert!(misere.contains(&("packing", outcome, Heat::Cold)), "{outcome}");
    }
}

#[test]
fn looking_one_move_ahead_follows_the_rules() {
    for rules in [Rules::default(), Rules::default().misere()] {
        let seen = compare_with_rules(rules, |context, position| {
            one_move_ahead::decide(position, &context.rules, &mut 10_000)
        });
        assert!(seen.contains(&("one move ahead", Outcome::NonNull, Heat::Cold)));
        assert!(seen.contains(&("one move ahead", Outcome::Null, Heat::Hot)));
    }
}

#[test]
fn the_sweep_is_exact_across_its_batches_of_spicy_rows() {
    // 45,451 spicy shapes of 10 words each make many batches.
    assert_eq!(compare(&[2], &[300, 300]), 3 * 45_451);
    let context = Context { rules: Rules::default().misere(), ..Context::default() };
    let sweep =
        OneSpice::solve(&OneSpice::extent(&[1], &[300, 300], 602), &context.rules, &context.interrupt)
            .unwrap();
    for spicy in shapes(&[300, 300]) {
        assert_eq!(sweep.completion(&[1], &spicy), spicy.iter().sum::<u64>(), "{spicy:?}");
    }
}
