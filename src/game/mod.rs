//! Positions, their notation, the rules and the theorems.

#[cfg(any(feature = "cli", target_family = "wasm"))]
mod board;
pub(crate) mod closed_forms;
#[cfg(any(feature = "position-files", target_family = "wasm"))]
mod file;
mod formula;
pub(crate) mod hardness;
mod mex;
pub(crate) mod misere;
mod moves;
mod near_balance;
pub(crate) mod nim;
mod notation;
mod position;
mod rules;
pub(crate) mod theorems;

#[cfg(any(feature = "cli", target_family = "wasm"))]
pub(crate) use board::Board;
#[cfg(any(feature = "position-files", target_family = "wasm"))]
pub use file::read_positions;
#[cfg(any(feature = "cli", target_family = "wasm"))]
pub(crate) use file::{PositionFile, PositionText, unreadable};
pub(crate) use formula::Formula;
pub(crate) use mex::Mex;
#[cfg(any(feature = "serve", target_family = "wasm"))]
pub(crate) use moves::Illegal;
pub use moves::Move;
pub(crate) use moves::Row;
pub(crate) use position::{Component, sticks};
pub use position::{Heat, Outcome, Position};
pub use rules::Rules;
#[cfg(any(feature = "cli", target_family = "wasm"))]
pub(crate) use rules::amounts;
