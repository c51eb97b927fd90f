//! Formats 1 and 2, which are only read. They offer their blocks, and the counts that they have stored.
//!
//! Both lay every space out in blocks. Where rows cancel they **fold** single sticks: a block then stands for every
//! number of them that has the same difference between the sides.

mod format1;
mod format2;

use std::sync::Arc;

use super::blocks::{Blocks, Index, PackedBlocks};
use super::format::{Counts, Manifest, Parts, unless_damaged};
use crate::error::Result;
use crate::rank::Space;
pub(super) use format1::{check_part as check_part_of_format_1, summary as summary_of_format_1};
pub(crate) use format2::is_old_census;

/// Folding needs cancellation, and room for any number of single sticks on both sides.
pub(super) fn folds(space: Space) -> bool {
    !space.misere
        && [space.bland, space.spicy].iter().all(|side| side.rows.is_none() && side.longest != Some(0))
}

fn index(parts: &Parts) -> Result<Index> {
    let space = parts.kind.space;
    // In misère play they store every block.
    Index::with_rules(space, parts.reach, folds(space), !space.misere)
}

pub(super) fn blocks(parts: &Arc<Parts>) -> Result<Blocks> {
    let index = Arc::new(index(parts)?);
    Ok(match parts.kind.format {
        1 => Blocks::new(Arc::clone(&index), format1::WholeBlocks::new(Arc::clone(parts), index)),
        _ => Blocks::new(Arc::clone(&index), PackedBlocks::new(Arc::clone(parts), index)),
    })
}

/// The null pairs of the stored blocks of a table, up to its total.
pub(super) fn counts(parts: &Parts, manifest: Option<&Manifest>, max_total: u32) -> Result<Counts> {
    match parts.kind.format {
        1 => format1::counts(parts, &index(parts)?, max_total),
        _ => format2::counts(&*parts.source, max_total, manifest.and_then(|it| it.census.as_ref())),
    }
}

/// What can still be told of an old table, for the conversion to agree with.
pub(crate) struct Salvage {
    pub format: u32,
    pub max_total: u32,
    /// Unless damage has taken them.
    pub counts: Option<Counts>,
}

/// `parts` are its whole parts, and `names` those of the files beside them. Gives `None` if it has no whole layer.
pub(crate) fn salvage(
    parts: &Parts,
    manifest: Option<&Manifest>,
    names: &[String],
) -> Result<Option<Salvage>> {
    let format = parts.kind.format;
    let max_total = match manifest {
        Some(manifest) => manifest.max_total,
        None if format == 1 => format1::last_whole_layer(parts, &index(parts)?),
        None => names.iter().filter_map(|name| format2::total_of(name)).max(),
    };
    let Some(max_total) = max_total else { return Ok(None) };
    if format == 1 && parts.reach < max_total {
        return Ok(Some(Salvage { format, max_total, counts: None }));
    }
    Ok(Some(Salvage { format, max_total, counts: unless_damaged(counts(parts, manifest, max_total))?.ok() }))
}
