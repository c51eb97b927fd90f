//! The oracle against the solver written from the rules.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;
use spicy_nim::{ErrorKind, Heat, Interrupt, Oracle, Outcome, Position, Reply, Source};

use crate::naive::{Game, Naive, games};
use crate::{oracle, position};

const TAKES: [&[u64]; 6] = [&[], &[1], &[1, 2, 3], &[2, 3, 5], &[1, 4], &[2]];

pub fn assert_outcomes(oracle: &Oracle, naive: &mut Naive, games: &[Game]) {
    let positions = games.iter().map(|game| position(&game.text())).collect_vec();
    for (game, answer) in games.iter().zip(oracle.answers(&positions)) {
        let null = answer.unwrap().outcome == Outcome::Null;
        assert_eq!(null, naive.is_null(game), "{} when you {}", game.text(), oracle.rules());
    }
}

pub fn assert_everything(oracle: &Oracle, naive: &mut Naive, misere: bool, game: &Game) {
    let (start, context) = (position(&game.text()), format!("{} when you {}", game.text(), oracle.rules()));
    assert_outcomes(oracle, naive, std::slice::from_ref(game));
    if !misere {
        assert_eq!(oracle.grundy(&start).unwrap(), naive.value(game), "{context}");
    }
    let options = naive.options(game).into_iter();
    let all: BTreeSet<_> =
        options.map(|next| (position(&next.text()).to_string(), naive.is_null(&next))).collect();
    let winning = all.iter().filter(|(_, null)| *null).cloned().collect_vec();
    let result = |reply: Reply| (reply.position.to_string(), reply.outcome.unwrap() == Outcome::Null);
    let listed = |replies: Vec<Reply>| replies.into_iter().map(result).sorted().collect_vec();
    assert_eq!(listed(oracle.moves(&start).unwrap()), Vec::from_iter(all), "{context}");
    assert_eq!(listed(oracle.winning_moves(&start).unwrap()), winning, "{context}");
    let one = oracle.winning_move(&start).unwrap().map(result);
    assert!(one.map_or(winning.is_empty(), |one| winning.contains(&one)), "{context}");
}

#[test]
fn every_small_position_has_the_outcome_that_the_rules_give() {
    for misere in [false, true] {
        assert_outcomes(&oracle(misere, &[]), &mut Naive::new(misere, &[]), &games(17));
    }
}

#[test]
fn outcomes_values_and_moves_follow_the_rules_in_every_variant() {
    let mut rng = Rng::with_seed(1);
    for (misere, takes) in [false, true].into_iter().cartesian_product(TAKES) {
        let mut naive = Naive::new(misere, takes);
        let shared = oracle(misere, takes);
        for (parts, spices, rows, longest) in
            [(1, 1, 3, 7), (1, 1, 2, 12), (1, 2, 2, 5), (1, 4, 1, 4), (2, 1, 2, 3), (3, 1, 1, 3)]
        {
            for _ in 0..25 {
                let game = Game::random(&mut rng, parts, spices, rows, longest);
                assert_everything(&oracle(misere, takes), &mut naive, misere, &game);
                assert_everything(&shared, &mut naive, misere, &game);
            }
        }
    }
}

#[test]
fn no_theorem_of_spicy_nim_leaks_into_rules_where_it_is_false() {
    let pairs = games(8).into_iter().cartesian_product(1..=3).map(|(game, row)| {
        let mut longer = game.clone();
        longer.0[0].groups.iter_mut().for_each(|rows| rows.push(row));
        (game, longer)
    });
    let pairs = pairs.collect_vec();
    for (misere, takes) in [(true, &[][..]), (false, &[2, 3, 5]), (false, &[1, 4]), (true, &[1, 2, 3])] {
        let mut naive = Naive::new(misere, takes);
        let uncancellable =
            pairs.iter().filter(|(game, longer)| naive.is_null(game) != naive.is_null(longer));
        let uncancellable = uncancellable.map(|(_, longer)| longer.clone()).collect_vec();
        // Copying a move works with limited takes too, so there it is the other theorems that fail.
        assert_eq!(uncancellable.is_empty(), !misere);
        let mut standard = Naive::new(false, &[]);
        assert!(games(11).iter().any(|game| standard.is_null(game) != naive.is_null(game)));
        assert_outcomes(&oracle(misere, takes), &mut naive, &uncancellable);
        assert_outcomes(&oracle(misere, takes), &mut naive, &games(11));
    }
    let (oracle, mut naive) = (oracle(false, &[]), Naive::new(false, &[]));
    assert!(pairs.iter().any(|(game, longer)| naive.value(game) != naive.value(longer)));
    for (_, longer) in &pairs {
        assert_eq!(oracle.grundy(&position(&longer.text())).unwrap(), naive.value(longer));
    }
}

#[test]
fn rows_with_limited_takes_follow_the_rules_far_past_the_period() {
    let mut rng = Rng::with_seed(2);
    for round in 0..60 {
        let takes = (0..rng.usize(1..=4)).map(|_| rng.u64(1..=14)).collect_vec();
        let misere = round % 2 == 1;
        let single = (0..600).map(|row| Game::simple(&[row], &[], false));
        let several =
            (0..30).map(|_| Game::simple(&[rng.u64(1..25), rng.u64(1..25), rng.u64(1..9)], &[], false));
        let games = single.chain(several).collect_vec();
        assert_outcomes(&oracle(misere, &takes).table_only(), &mut Naive::new(misere, &takes), &games);
    }
}

