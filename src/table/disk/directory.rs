//! A table on disk: the files of its directory, and the right to write there.

use std::collections::VecDeque;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use itertools::Itertools;

use super::io::{read_exact_at, sync, write_error};
use super::lease::{Holder, Lease, await_expiry, busy, lease_number, lock_name};
use super::new_files::NewFiles;
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::table::format::{CensusFile, Destination, Files, MANIFEST, Part};
use crate::team::Seat;

/// While a run is unfinished: how far it is.
pub(crate) const CHECKPOINT: &str = "spicy-nim-checkpoint.json";
/// While `compact` is unfinished: it says that the parts beside it are no table, and may be overwritten.
pub(crate) const UNFINISHED_COPY: &str = "spicy-nim.unfinished-copy";
/// A file that is about to replace another.
const NEXT: &str = "spicy-nim-manifest.next";
const LOCK: &str = "spicy-nim.lock";
/// What file systems and file browsers put in a directory that its owner takes for empty.
const CLUTTER: [&str; 4] = ["lost+found", ".DS_Store", "Thumbs.db", "desktop.ini"];
/// A table can have thousands of parts, and a process only so many open files.
const OPEN_FILES: usize = 16;

/// The file for the lines that a rank has put away.
pub(crate) fn lines_name(Seat { rank, ranks }: Seat) -> String {
    if ranks == 1 { "spicy-nim.lines".to_owned() } else { format!("spicy-nim.{rank}-of-{ranks}.lines") }
}

pub(crate) struct Directory {
    path: PathBuf,
    /// Parts are opened when they are needed, and by then the process may be in another directory.
    absolute: PathBuf,
    /// Nothing is changed unless this still stands.
    lease: OnceLock<Lease>,
    /// The parts that this process is making. It writes to no others.
    new_files: NewFiles,
    /// The latest first.
    open_files: Mutex<VecDeque<(String, Arc<File>)>>,
}

/// Keeps other writers out until it is dropped or its process dies.
pub(crate) struct Lock {
    file: File,
    holder: Option<Holder>,
}

impl Drop for Lock {
    /// Closing would not do: a child that another thread has just forked holds the file for a moment too.
    fn drop(&mut self) {
        self.holder = None;
        let _ = self.file.unlock();
    }
}

impl Directory {
    pub fn new(path: &Path) -> Self {
        let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self {
            path: path.to_owned(),
            absolute,
            lease: OnceLock::new(),
            new_files: NewFiles::default(),
            open_files: Mutex::default(),
        }
    }

    /// There are none in a directory that does not exist.
    pub fn names(&self) -> Result<Vec<String>> {
        let name = |entry: io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
        let list = || {
            if self.path.is_dir() { fs::read_dir(&self.path)?.map(name).collect() } else { Ok(Vec::new()) }
        };
        list().map_err(|cause| Error::io(&self.path, cause))
    }

    /// The numbers of the parts that are here, whole or not, in rising order.
    pub fn part_numbers(&self) -> Result<Vec<u64>> {
        Ok(self.names()?.iter().filter_map(|name| Part::number_of(name)).sorted().collect())
    }

    /// The totals of the census files that are here, in rising order.
    pub fn census_totals(&self) -> Result<Vec<u32>> {
        Ok(self.names()?.iter().filter_map(|name| CensusFile::total_of(name)).sorted().collect())
    }

    /// The names of the files of lines that are here, of any number of ranks.
    pub fn lines_names(&self) -> Result<Vec<String>> {
        Ok(self
            .names()?
            .into_iter()
            .filter(|name| name.starts_with("spicy-nim.") && name.ends_with(".lines"))
            .collect())
    }

