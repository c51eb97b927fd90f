//! The errors of files that are not what was stored.

use std::fmt::Display;
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};

pub(crate) fn damaged(path: &Path, why: impl Display) -> Error {
    let advice = "copy the table again, or repair it with `spicy-nim generate`";
    Error::new(ErrorKind::Damaged, format!("damaged: {why}")).advise(advice).at(path)
}

/// Sets damage aside, since it can be repaired. Other errors stay errors.
pub(crate) fn unless_damaged<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error.kind() != ErrorKind::Damaged => Err(error),
        result => Ok(result),
    }
}
