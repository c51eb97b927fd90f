//! JSON under a checksum: the manifest, the census and the checkpoint.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::damage::damaged;
use crate::error::{Error, ErrorKind, Result};

/// The format that this program writes. It reads all formats up to this one.
pub(crate) const FORMAT: u32 = 3;

/// The one field that every format, past or future, has.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: u32,
    checksum: String,
    #[serde(borrow)]
    table: &'a RawValue,
}

/// The seed tells a newer format from a damaged format number.
fn checksum(table: &RawValue, format: u32) -> String {
    format!("{:016x}", xxh3_64_with_seed(table.get().as_bytes(), format.into()))
}

pub(crate) fn seal(contents: &impl Serialize) -> Vec<u8> {
    let table = serde_json::value::to_raw_value(contents).expect("plain data serialises");
    serde_json::to_vec(&Envelope { format: FORMAT, checksum: checksum(&table, FORMAT), table: &table })
        .expect("plain data serialises")
}

/// The format and the contents of the file at `path`, given its text.
pub(crate) fn unseal<T: DeserializeOwned>(text: &[u8], path: &Path) -> Result<(u32, T)> {
    let unreadable = |cause| damaged(path, format_args!("it cannot be read ({cause})"));
    let Version { format } = serde_json::from_slice(text).map_err(unreadable)?;
    let envelope = serde_json::from_slice::<Envelope>(text);
    let is_sealed_as =
        |&format: &u32| envelope.as_ref().is_ok_and(|it| it.checksum == checksum(it.table, format));
    let sealed_as = (1..=FORMAT).rev().find(is_sealed_as);
    if format > FORMAT && sealed_as.is_none() {
        return Err(newer_format(format).at(path));
    }
    let envelope = envelope.map_err(unreadable)?;
    if sealed_as != Some(format) {
        return Err(damaged(path, "its checksum does not match"));
    }
    Ok((format, serde_json::from_str(envelope.table.get()).map_err(unreadable)?))
}

/// This is not damage, so nothing repairs or removes the file.
pub(in crate::table) fn newer_format(format: u32) -> Error {
    let message = format!("the table has format {format}, which is newer than this program's {FORMAT}");
    Error::new(ErrorKind::Io, message).advise("upgrade spicy-nim to use it")
}
