//! The bits are right: by the rules, by known counts, and however they were computed.

use itertools::Itertools;
use rayon::prelude::*;
use spicy_nim::{GenerateOptions, Heat, Outcome, Position, Space, Table, generate};

use super::fingerprints::fingerprints_of;
use super::naive::{self, Limits, Solution, UNLIMITED};
use super::{FIXTURES, compact, least_memory, run, scratch, table_of, undisturbed_digest, verified_digest};

#[track_caller]
pub fn assert_holds(table: &Table, solution: &Solution) {
    let both = |((bland, spicy), &(cold, hot)): (&(Vec<_>, Vec<_>), _)| {
        [(Heat::Cold, cold), (Heat::Hot, hot)]
            .map(|(heat, null)| (Position::new(bland.clone(), spicy.clone(), heat), null))
    };
    let (positions, nulls): (Vec<_>, Vec<_>) = solution.iter().flat_map(both).unzip();
    for ((position, null), found) in positions.iter().zip(nulls).zip_eq(table.outcomes(&positions)) {
        let expected = if null { Outcome::Null } else { Outcome::NonNull };
        assert_eq!(found.unwrap(), Some(expected), "{position} in {table:?}");
    }
}

#[track_caller]
fn assert_agrees(table: &Table, solution: &Solution) {
    assert_holds(table, solution);
    assert_eq!(table.fingerprints().unwrap(), fingerprints_of(solution, table.max_total()), "{table:?}");
    spicy_nim::Audit::new().deep(table, table.max_total()).unwrap();
    for census in table.census().unwrap() {
        let total = |(bland, spicy): &(Vec<u64>, Vec<u64>)| bland.iter().chain(spicy).sum::<u64>();
        let nulls = solution.iter().filter(|(rows, _)| total(rows) == u64::from(census.total));
        let counts = nulls.fold((0, 0, 0), |(all, cold, hot), (_, null)| {
            (all + 1, cold + u128::from(null.0), hot + u128::from(null.1))
        });
        assert_eq!((census.positions, census.cold_null, census.hot_null), counts, "{table:?}");
    }
}

#[track_caller]
fn assert_both_forms_agree(space: Space, max_total: u32, solution: &Solution) {
    let ((dir, table), copy) = (table_of(space, max_total), scratch());
    assert_agrees(&table, solution);
    compact("", &dir, &copy).succeeds();
    assert_agrees(&Table::open(&copy).unwrap(), solution);
    assert_eq!(verified_digest(&copy), table.digest());
    let direct =
        generate(dir.path().join("direct"), &GenerateOptions::new(max_total).space(space).compact()).unwrap();
    assert_agrees(&direct, solution);
    assert_eq!(direct.digest(), table.digest());
}

#[test]
fn every_position_to_total_20_has_the_outcome_that_the_rules_give() {
    for misere in [false, true] {
        let space = if misere { Space::default().misere() } else { Space::default() };
        assert_both_forms_agree(space, 20, &naive::solve(20, UNLIMITED, UNLIMITED, misere));
    }
}

#[test]
fn random_bounds_give_the_outcomes_that_the_rules_give() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..40 {
        let mut space = Space::default();
        let mut limit = |bound: fn(Space, u32) -> Space, most: u32| {
            let limit = if random.bool() { random.u32(0..=most) } else { return u32::MAX };
            space = bound(space, limit);
            limit
        };
        let bland = Limits { rows: limit(Space::bland_rows, 4), longest: limit(Space::longest_bland, 7) };
        let spicy = Limits { rows: limit(Space::spicy_rows, 4), longest: limit(Space::longest_spicy, 7) };
        let (misere, max_total) = (random.u32(0..4) == 0, random.u32(0..=16));
        let space = if misere { space.misere() } else { space };
        assert_both_forms_agree(space, max_total, &naive::solve(max_total, bland, spicy, misere));
    }
}

