//! Reasons, lines of best play, and reviews of whole games.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value;

use crate::{Run, assert_has, random_game, records, run};

/// As its author types it: semicolons between spicy rows, and the rows in their first order.
const SAMPLE_GAME: &str =
    "(1,2,11;4;4) (1,2,5;4;4) (1,2,5;4;2)H (1,2,3;4;2) (1,2,3;2;2)H (1,2,1;2;2) (1,2,1;2)H";

fn explain(arguments: &str) -> Vec<Value> {
    records(&run(&format!("explain --format jsonl {arguments}"), "").succeeds())
}

fn column(game: &[Value], field: &str) -> String {
    game.iter().map(|step| step[field].as_str().unwrap()).join(" ")
}

fn mistakes(game: &[Value]) -> Vec<usize> {
    game.iter().positions(|step| step["mistake"] == true).collect()
}

#[test]
fn in_the_sample_game_the_first_player_never_had_a_better_move() {
    let game = explain(SAMPLE_GAME);
    assert_eq!(column(&game, "outcome"), "P N P N P N P");
    assert_eq!(mistakes(&game), [0; 0]);
    let text = run(&format!("explain {SAMPLE_GAME}"), "").succeeds();
    assert_has(&text, "From here, B wins");
    assert_has(&text, "A never had a winning move");
}

#[test]
fn a_game_reads_the_same_from_a_file_and_without_its_heat() {
    let file = SAMPLE_GAME.replace(' ', "\r\n");
    assert_eq!(records(&run("explain --format jsonl --file -", file).succeeds()), explain(SAMPLE_GAME));
    assert_eq!(explain(&SAMPLE_GAME.replace('H', "")), explain(SAMPLE_GAME));
}

#[test]
fn the_fort_boyard_duel_was_lost_at_the_first_move() {
    let duel = "--game fort-boyard 20, 19, 17, 16, 13, 11, 9, 6, 5, 4, 1";
    let game = explain(duel);
    assert_eq!(mistakes(&game), [1]);
    assert_eq!(game[1]["better"], "(17;)");
    assert_has(&run(&format!("explain {duel}"), "").succeeds(), "A lost the game at move 1.");
}

#[test]
fn of_several_mistakes_the_last_one_loses_the_game() {
    let duel = "--take 1-3 --misere 8 7 6 5 2 1 0";
    assert_eq!(mistakes(&explain(duel)), [1, 2]);
    let text = run(&format!("explain {duel}"), "").succeeds();
    assert_has(&text, "A has no move, and so wins.");
    assert_has(&text, "B lost the game at move 2.");
}

#[test]
fn an_illegal_move_of_a_game_is_named_with_its_fault() {
    for (game, fault) in [
        ("3;2,2 3;2,1 3;2", "move 2, from (3;2,1)H to (3;2), is not legal: the position is hot"),
        ("3,4 1,2", "leaves the others alone"),
        ("3;2 2;2H", "only a spicy move makes a position hot"),
        ("--take 1-3 20 16", "a move takes 1 to 3"),
        ("1 3 5 7", "successive positions"),
    ] {
        assert_has(&run(&format!("explain {game}"), "").failed(2), fault);
    }
}

#[test]
fn the_reason_names_the_theorem() {
    for (position, reason) in [
        ("1,3,5,7", "XOR"),
        ("2;3", "eat the spice"),
        ("1,9;4,4", "parity rule"),
        ("3,7;3,5,2", "cancel"),
        ("--game marienbad", "misère nim"),
        ("1000000000000000000 --take 1-3 --misere", "4n+1"),
    ] {
        assert_has(&run(&format!("explain {position}"), "").succeeds(), reason);
    }
}

#[test]
fn a_small_null_position_is_refuted_move_by_move() {
    let text = run("explain 2,9;6,4", "").succeeds();
    let replies = text.lines().filter_map(|line| line.split_once(" is answered by ")).collect_vec();
    assert_eq!(replies.len(), 2 + 9 + 6 + 4);
    let reply = replies.iter().find(|(first, _)| first.trim() == "(2,8;6,4)").unwrap().1;
    assert!(["(2,8;4,3)H  (rule of two)", "(2,8;6,1)H  (rule of two)"].contains(&reply), "{reply}");
}

#[test]
fn each_mysterious_position_and_each_reply_in_it_has_a_theorem() {
    for (position, name) in
        [("2,9;6,4", "rule of two"), ("3,8;6,4", "shift automaton"), ("1,2,8;6,4", "shift automaton")]
    {
        let text = run(&format!("explain {position}"), "").succeeds();
        let (why, replies) = text.split_once("Every move loses:").unwrap();
        assert_has(&why.replace('\n', " "), name);
        let named =
            replies.lines().filter_map(|line| line.split_once(" is answered by ")?.1.split_once("  ("));
        assert_eq!(named.count(), 21, "{text}");
    }
}

#[test]
fn under_all_rules_best_play_is_a_path_of_the_game_graph_through_its_kernel() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..60 {
        let (position, flags) = random_game(&mut random);
        let graph =
            records(&run(&format!("kernel --format jsonl --position {position}{flags}"), "").succeeds());
        let outcomes: HashMap<_, _> =
            graph.iter().map(|vertex| (&vertex["vertex"], &vertex["outcome"])).collect();
        let dot = run(&format!("kernel --dot - --position {position}{flags}"), "").succeeds();
        let line = explain(&format!("{position}{flags}"));
        for step in &line {
            assert_eq!(&step["outcome"], outcomes[&step["position"]], "{position}{flags}");
        }
        for (from, to) in line.iter().tuple_windows() {
            assert_has(&dot, &format!("{} -> {}", from["position"], to["position"]));
        }
        assert!(!dot.contains(&format!("{} ->", line.last().unwrap()["position"])), "{position}{flags}");
        assert_eq!(mistakes(&line), [0; 0]);
    }
}

#[test]
fn a_long_line_is_cut_short_and_says_so() {
    let text = run("explain 1000000000000000000 --game fort-boyard --moves 3", "").succeeds();
    assert_has(&text, "3. A  (999999999999999993;)");
    assert_has(&text, "Play goes on");
}

#[test]
fn a_position_out_of_reach_is_unknown() {
    let run = Run::alone(&["explain", "100003,200005,300007,400009;50021,60013,70001"], "");
    assert_has(&run.out, "is unknown");
    assert!(!run.failed(3).is_empty());
}

#[test]
fn best_play_is_as_short_as_the_remoteness_and_any_other_line_is_not_called_best() {
    assert_eq!(explain("2,2;5").len(), 1 + 5);
    assert_has(&run("explain 2,2;5", "").succeeds(), "Best play lasts 5 moves");
    let text = run("explain 1,1000001;600000,400000", "").succeeds();
    assert!(text.contains("A winning line for B") && !text.contains("Best play"), "{text}");
}
