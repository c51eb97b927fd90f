//! Compares the carry rule with a table: a claim too rich for `spicy-nim check`, as a loop over a scan.
//!
//! `cargo run --release --example carry_rule -- TABLE MAX_TOTAL CONDITION`

use std::error::Error;

use spicy_nim::{Outcome, Position, Scan, Table};

fn carry_rule(position: &Position) -> Outcome {
    let mut carry = 0;
    for digit in 0.. {
        let rows_with_digit = |rows: &[u64]| rows.iter().filter(|&row| row >> digit & 1 == 1).count() as i64;
        let surplus = carry + rows_with_digit(position.spicy()) - rows_with_digit(position.bland());
        if surplus % 2 != 0 {
            return Outcome::NonNull;
        }
        carry = surplus.max(0) / 2;
        if carry == 0 && position.bland().iter().chain(position.spicy()).all(|row| row >> digit <= 1) {
            break;
        }
    }
    Outcome::Null
}

fn main() -> Result<(), Box<dyn Error>> {
    let [table, max_total, condition] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: carry_rule TABLE MAX_TOTAL CONDITION".into());
    };
    let scan = Scan::new(Table::open(table)?, max_total.parse()?).filter(condition)?;

    for (outcome, name) in [(Outcome::Null, "null"), (Outcome::NonNull, "non-null")] {
        let (mut checked, mut wrong, mut first) = (0u64, 0u64, None);
        for position in scan.clone().outcome(outcome).positions()? {
            let position = position?;
            checked += 1;
            if carry_rule(&position) != outcome {
                wrong += 1;
                first.get_or_insert(position);
            }
        }
        let first = first.map(|position| format!(", first {position}")).unwrap_or_default();
        println!("wrong on {wrong} of {checked} {name} positions{first}");
    }
    Ok(())
}
