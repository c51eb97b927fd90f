//! `list` and `check` on the command line.

use itertools::Itertools;

use crate::{expected, naive_outcomes, records, run, run_in, words};

const EVEN_TOTAL: &str = "!null || (sum(bland) + sum(spicy)) % 2 == 0";

#[test]
fn null_positions_of_odd_total_start_at_2_5_3_1() {
    let run = run(&["check", EVEN_TOTAL, "--max-total", "24", "--limit", "1", "--format", "jsonl"]);
    assert_eq!(run.out, "{\"checked\":326774,\"failures\":287,\"counterexamples\":[\"(2,5;3,1)\"]}\n");
    assert_eq!(run.status, 4);
}

#[test]
fn counts_equal_the_census() {
    for (file, flags, max_total) in [
        ("census", "", 30),
        ("census-misere", " --misere", 22),
        ("census-rows-3-2", " --bland-rows 3 --spicy-rows 2", 50),
        ("census-longest-5-3", " --longest-bland 5 --longest-spicy 3", 32),
    ] {
        let census = &expected(file)[..=max_total];
        for (column, which) in [(1, " --outcome any"), (2, ""), (3, " --hot")] {
            let command = format!("list --count --max-total {max_total}{flags}{which}");
            let counts = census.iter().map(|row| row[column].parse::<u64>().unwrap()).collect_vec();
            assert_eq!(run(&words(&command)).out, format!("{}\n", counts.iter().sum::<u64>()), "{command}");
            let by_total = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
            let lines = by_total.map(|(total, count)| format!("{total},{count}\n")).join("");
            let command = format!("{command} --by sum(bland,r->r)+sum(spicy) --format csv");
            assert_eq!(run(&words(&command)).out, format!("value,count\n{lines}"), "{command}");
        }
    }
}

#[test]
fn positions_that_their_totals_decide_are_counted_without_being_visited() {
    let mut partitions = vec![0u64; 201];
    partitions[0] = 1;
    for (row, total) in (1..=200).flat_map(|row| (row..=200).map(move |total| (row, total))) {
        partitions[total] += partitions[total - row];
    }
    let run = run(&words("check !null||len(spicy)==0 --bland-rows 0 --max-total 200 --format csv"));
    assert_eq!(run.out, format!("checked,failures,counterexamples\n{},0,\n", partitions.iter().sum::<u64>()));
}

#[test]
fn columns_appear_in_every_format() {
    let list = |format| {
        let flags = "--max-total 11 --show e=sum(spicy)-sum(bland) --show p=null --format";
        run(&words(&format!("list --where spicy==[3,1] --where sum(bland)==7 {flags} {format}"))).out
    };
    assert_eq!(list("text"), "(2,5;3,1)  e=-3  p=true\n");
    assert_eq!(list("csv"), "position,e,p\n\"(2,5;3,1)\",-3,true\n");
    assert_eq!(list("jsonl"), "{\"position\":\"(2,5;3,1)\",\"e\":-3,\"p\":true}\n");
}

#[test]
fn shown_values_and_counts_by_value_belong_to_their_positions() {
    let value = "bland[-1]*100+count(spicy,r->r<len(bland))";
    let listed = run(&words(&format!("list --max-total 26 --where spicy[0]!=2 --show v={value}"))).out;
    let values = listed.lines().map(|line| {
        let (position, value) = line.split_once("  v=").unwrap();
        let position: spicy_nim::Position = position.parse().unwrap();
        let shorter = position.spicy().iter().filter(|&&row| row < position.bland().len() as u64).count();
        let expected = position.bland().last().unwrap_or(&0) * 100 + shorter as u64;
        assert_eq!(value, expected.to_string(), "{line}");
        expected
    });
    let counts =
        values.sorted().dedup_with_count().map(|(count, value)| format!("{value},{count}\n")).join("");
    let by =
        run(&words(&format!("list --max-total 26 --where spicy[0]!=2 --count --by {value} --format csv")));
    assert_eq!(by.out, format!("value,count\n{counts}"));
    assert!(counts.lines().count() > 50);
}

