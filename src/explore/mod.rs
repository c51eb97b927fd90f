//! The explorer's questions and answers, for the server and for WebAssembly alike.
//!
//! A question is a topic and the query of a URL, and an answer is JSON. The page knows no rule of the game, so
//! whatever depends on one is asked here. Numbers that may pass 2^53 are written as strings.

mod census;
mod explorer;
mod family;
mod followed;
mod game;
mod inquiry;
mod position;
mod proof;
mod question;
mod random;
mod review;
mod strategy;
#[cfg(target_family = "wasm")]
mod worker;

pub(crate) use explorer::{Explorer, Response};
pub(crate) use followed::{FollowedTable, TablePlace};
