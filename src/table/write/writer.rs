//! Writing records into parts, from any number of threads. Only finding a place is done under the lock.

use std::sync::Mutex;

use bytemuck::{bytes_of, cast_slice};

use super::encoder::Record;
use crate::error::Result;
use crate::rank::Space;
use crate::table::format::{Destination, Entry, Footer, Form, Part, PartSummary, summary};
use crate::team::Seat;

/// A lookup reads all the entries of a part: this keeps them to 48 KiB.
const MOST_RECORDS: usize = 1024;
/// Small parts reach the disk while the next records are computed. Parts grow with the table, so that its
/// manifest stays short, but with a last record stay below 24 MiB: some hosts take no more than 25.
const LEAST_FULL_BYTES: u64 = 8 << 20;
const MOST_FULL_BYTES: u64 = 21 << 20;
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
            let number = open.number;
            let offset = open.bytes;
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
        let name = Part::name_of(part.number);
        let footer = Footer::new(self.space, self.form, &part.entries);
        let tail = [cast_slice(&part.entries), bytes_of(&footer)].concat();
        self.destination.write_at(&name, part.bytes, &tail)?;
        let length = part.bytes + tail.len() as u64;
        self.destination.close(&name, length)?;
        self.sealed.lock().unwrap().push(summary(part.number, length, &footer, &part.entries));
        Ok(())
    }

    /// Ends the open part, so that the next run can adopt it. Every record so far must have been written whole.
    pub fn close_part(&self) -> Result<()> {
        let mut open = self.open.lock().unwrap();
        let part = (!open.entries.is_empty()).then(|| open.close(self.stride));
        part.map_or(Ok(()), |part| self.seal(part))
    }

    /// Makes every record so far durable.
    pub fn sync(&self) -> Result<()> {
        self.close_part().and_then(|()| self.destination.sync())
    }

    /// Does that, and gives the parts that were made.
    pub fn flush(&self) -> Result<Vec<PartSummary>> {
        self.sync()?;
        let mut parts = std::mem::take(&mut *self.sealed.lock().unwrap());
        parts.sort_unstable_by_key(|part| part.number);
        Ok(parts)
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;

    use super::*;

    struct Nowhere;

    impl Destination for Nowhere {
        fn write_at(&self, _: &str, _: u64, _: &[u8]) -> Result<()> {
            Ok(())
        }

        fn close(&self, _: &str, _: u64) -> Result<()> {
            Ok(())
        }

        fn sync(&self) -> Result<()> {
            Ok(())
        }

        fn replace(&self, _: &str, _: &[u8]) -> Result<()> {
            Ok(())
        }
    }

    /// The largest record is a task of 8192 cells in both streams: 1 MiB, and an eighth more for its maps.
    #[test]
    fn parts_grow_with_the_table_but_stay_below_24_mib() {
        let mut random = fastrand::Rng::with_seed(3);
        let bytes = vec![0; 2 << 20];
        let writer = PartWriter::new(&Nowhere, Space::default(), Form::Full, 0);
        for _ in 0..10_000 {
            let bytes = &bytes[random.usize(..bytes.len())..];
            writer.add(Record { entry: Entry::zeroed(), bytes }).unwrap();
        }
        let largest = writer.flush().unwrap().iter().map(|part| part.bytes).max().unwrap();
        assert!((20 << 20..24 << 20).contains(&largest), "{largest}");
    }
}
