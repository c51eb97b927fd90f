//! What the API answers.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::{Server, program};

fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect()
}

#[test]
fn the_moves_are_those_of_the_command_under_any_rules() {
    let (server, mut random) = (Server::with_table(24), fastrand::Rng::with_seed(14));
    let mut rows = |most| (0..random.usize(1..=most)).map(|_| random.u8(1..9)).join(",");
    for round in 0..120 {
        let (bland, spicy) = (rows(3), rows(2));
        let position = match round % 5 {
            0 => format!("{bland};{spicy}H"),
            1 => format!("{bland};{spicy}|3"),
            2 => format!("{bland};{spicy} + 2,5"),
            _ => format!("{bland};{spicy}"),
        };
        let (misere, take) = (round % 3 == 0, if round % 4 == 0 { "1,3-4" } else { "" });
        let answer = server
            .ask("position", &[("position", &position), ("misere", &misere.to_string()), ("take", take)]);
        let mut command = program(server.dir.path());
        command.args(["moves", "--all", "--format", "jsonl", &position]).args(misere.then_some("--misere"));
        let output = command.args((!take.is_empty()).then(|| format!("--take={take}"))).output().unwrap();
        let listed: Value =
            serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten().collect();
        assert!(output.status.success() && answer["all_moves"] == true);
        for field in ["position", "outcome", "move"] {
            assert_eq!(column(&answer["moves"], field), column(&listed, field), "{position}");
        }
    }
}

#[test]
fn the_table_answers_only_under_its_own_rules() {
    let server = Server::with_table(28);
    let ask = |misere| server.ask("position", &[("position", "8 5 3 / 1 4 6"), ("misere", misere)]);
    assert_eq!([&ask("false")["source"], &ask("true")["source"]], ["table", "solver"]);
    assert_eq!(ask("false")["position"], "(3,5,8;6,4,1)");
}

#[test]
fn an_escaped_plus_is_a_sum_and_an_encoded_one_a_space() {
    let server = Server::start();
    for (query, position) in [("1;1%2B1;1", "(1;1) + (1;1)"), ("1%3B1+2", "(1;2,1)"), ("1;1%202", "(1;2,1)")]
    {
        let answer: Value =
            serde_json::from_str(&server.get(&format!("/api/position?position={query}")).body).unwrap();
        assert_eq!(answer["position"], position);
    }
}

#[test]
fn out_of_reach_is_unknown_and_long_rows_have_one_winning_move() {
    let server = Server::start();
    let far = server.ask("position", &[("position", "101,203,305,407;90,80,70|60,50")]);
    assert_eq!((&far["outcome"], &far["source"]), (&json!("unknown"), &Value::Null));
    assert!(column(&far["moves"], "outcome").contains(&&json!("unknown")) && far["beyond"].is_string());
    let long = server.ask("position", &[("position", "1000000,1000007")]);
    assert_eq!(long["all_moves"], false);
    assert_eq!(column(&long["moves"], "position"), ["(1000000,1000000;)"]);
}

#[test]
fn a_game_is_read_however_it_is_laid_out() {
    let server = Server::start();
    for game in [
        "\u{feff}(2,8;6,4)\r\n(2,7;6,4)\r\n\r\n(2,7;6,3)H\r\n",
        "2,8;6,4 -> 2,7;6,4 → 2 7 / 6 3",
        "(2,8;6,4), (2,7;6,4), (2,7;6,3)H",
        "$(2,8;6,4)$\n`(2,7;6,4)`\n((2, 7), (6, 3))",
        "move,position\n0,\"(2,8;6,4)\"\n1,\"(2,7;6,4)\"\n2,\"(2,7;6,3)H\"",
    ] {
        let review = server.ask("review", &[("game", game)]);
        assert_eq!(column(&review["steps"], "position"), ["(2,7;6,4)", "(2,7;6,3)H"], "{game}");
        assert_eq!(review["steps"][0]["mistake"], true);
    }
    let sum = server.ask("review", &[("game", "(1;) + (2;) (1;) + (1;)")]);
    assert_eq!(column(&sum["steps"], "outcome"), ["P"]);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let (server, many) = (Server::start(), "1,".repeat(200) + "1");
    for (target, cause) in [
        ("position", "give a position"),
        ("position?position=2,x", "bad position at character 3"),
        ("position?position=%FF", "bad position"),
        ("position?position=3&misere=perhaps", "true or false"),
        ("position?position=3&mizere=true", "mizere"),
        ("position?position=1&misere", "misere=true"),
        ("position?position=1&misere=", "misere=true"),
        ("position?position=1&misere=true&misere=false", "duplicate field `misere`"),
        ("position?position=21&game=fort-boyard", "no field `game`"),
        ("position?position=3&played=1:1", "no field `played`"),
        ("position?position=1;1+1;1", "%2B"),
        ("position?position=1;1+2", "%2B"),
        ("review?game=1;1+2%0A1;1+1", "%2B"),
        ("review?game=3%0A2&position=4", "not both"),
        ("puzzle?position=3&seed=1", "no puzzle"),
        ("game?position=3&brief=true", "no field `brief`"),
        ("advice?position=3&seed=1", "no field `seed`"),
        ("random?position=3&outcome=N&seed=1&played=1:1", "no field `played`"),
        ("proof?pattern=x,?;6,4&to=9", "no field `to`"),
        ("table?misere=true", "it takes none"),
        ("census?take=1-3", "it takes none"),
        ("position?position=3&take=3-1", "write 1-3"),
        ("position?position=3&take=1-99999999999999", "a take is from 1 to"),
        (&format!("position?position={many}"), "at most 200 rows"),
        (&format!("position?position={}", "1".repeat(40_000)), "at most 32000 bytes"),
        ("game?position=3&played=2:1", "no such row"),
        ("game?position=3&played=0:1", "no such row"),
        ("game?position=3&played=1:4", "only 3"),
        ("advice?position=3&played=one", "as in 2:5"),
        (&format!("game?position=5000&played={}", "1:1,".repeat(1001)), "at most 1000 moves"),
        ("review?game=20,19,17", "one on each line"),
        ("review?game=3%0A2%0Ax", "line 3"),
        ("random?position=3&outcome=P&seed=1", "no small start"),
        ("family?pattern=2,?;6,4&from=0&to=9", "one or two variables"),
        ("family?pattern=x,y,?&from=0&to=512&edge=4", "at most 512 values"),
        ("family?pattern=x,?&from=9&to=0", "range is empty"),
        ("family?pattern=x,?&from=-1&to=0", "`from` must be a whole number"),
        ("family?pattern=x,?&from=0&to=3&misere=true", "no field `misere`"),
        ("family?pattern=x,?;9007199254740999&from=0&to=3", "too long to plot"),
    ] {
        let reply = server.get(&format!("/api/{target}"));
        let answer: Value = serde_json::from_str(&reply.body).unwrap();
        assert!(
            reply.status == 400 && answer["error"].as_str().unwrap().contains(cause),
            "{cause}: {answer}"
        );
    }
}

