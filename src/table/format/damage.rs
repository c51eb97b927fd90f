//! The errors of files that are not what was stored.

use std::fmt::Display;
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::remedy::Remedy;

pub(crate) fn damaged(path: &Path, why: impl Display) -> Error {
    Error::new(ErrorKind::Damaged, format!("damaged: {why}")).mended_by(Remedy::RepairTable).at(path)
}

/// Sets damage aside, since it can be repaired. Other errors stay errors.
pub(crate) fn unless_damaged<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.kind() != ErrorKind::Damaged => Err(error),
        result => Ok(result),
    }
}