#[test]
fn the_census_is_the_known_one() {
    for (file, flags, by) in [
        ("census", "--max-total 52", "total"),
        ("census-by-sides", "--max-total 40", "sides"),
        ("census-misere", "--max-total 40 --misere", "total"),
        ("census-rows-3-2", "--max-total 150 --bland-rows 3 --spicy-rows 2", "total"),
        ("census-rows-4-3", "--max-total 80 --bland-rows 4 --spicy-rows 3", "total"),
        ("census-longest-5-3", "--max-total 60 --longest-bland 5 --longest-spicy 3", "total"),
    ] {
        let dir = scratch();
        run(&format!("generate {flags}"), &dir).succeeds();
        let positions: u128 =
            Table::open(&dir).unwrap().census().unwrap().iter().map(|total| total.positions).sum();
        assert!(run("info", &dir).succeeds().contains(&format!(" {}, hot and cold", 2 * positions)));
        let found = run(&format!("stats --by {by} --format csv"), &dir).succeeds();
        let known = std::fs::read_to_string(format!("{FIXTURES}/../expected/{file}.csv")).unwrap();
        let rows = if file == "census" { 1 + 53 } else { usize::MAX };
        assert_eq!(found.lines().collect_vec(), known.lines().take(rows).collect_vec(), "{file}");
    }
}

#[test]
fn tables_of_several_strips_pass_the_deep_check() {
    for flags in [
        "48",
        "44 --compact",
        "30 --misere",
        "100 --bland-rows 3 --spicy-rows 2",
        "50 --longest-bland 6 --longest-spicy 4",
        "200 --longest-bland 3 --longest-spicy 3",
    ] {
        let dir = scratch();
        run(&format!("generate --max-total {flags}"), &dir).succeeds();
        assert!(run("verify --deep --sample 300", &dir).succeeds().contains("follows from the rules"));
    }
}

#[test]
fn the_digest_is_the_same_for_any_threads_and_memory() {
    for flags in
        ["50", "38 --misere", "80 --bland-rows 4 --spicy-rows 3", "90 --longest-bland 6 --longest-spicy 3"]
    {
        let runs =
            [(1, 1 << 30), (2, 0), (3, 1 << 20), (2, 3 << 20), (7, 1 << 30)].map(|(threads, spare)| {
                let (dir, args) = (scratch(), format!("generate --max-total {flags} --threads {threads}"));
                run(&format!("{args} --memory {}", least_memory(&args) + spare), &dir).succeeds();
                (verified_digest(&dir), run("stats --by sides", &dir).succeeds())
            });
        assert!(runs.iter().all_equal(), "{flags}");
    }
}

#[test]
fn a_copy_cut_to_a_total_is_the_table_made_to_it() {
    let ((dir, _), copies) = (table_of(Space::default(), 40), [scratch(), scratch()]);
    compact("--max-total 41", &dir, &copies[0]).fails(2, "stops at total 40");
    compact("--max-total 37", &dir, &copies[0]).succeeds();
    compact("--max-total 33", &copies[0], &copies[1]).succeeds();
    for (copy, max_total) in copies.iter().zip([37, 33]) {
        let (_dir, made) = table_of(Space::default(), max_total);
        run(&format!("verify --deep --digest {}", made.digest().to_uppercase()), copy).succeeds();
        assert_eq!(verified_digest(copy), made.digest());
    }
    run(&format!("verify --digest {}", undisturbed_digest(36)), &copies[0]).fails(1, "the digest is not");
    run("verify --digest 12ab", &dir).fails(2, "32 hexadecimal digits");
    run("generate --max-total 40", &copies[1]).succeeds();
    assert!(run("info", &copies[1]).succeeds().contains("compact"), "a table keeps its form");
    assert_eq!(verified_digest(&copies[1]), verified_digest(&dir));
}

