//! The lines and planes, which are all that outlives a strip. "Lines" here stands for both. Each file uses only
//! those above it:
//!
//! - `cut`: which cores are solved.
//! - `lifetime`: which lines are then still to be read.
//! - `bands`: the columns whose lines are kept together, and the rank that keeps them.
//! - `pool`, `pages`: the lines in memory.
//! - `routes`, `access`: a strip's way to them.
//! - `squeeze`, `chunk`: the lines that are put away.
//! - `store`: bringing lines in before a step, and freeing or putting them away after it.

mod access;
mod bands;
mod chunk;
mod cut;
mod lifetime;
mod pages;
mod pool;
mod routes;
mod squeeze;
mod store;

pub(super) use access::{Access, Flow, Remote, StripLines};
pub(super) use bands::{Band, Bands};
pub(crate) use chunk::Chunk;
pub(crate) use cut::Cut;
pub(super) use cut::Pass;
pub(super) use lifetime::Lifetime;
pub(super) use pages::Pages;
pub(super) use pool::{PAGE_BYTES, map_bytes};
pub(super) use routes::Routes;
pub(super) use store::{Room, Store};
