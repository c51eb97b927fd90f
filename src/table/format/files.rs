//! Where a table's bytes come from, and where they go. The formats know nothing more of the disk.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use rustc_hash::FxHashMap;

use super::damage::damaged;
use crate::error::{Error, Result};
use crate::remedy::Remedy;

/// The files of one table, by name.
pub(crate) trait Files: Send + Sync {
    /// What messages call the table.
    fn place(&self) -> &Path;
    fn size(&self, name: &str) -> io::Result<u64>;
    fn read_at(&self, name: &str, offset: u64, bytes: &mut [u8]) -> io::Result<()>;
    /// The whole of a file as it is now, for those that are replaced.
    fn read(&self, name: &str) -> io::Result<Vec<u8>>;
}

impl dyn Files + '_ {
    pub fn path(&self, name: &str) -> PathBuf {
        self.place().join(name)
    }

    /// Why a file that the table needs cannot be read.
    pub fn error(&self, name: &str, cause: io::Error) -> Error {
        let path = self.path(name);
        match cause.kind() {
            io::ErrorKind::NotFound => damaged(&path, "it is missing"),
            io::ErrorKind::UnexpectedEof => damaged(&path, "it is cut short"),
            _ => Error::io(&path, cause).mended_by(Remedy::RemoveFile),
        }
    }

    /// Gives `None` if there is no such file.
    pub fn read_if_there(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match self.read(name) {
            Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                Ok(None)
            }
            bytes => bytes.map(Some).map_err(|cause| Error::io(&self.path(name), cause)),
        }
    }
}

pub(crate) trait Destination: Sync {
    /// Creates the file if need be. Threads may write different ranges of it at once.
    fn write_at(&self, name: &str, offset: u64, bytes: &[u8]) -> Result<()>;
    /// Says how long a file is once the writes that are still under way have ended. No byte is written twice.
    fn close(&self, name: &str, length: u64) -> Result<()>;
    /// Makes the closed files durable. No write is under way.
    fn sync(&self) -> Result<()>;
    /// Replaces a file at one stroke, and durably.
    fn replace(&self, name: &str, bytes: &[u8]) -> Result<()>;
}

/// A table that lasts only as long as this value.
#[derive(Default)]
pub(crate) struct Memory(RwLock<FxHashMap<String, Vec<u8>>>);

impl Memory {
    fn with<T>(&self, name: &str, read: impl FnOnce(&[u8]) -> io::Result<T>) -> io::Result<T> {
        read(self.0.read().unwrap().get(name).ok_or(io::ErrorKind::NotFound)?)
    }
}

impl Files for Memory {
    fn place(&self) -> &Path {
        Path::new("(memory)")
    }

    fn size(&self, name: &str) -> io::Result<u64> {
        self.with(name, |file| Ok(file.len() as u64))
    }

    fn read_at(&self, name: &str, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.with(name, |file| positioned_io::ReadAt::read_exact_at(&file, offset, bytes))
    }

    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.with(name, |file| Ok(file.to_vec()))
    }
}

impl Destination for Memory {
    fn write_at(&self, name: &str, offset: u64, bytes: &[u8]) -> Result<()> {
        let mut files = self.0.write().unwrap();
        let written =
            positioned_io::WriteAt::write_all_at(files.entry(name.to_owned()).or_default(), offset, bytes);
        written.map_err(|cause| Error::io(self.place(), cause))
    }

    fn close(&self, _name: &str, _length: u64) -> Result<()> {
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        Ok(())
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.0.write().unwrap().insert(name.to_owned(), bytes.to_vec());
        Ok(())
    }
}
