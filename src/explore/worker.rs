//! The WebAssembly module: what it exports to `web/site/worker.js`, and the table that it reads through it.
//!
//! Bytes go in by the *inbox*: the worker learns or tells their number, and copies them when asked to.

#![expect(unsafe_code, reason = "every export and import of a module is")]

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::explorer::{Explorer, Response};
use crate::error::{Error, ErrorKind};
use crate::interrupt::Interrupt;
use crate::table::{Files, Table};

// What `fetch` gives in the place of a size. After any other negative number, the worker tells the cause.
const MISSING: f64 = -1.0;
const CUT_SHORT: f64 = -2.0;

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// Puts a range of a table's file in the inbox, or with `len` 0 all of it. Gives the size of the file.
    fn fetch(name: *const u8, name_len: usize, offset: f64, len: usize) -> f64;
    safe fn inbox_len() -> usize;
    fn copy_inbox(to: *mut u8);
    fn respond(status: u32, json: *const u8, json_len: usize);
}

thread_local! {
    static EXPLORER: RefCell<Explorer> = RefCell::new(Explorer::new(None, Interrupt::new()));
}

fn inbox() -> Vec<u8> {
    let mut bytes = vec![0; inbox_len()];
    // SAFETY: the worker writes as many bytes as it has just said.
    unsafe { copy_inbox(bytes.as_mut_ptr()) };
    bytes
}

fn send(Response { status, json }: Response) {
    // SAFETY: the worker only reads these bytes, before it returns.
    unsafe { respond(status.into(), json.as_ptr(), json.len()) }
}

/// Answers the question in the inbox, `TOPIC?QUERY`.
#[unsafe(no_mangle)]
extern "C" fn ask() {
    let question = String::from_utf8_lossy(&inbox()).into_owned();
    let (topic, query) = question.split_once('?').unwrap_or((&question, ""));
    send(EXPLORER.with_borrow_mut(|explorer| explorer.respond(topic, query)));
}

/// Opens the site's table, and responds only if that fails.
#[unsafe(no_mangle)]
extern "C" fn open_table() {
    let missing = || Error::new(ErrorKind::Damaged, "its manifest is missing").at(Hosted.place());
    match Table::read(Arc::new(Hosted)).and_then(|table| table.ok_or_else(missing)) {
        Ok(table) => EXPLORER.set(Explorer::new(Some(Arc::new(table)), Interrupt::new())),
        Err(error) => send(error.into()),
    }
}

/// The table beside the page.
struct Hosted;

impl Hosted {
    /// The size of a file, and the bytes asked for.
    fn get(name: &str, offset: u64, len: usize) -> io::Result<(u64, Vec<u8>)> {
        // SAFETY: the worker only reads the name, before it returns.
        match unsafe { fetch(name.as_ptr(), name.len(), offset as f64, len) } {
            MISSING => Err(io::ErrorKind::NotFound.into()),
            CUT_SHORT => Err(io::ErrorKind::UnexpectedEof.into()),
            ..0.0 => Err(io::ErrorKind::NetworkDown.into()),
            size => Ok((size as u64, inbox())),
        }
    }
}

impl Files for Hosted {
    fn place(&self) -> &Path {
        Path::new("table")
    }

    fn size(&self, name: &str) -> io::Result<u64> {
        Ok(Self::get(name, 0, 1)?.0)
    }

    fn read_at(&self, name: &str, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        io::Read::read_exact(&mut &Self::get(name, offset, bytes.len())?.1[..], bytes)
    }

    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        Ok(Self::get(name, 0, 0)?.1)
    }
}
