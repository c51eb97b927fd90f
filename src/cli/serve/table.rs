//! The server's table: whichever `lookup` would use at the moment.

use std::{fs, io};

use crate::cli::args::Global;
use crate::error::{Error, Result};
use crate::explore::TablePlace;
use crate::table::{MANIFEST, Table};

impl TablePlace for Global {
    fn manifest(&self) -> Result<Option<Vec<u8>>> {
        let path = self.table_dir().join(MANIFEST);
        match fs::read(&path) {
            Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                Ok(None)
            }
            text => text.map(Some).map_err(|cause| Error::io(&path, cause)),
        }
    }

    fn open(&self) -> Result<Option<Table>> {
        self.optional_table()
    }
}