    /// Makes the directory ours to write in. One that holds other things and no table is left untouched.
    /// `waiting` hears of a wait to see whether a run on another machine is alive.
    pub fn claim(&self, interrupt: &Interrupt, waiting: &dyn Fn(Duration)) -> Result<Lock> {
        let dir = &self.path;
        if dir.exists() && !dir.is_dir() {
            return Err(Error::input("this is a file, and a table is a directory; name another").at(dir));
        }
        fs::create_dir_all(dir).map_err(|cause| write_error(dir, cause))?;
        let names = self.names()?;
        let ours = |name: &String| {
            [MANIFEST, NEXT, LOCK, UNFINISHED_COPY].contains(&name.as_str())
                || Part::number_of(name).is_some()
        };
        if !names.iter().any(ours)
            && let Some(name) = names.iter().find(|name| !CLUTTER.contains(&name.as_str()))
        {
            let message = format!("this is not a table, and it holds other files, such as {name:?}");
            return Err(Error::input(message).advise("name a new or empty directory").at(dir));
        }
        let path = dir.join(LOCK);
        // Windows locks no file that is open only to append.
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&path)
            .map_err(|cause| write_error(&path, cause))?;
        // Some NFS and Lustre mounts have no locks, and others lock one machine only.
        let locked = file.try_lock();
        let mut lock = Lock { file, holder: None };
        if matches!(locked, Err(TryLockError::WouldBlock)) {
            return Err(busy(dir));
        }
        let lock_name = locked.ok().and_then(|()| lock_name(&lock.file));
        let leases = self.names()?.iter().filter_map(|name| lease_number(name)).sorted().collect_vec();
        leases
            .last()
            .map_or(Ok(()), |&last| await_expiry(dir, last, lock_name.as_deref(), interrupt, waiting))?;
        let holder =
            Holder::take(dir, &leases, lock_name.as_deref()).map_err(|cause| match cause.kind() {
                io::ErrorKind::AlreadyExists => busy(dir),
                _ => write_error(dir, cause),
            })?;
        self.lease.get_or_init(|| holder.lease.clone());
        lock.holder = Some(holder);
        Ok(lock)
    }

    pub fn lease(&self) -> Lease {
        self.lease.get().expect("the directory is claimed").clone()
    }

    /// Writes under the lease of another rank.
    pub fn join(&self, lease: Lease) -> Result<()> {
        if !self.lease.get_or_init(|| lease).is_in(&self.path)? {
            let error = Error::input("this is not the directory that rank 0 sees");
            return Err(error
                .advise("put the table on a file system that all machines share")
                .at(&self.path));
        }
        Ok(())
    }

    /// A file that is not there is no error.
    pub fn remove(&self, name: &str) -> Result<()> {
        self.lease().check(&self.path)?;
        self.open_files.lock().unwrap().retain(|(open, _)| open != name);
        match fs::remove_file(self.path.join(name)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(Error::io(&self.path.join(name), cause))
            }
            _ => Ok(()),
        }
    }

    /// Makes a file of an earlier run durable.
    pub fn sync_file(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        // Windows syncs only what is open for writing, and elsewhere a table may be read-only in part.
        let file = File::options().read(true).write(cfg!(windows)).open(&path);
        file.and_then(|file| sync(&file)).map_err(|cause| write_error(&path, cause))
    }

    fn open(&self, name: &str) -> io::Result<Arc<File>> {
        if let Some((_, file)) = self.open_files.lock().unwrap().iter().find(|(open, _)| open == name) {
            return Ok(Arc::clone(file));
        }
        let file = Arc::new(File::open(self.absolute.join(name))?);
        let mut files = self.open_files.lock().unwrap();
        files.truncate(OPEN_FILES - 1);
        files.push_front((name.to_owned(), Arc::clone(&file)));
        Ok(file)
    }

    /// Makes the directory's entries durable. Windows and some file systems offer no way to ask for that.
    fn sync_entries(&self) -> io::Result<()> {
        use io::ErrorKind::{InvalidInput, Unsupported};
        match if cfg!(unix) { sync(&File::open(&self.path)?) } else { Ok(()) } {
            Err(cause) if matches!(cause.kind(), InvalidInput | Unsupported) => Ok(()),
            result => result,
        }
    }
}

/// Files are read, not mapped: a map of a file that was cut short would end in SIGBUS, not in an error.
impl Files for Directory {
    fn place(&self) -> &Path {
        &self.path
    }

    fn size(&self, name: &str) -> io::Result<u64> {
        Ok(fs::metadata(self.absolute.join(name))?.len())
    }

    fn read_at(&self, name: &str, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        read_exact_at(&*self.open(name)?, offset, bytes)
    }

    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        fs::read(self.absolute.join(name))
    }
}

impl Destination for Directory {
    fn write_at(&self, name: &str, offset: u64, bytes: &[u8]) -> Result<()> {
        self.lease().check(&self.path)?;
        self.new_files.write_at(&self.path.join(name), offset, bytes)
    }

    fn close(&self, name: &str, length: u64) -> Result<()> {
        self.new_files.close(&self.path.join(name), length)
    }

    fn sync(&self) -> Result<()> {
        self.new_files.sync()
    }

    /// The new file has a fixed name: with `tempfile`, a kill would leave files with random ones.
    fn replace(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.lease().check(&self.path)?;
        let next = self.path.join(NEXT);
        let write = || {
            let mut file = File::create(&next)?;
            file.write_all(bytes)?;
            sync(&file)?;
            self.sync_entries()
        };
        write().map_err(|cause| write_error(&next, cause))?;
        // Syncing can take longer than a lease lasts.
        self.lease().check(&self.path)?;
        let renamed = fs::rename(&next, self.path.join(name)).and_then(|()| self.sync_entries());
        renamed.map_err(|cause| write_error(&next, cause))
    }
}