#[test]
fn remoteness_follows_its_definition_and_is_null_out_of_quick_reach() {
    let server = Server::start();
    for misere in ["false", "true"] {
        for position in ["2,2;5", "2,9;6,4", "2,8;6,1H", "3,4,5", "1,2;3|2 + 2", ";"] {
            let answer = server.ask("position", &[("position", position), ("misere", misere)]);
            let after = |outcome: &str| {
                let moves = answer["moves"].as_array().unwrap().iter();
                let leading_there = moves.filter(|listed| listed["outcome"] == outcome);
                leading_there.map(|listed| listed["remoteness"].as_u64().unwrap()).collect_vec()
            };
            let best = after("P").into_iter().min().or(after("N").into_iter().max());
            assert_eq!(answer["remoteness"], best.map_or(0, |left| left + 1), "{position}");
        }
    }
    assert_eq!(server.ask("position", &[("position", "2,2;5"), ("brief", "true")])["remoteness"], 5);
    let far = server.ask("position", &[("position", "1,1000003;600000,400000")]);
    for holder in [&far, &far["moves"][0]] {
        assert_eq!(holder.get("remoteness"), Some(&Value::Null));
    }
}

#[test]
fn an_outcome_is_known_where_a_move_is_proved_to_win() {
    let server = Server::start();
    let answer = server.ask("position", &[("position", "(1,300,401;100,80,70,60,50,40)")]);
    assert_eq!(answer["outcome"], "N");
    assert!(answer["source"].is_string() && answer["reason"].is_string());
    assert!(column(&answer["moves"], "outcome").contains(&&json!("P")));
}

#[test]
fn the_reason_is_that_of_explain() {
    let server = Server::start();
    for position in ["3,5,8;6,4,1", "3,8;6,4", "2,3;4,2"] {
        let output =
            program(server.dir.path()).args(["explain", "--format", "jsonl", position]).output().unwrap();
        let start: Value =
            serde_json::Deserializer::from_slice(&output.stdout).into_iter().next().unwrap().unwrap();
        assert!(start["reason"].is_string());
        assert_eq!(server.ask("position", &[("position", position)])["reason"], start["reason"]);
    }
}

#[test]
fn best_play_lasts_the_remoteness_and_each_reply_restores_a_null_position() {
    let server = Server::start();
    let ask = |topic, position| server.ask(topic, &[("position", position)]);
    let strategy = ask("strategy", "2,9;6,4");
    let start = ask("position", "2,9;6,4");
    assert!(strategy["ends"] == true && start["remoteness"] == column(&strategy["line"], "position").len());
    assert_eq!(column(&strategy["replies"], "after"), column(&start["moves"], "position"));
    for refutation in strategy["replies"].as_array().unwrap() {
        let after = ask("position", refutation["after"].as_str().unwrap());
        let moves = after["moves"].as_array().unwrap();
        let reply = moves.iter().find(|listed| listed["position"] == refutation["reply"]["position"]);
        assert_eq!(reply.unwrap()["outcome"], "P");
    }
}

#[test]
fn a_puzzle_has_one_winning_move_and_a_long_win_in_every_game() {
    let server = Server::start();
    for (model, misere, take) in [
        ("2,8;6,4", "false", "any"),
        ("3,4,5", "false", ""),
        ("3,4,5", "true", ""),
        ("6,9,11", "false", "1-3"),
        ("20", "true", "1-3"),
    ] {
        for seed in ["1", "2", "3"] {
            let rules = [("misere", misere), ("take", take)];
            let puzzle = server.ask("puzzle", &[rules[0], rules[1], ("position", model), ("seed", seed)]);
            let position = puzzle["position"].as_str().unwrap();
            let answer = server.ask("position", &[rules[0], rules[1], ("position", position)]);
            let wins = column(&answer["moves"], "outcome").into_iter().filter(|&outcome| outcome == "P");
            assert!(wins.count() == 1 && answer["remoteness"].as_u64().unwrap() >= 5, "{position}");
        }
    }
}
