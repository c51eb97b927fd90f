//! Spaces of positions, and the numbers that a table knows them by.
//!
//! `layout` is the way in. It numbers cores and columns through `reduced` and `reduced_sets` where rows cancel, and
//! through `partitions` in the other spaces.

mod column_order;
mod fingerprint;
mod group;
mod layout;
mod partitions;
mod reduced;
mod reduced_sets;
mod row;
mod row_lists;
mod side;
mod space;
mod walk;

pub(crate) use fingerprint::Key;
pub(crate) use group::{ColumnRun, Group, length_of, overlap};
pub(crate) use layout::{CORE_BITS, Layout, Pair, Scheme, too_large};
pub use partitions::Multisets;
pub(crate) use partitions::{MAX_TOTAL, Partitions};
pub(crate) use reduced::{MOST_SHORT, Reduced, reduce, short_length};
pub(crate) use reduced_sets::LengthCounts;
pub(crate) use row::{EqualRows, Row};
pub(crate) use row_lists::RowLists;
pub(crate) use side::{Side, Sides};
pub(crate) use space::Bounds;
pub use space::Space;
pub(crate) use walk::RowKeys;
