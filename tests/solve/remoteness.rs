//! Remoteness and best play, against the solver written from the rules.

use fastrand::Rng;
use itertools::Itertools;
use spicy_nim::{ErrorKind, Oracle, Position};

use crate::naive::{Game, Naive, games, partitions};
use crate::{oracle, position, run};

/// The remoteness is right, and best play lasts just so long.
fn assert_remoteness(oracle: &Oracle, naive: &mut Naive, games: &[Game]) {
    let positions = games.iter().map(|game| position(&game.text())).collect_vec();
    for ((game, start), found) in games.iter().zip(&positions).zip(oracle.remotenesses(&positions)) {
        let context = format!("{start} when you {}", oracle.rules());
        let expected = naive.remoteness(game);
        assert_eq!(found.unwrap(), expected, "{context}");
        let Some(played) = oracle.best_move(start).unwrap() else {
            assert_eq!(expected, 0, "{context}");
            continue;
        };
        let result = oracle.rules().play(start, played).unwrap();
        let next = naive.options(game).into_iter().find(|next| position(&next.text()) == result).unwrap();
        assert_eq!(naive.remoteness(&next) + 1, expected, "{context}");
        assert_ne!(naive.is_null(&next), naive.is_null(game), "{context}");
    }
}

#[test]
fn every_position_to_total_14_has_the_remoteness_that_the_rules_give() {
    for misere in [false, true] {
        assert_remoteness(&oracle(misere, &[]), &mut Naive::new(misere, &[]), &games(14));
    }
}

#[test]
fn remoteness_follows_the_rules_in_every_variant() {
    let mut rng = Rng::with_seed(7);
    for (misere, takes) in [false, true].into_iter().cartesian_product([&[][..], &[1, 2, 3], &[2, 5]]) {
        let sizes = [(1, 1, 2, 9), (1, 2, 2, 4), (1, 4, 1, 4), (2, 1, 2, 3)].repeat(20).into_iter();
        let games =
            sizes.map(|(parts, spices, rows, longest)| Game::random(&mut rng, parts, spices, rows, longest));
        assert_remoteness(&oracle(misere, takes), &mut Naive::new(misere, takes), &games.collect_vec());
    }
}

#[test]
fn the_formula_for_nim_is_exact_and_needs_no_solver() {
    let games = (0..=24).flat_map(partitions).map(|rows| Game::simple(&rows, &[], false)).collect_vec();
    for misere in [false, true] {
        assert_remoteness(&oracle(misere, &[]).table_only(), &mut Naive::new(misere, &[]), &games);
    }
    assert_eq!(
        oracle(false, &[]).remoteness(&position("1000000000000,1000000000007")).unwrap(),
        2_000_000_000_001
    );
}

#[test]
fn the_known_values_of_remoteness_are_found() {
    let oracle = oracle(false, &[]);
    let lines = include_str!("../../data/expected/remoteness.csv").lines().skip(1).collect_vec();
    assert_eq!(lines.len(), 338);
    for line in lines {
        let (hot, cold, text) = line.rsplitn(3, ',').collect_tuple().unwrap();
        for (heat, expected) in [("", cold), ("H", hot)] {
            let start = position(&format!("{}{heat}", text.trim_matches('"')));
            assert_eq!(oracle.remoteness(&start).unwrap().to_string(), expected, "{start}");
        }
    }
}

#[test]
fn a_game_may_last_more_moves_than_16_bits_count() {
    assert_eq!(oracle(false, &[1]).remoteness(&position("70001")).unwrap(), 70_001);
}

#[test]
fn best_play_lasts_as_long_as_the_remoteness() {
    let oracle = oracle(false, &[]);
    for start in ["2,2;5", "2,9;6,4", "3,5,8;6,4,1H"].map(position) {
        let length = oracle.best_play(&start).map(Result::unwrap).count() as u64;
        assert_eq!(oracle.quick_remoteness(&start).unwrap(), Some(length));
    }
}

#[test]
fn a_remoteness_out_of_reach_is_refused() {
    let oracle = oracle(false, &[]);
    for start in
        [position("1,1000001;600000,400000"), Position::new([u64::MAX; 2], [], spicy_nim::Heat::Cold)]
    {
        assert_eq!(oracle.remoteness(&start).unwrap_err().kind(), ErrorKind::OutOfReach);
        assert_eq!(oracle.quick_remoteness(&start).unwrap(), None);
        assert!(oracle.best_move(&start).unwrap().is_some());
    }
}

#[test]
fn lookup_and_moves_give_the_remoteness_in_a_last_field() {
    let csv = |args: &[&str]| run(&[args, &["--remoteness", "--format", "csv"]].concat(), b"");
    assert_eq!(
        csv(&["lookup", "--grundy", "1;2"]).succeeds(),
        "position,outcome,source,grundy,remoteness\n(1;2),N,theorem,2,3\n"
    );
    assert_eq!(
        csv(&["moves", "--all", "--misere", "2"]).succeeds(),
        "position,outcome,move,remoteness\n(1;),P,take 1 from the row of 2,1\n(;),N,take 2 from the row of 2,0\n"
    );
    for command in ["lookup", "moves"] {
        let run = csv(&[command, "1000001;600000,400000"]);
        assert!(run.out.ends_with(",\n"), "{}", run.out);
        run.fails(3, "the remoteness of");
    }
}
