//! A table that may appear, grow, be replaced or be mended while the explorer runs.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::Result;
use crate::table::Table;

/// Where the explorer's table is, or may come to be.
pub(crate) trait TablePlace: Send + Sync {
    /// The text of its manifest as it is now, or `None` if there is no table.
    fn manifest(&self) -> Result<Option<Vec<u8>>>;
    /// Gives `None` if the table holds nothing yet.
    fn open(&self) -> Result<Option<Table>>;
}

pub(crate) struct FollowedTable {
    place: Box<dyn TablePlace>,
    /// Kept, with its caches, while the manifest stays the same.
    opened: Mutex<Option<Opened>>,
}

struct Opened {
    manifest: Vec<u8>,
    table: Option<Arc<Table>>,
}

impl FollowedTable {
    pub fn new(place: impl TablePlace + 'static) -> Self {
        Self { place: Box::new(place), opened: Mutex::default() }
    }

    /// The table as it is now. This costs one reading of its manifest.
    pub(super) fn current(&self) -> Result<Option<Arc<Table>>> {
        let Some(manifest) = self.place.manifest()? else {
            self.close();
            return Ok(None);
        };
        let mut opened = self.opened();
        let latest = match opened.take() {
            Some(kept) if kept.manifest == manifest => kept,
            _ => Opened { manifest, table: self.place.open()?.map(Arc::new) },
        };
        Ok(opened.insert(latest).table.clone())
    }

    /// Makes the next question open it afresh. A file can be mended under the same manifest.
    pub(super) fn close(&self) {
        *self.opened() = None;
    }

    fn opened(&self) -> MutexGuard<'_, Option<Opened>> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
