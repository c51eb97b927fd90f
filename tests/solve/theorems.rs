//! The theorems of misère play, no-repeat nim and XOR packing, against the solver written from the rules.

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use spicy_nim::{Outcome, Source};

use crate::against_rules::assert_everything;
use crate::naive::{Game, Naive, Part, partitions, sides};
use crate::{oracle, position, run};

fn singles(rows: &[u64]) -> usize {
    rows.iter().filter(|&&row| row == 1).count()
}

fn sum(rows: &[u64]) -> u64 {
    rows.iter().sum()
}

/// The long bland rows that no equal spicy row cancels.
fn uncancelled(bland: &[u64], spicy: &[u64]) -> usize {
    let long = bland.iter().filter(|&&row| row > 1);
    long.merge_join_by(spicy, Ord::cmp).filter(|pair| pair.is_left()).count()
}

#[test]
fn each_family_of_misere_play_is_decided_by_theorem_as_the_rules_decide_it() {
    let oracle = oracle(true, &[]).table_only();
    let mut naive = Naive::new(true, &[]);
    for ((bland, spicy), hot) in sides(18).into_iter().cartesian_product([false, true]) {
        let game = Game::simple(&bland, &spicy, hot);
        let is_in_a_family = bland.len() <= 1
            || sum(&spicy) >= sum(&bland)
            || (singles(&bland) > 0 && uncancelled(&bland, &spicy) <= 1)
            || (!hot && singles(&spicy) == spicy.len() && singles(&bland) >= spicy.len());
        match oracle.outcome(&position(&game.text())) {
            Ok(outcome) => assert_eq!(outcome == Outcome::Null, naive.is_null(&game), "{}", game.text()),
            Err(error) => assert!(!is_in_a_family, "{}: {error}", game.text()),
        }
    }
}

#[test]
fn in_misere_play_single_sticks_cancel_where_they_are_most_of_the_sticks() {
    let oracle = oracle(true, &[]);
    let mut naive = Naive::new(true, &[]);
    for ((bland, spicy), hot) in sides(10).into_iter().cartesian_product([false, true]) {
        let others = (sum(&bland) + sum(&spicy)) as usize;
        let with = |pairs| {
            let bland = [vec![1; others + 1 + pairs], bland.clone()].concat();
            Game::simple(&bland, &[vec![1; pairs], spicy.clone()].concat(), hot)
        };
        let null = naive.is_null(&with(1));
        assert_eq!(naive.is_null(&with(0)), null, "{}", with(0).text());
        assert_eq!(oracle.outcome(&position(&with(1).text())).unwrap() == Outcome::Null, null);
    }
}

/// This is the finite part of the proof that no number of bland rows makes single sticks cancel.
#[test]
fn in_misere_play_single_sticks_cancel_beside_no_number_of_twos() {
    let mut naive = Naive::new(true, &[]);
    let mut is_null = |twos: usize, bland: &[u64], spicy: usize, hot| {
        let bland = bland.iter().copied().filter(|&row| row > 0).chain(vec![2; twos]).sorted().collect_vec();
        naive.is_null(&Game::simple(&bland, &vec![1; spicy], hot))
    };
    for twos in 0..=8 {
        assert_eq!(is_null(twos, &[4, 5], 1, false), twos % 2 == 0);
        assert_eq!(is_null(twos, &[1, 4, 5], 2, false), twos % 2 == 1);
    }
    for (extra, a, b, c, spicy, hot) in iproduct!(0..=1, 0..=1, 0..=4, 0..=5, 0..=2, [false, true]) {
        assert_eq!(is_null(3, &[extra, a, b, c], spicy, hot), is_null(5, &[extra, a, b, c], spicy, hot));
    }
}

