//! The `complete` command and its pictures.

use crate::{expected, run, run_in};

#[test]
fn the_expected_completions_are_found() {
    for record in expected("completions") {
        let run = run(&["complete", &record[0], "--format", "jsonl"]);
        let answer: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(answer["row"].to_string(), record[1], "{}", &record[0]);
    }
}

#[test]
fn every_member_of_a_family_is_completed_to_a_null_position() {
    let null = crate::naive::solve(14, false);
    let run = run(&["complete", "x,?,x;y,1", "--range", "y=0-2", "--range", "x=1..2", "--format", "csv"]);
    let mut reader = csv::Reader::from_reader(run.stdout.as_bytes());
    assert_eq!(reader.headers().unwrap(), vec!["position", "row", "y", "x"]);
    let records: Vec<(String, u64, u64, u64)> = reader.deserialize().map(Result::unwrap).collect();
    assert!(records.iter().map(|&(_, _, y, x)| (y, x)).eq(itertools::iproduct!(0..=2, 1..=2)));
    for (text, row, y, x) in records {
        let position = spicy_nim::Position::new([x, row, x], [y, 1], spicy_nim::Heat::Cold);
        assert!(text == position.to_string() && null[&position], "{text}");
    }
}

#[test]
fn patterns_are_read_as_generously_as_positions() {
    for pattern in ["2,?;6,4", " ( ? , 2 ; 4 , 6 ) ", "2 ?/6 4", "(2,0,?;6;4)"] {
        let answer = run(&["complete", pattern, "--format", "jsonl"]).stdout;
        assert_eq!(answer, "{\"position\":\"(2,9;6,4)\",\"row\":9}\n", "{pattern}");
    }
}

#[test]
fn a_pattern_may_have_several_spices() {
    let completed = run(&["complete", "h,?;3,1|2", "--range", "h=0..5", "--format", "jsonl"]).stdout;
    assert_eq!(completed.lines().count(), 6);
    for line in completed.lines() {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        let position = format!("{},{};3,1|2", record["h"], record["row"]).parse().unwrap();
        let outcome = spicy_nim::Oracle::new(Default::default()).outcome(&position).unwrap();
        assert_eq!(outcome, spicy_nim::Outcome::Null, "{line}");
        assert_eq!(record["position"], position.to_string());
    }
}

#[test]
fn a_period_is_called_observed() {
    // In plain nim F is x XOR 3, and F - x runs through 3, 1, -1, -3.
    let text = run(&["complete", "3,x,?", "--range", "x=0..40"]).stdout;
    assert!(text.contains("Observed, not proved") && text.contains("period 4 from x = 0"), "{text}");
}

#[test]
fn pictures_are_png_files_that_differ_with_the_family() {
    let dir = tempfile::tempdir().unwrap();
    let draw = |pattern, ranges: &[&str]| {
        let mut args = vec!["complete", pattern, "--png", "f.png"];
        args.extend(ranges.iter().flat_map(|range| ["--range", range]));
        assert_eq!(run_in(&dir, &args).status, 0, "{args:?}");
        let file = std::fs::read(dir.path().join("f.png")).unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        // The lower half leaves out the title.
        pixels.split_off(pixels.len() / 2)
    };
    assert!(draw("x,?;6,4", &["x=0..30"]) != draw("x,?;5,3", &["x=0..30"]));
    assert!(draw("x,y,?;3,1", &["x=0..15", "y=0..15"]) != draw("x,y,?;2", &["x=0..15", "y=0..15"]));
    draw("x,?", &["x=5"]);
    draw("x,y,?", &["x=0", "y=0"]);
    draw("x,y,?", &["x=999999999999999990..999999999999999999", "y=0..3"]);
    draw("x,7,?", &["x=999999999999999990..999999999999999999"]);
}

#[test]
fn the_census_is_drawn_and_replaces_only_a_picture() {
    let dir = tempfile::tempdir().unwrap();
    let draw = |file| run_in(&dir, &["stats", "--png", file]);
    let read = |file| std::fs::read(dir.path().join(file)).unwrap();
    let pictures = ["0", "12"].map(|total| {
        assert_eq!(run_in(&dir, &["generate", "--max-total", total]).status, 0);
        assert_eq!(draw("sides.png").status, 0);
        read("sides.png")
    });
    assert!(pictures[0] != pictures[1] && pictures[1].starts_with(b"\x89PNG"));
    std::fs::write(dir.path().join("notes"), "keep").unwrap();
    assert_eq!((draw("notes").status, read("notes")), (2, b"keep".to_vec()));
    assert!(draw("absent/sides.png").stderr.contains("absent/sides.png: cannot write"));
}

#[test]
fn a_bad_pattern_or_range_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("2,3;4", "exactly one `?`"),
        ("2;?", "among the bland rows"),
        ("(2,?;4)H", "only a cold position"),
        ("2,?;4 --misere", "only in normal play"),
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
        ("2,?;6,4 --game nim", "normal play"),
        ("2,?;4 --png f.png", "one or two variables"),
    ] {
        let run = run(&[&["complete"], &arguments.split(' ').collect::<Vec<_>>()[..]].concat());
        assert!(run.status == 2 && run.stderr.contains(cause), "{arguments}: {}", run.stderr);
    }
}
