//! A table on disk: its directory, the right to write there, and getting files safely onto the disk.

mod directory;
mod io;
mod lease;
mod new_files;

pub(crate) use directory::{CHECKPOINT, Directory, Lock, UNFINISHED_COPY, lines_name};
pub(crate) use io::{read_ahead, read_exact_at, sync, write_all_at, write_error};
pub(crate) use lease::Lease;
