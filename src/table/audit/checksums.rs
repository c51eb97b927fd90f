//! Finding damage by checksums.

use rayon::prelude::*;

use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::table::format::{FORMAT, Part, damaged, unless_damaged};
use crate::table::read::{Edition, Table};

impl Table {
    /// Tests every stored byte, and gives one error for each file at fault. `checked` is told the size
    /// of each file that is done.
    pub(crate) fn faults(&self, interrupt: &Interrupt, checked: &(dyn Fn(u64) + Sync)) -> Result<Vec<Error>> {
        let mut edition = self.latest();
        loop {
            let faults = edition.faults(interrupt, checked)?;
            match faults.first().and_then(|_| self.move_on(&edition)) {
                Some(later) => edition = later,
                None => return Ok(faults),
            }
        }
    }
}

impl Edition {
    fn faults(&self, interrupt: &Interrupt, checked: &(dyn Fn(u64) + Sync)) -> Result<Vec<Error>> {
        let fault = |part: &Part| {
            let fault = self.contents.check(part, interrupt).err();
            checked(part.summary.bytes);
            fault
        };
        let mut faults: Vec<_> =
            self.contents.parts.list.par_iter().with_max_len(1).filter_map(fault).collect();
        if let Some(at) = faults.iter().position(|fault| fault.kind() == ErrorKind::Interrupted) {
            return Err(faults.swap_remove(at));
        }
        self.manifest.census.iter().for_each(|census| checked(census.bytes));
        let digest = match self.manifest.format {
            FORMAT => self.census_file().map(|census| census.digest()),
            // Its counts are in its parts.
            1 if !faults.is_empty() => return Ok(faults),
            // The digests of the old formats are only recorded.
            _ => self.counts().map(|_| self.manifest.digest.clone()),
        };
        match unless_damaged(digest)? {
            Ok(digest) if digest == self.manifest.digest => {}
            Ok(_) => faults.push(damaged(
                self.contents.parts.source.place(),
                "it does not have the digest that its manifest names",
            )),
            Err(fault) => faults.push(fault),
        }
        Ok(faults)
    }
}
