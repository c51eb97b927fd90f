//! Turns an instance of Subset Sum into a position of spicy nim, and answers it by solving the game. Past the
//! smallest instances the oracle applies the theorem instead, and the output says so.
//!
//! `cargo run --release --example subset_sum -- TARGET NUMBER...`

use std::error::Error;

use itertools::Itertools;
use spicy_nim::{Heat, Oracle, Outcome, Position, Rules};

/// It is null exactly when some of the numbers sum to the target (docs/proofs.md, Subset sum).
fn position(target: u32, numbers: &[u32]) -> Option<Position> {
    let numbers = numbers.iter().map(|&number| u64::from(number)).collect_vec();
    let (i, sum) = (u64::from(target), numbers.iter().sum::<u64>());
    let j = sum.checked_sub(i)?;
    let w = (i.max(j) + 1).next_power_of_two();
    let (x, y) = (9 * w, 12 * w - 1);
    Some(Position::new([x + i, y + j], [x, y].into_iter().chain(numbers), Heat::Cold))
}

fn main() -> Result<(), Box<dyn Error>> {
    let usage = "usage: subset_sum TARGET NUMBER..., all whole numbers below 2^32";
    let arguments: Vec<u32> =
        std::env::args().skip(1).map(|text| text.parse().or(Err(usage))).try_collect()?;
    let (&target, numbers) = arguments.split_first().ok_or(usage)?;
    let position = position(target, numbers).ok_or("the target is more than all the numbers together")?;
    let answer = Oracle::new(Rules::default()).answer(&position)?;
    let some = if answer.outcome == Outcome::Null { "some" } else { "none" };
    println!("{position} is {} by {}: {some} of the subsets sum to {target}", answer.outcome, answer.source);
    Ok(())
}
