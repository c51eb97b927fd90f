//! The files of a table's directory, and the right to write there.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use tempfile::TempDir;

use crate::error::{Error, ErrorKind, Result};

pub(super) const MANIFEST: &str = "spicy-nim-manifest.json";
pub(super) const NEXT_MANIFEST: &str = "spicy-nim-manifest.next";
const LOCK: &str = "spicy-nim.lock";
/// What file systems and file browsers put in a directory that its owner takes for empty.
const CLUTTER: [&str; 4] = ["lost+found", ".DS_Store", "Thumbs.db", "desktop.ini"];

pub(super) fn part_name(number: u64) -> String {
    format!("spicy-nim-{number:06}.part")
}

fn part_number(name: &str) -> Option<u64> {
    let number = name.strip_prefix("spicy-nim-")?.strip_suffix(".part")?.parse().ok()?;
    (part_name(number) == name).then_some(number)
}

fn names(dir: &Path) -> Result<Vec<String>> {
    let list = || {
        fs::read_dir(dir)?
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
            .collect::<io::Result<_>>()
    };
    list().map_err(|cause| Error::io(dir, cause))
}

/// The numbers of the parts in a directory, whole or not, in rising order.
pub(crate) fn part_files(dir: &Path) -> Result<Vec<u64>> {
    let mut numbers: Vec<_> = names(dir)?.iter().filter_map(|name| part_number(name)).collect();
    numbers.sort_unstable();
    Ok(numbers)
}

/// A place for a table that lasts only as long as this value.
pub(crate) fn temporary_dir() -> Result<TempDir> {
    TempDir::with_prefix("spicy-nim-").map_err(|cause| Error::io(&std::env::temp_dir(), cause))
}

/// Keeps other writers out until it is dropped or its process dies.
pub(crate) struct Lock {
    _file: File,
    /// False on a file system without locks, as some NFS and Lustre mounts are.
    pub is_held: bool,
}

/// Makes `dir` ours to write in. A directory that holds other things and no table is left untouched.
pub(crate) fn claim(dir: &Path) -> Result<Lock> {
    if dir.exists() && !dir.is_dir() {
        return Err(Error::input("this is a file, and a table is a directory; name another").at(dir));
    }
    fs::create_dir_all(dir).map_err(|cause| write_error(dir, cause))?;
    let names = names(dir)?;
    let ours = |name: &String| {
        [MANIFEST, NEXT_MANIFEST, LOCK].contains(&name.as_str()) || part_number(name).is_some()
    };
    if !names.iter().any(ours)
        && let Some(name) = names.iter().find(|name| !CLUTTER.contains(&name.as_str()))
    {
        let message = format!("this is not a table, and it holds other files, such as {name:?}");
        return Err(Error::input(message).advise("name a new or empty directory").at(dir));
    }
    let path = dir.join(LOCK);
    let file =
        File::options().append(true).create(true).open(&path).map_err(|cause| write_error(&path, cause))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Error::new(
            ErrorKind::Io,
            "another run is writing this table; wait for it to end, or stop it",
        )
        .at(dir)),
        locked => Ok(Lock { is_held: locked.is_ok(), _file: file }),
    }
}

/// Makes the directory's entries durable. Windows cannot open a directory as a file.
pub(super) fn sync(dir: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(dir)?.sync_all() } else { Ok(()) }
}

pub(super) fn write_error(path: &Path, cause: io::Error) -> Error {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    let is_full = matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge);
    let error = Error::new(ErrorKind::Io, format!("cannot write: {cause}")).at(path);
    if is_full {
        error.advise("the disk is full or a limit is reached: make room, then run the same command again")
    } else {
        error
    }
}
