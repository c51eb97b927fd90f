//! Finding damage by checksums.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::frames::BlockReader;
use super::manifest::Form;
use super::part::{Part, open};
use super::plane::Shape;
use super::reader::Table;
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::rank::Index;

pub(super) fn damaged(path: &Path, why: impl Display) -> Error {
    let advice = "copy the table again, or repair it with `spicy-nim generate` unless it is compact";
    Error::new(ErrorKind::Damaged, format!("damaged: {why}")).advise(advice).at(path)
}

impl Part {
    /// Tests every byte of the part. The index reaches its last layer.
    pub(crate) fn check(&self, index: &Index, form: Form, interrupt: &Interrupt) -> Result<()> {
        let mut entries = self.entries()?.to_vec();
        entries.sort_unstable_by_key(|entry| entry.offset);
        let file = Arc::new(open(&self.path)?);
        entries.into_iter().try_for_each(|entry| {
            interrupt.check()?;
            let words = Shape::of(index, entry.block).words();
            BlockReader::new(&self.path, Arc::clone(&file), entry, form, words)?.check()
        })
    }
}

impl Table {
    /// Fails if a part is missing or has another size, as in a copy that was cut short.
    pub(crate) fn check_sizes(&self) -> Result<()> {
        self.shelf.parts().iter().try_for_each(Part::check_size)
    }

    /// Tests every stored byte, and gives one error for each file at fault. `checked` is told the size
    /// of each part that is done.
    pub(crate) fn faults(&self, checked: &(dyn Fn(u64) + Sync)) -> Result<Vec<Error>> {
        // The last parts can hold blocks of layers that are not complete yet.
        let last_layer = self.shelf.parts().iter().map(|part| *part.summary.layers.end()).max();
        let index = Index::new(self.space(), last_layer.unwrap_or(0))?;
        let fault = |part: &Part| {
            let fault = part.check(&index, self.shelf.form, &Interrupt::new()).err();
            checked(part.summary.bytes);
            fault
        };
        let mut faults: Vec<_> = self.shelf.parts().par_iter().filter_map(fault).collect();
        if faults.is_empty() && self.shelf.digest(&self.index, self.max_total())? != self.digest() {
            faults.push(damaged(self.dir(), "its parts do not have the digest that its manifest names"));
        }
        Ok(faults)
    }
}
