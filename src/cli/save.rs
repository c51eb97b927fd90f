//! Results that go to a file.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::closed_pipe;
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;

/// A file that cannot be written after a signal, so that an unfinished draft is removed.
pub struct Watched<'a>(&'a File, Interrupt);

impl Watched<'_> {
    pub fn file(&self) -> &File {
        self.0
    }
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A file is replaced whole or not at all. A pipe, a device or a link is written through.
pub fn save(path: &Path, write: impl FnOnce(&mut BufWriter<Watched>) -> io::Result<()>) -> Result<()> {
    let interrupt = interrupt_on_signal();
    let fill = |file: &File| {
        let mut out = BufWriter::new(Watched(file, interrupt));
        write(&mut out).and_then(|()| out.flush())
    };
    let replace = || {
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return fill(&File::create(path)?);
        }
        let path = std::path::absolute(path)?;
        let draft =
            tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |at| File::create_new(at))?;
        #[cfg(unix)]
        if let Ok(old) = path.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        fill(draft.as_file())?;
        Ok(draft.persist(&path).map(drop)?)
    };
    replace().map_err(|cause| match cause.downcast::<Error>() {
        Ok(error) => error,
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => closed_pipe(),
        Err(cause) => Error::new(ErrorKind::Io, format!("cannot write: {cause}")).at(path),
    })
}
