//! Writing blocks into parts.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::iter::StepBy;
use std::ops::RangeFrom;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bytemuck::{bytes_of, cast_slice};

use super::directory::write_error;
use super::frames::EncodedBlock;
use super::manifest::Form;
use super::part::{Entry, Footer, MAX_BLOCKS, Part, PartSummary};
use crate::error::Result;
use crate::rank::Space;

/// A kill loses only the open part, so this bounds the work lost.
const MAX_AGE: Duration = Duration::from_secs(20);
/// Small parts reach the disk while the next blocks are computed. Parts grow with the table, so that
/// its manifest stays short.
const LEAST_FULL_BYTES: u64 = 16 << 20;
const PARTS_PER_TABLE: u64 = 64;

struct OpenPart {
    number: u64,
    path: PathBuf,
    file: BufWriter<File>,
    entries: Vec<Entry>,
    bytes: u64,
    opened: Instant,
}

pub(crate) struct PartWriter {
    dir: PathBuf,
    space: Space,
    form: Form,
    numbers: StepBy<RangeFrom<u64>>,
    written: u64,
    open: Option<OpenPart>,
    syncing: Option<JoinHandle<Result<PartSummary>>>,
    sealed: Vec<PartSummary>,
}

impl PartWriter {
    /// `numbers` are unused ones, for the new parts.
    pub fn new(dir: &Path, space: Space, form: Form, numbers: StepBy<RangeFrom<u64>>) -> Self {
        Self {
            dir: dir.to_owned(),
            space,
            form,
            numbers,
            written: 0,
            open: None,
            syncing: None,
            sealed: Vec::new(),
        }
    }

    pub fn add(&mut self, block: &EncodedBlock) -> Result<()> {
        let mut part = match self.open.take() {
            Some(part) => part,
            None => self.create()?,
        };
        if let Err(cause) = block.pieces.iter().try_for_each(|piece| part.file.write_all(piece)) {
            return Err(abandon(&part.path, cause));
        }
        part.entries.push(Entry { offset: part.bytes, ..block.entry });
        part.bytes += block.entry.bytes;
        self.written += block.entry.bytes;
        let is_full = part.entries.len() == MAX_BLOCKS
            || part.bytes >= LEAST_FULL_BYTES.max(self.written / PARTS_PER_TABLE);
        if is_full || part.opened.elapsed() > MAX_AGE {
            return self.seal(part);
        }
        self.open = Some(part);
        Ok(())
    }

    /// Puts every block added so far on disk, and gives the parts made since the last call.
    pub fn flush(&mut self) -> Result<Vec<PartSummary>> {
        if let Some(part) = self.open.take() {
            self.seal(part)?;
        }
        self.await_sync()?;
        Ok(std::mem::take(&mut self.sealed))
    }

    fn create(&mut self) -> Result<OpenPart> {
        let number = self.numbers.next().expect("the numbers have no end");
        let path = Part::path(&self.dir, number);
        let file = BufWriter::with_capacity(
            1 << 18,
            File::create_new(&path).map_err(|cause| write_error(&path, cause))?,
        );
        Ok(OpenPart { number, path, file, entries: Vec::new(), bytes: 0, opened: Instant::now() })
    }

    fn seal(&mut self, mut part: OpenPart) -> Result<()> {
        self.await_sync()?;
        let (space, form) = (self.space, self.form);
        let syncing = thread::Builder::new().spawn(move || {
            part.entries.sort_unstable_by_key(|entry| entry.block);
            let footer = Footer::new(space, form, &part.entries);
            let tail = [cast_slice(&part.entries), bytes_of(&footer)].concat();
            let synced = part.file.write_all(&tail).and_then(|()| part.file.into_inner()?.sync_all());
            synced.map_err(|cause| abandon(&part.path, cause))?;
            Ok(PartSummary::new(part.number, part.bytes + tail.len() as u64, &footer, &part.entries))
        });
        self.syncing = Some(syncing.map_err(|cause| write_error(&self.dir, cause))?);
        Ok(())
    }

    fn await_sync(&mut self) -> Result<()> {
        if let Some(syncing) = self.syncing.take() {
            self.sealed.push(syncing.join().expect("sealing does not panic")?);
        }
        Ok(())
    }
}

/// Gives a torn part's room back. If that fails too, the next run removes it.
fn abandon(path: &Path, cause: io::Error) -> crate::Error {
    let _ = fs::remove_file(path);
    write_error(path, cause)
}