#[test]
fn the_least_memory_named_is_enough_where_a_middle_layer_is_the_largest() {
    let flags =
        "--max-total 200 --bland-rows 10 --longest-bland 12 --spicy-rows 8 --longest-spicy 10 --dry-run";
    let refusal = run(&format!("generate {flags} --memory 0"), scratch()).err;
    let least = refusal.trim_end().rsplit_once(' ').unwrap().1;
    run(&format!("generate {flags} --memory {least}"), scratch()).succeeds();
}

#[test]
fn a_table_extended_by_any_steps_is_the_table_made_at_once() {
    let (dir, mut random, mut total) = (scratch(), fastrand::Rng::with_seed(12), 0);
    while total < 44 {
        total = (total + random.u32(0..7)).min(44);
        assert_eq!(generate(&dir, &GenerateOptions::new(total)).unwrap().max_total(), total);
    }
    assert_eq!(verified_digest(&dir), undisturbed_digest(44));
    run("verify --deep", &dir).succeeds();
    let copy = scratch();
    compact("", &dir, &copy).succeeds();
    assert_eq!(verified_digest(&copy), verified_digest(&dir));
    assert_eq!(generate(&dir, &GenerateOptions::new(9)).unwrap().max_total(), 44, "a table never shrinks");
}

#[test]
fn a_later_run_keeps_the_bounds_of_the_table() {
    let dir = scratch();
    run("generate --max-total 20 --bland-rows 3 --misere", &dir).succeeds();
    run("generate --max-total 30", &dir).succeeds();
    assert_eq!(verified_digest(&dir), table_of(Space::default().bland_rows(3).misere(), 30).1.digest());
}

#[test]
fn many_threads_can_look_up_in_one_table() {
    let (_dir, table) = table_of(Space::default(), 40);
    let is_null = |row: &u64| {
        table.outcome(&Position::new(vec![2, *row], vec![6, 4], Heat::Cold)).unwrap() == Some(Outcome::Null)
    };
    assert_eq!((0..=28).into_par_iter().filter(is_null).collect::<Vec<_>>(), [9]);
}

#[test]
fn a_table_answers_what_cancels_into_it_and_nothing_else() {
    let (_dir, table) = table_of(Space::default(), 21);
    let outcome = |text: &str| table.outcome(&text.parse().unwrap()).unwrap();
    assert_eq!(outcome("(1,2,9,1000;1000,6,4,1)"), Some(Outcome::Null));
    assert_eq!(outcome("(2,10;6,4)"), None);
}

/// From total 123 on, there are more than 2³² cores.
#[test]
fn a_dry_run_plans_totals_130_and_140_alone_and_on_ranks() {
    let plan = |max_total, ranks| {
        let options = GenerateOptions::new(max_total).compact().threads(1).memory(64 << 30);
        spicy_nim::forecast(scratch(), &options, ranks).unwrap()
    };
    let [shared, alone] = [plan(130, 16), plan(140, 1)];
    let shares = (16 * shared.busiest_pairs) as f64 / shared.pairs as f64;
    assert!((1.0..1.25).contains(&shares), "{shares}");
    assert_eq!(alone.busiest_pairs, alone.pairs);
    assert!((3..5).contains(&(alone.pairs / shared.pairs)), "ten more sticks are about four times the work");
    assert!(shared.memory_bytes.max(alone.memory_bytes) <= 64 << 30);
}

#[test]
fn a_dry_run_foretells_the_size_and_writes_nothing() {
    let dir = scratch();
    let table = dir.path().join("table");
    let record = run("generate --max-total 56 --dry-run --format jsonl", &table).succeeds();
    assert!(!table.exists());
    let foretold =
        serde_json::from_str::<serde_json::Value>(&record).unwrap()["disk_bytes"].as_f64().unwrap();
    let ratio = foretold / table_of(Space::default(), 56).1.bytes() as f64;
    assert!((0.7..1.3).contains(&ratio), "{ratio}");
}
