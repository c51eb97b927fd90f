//! The kernel's backing on disk: memory within the budget, and a file for the lines that do not fit.
//!
//! The file is slots of one page. Each is under a checksum, since a wrong line would spoil all later bits. The
//! slots of the last checkpoint are **frozen**: nothing overwrites them until the next one is safe.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use bytemuck::{cast_slice, cast_slice_mut};
use rangemap::RangeSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::bits::Map;
use crate::error::{Error, ErrorKind, Result, size};
use crate::kernel::{Backing, PAGE_BYTES, Page};
use crate::remedy::Remedy;
use crate::table::{Directory, Files, Lease, lines_name, read_exact_at, sync, write_all_at, write_error};
use crate::team::Seat;

const MOST_SLOTS: usize = 1 << 30;
/// On Linux, slots from this one on go straight to the disk. The system's cache is quicker for a small file, but filling it
/// with a large one takes more processor time than the kernel does.
const FIRST_UNCACHED_SLOT: u32 = 1 << 18;

#[derive(Default)]
struct Slots {
    checksums: Vec<u32>,
    free: RangeSet<u32>,
    frozen: RangeSet<u32>,
}

impl Slots {
    fn give_up(&mut self, slots: Range<u32>) {
        self.free.extend(self.frozen.gaps(&slots));
    }
}

pub(super) struct LinesFile {
    dir: PathBuf,
    lease: Lease,
    path: PathBuf,
    /// It is made when it is first needed.
    file: OnceLock<io::Result<File>>,
    /// The same file past the system's cache, if the file system allows that.
    #[cfg(target_os = "linux")]
    uncached: OnceLock<Option<File>>,
    slots: Mutex<Slots>,
    memory_left: AtomicU64,
}

fn checksum(page: &Page) -> u32 {
    xxh3_64(cast_slice(&page.0)) as u32
}

pub(super) fn anonymous_map(bytes: usize) -> Result<Map> {
    Map::anonymous(bytes).map_err(|cause| {
        let problem = format!("cannot map {} of memory: {cause}", size(bytes as u64));
        Error::new(ErrorKind::Io, problem).mended_by(Remedy::LessMemory)
    })
}

impl LinesFile {
    pub fn new(directory: &Directory, seat: Seat) -> Self {
        let dir = directory.place();
        let (file, slots, memory_left) = Default::default();
        Self {
            dir: dir.to_owned(),
            lease: directory.lease(),
            path: dir.join(lines_name(seat)),
            file,
            #[cfg(target_os = "linux")]
            uncached: OnceLock::new(),
            slots,
            memory_left,
        }
    }

    /// Maps past this many bytes are of files, whose pages the system can drop.
    pub fn allow_memory(&self, bytes: u64) {
        self.memory_left.store(bytes, Ordering::Relaxed);
    }

    fn file(&self) -> io::Result<&File> {
        let open = || File::options().read(true).write(true).create(true).truncate(false).open(&self.path);
        self.file.get_or_init(open).as_ref().map_err(|cause| io::Error::new(cause.kind(), cause.to_string()))
    }

    /// Reads or writes from a slot on.
    fn transfer(&self, slot: u32, mut transfer: impl FnMut(&File, u64) -> io::Result<()>) -> io::Result<()> {
        let (file, offset) = (self.file()?, u64::from(slot) * PAGE_BYTES as u64);
        #[cfg(target_os = "linux")]
        if slot >= FIRST_UNCACHED_SLOT {
            use std::os::unix::fs::OpenOptionsExt;
            let open =
                || File::options().read(true).write(true).custom_flags(libc::O_DIRECT).open(&self.path).ok();
            match self.uncached.get_or_init(open).as_ref().map(|file| transfer(file, offset)) {
                // The disk's blocks are larger than a page, or the file was cut within one.
                Some(Err(cause)) if cause.kind() == io::ErrorKind::InvalidInput => {}
                Some(result) => return result,
                None => {}
            }
        }
        transfer(file, offset)
    }

    pub fn checksums(&self, slots: impl Iterator<Item = u32>) -> Vec<u32> {
        let known = self.slots.lock().unwrap();
        slots.map(|slot| known.checksums[slot as usize]).collect()
    }

