//! An open table of any format. Each file uses only those above it:
//!
//! - `reduced`: the records of the reduced layout.
//! - `contents`: some parts, seen as the bits that they hold.
//! - `table`: a table that follows its manifest.
//! - `lookup`, `census`: what it answers.
//! - `places`, `slices`: the reduced layout, rearranged for scans.

mod census;
mod contents;
mod lookup;
mod places;
mod reduced;
mod slices;
mod table;

pub(crate) use census::census_by_sides;
pub use census::{Census, SidesCensus};
pub(super) use contents::{Bits, Contents};
pub(crate) use contents::{check_part, found_part};
pub(crate) use places::ShortRows;
pub(crate) use slices::{SHELF_CORES, Shelf, Slice, Slices};
pub(super) use table::Edition;
pub use table::Table;
