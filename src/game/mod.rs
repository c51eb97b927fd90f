//! Positions, their notation, the rules and the theorems.

mod position;

pub use position::{Heat, Outcome, Position};
