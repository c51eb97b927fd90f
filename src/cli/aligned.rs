//! Tables of numbers as text.

use itertools::Itertools;

use crate::cli::output::TextOut;
use crate::error::Result;

/// Prints rows with their cells aligned on the right. It goes through them twice and keeps none, where `tabwriter`
/// would hold them all.
pub fn print_aligned(rows: impl Iterator<Item = Vec<String>> + Clone) -> Result<()> {
    let mut widths = Vec::new();
    for row in rows.clone() {
        widths.resize(row.len(), 0);
        widths.iter_mut().zip(row).for_each(|(width, cell)| *width = cell.chars().count().max(*width));
    }
    let mut out = TextOut::new();
    for row in rows {
        out.line(row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:>width$}")).join("  "))?;
    }
    out.flush()
}