#[test]
fn a_list_can_start_at_a_total_and_stop_after_some_positions() {
    let all = records("list --max-total 16 --show t=sum(bland)+sum(spicy)");
    let late = all.into_iter().filter(|record| record["t"].as_u64().unwrap() >= 11).collect_vec();
    for limit in [0, 1, 100, 100_000] {
        let listed = records(&format!(
            "list --min-total 11 --max-total 16 --show t=sum(bland)+sum(spicy) --limit {limit}"
        ));
        assert!(listed == late[..late.len().min(limit)], "{limit}");
    }
    assert_eq!(records("list --min-total 11 --max-total 16 --count")[0]["count"], late.len());
}

#[test]
fn positions_are_counted_by_several_keys() {
    let null = naive_outcomes(13, false);
    let cold = null.iter().filter(|(position, _)| position.heat() == spicy_nim::Heat::Cold);
    let keys =
        cold.map(|(position, &null)| (position.bland().len() as i64 - 3, null, position.spicy().len()));
    let lines = keys.sorted().dedup_with_count().map(|(count, (a, b, c))| format!("{a},{b},{c},{count}\n"));
    let flags = "--by a=len(bland)-3 --by null --by c=len(spicy) --format csv";
    let counted = run(&words(&format!("list --max-total 13 --outcome any --count {flags}")));
    assert_eq!(counted.out, format!("a,value,c,count\n{}", lines.format("")));
}

#[test]
fn an_equals_sign_within_a_key_is_no_name() {
    for key in ["let n = len(bland) in n == 1", "len(bland)==1", "true and let n = 1 in len(bland) == n"] {
        let counted = run(&["list", "--max-total", "2", "--count", "--by", key]);
        assert_eq!(counted.out, "value  count\nfalse      2\n true      1\n", "{key}");
    }
}

#[test]
fn a_list_of_both_outcomes_says_which_and_is_still_a_file_of_positions() {
    let list = |flags| run(&words(&format!("list --max-total 1 --outcome any {flags}"))).out;
    assert_eq!(list("--show n=len(bland) --format csv"), "position,n,outcome\n(;),0,P\n(1;),1,N\n(;1),0,N\n");
    assert_eq!(list("--show outcome=7 --limit 1 --format csv"), "position,outcome\n(;),7\n");
    assert_eq!(list("--limit 2"), "(;)  # null\n(1;)  # non-null\n");
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("listed"), list("--limit 3")).unwrap();
    assert_eq!(run_in(&dir, &words("lookup --file listed")).out.lines().count(), 3);
}

#[test]
fn a_scan_that_reads_no_outcome_needs_no_table() {
    let check =
        |claim| run(&words(&format!("check {claim} --max-total 100 --where sum(bland)==2&&sum(spicy)==3")));
    assert!(check("len(bland)==2").out.starts_with("Checked 6 cold positions of spicy nim, up to total 100"));
    check("null").fails(3, "there is no table");
    let census = &expected("census")[70];
    let counted = records("list --outcome any --count --misere --min-total 70 --max-total 70");
    assert_eq!(counted[0]["count"].to_string(), census[1]);
}

