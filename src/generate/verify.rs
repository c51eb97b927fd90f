//! The order of the checks of `verify`, for the command and for Python.

use super::audit::{Audit, check_depth, has_old_digest};
use crate::error::{Error, Result};
use crate::table::Table;

/// What `verify` is asked for, beyond the checksums.
pub(crate) struct Checks {
    /// As `parse_digest` gives it.
    pub digest: Option<String>,
    /// How many positions.
    pub sample: Option<u64>,
    /// Up to which total.
    pub deep: Option<u32>,
}

impl Audit {
    /// Makes some checks, the quickest first. Gives the files at fault, which leave the others unmade.
    pub(crate) fn verify(&self, table: &Table, checks: &Checks) -> Result<Vec<Error>> {
        checks.deep.map_or(Ok(()), |max_total| check_depth(table, max_total))?;
        let faults = self.faults(table)?;
        if faults.is_empty() {
            let mut of_bits = checks.digest.iter().filter(|digest| !has_old_digest(table, digest));
            of_bits.try_for_each(|digest| self.has_digest(table, digest))?;
            checks.sample.map_or(Ok(()), |count| self.sample(table, count))?;
            checks.deep.map_or(Ok(()), |max_total| self.deep(table, max_total))?;
        }
        Ok(faults)
    }
}
