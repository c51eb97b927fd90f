//! The proof of a period that a plot can only observe.

use serde::Serialize;

use super::inquiry::Inquiry;
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::study::Prover;

#[derive(Serialize)]
pub(super) struct Proof {
    /// `None` if the prover gave up, which refutes nothing.
    period: Option<Proved>,
    beyond: Option<String>,
}

/// The least period of F less the variable, and the least value from which it holds.
#[derive(Serialize)]
struct Proved {
    length: u64,
    from: u64,
}

pub(super) fn period(pattern: &str, interrupt: &Interrupt) -> Result<Proof> {
    let mut inquiry = Inquiry::default();
    let proved = inquiry.known(Prover::new().interrupt(interrupt.clone()).period(pattern))?;
    let period = proved.map(|proved| Proved { length: proved.period(), from: proved.preperiod() });
    Ok(Proof { period, beyond: inquiry.beyond })
}
