//! Filling a table: the kernel, its chains, and the order and budget of the work.

mod bland;
mod bundle;
#[cfg(feature = "mpi")]
mod cluster;
mod estimate;
mod footprint;
mod kernel;
mod lines;
mod options;
mod plan;
mod planes;
mod run;
mod spicy;
mod survey;
mod sweep;
mod team;

#[cfg(feature = "mpi")]
pub(crate) use cluster::Cluster;
pub(crate) use estimate::{fits, forecast};
pub use options::GenerateOptions;
pub(crate) use options::{Event, machine_budget};
pub use run::generate;
pub(crate) use run::generate_in_team;
pub(crate) use survey::stored_space;
pub(crate) use team::{Solo, Team};
