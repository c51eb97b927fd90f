//! Proves a period of F((A,x),S) − x, where `spicy-nim complete` only observes one.
//!
//! With w = |A| + |S|, the differences at x for all that moves can leave of (A;S) follow from those at the
//! 2w lengths before x (docs/proofs.md, Periodicity). So once 2w of them come back, all later ones do.
//!
//! `cargo run --release --example period -- '(;6,4)'...`

use std::collections::HashMap;
use std::error::Error;

use itertools::{Itertools, iproduct};
use spicy_nim::{Heat, Oracle, Position, Rules};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The search gives up after this many lengths.
const MOST_LENGTHS: u64 = 1 << 16;

/// All that moves can leave of some rows, the rows themselves first.
fn parts(rows: &[u64]) -> Vec<Vec<u64>> {
    let shortened = rows.iter().map(|&row| (0..=row).rev()).multi_cartesian_product();
    shortened.map(|rows| rows.into_iter().sorted().collect()).unique().collect()
}

/// For each x below `lengths`, F − x for every part of `fixed`, the whole first.
fn differences(fixed: &Position, lengths: u64) -> Result<Vec<Vec<i128>>> {
    let parts = iproduct!(parts(fixed.bland()), parts(fixed.spicy())).collect_vec();
    let family = iproduct!(0..lengths, &parts)
        .map(|(x, (bland, spicy))| Position::new([bland, &[x][..]].concat(), spicy.clone(), Heat::Cold));
    let rows = Oracle::new(Rules::default()).completions(&family.collect_vec());
    let rows: Vec<u64> = rows.into_iter().try_collect()?;
    let less_x = |(rows, x): (&[u64], i128)| rows.iter().map(|&row| i128::from(row) - x).collect();
    Ok(rows.chunks(parts.len()).zip(0..).map(less_x).collect())
}

/// The least x from which F − x repeats, and its least period.
fn proved_period(fixed: &Position) -> Result<(usize, usize)> {
    let sticks: u64 = fixed.bland().iter().chain(fixed.spicy()).sum();
    let memory = usize::try_from(2 * sticks)?.max(1);
    for lengths in (8..=MOST_LENGTHS.ilog2()).map(|power| 1 << power) {
        let differences = differences(fixed, lengths)?;
        let mut seen = HashMap::new();
        let mut windows = differences.windows(memory).enumerate();
        let Some((start, again)) = windows.find_map(|(x, window)| Some((seen.insert(window, x)?, x))) else {
            continue;
        };
        // The parts together can repeat later, and more slowly, than the whole does.
        let whole =
            |x: usize| differences[if x < start { x } else { start + (x - start) % (again - start) }][0];
        let repeats = |period: &usize| (start..again).all(|x| whole(x) == whole(x + period));
        let period = (1..again - start).find(repeats).unwrap_or(again - start);
        let last_break = (0..start).rfind(|&x| whole(x) != whole(x + period));
        return Ok((last_break.map_or(0, |x| x + 1), period));
    }
    Err(format!("nothing repeats beside {fixed} before x = {MOST_LENGTHS}").into())
}

fn main() -> Result<()> {
    let positions: Vec<Position> = std::env::args().skip(1).map(|text| text.parse()).try_collect()?;
    if positions.is_empty() || !positions.iter().all(is_plain) {
        return Err("usage: period POSITION..., each cold and with one spice, such as '(;6,4)'".into());
    }
    for fixed in positions {
        let (start, period) = proved_period(&fixed)?;
        println!("beside {fixed}, F - x has period {period} for all x >= {start}");
    }
    Ok(())
}

fn is_plain(position: &Position) -> bool {
    *position == Position::new(position.bland().to_vec(), position.spicy().to_vec(), Heat::Cold)
}
