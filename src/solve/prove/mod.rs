//! Provers: finite computations that settle infinitely many positions. `docs/proofs.md` says why they do.
//!
//! `learn` guesses an `automaton` for the recurrence in `shifts`, `views` proves it, and `certificate` stores the
//! proof. `period` and `beside_four` prove other families. `kept` chooses among them for the oracle, and gives a `rule`.

mod automaton;
mod beside_four;
mod certificate;
mod kept;
mod learn;
mod period;
mod rule;
mod shifts;
mod views;

pub(super) use kept::KeptProofs;
pub(crate) use period::ProvedPeriod;
pub(super) use rule::CompletionRule;
pub(crate) use views::ProvedAutomaton;
