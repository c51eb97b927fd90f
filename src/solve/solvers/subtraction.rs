//! Bland rows with limited takes: the Grundy values of one row, and their period.
//!
//! A value depends only on the `largest take` values before it. Once a window of that many has occurred twice,
//! everything after it repeats, so the period is proved and rows of any length are answered.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::game::{Outcome, Position, Rules};
use crate::interrupt::Interrupt;
use crate::solve::solvers::memory;

/// 64 MiB, and as much again to look for the period.
const MOST_VALUES: usize = 1 << 24;
/// A step is one run of consecutive takes, for one row. Any takes fit for rows of up to 100,000.
const MOST_STEPS: usize = 4_000_000_000;
/// This much is spent on finding the period even for a short row, since it is the best explanation.
const CHEAP_STEPS: usize = 1 << 18;
/// More than this many numbers make no readable reason.
const MOST_LISTED: usize = 12;

#[derive(Clone, Copy)]
struct Repetition {
    start: u64,
    length: u64,
}

#[derive(Default)]
pub struct Subtraction {
    /// By the length of the row.
    values: Vec<u32>,
    period: Option<Repetition>,
    /// For each value, how many moves lead to it from the next row.
    options: Vec<u32>,
    /// Every value below this has such a move.
    least_missing: usize,
    /// What has been spent on them.
    steps: usize,
}

impl Subtraction {
    /// Computes values until those of all rows up to `longest` are known.
    pub fn reach(&mut self, longest: u64, takes: &[u64], interrupt: &Interrupt) -> Result<()> {
        let largest = takes[takes.len() - 1];
        if self.period.is_none() && largest == takes.len() as u64 {
            // Taking 1 to k, a row reaches every other remainder by k + 1, and not its own.
            self.values = (0..=largest as u32).collect();
            self.period = Some(Repetition { start: 0, length: largest + 1 });
        }
        while self.period.is_none() {
            let known = self.values.len();
            if known as u64 > longest && self.steps >= CHEAP_STEPS {
                break;
            }
            if known == MOST_VALUES || self.steps >= MOST_STEPS {
                return Err(Error::out_of_reach(format!(
                    "the Grundy values of these takes show no period in rows shorter than {known}, where the \
                     solver stops"
                )));
            }
            self.extend((2 * known).clamp(64, MOST_VALUES), takes, interrupt)?;
            self.period = find_period(&self.values, largest as usize)?;
        }
        Ok(())
    }

    /// A run of consecutive takes reaches a window of rows, which slides: one row enters it and one leaves.
    fn extend(&mut self, length: usize, takes: &[u64], interrupt: &Interrupt) -> Result<()> {
        let runs = takes.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0] as usize, run.len())).collect_vec();
        let Self { values, options, least_missing, steps, .. } = self;
        memory::reserve(values, length - values.len())?;
        options.resize(takes.len() + 1, 0);
        while values.len() < length && *steps < MOST_STEPS {
            interrupt.check()?;
            let passed = options[*least_missing..].iter().take_while(|&&moves| moves > 0).count();
            *least_missing += passed;
            values.push(*least_missing as u32);
            let possible = runs.partition_point(|&(first, _)| first <= values.len());
            for &(first, width) in &runs[..possible] {
                let entering = values.len() - first;
                options[values[entering] as usize] += 1;
                if let Some(leaving) = entering.checked_sub(width) {
                    let value = values[leaving] as usize;
                    options[value] -= 1;
                    if options[value] == 0 {
                        *least_missing = value.min(*least_missing);
                    }
                }
            }
            *steps += 1 + possible + passed / 4;
        }
        Ok(())
    }

    pub fn is_periodic(&self) -> bool {
        self.period.is_some()
    }

    fn value(&self, row: u64) -> u64 {
        let row = match self.period {
            Some(Repetition { start, length }) if row >= start => start + (row - start) % length,
            _ => row,
        };
        self.values[row as usize].into()
    }

    pub fn grundy(&self, position: &Position) -> u64 {
        position.rows().fold(0, |xor, row| xor ^ self.value(row.length))
    }

    /// Misère play is misère nim on the values (Ferguson's theorem). Nim's proof needs only that a row of value
    /// 0 with a move has a move to value 1, and that holds because a row has value 1 exactly when the smallest
    /// take leaves value 0.
    pub fn outcome(&self, position: &Position, rules: &Rules) -> Outcome {
        let reversed = rules.is_misere() && position.rows().all(|row| self.value(row.length) <= 1);
        Outcome::null_if(self.grundy(position) == u64::from(reversed))
    }

    /// The reason for the outcome, if the period is known.
    pub fn reason(&self, position: &Position, rules: &Rules) -> Option<String> {
        let Repetition { start, length } = self.period?;
        let from = if start == 0 { String::new() } else { format!("from {start} sticks on, ") };
        let opening = format!("taking {}, {from}", rules.takes_in_words());
        let null = (start..start + length).filter(|&row| self.value(row) == u64::from(rules.is_misere()));
        let remainders = null.map(|row| row % length).sorted().take(MOST_LISTED + 1).collect_vec();
        if let Ok(row) = position.rows().exactly_one()
            && row.length >= start
            && remainders.len() <= MOST_LISTED
        {
            let form = |rest| if rest == 0 { format!("{length}n") } else { format!("{length}n+{rest}") };
            let forms = remainders.into_iter().map(form).join(" or ");
            let own = form(row.length % length);
            return Some(format!(
                "{opening}a row is null when it has {forms} sticks, and {} is {own}",
                row.length
            ));
        }
        let mut values = position.rows().take(MOST_LISTED).map(|row| self.value(row.length)).join(", ");
        if position.rows().count() > MOST_LISTED {
            values += ", ...";
        }
        let null = if rules.is_misere() { "0, or 1 if no value is above 1" } else { "0" };
        Some(format!(
            "{opening}the Grundy values of rows repeat every {length} sticks; here they are {values}, with XOR \
             {}, and null means XOR {null}",
            self.grundy(position)
        ))
    }
}

/// The least shift under which the last `window` values or more recur. It is the Z-algorithm, run backwards.
fn find_period(values: &[u32], window: usize) -> Result<Option<Repetition>> {
    let back = |distance: usize| values[values.len() - 1 - distance];
    let mut matches = memory::with_capacity::<u32>(values.len())?;
    matches.push(0);
    let mut furthest = 0..0;
    for shift in 1..values.len() {
        let inside = shift < furthest.end;
        let mut length =
            if inside { (matches[shift - furthest.start] as usize).min(furthest.end - shift) } else { 0 };
        while shift + length < values.len() && back(length) == back(shift + length) {
            length += 1;
        }
        if length >= window {
            return Ok(Some(Repetition {
                start: (values.len() - shift - length) as u64,
                length: shift as u64,
            }));
        }
        if shift + length > furthest.end {
            furthest = shift..shift + length;
        }
        matches.push(length as u32);
    }
    Ok(None)
}
