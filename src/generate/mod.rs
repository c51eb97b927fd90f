//! Filling a table: take stock, plan once, then run. Also what needs a table made afresh to check another.

mod audit;
mod checkpoint;
mod clock;
#[cfg(feature = "mpi")]
mod cluster;
mod estimate;
mod in_memory;
mod lines_file;
mod options;
mod plan;
mod recorder;
mod request;
mod run;
mod survey;

pub(crate) use audit::{Audit, Checking, parse_digest};
#[cfg(feature = "mpi")]
pub(crate) use cluster::Cluster;
pub(crate) use estimate::forecast;
pub(crate) use in_memory::{fits_in_memory, table_in_memory};
pub use options::GenerateOptions;
pub(crate) use options::{Event, machine_budget};
pub(crate) use request::stored_space;
pub use run::generate;
