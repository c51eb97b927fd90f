//! Precedence, errors and limits of the expression language.

use spicy_nim::{ErrorKind, Scan, Space};

use crate::table;

fn with_scan(test: impl FnOnce(Scan)) {
    let (table, _dir) = table(Space::default(), 6);
    test(Scan::new(table, 6));
}

#[test]
fn precedence_and_rounding_are_pythons() {
    with_scan(|scan| {
        for claim in [
            "2 + 3 * 4 == 14 && 10 - 3 - 2 == 5 && 2 * 7 % 4 == 2",
            "-7 / 2 == -4 and -7 % 2 == 1 and 7 / -2 == -4 and 7 % -3 == -2 and -7 // 3 == -3",
            "1 | 2 ^ 3 & 6 == 1 && 1 + 1 & 2 == 2 && 6 & 1 == 0",
            "1 << 2 + 1 == 8 && 6 & 1 << 2 == 4 && 1 << 4 >> 1 == 8 && 1 < 1 << 1 && -7 >> 1 == -4",
            "0 << 999 == 0 && -5 >> 999 == -1 && 1 << 62 == 4611686018427387904",
            "abs(-3) == abs(3) && abs(9223372036854775807) > 0 && abs(-9223372036854775806) > 0",
            "let grundy = 1 in let abs = 2 in grundy < abs(abs)",
            "not 1 == 2",
            "sum(bland, r => r) == sum(bland)",
            "true || false && false",
            "!(!false && false)",
            "1 < 2 <= 2 && !(1 < 3 < 2) && 3 > 2 == 2",
            "(if true then 1 else 2 + 3) == 1 && (1 + if false then 1 else 2 * 3) == 7",
            "let x = 1 in let x = x + 1 in x == 2",
            "let notes = 1 in let iffy = 2 in notes < iffy",
            "[3,1,0] == [1,3] && [1,1] != [1] && [3,1][-1] == 1 && [3,1][2] == 0 && [3,1][-3] == 0",
            "min([]) == 0 && max([-2,-5]) == -2 && min(0, 4) == 0",
            "let n = sum(bland, r -> r * r) in all(spicy, r -> n + r - r == sum(bland, q -> q * q))",
            "[1] + [2] * 2 - [1] == [2,2] && 2 * [3] == [3,3] && [3] * 0 == [] && [] * (1 << 62) == []",
            "([1,2,1] - [1])[0] == 2 && ([2] + [1])[0] == 2 && [1] - [0] == [1] && len([1] * 10000) == 10000",
            "total == sum(bland + spicy) && let total = 99 in let wins = 1 in let completion = 2 in total > wins + completion",
            "\tsum (bland)\r\n  >= 0\n",
        ] {
            assert_eq!(scan.check(claim, 0).unwrap_or_else(|error| panic!("{error}")).failures, 0, "{claim}");
        }
    });
}

#[test]
fn a_mistake_is_named_and_pointed_at() {
    with_scan(|scan| {
        for (text, message, character) in [
            ("sum(bland) = 2", "equality is written `==`", 12),
            ("null && 3", "needs true or false, but this gives a number", 9),
            ("bland + 1 > 0", "needs a number, but this gives rows", 1),
            ("1 - spicy == []", "rows on both sides, as in [2,4] - [4]", 5),
            ("bland * spicy == []", "to repeat rows, `*` needs a number", 9),
            ("null(bland)", "null([2,9], [6,4])", 1),
            ("!hot_null", "hot_null([2,9], [6,4])", 2),
            ("misere_null(bland, 3)", "`misere_null` needs rows", 20),
            ("sum(blend) > 0", "`blend` is not defined", 5),
            ("total(bland) > 0", "there is no function `total`", 1),
            ("abs(bland) > 0", "`abs` needs a number", 5),
            ("all(bland)", "all(bland, r -> r > 1)", 1),
            ("all(bland, r -> r)", "needs true or false", 17),
            ("any(bland, r -> r > 1) || r > 1", "`r` is not defined", 27),
            ("null => true", "`!a || b`", 6),
            ("spicy == (3,1)", "rows are written [3,1]", 12),
            ("2 in bland", "any(bland, r -> r == 2)", 3),
            ("(null", "expected `)`, found the end", 6),
            ("if null then 1", "expected `else`", 15),
            ("if null then true else 0", "to match `then`", 24),
            ("let null = 1 in true", "already has a meaning", 5),
            ("let é = 1 in é ≥ 1", "found `≥`", 16),
            ("99999999999999999999 > 0", "does not fit", 1),
            ("", "expected a value", 1),
        ] {
            let error = scan.check(text, 0).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Input);
            let error = error.to_string();
            assert!(error.contains(message), "{error}");
            assert!(error.ends_with(&format!("\n  {text}\n  {:>character$}", "^")), "{error}");
        }
        assert!(scan.check("sum(bland)", 0).unwrap_err().to_string().contains("true or false is needed"));
    });
}

