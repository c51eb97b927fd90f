//! Results that go to a file.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::error::{Error, ErrorKind, Result};

/// A file is replaced whole or not at all. A pipe, a device or a link is written through.
pub fn save(path: &Path, write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::new(file);
        write(&mut out).and_then(|()| out.flush())
    };
    let replace = || {
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return fill(&File::create(path)?);
        }
        let path = std::path::absolute(path)?;
        let draft =
            tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |at| File::create_new(at))?;
        fill(draft.as_file())?;
        Ok(draft.persist(&path).map(drop)?)
    };
    replace().map_err(|cause| Error::new(ErrorKind::Io, format!("cannot write: {cause}")).at(path))
}
