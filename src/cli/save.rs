//! Results that go to a file. A file is replaced whole or not at all, and only by another of its kind.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::cli::signals::interrupt_on_signal;
use crate::cli::status::closed_pipe;
use crate::error::{Error, ErrorKind, Result};
use crate::graph::opens_digraph;
use crate::interrupt::Interrupt;

/// How much of a file is read to tell its kind: room for a licence in a comment at its top.
const OPENING_BYTES: u64 = 1 << 16;

/// A kind of file that a command writes.
#[derive(Clone, Copy)]
pub struct FileKind {
    /// What completes "this file is not".
    pub name: &'static str,
    /// Whether a file that starts with these bytes is of the kind.
    pub opens_with: fn(&[u8]) -> bool,
}

impl FileKind {
    pub const DOT: Self = Self { name: "a digraph in DOT", opens_with: |start| opens_digraph(&text(start)) };
    pub const PNG: Self =
        Self { name: "a PNG picture", opens_with: |start| start.starts_with(b"\x89PNG\r\n\x1a\n") };
    pub const SVG: Self = Self { name: "an SVG picture", opens_with: |start| opens_svg(&text(start)) };
}

fn text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Whether the first element is `svg`. A page of HTML may hold one further in.
fn opens_svg(text: &str) -> bool {
    let mut rest = text.trim_start();
    while let Some((_, closing)) = [("<!--", "-->"), ("<?", "?>"), ("<!DOCTYPE svg", ">")]
        .iter()
        .find(|(mark, _)| rest.starts_with(mark))
    {
        rest = rest.split_once(closing).map_or("", |(_, after)| after.trim_start());
    }
    rest.starts_with("<svg")
}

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

/// Writes the file at a path, or the one that a link there leads to. A pipe or a device is written through.
pub fn save(
    path: &Path,
    kind: FileKind,
    write: impl FnOnce(&mut BufWriter<Watched>) -> io::Result<()>,
) -> Result<()> {
    let interrupt = interrupt_on_signal();
    let fill = |file: &File| {
        let mut out = BufWriter::new(Watched(file, interrupt));
        write(&mut out).and_then(|()| out.flush())
    };
    let saved = match path.metadata() {
        Ok(found) if !found.is_file() => File::create(path).and_then(|stream| fill(&stream)),
        // As `/dev/stdout` is under `>>`. What is printed later must follow it, in the same file.
        Ok(_) if let Some(stdout) = Handle::stdout().ok().filter(|stdout| is_file_at(stdout, path)) => {
            fill(stdout.as_file())
        }
        Ok(_) => check_replaceable(path, kind).and_then(|()| replace(&fs::canonicalize(path)?, fill)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => replace(&end_of_links(path), fill),
        Err(cause) => Err(cause),
    };
    saved.map_err(|cause| match cause.downcast::<Error>() {
        Ok(error) => error,
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => closed_pipe(),
        Err(cause) => Error::new(ErrorKind::Io, format!("cannot write: {cause}")).at(path),
    })
}

/// Whether an open file is the regular one at a path. Opening a pipe to find out might wait for ever.
pub fn is_file_at(open: &Handle, path: &Path) -> bool {
    path.is_file() && Handle::from_path(path).is_ok_and(|found| found == *open)
}

fn check_replaceable(path: &Path, kind: FileKind) -> io::Result<()> {
    let file = File::open(path)?;
    let mut start = Vec::new();
    (&file).take(OPENING_BYTES).read_to_end(&mut start)?;
    let fault = if !start.is_empty() && !(kind.opens_with)(&start) {
        format!("is not {}", kind.name)
    } else if file.metadata()?.permissions().readonly() {
        "is read-only".to_owned()
    } else {
        return Ok(());
    };
    let refusal = Error::input(format!("this file {fault}, so it is not replaced"));
    Err(io::Error::other(refusal.advise("name another, or remove it first").at(path)))
}

/// Where a missing file is to be made. Links that form a loop fail earlier, and not as a missing file.
fn end_of_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    while let Ok(next) = path.read_link() {
        path.pop();
        path.push(next);
    }
    path
}

fn replace(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let draft =
        tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |at| File::create_new(at))?;
    #[cfg(unix)]
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    fill(draft.as_file())?;
    // Some file systems report a failed write only here.
    draft.as_file().sync_all()?;
    Ok(draft.persist(&path).map(drop)?)
}
