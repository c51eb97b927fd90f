//! The `complete` command.

use spicy_nim::{Heat, Oracle, Outcome, Position};

use crate::{expected, records, run, words};

#[test]
fn the_expected_completions_are_found() {
    for record in expected("completions") {
        let run = run(&["complete", &record[0], "--format", "jsonl"]);
        let answer: serde_json::Value = serde_json::from_str(&run.out).unwrap();
        assert_eq!(answer["row"].to_string(), record[1], "{}", &record[0]);
    }
}

#[test]
fn every_member_of_a_family_is_completed_to_a_null_position() {
    let null = crate::naive_outcomes(14, false);
    let run = run(&["complete", "x,?,x;y,1", "--range", "y=0-2", "--range", "x=1..2", "--format", "csv"]);
    let mut reader = csv::Reader::from_reader(run.out.as_bytes());
    assert_eq!(reader.headers().unwrap(), vec!["position", "row", "y", "x", "shift"]);
    let records: Vec<(String, u64, u64, u64, i64)> = reader.deserialize().map(Result::unwrap).collect();
    assert!(records.iter().map(|&(_, _, y, x, _)| (y, x)).eq(itertools::iproduct!(0..=2, 1..=2)));
    for (text, row, y, x, _) in records {
        let position = Position::new([x, row, x], [y, 1], Heat::Cold);
        assert!(text == position.to_string() && null[&position], "{text}");
    }
}

#[test]
fn patterns_are_read_as_generously_as_positions() {
    for pattern in ["2,?;6,4", " ( ? , 2 ; 4 , 6 ) ", "2 ?/6 4", "(2,0,?;6;4)"] {
        let answer = run(&["complete", pattern, "--format", "jsonl"]).out;
        assert_eq!(answer, "{\"position\":\"(2,9;6,4)\",\"row\":9,\"shift\":-1}\n", "{pattern}");
    }
}

#[test]
fn a_pattern_may_have_several_spices() {
    let completed = run(&["complete", "h,?;3,1|2", "--range", "h=0..5", "--format", "jsonl"]).out;
    assert_eq!(completed.lines().count(), 6);
    for line in completed.lines() {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        let position = format!("{},{};3,1|2", record["h"], record["row"]).parse().unwrap();
        let outcome = Oracle::new(Default::default()).outcome(&position).unwrap();
        assert_eq!(outcome, Outcome::Null, "{line}");
        assert_eq!(record["position"], position.to_string());
    }
}

#[test]
fn a_period_is_called_observed() {
    // In plain nim F is x XOR 3, and F - x runs through 3, 1, -1, -3.
    let text = run(&["complete", "3,x,?", "--range", "x=0..40"]).out;
    assert!(text.contains("Observed, not proved") && text.contains("period 4 from x = 0"), "{text}");
}

#[test]
fn a_family_of_many_batches_is_completed_in_order() {
    let run = run(&words("complete x,y,?;3,1 --range x=5..204 --range y=0..199 --format csv"));
    let records = csv::Reader::from_reader(run.out.as_bytes()).into_deserialize();
    let records: Vec<(String, u64, u64, u64, i64)> = records.map(Result::unwrap).collect();
    assert!(records.iter().map(|record| (record.2, record.3)).eq(itertools::iproduct!(5..=204, 0..=199)));
    let positions: Vec<_> =
        records.iter().map(|&(_, row, x, y, _)| Position::new([x, y, row], [3, 1], Heat::Cold)).collect();
    let answers = Oracle::new(Default::default()).answers(&positions);
    assert!(answers.into_iter().all(|answer| answer.unwrap().outcome == Outcome::Null));
}

#[test]
fn the_first_rows_of_a_large_family_come_before_the_last_are_found() {
    // Only the last member fails, so all that is printed was printed before it was reached.
    let run = run(&words("complete x,y,? --range x=0..255 --range y=0..255 --where 1/(510-x-y)>=0"));
    assert!(run.status == 2 && run.err.contains("at (255,255,?;)"), "{}", run.err);
    assert!(run.out.lines().count() > 30_000);
}