#[test]
fn takes_made_of_long_runs_give_the_grundy_values_of_the_rules() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..30 {
        let runs = (0..rng.usize(1..5)).map(|_| (rng.u64(1..60), rng.u64(1..25)));
        let takes = runs.flat_map(|(first, width)| first..first + width).collect_vec();
        let (oracle, mut naive) = (oracle(false, &takes), Naive::new(false, &takes));
        for game in (0..400).map(|row| Game::simple(&[row], &[], false)) {
            assert_eq!(oracle.grundy(&position(&game.text())).unwrap(), naive.value(&game), "{takes:?}");
        }
    }
}

#[test]
fn rows_longer_than_a_word_follow_the_rules() {
    for misere in [false, true] {
        let (oracle, mut naive) = (oracle(misere, &[]), Naive::new(misere, &[]));
        let rows = (60..=72).flat_map(|short| (short..=short + 5).map(move |long| [short, long]));
        let games =
            rows.flat_map(|rows| [false, true].map(|hot| Game::simple(&rows, &[1, 4][misere.into()..], hot)));
        assert_outcomes(&oracle, &mut naive, &games.collect_vec());
    }
}

#[test]
fn outcomes_of_rows_several_words_long_agree_with_grundy_values() {
    let oracle = oracle(false, &[]);
    let rows = (250..=280).rev().cartesian_product((260..=290).rev());
    for ((first, second), heat) in rows.cartesian_product([Heat::Cold, Heat::Hot]) {
        let start = Position::new([first, second], [5, 3], heat);
        assert_eq!(
            oracle.outcome(&start).unwrap() == Outcome::Null,
            oracle.grundy(&start).unwrap() == 0,
            "{start}"
        );
    }
}

#[test]
fn a_completion_is_the_null_length() {
    let (mut rng, mut naive) = (Rng::with_seed(3), Naive::new(false, &[]));
    let mut family = (0..300).map(|round| Game::random(&mut rng, 1, 1 + round % 2, 2, 5)).collect_vec();
    family.iter_mut().for_each(|game| game.0[0].last = 0);
    let positions = family.iter().map(|game| position(&game.text())).collect_vec();
    for ((mut game, others), row) in
        family.into_iter().zip(&positions).zip(oracle(false, &[]).completions(&positions))
    {
        let row = row.unwrap();
        assert_eq!(oracle(false, &[]).completion(others).unwrap(), row);
        game.0[0].groups[0].push(row);
        assert!(naive.is_null(&game), "{}", game.text());
    }
}

#[test]
fn completion_is_refused_where_it_need_not_be_unique() {
    let cases =
        [(true, &[][..], "2;3"), (false, &[1, 2], "2;3"), (false, &[], "2;3H"), (false, &[], "2;3 + 1")];
    for (misere, takes, text) in cases {
        assert_eq!(oracle(misere, takes).completion(&position(text)).unwrap_err().kind(), ErrorKind::Input);
    }
}

#[test]
fn the_longest_rows_give_an_answer_or_an_error_and_never_overflow() {
    let mut rng = Rng::with_seed(4);
    let lengths = [1, 2, 3, 1 << 32, 1 << 63, u64::MAX - 1, u64::MAX];
    for (misere, takes) in [false, true].into_iter().cartesian_product(&TAKES[..3]) {
        let oracle = oracle(misere, takes);
        for _ in 0..300 {
            let mut rows = || (0..rng.usize(0..4)).map(|_| rng.choice(lengths).unwrap()).collect_vec();
            let start = Position::new(rows(), rows(), if rng.bool() { Heat::Hot } else { Heat::Cold });
            match oracle.outcome(&start) {
                Ok(Outcome::Null) if !misere => assert_eq!(oracle.grundy(&start).unwrap(), 0, "{start}"),
                Ok(_) => assert!(oracle.grundy(&start).ok() != Some(0), "{start}"),
                Err(error) => assert_eq!(error.kind(), ErrorKind::OutOfReach, "{start}"),
            }
            if let Ok(row) = oracle.completion(&start) {
                let whole =
                    Position::new([start.bland(), &[row]].concat(), start.spicy().to_vec(), Heat::Cold);
                assert!(oracle.outcome(&whole).ok() != Some(Outcome::NonNull), "{whole}");
            }
        }
    }
}

#[test]
fn a_raised_interrupt_stops_the_solvers_and_leaves_the_theorems() {
    let interrupt = Interrupt::new();
    let oracle = oracle(false, &[]).interrupt(interrupt.clone());
    interrupt.raise();
    for text in ["(5,9,11;6,4)", "(1,2;4,3|5)"] {
        assert_eq!(oracle.outcome(&position(text)).unwrap_err().kind(), ErrorKind::Interrupted);
    }
    assert_eq!(oracle.answer(&position("1,3,5,7")).unwrap().source, Source::Theorem);
}
