//! Counts the balanced positions of a table by outcome, and by whether the spicy rows pack the bland ones.
//!
//! `cargo run --release --example packing -- TABLE MAX_TOTAL`

use std::error::Error;

use spicy_nim::{Outcome, Scan, Table};

/// Whether every piece fits in the room left. With equal totals, each bland row is then filled exactly.
fn packs(pieces: &[u64], room: &mut [u64]) -> bool {
    let Some((&piece, rest)) = pieces.split_first() else { return true };
    (0..room.len()).any(|row| {
        if room[row] < piece || room[..row].contains(&room[row]) {
            return false;
        }
        room[row] -= piece;
        let packed = packs(rest, room);
        room[row] += piece;
        packed
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let [table, max_total] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: packing TABLE MAX_TOTAL".into());
    };
    let balanced = Scan::new(Table::open(table)?, max_total.parse()?).filter("sum(bland) == sum(spicy)")?;

    for (outcome, name) in [(Outcome::Null, "null"), (Outcome::NonNull, "non-null")] {
        let (mut all, mut packed) = (0u64, 0u64);
        for position in balanced.clone().outcome(outcome).positions()? {
            let position = position?;
            all += 1;
            packed += u64::from(packs(position.spicy(), &mut position.bland().to_vec()));
        }
        println!("{packed} of {all} balanced {name} positions are packed");
    }
    Ok(())
}
