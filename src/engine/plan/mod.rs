//! Deciding how the work is done, without doing it. Each file uses only those above it:
//!
//! - `cost`: the time that some cores take.
//! - `deal`: cutting a step into the shares of the ranks, and a share into tasks.
//! - `footprint`: the memory that the lines of a pass take.
//! - `schedule`: the passes and the use of memory that fit a budget.
//! - `sharing`: what a schedule asks of each rank.

mod cost;
mod deal;
mod footprint;
mod schedule;
mod sharing;

pub(crate) use cost::{cost, cost_of};
pub(super) use deal::{Dealer, TaskQueue};
pub(crate) use schedule::{Resources, Schedule};
pub(crate) use sharing::Sharing;