#[test]
fn a_claim_that_holds_names_the_space_and_leaves_no_file() {
    let dir = tempfile::tempdir().unwrap();
    let run = run_in(&dir, &words("check null==(sum(bland)==sum(spicy)) --bland-rows 1 --max-total 20"));
    assert!(
        run.out.contains("cold positions of spicy nim, at most 1 bland row, up to total 20"),
        "{}",
        run.out
    );
    assert_eq!(run.status, 0);
    assert_eq!(dir.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_table_never_changes_the_question() {
    let dir = tempfile::tempdir().unwrap();
    let run = |command| run_in(&dir, &words(command));
    let answer = run("list --max-total 14 --hot").out;
    assert_eq!(run("generate --max-total 16 --table full").status, 0);
    assert_eq!(run("compact --table full --to small").status, 0);
    assert_eq!(run("generate --max-total 16 --bland-rows 2 --table narrow").status, 0);
    assert_eq!(run("generate --max-total 16 --misere").status, 0);
    for command in [
        "list --max-total 14 --hot",
        "list --max-total 14 --hot --table full",
        "list --max-total 14 --hot --table small",
        "list --max-total 14 --hot --table narrow",
    ] {
        assert!(run(command).out == answer, "{command}");
    }
    assert_eq!(run("generate --max-total 8 --table short").status, 0);
    assert!(run("list --max-total 14 --hot --table short").out == answer);
    let refused = run("list --max-total 14 --table spicy-nim-table");
    assert!(refused.status == 2 && refused.err.contains("add --misere"), "{}", refused.err);
}

#[test]
fn very_short_or_few_rows_give_the_same_with_a_table_and_without() {
    for space in [
        "--max-total 72 --longest-bland 3 --longest-spicy 2",
        "--max-total 300 --bland-rows 1 --spicy-rows 1",
        "--max-total 220 --bland-rows 1 --spicy-rows 1 --misere",
    ] {
        let dir = tempfile::tempdir().unwrap();
        let list = || {
            ["", " --hot"].map(|heat| run_in(&dir, &words(&format!("list {space}{heat} --min-total 70"))).out)
        };
        let without = list();
        assert_eq!(run_in(&dir, &words(&format!("generate {space}"))).status, 0);
        assert!(list() == without && without[0].lines().count() > 70, "{space}");
    }
}

#[test]
fn a_default_directory_that_holds_no_table_is_passed_over() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::create_dir(dir.path().join("spicy-nim-table")).unwrap();
    assert_eq!(run_in(&dir, &words("list --max-total 2")).out, "(;)\n(1,1;)\n(1;1)\n");
    assert_eq!(run_in(&dir, &words("list --max-total 2 --table spicy-nim-table")).status, 2);
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    for (command, status, cause) in [
        ("check null --max-total 100", 3, "spicy-nim generate --max-total 100`"),
        ("list --max-total 90 --misere", 3, "generate --max-total 90 --misere`"),
        ("list --max-total 200 --bland-rows 1", 3, "too large for a temporary one"),
        ("list --max-total 400 --longest-bland 6 --longest-spicy 6", 3, "too large for a temporary one"),
        ("check null --max-total 120 --bland-rows 1", 3, "at most a billion multisets"),
        ("list --max-total 900 --bland-rows 0 --hot --count", 3, "at most 2^64 positions"),
        ("check null --max-total 90 --where 1+", 2, "expected a value"),
        ("check null --max-total 5 --where len(bland)>5", 2, "no position matches"),
        ("check null --max-total 5 --table absent", 2, "no such table"),
        ("list --max-total 5 --take 0-3", 2, "a take is from 1"),
        ("list --max-total 70 --take 1-3", 3, "which reaches total 4"),
        ("check grundy<9 --max-total 60 --no-repeat", 3, "which reaches total 4"),
        ("check grundy<9 --max-total 5 --misere", 2, "misère play has no Grundy values"),
        ("check null --max-total 5 --game marienbad", 2, "unexpected argument '--game'"),
        ("list --max-total 5 --min-total 6", 2, "is above the most"),
        ("list --max-total 5 --count --limit 6", 2, "cannot be used with"),
        ("list --max-total 5 --count --by len(bland) --by len(spicy)", 2, "two columns are named `value`"),
        ("list --max-total 5 --count --by count=1", 2, "two columns are named `count`"),
        ("check 1<<len(bland)-1>0 --max-total 5", 2, "a negative shift in `1<<len(bland)-1>0` at (;)"),
        (
            "list --max-total 34 --outcome any --count --by sum(bland,r->r*r*r*r*r)*100000000+sum(spicy,r->r*r*r*r*r)",
            2,
            "more than 1000000 values",
        ),
        ("list --max-total 4000000000", 2, "1000"),
        ("list --max-total 5 --show len(bland)", 2, "needs a name"),
        ("list --max-total 5 --show null==true", 2, "needs a name"),
        ("list --max-total 5 --show position=1", 2, "two columns"),
        ("list --max-total 5 --show x=1/len(bland)", 2, "division by zero in `1/len(bland)` at (;)"),
        ("list --max-total 5 --count --by 1/sum(bland)", 2, "at (;)"),
    ] {
        let run = run(&words(command));
        assert!(run.status == status && run.err.contains(cause), "{command}: {} {}", run.status, run.err);
        assert_eq!(run.out, "");
    }
}
