//! What the test folders share: one way to run the program, and one slow solver to check it against.
#![allow(dead_code, reason = "each folder uses a part")]

pub mod naive;
pub mod program;
