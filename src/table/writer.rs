//! Writing records into parts, from any number of threads. Only finding a place is done under the lock.

use std::sync::Mutex;

use bytemuck::{bytes_of, cast_slice};

use super::files::Destination;
use super::format2::{Entry, Record, summary};
use super::part::{Footer, Form, Part, PartSummary};
use crate::error::Result;
use crate::rank::Space;
use crate::team::Seat;

/// A lookup reads all the entries of a part: this keeps them to 48 KiB.
const MOST_RECORDS: usize = 1024;
/// Small parts reach the disk while the next records are computed. Parts grow with the table, so that its
/// manifest stays short, but stay well below the 64 MiB that any host takes.
const LEAST_FULL_BYTES: u64 = 8 << 20;
const MOST_FULL_BYTES: u64 = 48 << 20;
const PARTS_PER_TABLE: u64 = 16;

#[derive(Default)]
struct OpenPart {
    number: u64,
    entries: Vec<Entry>,
    bytes: u64,
    /// In the parts before it.
    written: u64,
}

impl OpenPart {
    /// Gives this part, and opens the next.
    fn close(&mut self, stride: u64) -> Self {
        let next =
            Self { number: self.number + stride, written: self.written + self.bytes, ..Self::default() };
        std::mem::replace(self, next)
    }
}

pub(crate) struct PartWriter<'a> {
    destination: &'a dyn Destination,
    space: Space,
    form: Form,
    /// From one part's number to the next.
    stride: u64,
    open: Mutex<OpenPart>,
    sealed: Mutex<Vec<PartSummary>>,
}

impl<'a> PartWriter<'a> {
    /// No file has `first_number`, or a higher one.
    pub fn new(destination: &'a dyn Destination, space: Space, form: Form, first_number: u64) -> Self {
        let open = Mutex::new(OpenPart { number: first_number, ..OpenPart::default() });
        Self { destination, space, form, stride: 1, open, sealed: Mutex::default() }
    }

    /// Takes only one rank's share of the numbers.
    pub fn for_seat(mut self, seat: Seat) -> Self {
        self.open.get_mut().unwrap().number += seat.rank as u64;
        Self { stride: seat.ranks as u64, ..self }
    }

    pub fn form(&self) -> Form {
        self.form
    }

    pub fn add(&self, record: Record) -> Result<()> {
        let (number, offset, full) = {
            let open = &mut *self.open.lock().unwrap();
            let (number, offset) = (open.number, open.bytes);
            open.entries.push(Entry { offset: offset as u32, ..record.entry });
            open.bytes += record.bytes.len() as u64;
            let is_full = open.entries.len() == MOST_RECORDS
                || open.bytes >= (open.written / PARTS_PER_TABLE).clamp(LEAST_FULL_BYTES, MOST_FULL_BYTES);
            (number, offset, is_full.then(|| open.close(self.stride)))
        };
        self.destination.write_at(&Part::name_of(number), offset, record.bytes)?;
        full.map_or(Ok(()), |part| self.seal(part))
    }

    fn seal(&self, mut part: OpenPart) -> Result<()> {
        part.entries.sort_unstable_by_key(Entry::key);
        let (name, footer) = (Part::name_of(part.number), Footer::new(self.space, self.form, &part.entries));
        let tail = [cast_slice(&part.entries), bytes_of(&footer)].concat();
        self.destination.write_at(&name, part.bytes, &tail)?;
        let length = part.bytes + tail.len() as u64;
        self.destination.close(&name, length)?;
        self.sealed.lock().unwrap().push(summary(part.number, length, &footer, &part.entries));
        Ok(())
    }

    /// Ends the open part, so that the next run can adopt it. Every record so far must have been written whole.
    pub fn close_part(&mut self) -> Result<()> {
        let open = self.open.get_mut().unwrap();
        let part = (!open.entries.is_empty()).then(|| open.close(self.stride));
        part.map_or(Ok(()), |part| self.seal(part))
    }

    /// Makes every record so far durable.
    pub fn sync(&mut self) -> Result<()> {
        self.close_part().and_then(|()| self.destination.sync())
    }

    /// Does that, and gives the parts that were made.
    pub fn flush(&mut self) -> Result<Vec<PartSummary>> {
        self.sync()?;
        let mut parts = std::mem::take(self.sealed.get_mut().unwrap());
        parts.sort_unstable_by_key(|part| part.number);
        Ok(parts)
    }
}
