//! The engine's backing on disk: memory within the budget, and one file for the lines that do not fit.
//!
//! The file is blocks, and a chunk takes the lowest that are free. Each chunk is under a checksum, since a wrong line
//! would spoil all later bits. The blocks of the last checkpoint are **frozen**: nothing overwrites them until the
//! next one is safe. Writing and reading ahead are left to the system, which does both beside the computing.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

use rangemap::RangeSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::bits::Map;
use crate::engine::{Backing, Stored};
use crate::error::{Error, ErrorKind, Result, size};
use crate::rank::length_of;
use crate::remedy::Remedy;
use crate::table::{
    Directory, Files, Lease, lines_name, read_ahead, read_exact_at, sync, write_all_at, write_error,
};
use crate::team::Seat;

/// A page of the system's cache. Writing part of one would have it read first.
const BLOCK_BYTES: u64 = 4096;

#[derive(Default)]
struct Blocks {
    /// Those that hold a chunk, and those that are frozen.
    taken: RangeSet<u64>,
    frozen: RangeSet<u64>,
}

pub(super) struct LinesFile {
    dir: PathBuf,
    lease: Lease,
    path: PathBuf,
    /// It is made when it is first needed.
    file: OnceLock<io::Result<File>>,
    blocks: Mutex<Blocks>,
    memory_left: AtomicU64,
}

pub(super) fn anonymous_map(bytes: u64) -> Result<Map> {
    Map::anonymous(bytes as usize).map_err(|cause| {
        let problem = format!("cannot map {} of memory: {cause}", size(bytes));
        Error::new(ErrorKind::Io, problem).mended_by(Remedy::LessMemory)
    })
}

/// Each run of the blocks of a chunk: its offset in the file, and its place among the chunk's bytes.
fn runs(stored: &Stored) -> impl Iterator<Item = (u64, Range<usize>)> {
    stored.blocks.iter().scan(0, |end, blocks| {
        let start = *end;
        *end = stored.bytes.min(start + (length_of(blocks) * BLOCK_BYTES) as usize);
        Some((blocks.start * BLOCK_BYTES, start..*end))
    })
}

impl LinesFile {
    pub fn new(directory: &Directory, seat: Seat) -> Self {
        let dir = directory.place();
        Self {
            dir: dir.to_owned(),
            lease: directory.lease(),
            path: dir.join(lines_name(seat)),
            file: OnceLock::new(),
            blocks: Mutex::default(),
            memory_left: AtomicU64::new(0),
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

    /// Makes the blocks of these chunks, which include all that are in use, the frozen ones. The file then gives back
    /// the room at its end that is free.
    pub fn freeze<'a>(&self, chunks: impl Iterator<Item = &'a Stored>) -> Result<()> {
        let frozen: RangeSet<_> = chunks.flat_map(|stored| stored.blocks.iter().cloned()).collect();
        let end = frozen.last().map_or(0, |blocks| blocks.end * BLOCK_BYTES);
        *self.blocks.lock().unwrap() = Blocks { taken: frozen.clone(), frozen };
        self.lease.check(&self.dir)?;
        self.file().and_then(|file| file.set_len(end)).map_err(|cause| write_error(&self.path, cause))
    }

    pub fn sync(&self) -> Result<()> {
        self.file().and_then(sync).map_err(|cause| write_error(&self.path, cause))
    }

    /// Replaces `bytes` by those of a chunk, which stays.
    pub fn read(&self, stored: &Stored, bytes: &mut Vec<u8>) -> Result<()> {
        let damaged = |why| {
            Error::new(ErrorKind::Damaged, format!("damaged: {why}"))
                .advise("run the same command again")
                .at(&self.path)
        };
        bytes.resize(stored.bytes, 0);
        for (offset, place) in runs(stored) {
            let read = self.file().and_then(|file| read_exact_at(file, offset, &mut bytes[place]));
            read.map_err(|cause| match cause.kind() {
                io::ErrorKind::UnexpectedEof => damaged("it is cut short"),
                _ => Error::io(&self.path, cause),
            })?;
        }
        (xxh3_64(bytes) == stored.checksum)
            .then_some(())
            .ok_or_else(|| damaged("some lines fail their checksum"))
    }

    /// The lowest free blocks, so that the file stays short.
    fn take_blocks(&self, mut wanted: u64) -> Vec<Range<u64>> {
        let taken = &mut self.blocks.lock().unwrap().taken;
        let mut runs = Vec::new();
        while let Some(free) = taken.gaps(&(0..u64::MAX)).next().filter(|_| wanted > 0) {
            let run = free.start..free.start + wanted.min(length_of(&free));
            wanted -= length_of(&run);
            taken.insert(run.clone());
            runs.push(run);
        }
        runs
    }
}

impl Backing for LinesFile {
    fn map(&self, bytes: u64) -> Result<Map> {
        let take = |left: u64| left.checked_sub(bytes);
        if self.memory_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok() {
            return anonymous_map(bytes);
        }
        let map = || {
            // Writing is the one way to be sure of the room that every file system has.
            let mut file = tempfile::tempfile_in(&self.dir)?;
            io::copy(&mut io::repeat(0).take(bytes), &mut file)?;
            Map::of_unnamed(file)
        };
        map().map_err(|cause| write_error(&self.dir, cause))
    }

    fn store(&self, bytes: &[u8]) -> Result<Stored> {
        let blocks = self.take_blocks((bytes.len() as u64).div_ceil(BLOCK_BYTES));
        let stored = Stored { blocks, bytes: bytes.len(), checksum: xxh3_64(bytes) };
        self.lease.check(&self.dir)?;
        let write = |file| {
            for (offset, place) in runs(&stored) {
                let (whole, rest) = bytes[place].as_chunks::<{ BLOCK_BYTES as usize }>();
                write_all_at(file, offset, whole.as_flattened())?;
                if !rest.is_empty() {
                    let mut last = [0; BLOCK_BYTES as usize];
                    last[..rest.len()].copy_from_slice(rest);
                    write_all_at(file, offset + size_of_val(whole) as u64, &last)?;
                }
            }
            Ok(())
        };
        self.file().and_then(write).map_err(|cause| write_error(&self.path, cause))?;
        Ok(stored)
    }

    fn expect(&self, stored: &Stored) {
        for (file, (offset, place)) in
            itertools::iproduct!(self.file().ok(), runs(stored).collect::<Vec<_>>())
        {
            read_ahead(file, offset, place.len());
        }
    }

    fn recall(&self, stored: &Stored, bytes: &mut Vec<u8>) -> Result<()> {
        self.read(stored, bytes)?;
        let Blocks { taken, frozen } = &mut *self.blocks.lock().unwrap();
        stored.blocks.iter().flat_map(|blocks| frozen.gaps(blocks)).for_each(|blocks| taken.remove(blocks));
        Ok(())
    }
}
