//! The closed forms against the sweep, which uses none of them, far past the totals that a naive solver reaches.

use itertools::Itertools;

use crate::game::{Heat, Position, Rules, closed_forms};
use crate::interrupt::Interrupt;
use crate::solve::shapes::Shapes;
use crate::solve::shelf::Solution;
use crate::solve::sweep::Sweep;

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
    let sweep = Sweep::solve(&Sweep::extent(bland, spicy, longest), &rules, &Interrupt::new()).unwrap();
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