#[test]
fn no_repeat_nim_is_decided_by_theorem_whichever_rows_can_be_barred() {
    let oracle = oracle(false, &[]).table_only();
    let mut naive = Naive::new(false, &[]);
    for (bland, barrable) in
        iproduct!((0..=5).flat_map(partitions), (0..=12).flat_map(partitions).collect_vec())
    {
        if !(2..=4).contains(&barrable.len()) {
            continue;
        }
        let groups = std::iter::once(bland).chain(barrable.iter().map(|&row| vec![row])).collect_vec();
        for last in 0..groups.len() {
            let game = Game(vec![Part { groups: groups.clone(), last }]);
            let outcome = oracle.outcome(&position(&game.text())).unwrap();
            assert_eq!(outcome == Outcome::Null, naive.is_null(&game), "{}", game.text());
        }
    }
}

#[test]
fn a_bland_row_that_the_spice_outweighs_has_the_next_grundy_value() {
    let oracle = oracle(false, &[]).table_only();
    let mut naive = Naive::new(false, &[]);
    for spicy in (1..=11).flat_map(partitions) {
        for row in 0..sum(&spicy) {
            let game = Game::simple(&[row], &spicy, false);
            assert_eq!(
                oracle.grundy(&position(&game.text())).unwrap(),
                naive.value(&game),
                "{}",
                game.text()
            );
        }
    }
}

#[test]
fn where_spicy_rows_are_xors_of_bland_ones_null_means_xor_0() {
    let mut rng = Rng::with_seed(9);
    let mut naive = Naive::new(false, &[]);
    let mut nulls = 0;
    for _ in 0..150 {
        let [a, b, c, d, other] = [(); 5].map(|()| rng.u64(1..=7));
        let game = Game::simple(&[a, b, c, d], &[a ^ b, other], false);
        assert_eq!(naive.is_null(&game), c ^ d == other, "{}", game.text());
        nulls += usize::from(c ^ d == other);
    }
    assert!(nulls > 5);
}

#[test]
fn the_winning_moves_of_misere_play_are_all_found() {
    let oracle = oracle(true, &[]);
    let mut naive = Naive::new(true, &[]);
    for (bland, spicy) in sides(11) {
        assert_everything(&oracle, &mut naive, true, &Game::simple(&bland, &spicy, false));
    }
}

#[test]
fn each_theorem_decides_long_rows_is_named_and_gives_a_winning_move() {
    for (misere, text, outcome, name) in [
        (true, "1000000;600000,400000", Outcome::NonNull, "one bland row"),
        (true, "500000,500000;600000,400000", Outcome::NonNull, "eat the spice"),
        (true, "1,1000000;600000,400000", Outcome::Null, "reduction to normal play"),
        (true, "1,1,700,1000003;600000,400000,700,1", Outcome::NonNull, "reduction to normal play"),
        (true, "1,1,5000000,6000000,7000000;1,1", Outcome::NonNull, "single spicy sticks"),
        (true, "1,5000,7000,9000;4000,1000,3500,3500,8000,1000", Outcome::Null, "packing"),
        (false, "1000000000000*,2000000000000*,3000000000000*", Outcome::NonNull, "no repeat"),
        (false, "1000,2000,4000,7000;1080,5368", Outcome::Null, "XOR packing"),
        (false, "1000,2000,4000,7000,900;1080,5368", Outcome::NonNull, "XOR packing"),
        (false, "1,300,401;100,80,70,60,50,40", Outcome::NonNull, "leaves a null position"),
    ] {
        let oracle = oracle(misere, &[]).table_only();
        let start = position(text);
        let answer = oracle.answer(&start).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((answer.outcome, answer.source), (outcome, Source::Theorem), "{text}");
        assert!(oracle.reason(&start).unwrap().contains(name), "{text}: {:?}", oracle.reason(&start));
        let reply = oracle.winning_move(&start).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(reply.is_none(), outcome == Outcome::Null, "{text}");
    }
}

#[test]
fn moves_never_calls_a_position_unknown_beside_a_winning_move() {
    let out = run(&["moves", "1,300,401;100,80,70,60,50,40"], b"").out;
    assert!(out.contains(" is non-null") && out.contains("  null  "), "{out}");
}