    /// Notes what a checkpoint says of a slot.
    pub fn expect(&mut self, slot: u32, checksum: u32) {
        let Slots { checksums, .. } = self.slots.get_mut().unwrap();
        checksums.resize(checksums.len().max(slot as usize + 1), 0);
        checksums[slot as usize] = checksum;
    }

    /// Makes these slots, which include all that are in use, the frozen ones.
    pub fn freeze(&self, frozen: RangeSet<u32>) {
        let slots = &mut *self.slots.lock().unwrap();
        slots.free = frozen.gaps(&(0..slots.checksums.len() as u32)).collect();
        slots.frozen = frozen;
    }

    pub fn sync(&self) -> Result<()> {
        self.file().and_then(sync).map_err(|cause| write_error(&self.path, cause))
    }

    pub fn read(&self, first_slot: u32, pages: &mut [Page]) -> Result<()> {
        self.read_expecting(first_slot, pages, self.checksums(first_slot..first_slot + pages.len() as u32))
    }

    pub fn read_expecting(
        &self,
        first_slot: u32,
        pages: &mut [Page],
        checksums: impl IntoIterator<Item = u32>,
    ) -> Result<()> {
        let damaged = |why| {
            Error::new(ErrorKind::Damaged, format!("damaged: {why}")).advise("run the same command again")
        };
        self.transfer(first_slot, |file, offset| read_exact_at(file, offset, cast_slice_mut(pages)))
            .map_err(|cause| match cause.kind() {
                io::ErrorKind::UnexpectedEof => damaged("it is cut short").at(&self.path),
                _ => Error::io(&self.path, cause),
            })?;
        if !pages.iter().map(checksum).eq(checksums) {
            return Err(damaged("a page fails its checksum").at(&self.path));
        }
        Ok(())
    }
}

impl Backing for LinesFile {
    fn map(&self, bytes: usize) -> Result<Map> {
        let take = |left: u64| left.checked_sub(bytes as u64);
        if self.memory_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok() {
            return anonymous_map(bytes);
        }
        let map = || {
            // Writing is the one way to be sure of the room that every file system has.
            let mut file = tempfile::tempfile_in(&self.dir)?;
            io::copy(&mut io::repeat(0).take(bytes as u64), &mut file)?;
            Map::of_unnamed(file)
        };
        map().map_err(|cause| write_error(&self.dir, cause))
    }

    fn store(&self, mut pages: &[Page]) -> Result<Vec<u32>> {
        let (checksums, mut taken): (Vec<_>, _) =
            (pages.iter().map(checksum).collect(), Vec::with_capacity(pages.len()));
        let mut slots = self.slots.lock().unwrap();
        while taken.len() < pages.len() {
            // The lowest slots first, so that the file stays short.
            let free = slots.free.first().cloned().unwrap_or(slots.checksums.len() as u32..u32::MAX);
            let run = free.start..free.end.min(free.start + (pages.len() - taken.len()) as u32);
            let end = slots.checksums.len().max(run.end as usize);
            if end > MOST_SLOTS {
                return Err(Error::out_of_reach("the lines of this table are too many for one process"));
            }
            slots.checksums.resize(end, 0);
            slots.checksums[run.start as usize..run.end as usize]
                .copy_from_slice(&checksums[taken.len()..][..run.len()]);
            slots.free.remove(run.clone());
            taken.extend(run);
        }
        drop(slots);
        self.lease.check(&self.dir)?;
        // A large page of the system's cache must not hold slots that are written past it.
        for run in taken.chunk_by(|slot, &next| slot + 1 == next && next != FIRST_UNCACHED_SLOT) {
            let bytes = cast_slice(pages.split_off(..run.len()).expect("there is a slot for each page"));
            let written = self.transfer(run[0], |file, offset| write_all_at(file, offset, bytes));
            written.map_err(|cause| write_error(&self.path, cause))?;
        }
        Ok(taken)
    }

    fn recall(&self, first_slot: u32, pages: &mut [Page]) -> Result<()> {
        self.read(first_slot, pages)?;
        self.slots.lock().unwrap().give_up(first_slot..first_slot + pages.len() as u32);
        Ok(())
    }

    fn forget(&self, slot: u32) {
        self.slots.lock().unwrap().give_up(slot..slot + 1);
    }
}
