//! What a table has told its readers, and so what any new bits must agree with.

use crate::error::Result;
use crate::table::{CensusFile, FORMAT, Salvage, census_by_sides};

pub(super) enum Promise {
    /// Of a table of format 3 whose census is whole.
    Census(CensusFile),
    /// Of one that has only its manifest.
    Digest { max_total: u32, digest: String },
    /// Of a table of an older format.
    Old(Salvage),
}

impl Promise {
    pub fn max_total(&self) -> u32 {
        match self {
            Self::Census(census) => census.max_total(),
            Self::Digest { max_total, .. } | Self::Old(Salvage { max_total, .. }) => *max_total,
        }
    }

    /// Whether a census that was just computed agrees, as far as both go. Only a repair stops short of the promise,
    /// and then the census is whole.
    pub fn is_kept_by(&self, new: &CensusFile) -> Result<bool> {
        let shared = self.max_total().min(new.max_total());
        let new = new.truncated(shared);
        Ok(match self {
            Self::Census(census) => census.truncated(shared) == new,
            Self::Digest { digest, .. } => *digest == new.digest(),
            Self::Old(Salvage { counts: None, .. }) => true,
            Self::Old(Salvage { format, counts: Some(counts), .. }) => {
                census_by_sides(new.space, *format, counts)?
                    == census_by_sides(new.space, FORMAT, &new.nulls)?
            }
        })
    }
}
