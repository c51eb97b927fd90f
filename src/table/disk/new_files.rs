//! Files on their way to the disk. Each stays open from its first write until it is synced, because a file
//! system may report a failed write only once, and only to the descriptor that made it.

use std::collections::hash_map::{Entry, HashMap};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::io::{sync, write_all_at, write_error};
use crate::error::{Error, Result};

/// Writers wait when this many files do. That keeps a run well within the smallest usual `ulimit -n`, 256.
const MOST_QUEUED: usize = 16;

#[derive(Default)]
pub(super) struct NewFiles {
    /// Those that still lack bytes.
    open: Mutex<HashMap<PathBuf, NewFile>>,
    syncer: Mutex<Option<Syncer>>,
}

struct NewFile {
    path: PathBuf,
    file: Arc<File>,
    /// The bytes of the writes that have ended. No two overlap.
    written: u64,
    /// What `written` will reach, once that is known.
    length: Option<u64>,
}

/// A thread that takes whole files to the disk while the next are computed.
struct Syncer {
    queue: SyncSender<NewFile>,
    thread: JoinHandle<Result<()>>,
}

/// Removes a file that did not reach the disk. The system's cache could show it whole to the next run.
fn give_up(path: &Path, cause: io::Error) -> Error {
    let _ = fs::remove_file(path);
    write_error(path, cause)
}

impl NewFile {
    fn sync(self) -> Result<()> {
        sync(&self.file).map_err(|cause| give_up(&self.path, cause))
    }
}

impl Syncer {
    fn start() -> Option<Self> {
        let (queue, files) = sync_channel(MOST_QUEUED);
        // A failure does not end the thread: the files after it must not be closed unsynced.
        let work = move || {
            let failures: Vec<_> = files.iter().filter_map(|file: NewFile| file.sync().err()).collect();
            failures.into_iter().next().map_or(Ok(()), Err)
        };
        Some(Self { queue, thread: thread::Builder::new().spawn(work).ok()? })
    }
}

impl NewFiles {
    /// The first write creates the file, which must not exist.
    pub fn write_at(&self, path: &Path, offset: u64, bytes: &[u8]) -> Result<()> {
        let file = match self.open.lock().unwrap().entry(path.to_owned()) {
            Entry::Occupied(known) => Arc::clone(&known.get().file),
            Entry::Vacant(place) => {
                let file = Arc::new(File::create_new(path).map_err(|cause| write_error(path, cause))?);
                place.insert(NewFile {
                    path: path.to_owned(),
                    file: Arc::clone(&file),
                    written: 0,
                    length: None,
                });
                file
            }
        };
        write_all_at(&file, offset, bytes).map_err(|cause| give_up(path, cause))?;
        self.update(path, |file| file.written += bytes.len() as u64)
    }

    /// Says how long a file is when every write to it has ended.
    pub fn close(&self, path: &Path, length: u64) -> Result<()> {
        self.update(path, |file| file.length = Some(length))
    }

    /// Sends the file to the disk if the change makes it whole.
    fn update(&self, path: &Path, change: impl FnOnce(&mut NewFile)) -> Result<()> {
        let mut open = self.open.lock().unwrap();
        let file = open.get_mut(path).expect("a file is open until it is whole");
        change(file);
        if file.length != Some(file.written) {
            return Ok(());
        }
        let file = open.remove(path).expect("it was just seen");
        drop(open);
        let mut syncer = self.syncer.lock().unwrap();
        *syncer = syncer.take().or_else(Syncer::start);
        let Some(Syncer { queue, .. }) = &*syncer else { return file.sync() };
        queue.send(file).or_else(|unsent| unsent.0.sync())
    }

    /// Waits until every whole file is durable.
    pub fn sync(&self) -> Result<()> {
        let Some(Syncer { queue, thread }) = self.syncer.lock().unwrap().take() else { return Ok(()) };
        drop(queue);
        thread.join().expect("syncing does not panic")
    }
}