#[test]
fn a_fault_names_the_smallest_position_unless_it_is_guarded() {
    with_scan(|scan| {
        let error = |claim| scan.check(claim, 0).unwrap_err().to_string();
        assert_eq!(error("1 / (bland[0] - 3) < 9"), "division by zero in `1 / (bland[0] - 3) < 9` at (3;)");
        assert!(error("9223372036854775806 + len(spicy) > 0").starts_with("overflow"));
        assert!(error("9223372036854775806 + len(spicy) > 0").ends_with("at (;1,1)"));
        assert!(
            error("1 << 63 > 0").starts_with("overflow") && error("-1 << 63 < 0").starts_with("overflow")
        );
        assert!(error("-9223372036854775807 - 1 < 0").starts_with("overflow"));
        assert_eq!(scan.check("len(bland) == 0 || sum(spicy) / len(bland) >= 0", 0).unwrap().failures, 0);
        assert_eq!(scan.clone().filter("6 / len(bland) == 1 && len(bland) > 5").unwrap().count().unwrap(), 1);
        assert!(scan.clone().filter("6 / len(bland) == 1 && len(spicy) > 5").unwrap().count().is_err());
    });
}

#[test]
fn a_fault_is_told_from_the_others_that_the_expression_could_have() {
    with_scan(|scan| {
        for (claim, cause, position) in [
            ("len(bland) < 2 || len(bland - [1]) / 1 > 0", "no row of 1 to take out", "(2,2;)"),
            ("len(spicy + [2 - total]) >> 1 >= 0", "a negative row, of -1 sticks,", "(3;)"),
            ("null(bland, [1 - len(spicy)]) || true", "a negative row, of -1 sticks,", "(;1,1)"),
            ("len([5] * (1 - total)) >= 0", "rows repeated -1 times", "(2;)"),
            ("len(bland * 5001) >= 0", "more than 10000 rows", "(1,1;)"),
            ("len([1] * 10000 + spicy) >= 0", "more than 10000 rows", "(;1)"),
            ("(if total > 0 then 1 / total else 0) + (1 << (total - 1)) > 0", "a negative shift", "(;)"),
            ("sum([0], r -> 1 / r) + len(spicy - [7]) > 0", "no row of 7 to take out", "(;)"),
        ] {
            let error = scan.check(claim, 0).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Input);
            assert_eq!(error.to_string(), format!("{cause} in `{claim}` at {position}"));
        }
        let doubling = format!("let x = [1] + bland in {}len(x) > 0", "let x = x + x in ".repeat(90));
        assert!(scan.check(&doubling, 0).unwrap_err().to_string().starts_with("more than 10000 rows"));
    });
}

#[test]
fn nesting_is_accepted_up_to_its_limit_and_refused_past_it() {
    with_scan(|scan| {
        let brackets = |depth| format!("{}null{}", "(".repeat(depth), ")".repeat(depth));
        let calls = |depth| format!("{}len(bland){} < 9", "min(1, ".repeat(depth), ")".repeat(depth));
        let chain = |terms| format!("len(bland){} > 0", " + len(spicy)".repeat(terms));
        let functions = |depth| format!("{}r > 0{}", "all(bland, r -> ".repeat(depth), ")".repeat(depth));
        let doubling = format!("let x = null in {}x", "let x = x && x in ".repeat(90));
        let asking = "let x = if len(bland) > 1 then x else !x || x in ".repeat(90);
        let asking = format!("let x = null(bland, spicy) in {asking}x");
        for claim in [brackets(100), calls(99), chain(490), functions(4), doubling, asking] {
            assert!(scan.check(&claim, 0).is_ok());
        }
        let signs = ["-", "!"].map(|sign| format!("{}null", sign.repeat(50_000)));
        for claim in
            [brackets(101), brackets(40_000), chain(5000), functions(5), chain(50_000)].iter().chain(&signs)
        {
            let error = scan.check(claim, 0).unwrap_err().to_string();
            assert!(
                error.len() < 400 && (error.contains("more than") || error.contains("at most")),
                "{error}"
            );
        }
    });
}
