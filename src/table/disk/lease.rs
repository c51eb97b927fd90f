//! The right to write a table, in a form that other machines see even where locks are local to one.
//!
//! A **lease** is a numbered file that its holder rewrites every second. Whoever finds it lifeless makes the next
//! number, which only one can. A holder that was merely stalled then finds its own file gone, and writes no more.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::machine::{boot_id, host_name};

/// How often the holder rewrites its lease: many times within the silence, so that one slow write loses nothing.
const BEAT: Duration = Duration::from_secs(1);
/// How long a lease must stay unchanged to be taken over.
const SILENCE: Duration = Duration::from_secs(15);

/// Its file holds a count of beats, its token, and the [name of its holder's lock](lock_name).
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lease {
    number: u64,
    token: String,
}

/// Keeps a lease alive, and gives it up when dropped.
pub(super) struct Holder {
    dir: PathBuf,
    pub lease: Lease,
    heart: Option<(Sender<()>, JoinHandle<()>)>,
}

fn path_of(dir: &Path, number: u64) -> PathBuf {
    dir.join(format!("spicy-nim-{number}.lease"))
}

pub(super) fn lease_number(name: &str) -> Option<u64> {
    name.strip_prefix("spicy-nim-")?.strip_suffix(".lease")?.parse().ok()
}

pub(super) fn busy(dir: &Path) -> Error {
    Error::new(ErrorKind::Io, "another run is writing this table; wait for it to end, or stop it").at(dir)
}

/// Names a locked file, and the machine on which the lock holds. A file that replaces a deleted one has another
/// name, for as long as the old one is open.
pub(super) fn lock_name(file: &File) -> Option<String> {
    let metadata = file.metadata().ok()?;
    #[cfg(unix)]
    let identity = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let identity = metadata.created().ok()?;
    Some(format!("{} {} {identity:?}", host_name(), boot_id()))
}

/// A lease that is gone reads as empty.
fn read(dir: &Path, number: u64) -> Result<String> {
    match fs::read(path_of(dir, number)) {
        Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(cause) => Err(Error::io(&path_of(dir, number), cause)),
    }
}

impl Lease {
    pub(crate) fn check(&self, dir: &Path) -> Result<()> {
        let lost = || Error::new(ErrorKind::Io, "another run has taken this table over").at(dir);
        self.is_in(dir)?.then_some(()).ok_or_else(lost)
    }

    pub(super) fn is_in(&self, dir: &Path) -> Result<bool> {
        Ok(read(dir, self.number)?.split(' ').nth(1) == Some(&self.token))
    }
}

/// Fails if the lease of this number is alive. If the caller has the very lock that its holder had, it is not.
pub(super) fn await_expiry(
    dir: &Path,
    number: u64,
    own_lock: Option<&str>,
    interrupt: &Interrupt,
    waiting: &dyn Fn(Duration),
) -> Result<()> {
    let began = Instant::now();
    let seen = read(dir, number)?;
    if own_lock.is_some() && seen.splitn(3, ' ').nth(2) == own_lock {
        return Ok(());
    }
    waiting(SILENCE);
    while began.elapsed() < SILENCE {
        interrupt.check()?;
        thread::sleep(BEAT / 10);
        if read(dir, number)? != seen {
            return Err(busy(dir));
        }
    }
    Ok(())
}

impl Holder {
    /// Takes the lease after the `expired` ones, whose numbers rise. It exists already if another run was quicker.
    pub fn take(dir: &Path, expired: &[u64], own_lock: Option<&str>) -> io::Result<Self> {
        let number = expired.last().map_or(0, |last| last.wrapping_add(1));
        let path = path_of(dir, number);
        let token = format!("{}-{:x}", std::process::id(), fastrand::u64(..));
        let text = format!("{:020} {token} {}", 0, own_lock.unwrap_or_default());
        let mut file = File::create_new(&path)?;
        file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(&path)))?;
        drop(file);
        let mut holder = Self { dir: dir.to_owned(), lease: Lease { number, token }, heart: None };
        expired.iter().for_each(|&number| drop(fs::remove_file(path_of(dir, number))));
        let (stop, stopped) = channel();
        let heart = thread::Builder::new().spawn(move || {
            for beat in (1u64..).take_while(|_| stopped.recv_timeout(BEAT) == Err(RecvTimeoutError::Timeout))
            {
                // Closing the file is what sends it to a file server. A missed beat risks only the lease.
                let file = File::options().write(true).open(&path);
                let _ = file.and_then(|mut file| file.write_all(format!("{beat:020}").as_bytes()));
            }
        });
        let heart = heart.map_err(|cause| io::Error::other(format!("cannot start a thread: {cause}")))?;
        holder.heart = Some((stop, heart));
        Ok(holder)
    }
}

impl Drop for Holder {
    fn drop(&mut self) {
        if let Some((stop, heart)) = self.heart.take() {
            drop(stop);
            let _ = heart.join();
        }
        if self.lease.is_in(&self.dir).is_ok_and(|is_in| is_in) {
            let _ = fs::remove_file(path_of(&self.dir, self.lease.number));
        }
    }
}
