//! The WebAssembly module: what it exports to `web/site/worker.js`, and the table that it reads through it.
//!
//! Bytes go in by the *inbox*: the worker learns or tells their number, and copies them when asked to.

#![expect(unsafe_code, reason = "every export and import of a module is")]

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::explorer::{Explorer, Response};
use super::{FollowedTable, TablePlace};
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::table::{Files, MANIFEST, Table};

// What `size` and `fetch` give when they fail. After any other negative number, the worker tells the cause.
const MISSING: f64 = -1.0;
const CUT_SHORT: f64 = -2.0;

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// Puts a range of a table's file in the inbox, or with `len` 0 all of it.
    fn fetch(name: *const u8, name_len: usize, offset: f64, len: usize) -> f64;
    fn size(name: *const u8, name_len: usize) -> f64;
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

/// Says that the site has a table.
#[unsafe(no_mangle)]
extern "C" fn use_table() {
    EXPLORER.set(Explorer::new(Some(Arc::new(FollowedTable::new(Hosted))), Interrupt::new()));
}

/// The table beside the page.
struct Hosted;

impl Hosted {
    fn get(name: &str, offset: u64, len: usize) -> io::Result<Vec<u8>> {
        // SAFETY: the worker only reads the name, before it returns.
        checked(unsafe { fetch(name.as_ptr(), name.len(), offset as f64, len) }).map(|_| inbox())
    }
}

fn checked(result: f64) -> io::Result<u64> {
    match result {
        MISSING => Err(io::ErrorKind::NotFound.into()),
        CUT_SHORT => Err(io::ErrorKind::UnexpectedEof.into()),
        ..0.0 => Err(io::ErrorKind::NetworkDown.into()),
        size => Ok(size as u64),
    }
}

impl TablePlace for Hosted {
    fn manifest(&self) -> Result<Option<Vec<u8>>> {
        let missing = || Error::new(ErrorKind::Damaged, "its manifest is missing");
        (self as &dyn Files).read_if_there(MANIFEST)?.ok_or_else(missing).map(Some)
    }

    fn open(&self) -> Result<Option<Table>> {
        Table::read(Arc::new(Self))
    }
}

impl Files for Hosted {
    fn place(&self) -> &Path {
        Path::new("table")
    }

    fn size(&self, name: &str) -> io::Result<u64> {
        // SAFETY: the worker only reads the name, before it returns.
        checked(unsafe { size(name.as_ptr(), name.len()) })
    }

    fn read_at(&self, name: &str, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        io::Read::read_exact(&mut &Self::get(name, offset, bytes.len())?[..], bytes)
    }

    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        Self::get(name, 0, 0)
    }
}
