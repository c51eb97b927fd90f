//! Filling a table: take stock, plan once, then run. Also what needs a table made afresh to check another.

mod audit;
mod checkpoint;
mod clock;
mod compact;
mod estimate;
#[cfg(test)]
mod forgery_tests;
mod in_memory;
mod lines_file;
mod options;
mod plan;
mod promise;
mod recorder;
mod request;
mod resources;
mod room;
mod run;
mod stage_run;
mod survey;
#[cfg(test)]
mod team_tests;
#[cfg(feature = "cli")]
mod verify;

pub use audit::{Audit, Checking};
#[cfg(feature = "cli")]
pub(crate) use audit::{has_old_digest, parse_digest};
pub use estimate::{Forecast, forecast};
pub(crate) use in_memory::{fits_in_memory, table_in_memory};
pub use options::{Event, GenerateOptions};
#[cfg(feature = "cli")]
pub(crate) use request::stored_space;
#[cfg(feature = "cli")]
pub(crate) use run::fill;
pub use run::generate;
#[cfg(feature = "cli")]
pub(crate) use verify::Checks;
