//! Solves the positions whose bland rows, the longest apart, have at most three sticks in all.
//!
//! For each such A it finds an automaton that reads the spicy rows S and gives the shift F(A,S) − |S|,
//! proves it right for every S, and compares it with a table. Given spicy rows, it also completes them.
//!
//! `cargo run --release --example automaton -- TABLE [SPICY_ROW]...`

mod guess;
mod proof;
mod recurrence;

use std::collections::BTreeSet;
use std::error::Error;

use itertools::{Itertools, iproduct};
use spicy_nim::{Heat, Outcome, Position, Scan, Table};

use guess::Automaton;
use recurrence::{Recurrence, Rows, sorted};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const BLAND: [&[u8]; 6] = [&[1], &[1, 1], &[2], &[1, 1, 1], &[1, 2], &[3]];

/// The guess is that rows past `LONGEST` matter only modulo `PERIOD`.
const LONGEST: u8 = 20;
const PERIOD: u8 = 4;

/// The column `long` is about three spicy rows or more, each at least this long.
const LONG: u64 = 9;

/// Guesses, tries the proof, and learns from where it fails. Returns the number of views checked too.
fn proved_automaton(bland: &[u8]) -> Result<(Automaton, usize)> {
    let mut recurrence = Recurrence::new(bland);
    let mut tests = vec![Rows::new()];
    loop {
        let automaton = Automaton::guess(&mut recurrence, &tests, LONGEST, PERIOD);
        let failure = match proof::prove(&automaton, &recurrence) {
            Ok(views) => return Ok((automaton, views)),
            Err(failure) => failure,
        };
        // The labels are wrong at these rows or one move away. A tail of the wrong rows splits a state.
        let takes = iproduct!(0..failure.len(), 0..=recurrence.longest_take());
        let mut suspects = takes.map(|(at, take)| {
            let mut rows = failure.clone();
            rows[at] = rows[at].saturating_sub(take);
            rows
        });
        let wrong = suspects.find(|rows| {
            automaton.shifts[usize::from(automaton.read(rows))] != recurrence.shifts(&sorted(rows.clone()))
        });
        let wrong = wrong.unwrap_or_default();
        let tails = (1..wrong.len()).map(|at| sorted(wrong[at..].to_vec()));
        let new_tests = tails.filter(|tail| !tests.contains(tail)).collect_vec();
        if new_tests.is_empty() {
            return Err(format!("no automaton found for {bland:?}: the proof fails at {failure:?}").into());
        }
        tests.extend(new_tests);
    }
}

/// The shifts of all S that have at least `fewest` rows, each one allowed.
fn shifts_among(automaton: &Automaton, fewest: usize, allowed: impl Fn(u64) -> bool) -> String {
    let rows = (1..=u64::from(LONGEST + PERIOD)).filter(|&row| allowed(row)).collect_vec();
    let with_one_more = |states: &BTreeSet<u16>| -> BTreeSet<u16> {
        iproduct!(states, &rows).map(|(&state, &row)| automaton.after(state, row)).collect()
    };
    let mut states = (0..fewest).fold(BTreeSet::from([0]), |states, _| with_one_more(&states));
    for _ in 0..automaton.states() {
        states.extend(with_one_more(&states));
    }
    states.iter().map(|&state| automaton.shift(state)).sorted().dedup().join(",")
}

fn completion(automaton: &Automaton, spicy: &[u64]) -> i128 {
    let sticks: i128 = spicy.iter().map(|&row| i128::from(row)).sum();
    sticks + i128::from(automaton.shift(automaton.read(spicy)))
}

/// Looks up the completion of every S for which the table is sure to hold it. Returns their number.
fn compare(automaton: &Automaton, bland: &[u8], table: &Table, all_spicy: &[Position]) -> Result<usize> {
    let mut completed = Vec::new();
    for spicy in all_spicy.iter().map(Position::spicy) {
        let rows = bland.iter().map(|&row| row.into()).chain([u64::try_from(completion(automaton, spicy))?]);
        completed.push(Position::new(rows, spicy.to_vec(), Heat::Cold));
    }
    for (position, outcome) in completed.iter().zip(table.outcomes(&completed)) {
        if outcome? != Some(Outcome::Null) {
            return Err(format!("the table does not say that {position} is null").into());
        }
    }
    Ok(completed.len())
}

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let dir = args.next().ok_or("usage: automaton TABLE [SPICY_ROW]...")?;
    let spicy: Vec<u64> = args.map(|row| row.parse()).try_collect()?;
    let table = Table::open(&dir)?;
    // A completed position has at most 2|S| + 2|A| sticks.
    let scan = Scan::new(Table::open(&dir)?, (table.max_total() / 2).saturating_sub(3));
    let all_spicy: Vec<Position> = scan.filter("len(bland) == 0")?.positions()?.try_collect()?;

    println!("A      states  views  looked up  multiples of 4  long     F(A,S)");
    for bland in BLAND {
        let (automaton, views) = proved_automaton(bland)?;
        println!(
            "{:<6} {:>6} {views:>6} {:>10}  {:<15} {:<8} {}",
            bland.iter().join(","),
            automaton.states(),
            compare(&automaton, bland, &table, &all_spicy)?,
            shifts_among(&automaton, 0, |row| row % 4 == 0),
            shifts_among(&automaton, 3, |row| row >= LONG),
            completion(&automaton, &spicy),
        );
    }
    Ok(())
}
