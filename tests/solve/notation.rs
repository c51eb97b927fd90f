//! Reading and printing positions.

use fastrand::Rng;
use spicy_nim::{ErrorKind, Position};

use crate::naive::Game;
use crate::position;

#[test]
fn positions_are_read_generously_and_printed_in_one_way() {
    for (typed, printed) in [
        ("(5,1,2;2,4)h", "(1,2,5;4,2)H"),
        (" 1 2 0 5 ; 4 , 2 H ", "(1,2,5;4,2)H"),
        ("2,9/6,4", "(2,9;6,4)"),
        ("(1,2,11;4;4)", "(1,2,11;4,4)"),
        ("1,3,5,7", "(1,3,5,7;)"),
        ("20", "(20;)"),
        (";", "(;)"),
        ("()", "(;)"),
        ("0", "(;)"),
        ("(;6)H1", "(;6)H"),
        ("(1,2;3,4|5)H2", "(1,2;4,3|5)H2"),
        ("(1;|5)H1", "(1;|5)H1"),
        ("(1,2;3)+(4;1)H", "(1,2;3) + (4;1)H"),
        ("[1,3,5,7]", "(1,3,5,7;)"),
        ("[1 3 5 7]", "(1,3,5,7;)"),
        ("{1,2;3}H", "(1,2;3)H"),
        ("$(1,2;3)$", "(1,2;3)"),
        (r"\( (1,2;3)H + (4) \)", "(1,2;3)H + (4;)"),
        ("`1,2;3`", "(1,2;3)"),
        ("'(1,2;3)H'", "(1,2;3)H"),
        ("((1, 2), (3,))", "(1,2;3)"),
        ("[[], [3, 4]]H", "(;4,3)H"),
        ("([1, 2], [])", "(1,2;)"),
        ("(3,)", "(3;)"),
        ("1\u{a0}3\u{a0}15,\u{a0}700 800", "(1,3,15,700,800;)"),
        ("3*,4*,5", "(5;3|4)"),
        ("3*,5;2,2", "(5;2,2|3)"),
        ("18446744073709551615", "(18446744073709551615;)"),
    ] {
        assert_eq!(position(typed).to_string(), printed);
    }
}

#[test]
fn no_repeat_makes_each_bland_row_a_spice() {
    for (typed, printed) in [("5,3,4", "(;3|4|5)"), ("(1;4,3)H", "(;4,3|1)H1"), ("(;3|0|5)H2", "(;3||5)H2")] {
        assert_eq!(position(typed).no_repeat().to_string(), printed);
    }
}

#[test]
fn an_error_points_at_the_offending_character() {
    for (typed, character, cause) in [
        ("", 1, "expected a position"),
        ("(1,x;2)", 4, "expected the length"),
        ("(1,,2)", 4, "expected the length"),
        ("(1,-2)", 4, "negative"),
        ("1.5", 2, "whole number"),
        ("(1,2;3", 7, "expected `)`"),
        ("1,2)", 4, "unexpected `)`"),
        ("1|2", 2, "spices"),
        ("(1;2|3)H", 9, "which spice"),
        ("(1;2|3)H3", 9, "from 1 to 2"),
        ("(1;2)H0", 7, "one spice"),
        ("(1;2) +", 8, "expected a position"),
        ("(1;2)(3;4)", 6, "`+`"),
        ("2,1,000,000;6", 5, "separators"),
        ("12\u{202f}345", 4, "separators"),
        ("(1;2\u{a0}500)", 6, "separators"),
        ("1\u{2009}234\u{2009}567", 3, "separators"),
        ("1\u{200a}234", 3, "separators"),
        ("[1,2)", 5, "expected `]`"),
        ("$(1,2)", 7, "expected `$`"),
        ("(1,2,)", 6, "expected the length"),
        ("(1;2,)", 6, "expected the length"),
        ("((1, 2))", 8, "expected the spicy rows"),
        ("((1,), (2,), True)", 12, "unexpected `,`"),
        ("1,18446744073709551616", 3, "at most"),
        ("\u{a0}1é", 3, "unexpected `é`"),
    ] {
        let message = typed.parse::<Position>().unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains(&format!("character {character}:")), "{message}");
        assert_eq!(message.lines().last().unwrap().len(), 2 + character, "{message}");
    }
}

#[test]
fn a_printed_position_reads_back_as_itself() {
    let mut rng = Rng::with_seed(5);
    for round in 0..2000 {
        let start =
            position(&Game::random(&mut rng, 1 + round % 3, 1 + round % 4, 4, 1 << (round % 64)).text());
        assert_eq!(position(&start.to_string()), start);
    }
}

#[test]
fn any_text_is_a_position_or_bad_input() {
    let mut rng = Rng::with_seed(6);
    let alphabet: Vec<char> = "0119()()[]$,,;/|+*Hh -.é\n\u{2003}".chars().collect();
    for _ in 0..50_000 {
        let text: String = (0..rng.usize(0..10)).map(|_| *rng.choice(&alphabet).unwrap()).collect();
        match text.parse::<Position>() {
            Ok(read) => assert_eq!(position(&read.to_string()), read),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Input),
        }
    }
}