#[test]
fn expressions_choose_members_and_add_columns() {
    let family = "complete x,?;y,4|1 --range x=0..9 --range y=1..3";
    let mut all = records(family);
    all.retain_mut(|record| {
        let [x, y, row, shift] = ["x", "y", "row", "shift"].map(|name| record[name].as_i64().unwrap());
        assert_eq!(shift, row - y - 5);
        record["d"] = (row - x).abs().into();
        record["low"] = (shift < 0).into();
        x != y && row % 2 == 0
    });
    let flags = "--where x!=y --where row%2==0 --show d=abs(row-x) --show low=shift<0";
    assert!(all.len() > 5 && records(&format!("{family} {flags}")) == all);
    assert_eq!(run(&words("complete 2,?;6,4 --show s=shift")).out, "F = 9  (2,9;6,4) is null  s=-1\n");
}

#[test]
fn the_shift_gives_way_to_a_name_of_the_user() {
    let csv = |line| run(&words(&format!("complete {line} --format csv"))).out;
    assert_eq!(
        csv("shift,?;6,4 --range shift=2 --show s=shift"),
        "position,row,shift,s\n\"(2,9;6,4)\",9,2,2\n"
    );
    assert_eq!(csv("2,?;6,4 --show shift=shift*2"), "position,row,shift\n\"(2,9;6,4)\",9,-2\n");
}

#[test]
fn an_unknown_row_is_reported_unless_its_member_is_ruled_out_without_it() {
    let family = "complete x,900,800,700,?;600,500,400,300 --range x=7..8";
    let open = run(&words(&format!("{family} --where x==7&&row>0 --show a=x+1 --show b=shift --format csv")));
    assert_eq!((open.status, open.out.lines().count()), (3, 2));
    assert!(open.out.ends_with(",,7,,8,\n"), "{}", open.out);
    assert!(records(&format!("{family} --where row>0&&x==9")).is_empty());
}

#[test]
fn a_bad_pattern_or_range_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("2,3;4", "exactly one `?`"),
        ("2;?", "among the bland rows"),
        ("(2,?;4)H", "only a cold position"),
        ("2,?;4 --misere", "unexpected argument '--misere'"),
        ("2,?;4x", "expected a row"),
        ("2,-1,?;4", "character 3"),
        ("x,?;4", "--range x=0..63"),
        ("x,?;4 --range x=9..2", "empty"),
        ("x,?;4 --range x=1..2 --range x=3..4", "two ranges"),
        ("2,?;4 --range x=1..2", "not in the pattern"),
        ("row,?;4 --range row=1..2", "another name"),
        ("x,?;4 --range x=0..18446744073709551615", "more than"),
        ("1,000,?;6,4", "without separators"),
        ("2,?;6,4H", "only a cold position"),
        ("(2,?;6,4)+(1;1)", "no sum"),
        ("x,y,? --range x=0..99999 --range y=0..99999", "more than"),
        ("x,?;4 --range x=1..2 --where null", "the names here are x, row, shift"),
        ("x,?;4 --range x=1..2 --where row", "true or false is needed"),
        ("x,?;4 --range x=1..2 --show x=row", "two columns are named `x`"),
        ("x,?;4 --range x=1..2 --show d=row/(x-2)", "division by zero in `row/(x-2)` at (2,?;4)"),
        ("x,? --range x=9223372036854775808 --where x>0", "overflow"),
        ("x,?;4 --range x=1..2 --plot row", "--picture"),
        ("x,?;4 --range x=1..2 --title T", "--picture"),
        ("x,?;4 --range x=1..2 --picture f.pdf", "must end in .png or .svg"),
        ("x,?;4 --range x=1..2 --picture f.png --size 800", "800x600"),
        ("x,?;4 --range x=1..2 --picture f.png --size 99999x99999", "8000"),
        ("x,?;4 --range x=1..2 --picture f.svg --title a\x1b", "control character"),
        ("x,? --range x=9999999999999999999 --picture f.png --size 100x100 --plot 1/0", "division by zero"),
        ("x,y,? --range x=0..4095 --range y=0..4095 --picture f.png", "a picture shows at most"),
        ("2,?;4 --png f.png", "one or two variables"),
    ] {
        let run = run(&[&["complete"], &arguments.split(' ').collect::<Vec<_>>()[..]].concat());
        assert!(run.status == 2 && run.err.contains(cause), "{arguments}: {}", run.err);
    }
}
