//! Provers: finite computations that settle infinitely many positions. `docs/proofs.md` says why they do.

mod automaton;
mod beside_four;
mod learn;
mod period;
mod shifts;
mod views;

pub(super) use beside_four::BesideFour;
pub(crate) use period::ProvedPeriod;
pub(crate) use views::ProvedAutomaton;
