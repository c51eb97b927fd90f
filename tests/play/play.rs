//! Games against the computer.

use itertools::Itertools;

use crate::{assert_has, random_game, records, run};

fn play(arguments: &str, typed: &str) -> String {
    run(format!("play {arguments}").trim(), typed).succeeds()
}

#[test]
fn fort_boyard_is_won_by_leaving_17_and_then_making_up_fours() {
    let text = play("--game fort-boyard", "hint\n3\n3\n3\n3\n3\n");
    assert_has(&text, "You can win: take 3 from row a, leaving (17;).");
    assert_has(&text, "You have no move left. You win!");
    assert!(!text.contains("slipped"));
}

#[test]
fn a_lost_game_ends_with_the_move_where_the_win_slipped_away() {
    let text = play("--game fort-boyard", "3\n1\n1\n1\n1\n1\n");
    assert_has(&text, "I win.");
    assert_has(&text, "slipped away at your move 2: in (16;) you took 1 from row a.");
    assert_has(&text, "take 3 from row a, leaving (13;).");
}

#[test]
fn a_game_from_a_null_position_blames_no_move() {
    let text = play("1,1", "hint\na 1\n");
    assert_has(&text, "whoever starts loses");
    assert_has(&text, "You never had a winning move");
}

#[test]
fn either_side_may_start() {
    assert_has(&play("1,1 --first computer", "1\n"), "You win!");
    assert_has(&play("1,1", "pass\npass\n1\n"), "only before the first move.\nYour move> 1\nYou take 1");
}

#[test]
fn an_illegal_move_is_explained_and_asked_again() {
    for (typed, answer) in [
        ("c 1", "the position is hot"),
        ("(2,3;3)", "the position is hot"),
        ("a 3", "that row has only 2"),
        ("b 3", "a move takes 1 or 2"),
        ("a 0", "at least one stick"),
        ("a -1", "Type a row's letter"),
        ("a 1.5", "Type a row's letter"),
        ("a 99999999999999999999999", "has only 2"),
        ("z 1", "There is no row z"),
        ("1", "From which row?"),
        ("", "Type a row's letter"),
        ("(2,x", "bad position"),
        ("undo", "no move to take back"),
    ] {
        let text = play("2,3;4H --take 1,2", &format!("{typed}\nb 1\n"));
        assert_has(&text, answer);
        assert_has(&text, "You take 1 from row b, leaving (2,2;4).");
    }
}

#[test]
fn a_move_may_be_typed_in_many_ways() {
    for typed in ["b 3", "B3", "3 b", "b,3", "take 3 from row b", "b all", "(2;4)", "2,0/4", " b 3 \r"] {
        assert_has(&play("2,3;4", typed), "You take 3 from row b, leaving (2;4).");
    }
    assert_has(&play("3,4,5 --no-repeat", "3,4,1"), "You take 4 from row c");
}

#[test]
fn undo_takes_back_the_move_with_its_reply_and_forgets_the_mistake() {
    let text = play("--game fort-boyard", "1\nundo\n3\nquit\n");
    assert_has(&text, "Taken back.\n\n(20;)");
    assert_has(&text, "You take 3 from row a, leaving (17;).");
    assert!(!text.contains("slipped"));
}

#[test]
fn the_end_of_the_input_quits_cleanly() {
    let text = play("", "");
    assert_has(&text, "(1,2,11;4,4)");
    assert!(text.ends_with("Game left unfinished.\n"));
}

#[test]
fn under_all_rules_the_computer_never_loses_a_won_game() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..60 {
        let (position, flags) = random_game(&mut random);
        let graph =
            records(&run(&format!("kernel --format jsonl --position {position}{flags}"), "").succeeds());
        let first = if graph[0]["outcome"] == "N" { "computer" } else { "you" };
        let typed = (0..1500).map(|_| format!("{} {}\n", random.char('a'..='g'), random.u8(1..=3))).join("");
        let text = play(&format!("{position}{flags} --first {first}"), &typed);
        assert_has(&text, "I win.\nYou never had a winning move");
    }
}
