//! Reading and writing the bland lines of one strip.
//!
//! A line is 1, 2 or 4 bytes, or whole words. The strip's own rows are always whole words.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use crate::bits::{or_from_columns, or_into};
use crate::rank::{Run, Strip};

/// Calls a function that is generic over the bytes of a narrow line, with `WORDS` for a wide one.
macro_rules! by_width {
    ($bytes:expr, $($function:ident).+($($argument:expr),*)) => {
        match $bytes {
            1 => $($function).+::<1>($($argument),*),
            2 => $($function).+::<2>($($argument),*),
            4 => $($function).+::<4>($($argument),*),
            _ => $($function).+::<WORDS>($($argument),*),
        }
    };
}
const WORDS: usize = 8;

#[inline(always)]
fn or_into_rows<const BYTES: usize>(rows: &mut [u64], lines: &[u8]) {
    if BYTES == WORDS {
        return or_into(rows, cast_slice(lines));
    }
    for (row, line) in rows.iter_mut().zip(lines.as_chunks::<BYTES>().0) {
        *row |= u64::from_le_bytes(std::array::from_fn(|at| if at < BYTES { line[at] } else { 0 }));
    }
}

#[inline(always)]
fn or_into_lines<const BYTES: usize>(lines: &mut [u8], rows: &[u64]) {
    if BYTES == WORDS {
        return or_into(cast_slice_mut(lines), rows);
    }
    for (line, row) in lines.as_chunks_mut::<BYTES>().0.iter_mut().zip(rows) {
        *line = std::array::from_fn(|at| line[at] | row.to_le_bytes()[at]);
    }
}

#[inline(always)]
fn clear(rows: &mut Vec<u64>, cores: usize, line_bytes: usize) {
    rows.clear();
    rows.resize(cores * line_bytes.div_ceil(8), 0);
}

/// ORs a strip of a plane into the lines of its own cores. `rows` is scratch.
#[inline(always)]
pub(super) fn or_columns_into(lines: &mut [u8], line_bytes: usize, columns: &[u64], rows: &mut Vec<u64>) {
    let cores = lines.len() / line_bytes;
    clear(rows, cores, line_bytes);
    or_from_columns(columns, cores, rows);
    by_width!(line_bytes, or_into_lines(lines, rows));
}

/// The lines that one strip of bland cores touches, by the length of the row that is lost.
pub(super) struct BlandStrip<'s> {
    pub strip: &'s Strip,
    pub line_bytes: usize,
    pub lines: Vec<&'s mut [u8]>,
}

impl BlandStrip<'_> {
    /// The words of a run's cores, and the bytes of its lines.
    #[inline(always)]
    fn locate<const BYTES: usize>(&self, run: Run) -> (Range<usize>, Range<usize>) {
        let (words, lines) = run.words(if BYTES == WORDS { self.line_bytes / 8 } else { 1 });
        (words, lines.start * BYTES..lines.end * BYTES)
    }

    /// Makes each core's row: the positions with a move in that core to a null one.
    #[inline(always)]
    pub fn gather(&self, rows: &mut Vec<u64>) {
        clear(rows, self.strip.cores, self.line_bytes);
        by_width!(self.line_bytes, self.gather_runs(rows));
    }

    #[inline(always)]
    fn gather_runs<const BYTES: usize>(&self, rows: &mut [u64]) {
        for &run in &self.strip.runs {
            let (cores, lines) = self.locate::<BYTES>(run);
            or_into_rows::<BYTES>(&mut rows[cores], &self.lines[usize::from(run.row)][lines]);
        }
    }

    /// ORs finished cold bits into the lines. `rows` is scratch.
    #[inline(always)]
    pub fn scatter(&mut self, cold: &[u64], rows: &mut Vec<u64>) {
        clear(rows, self.strip.cores, self.line_bytes);
        or_from_columns(cold, self.strip.cores, rows);
        by_width!(self.line_bytes, self.scatter_runs(rows));
    }

    #[inline(always)]
    fn scatter_runs<const BYTES: usize>(&mut self, rows: &[u64]) {
        for runs in [&self.strip.runs, &self.strip.starts] {
            for &run in runs {
                let ((cores, lines), to) =
                    (self.locate::<BYTES>(run), &mut *self.lines[usize::from(run.row)]);
                if !to.is_empty() {
                    or_into_lines::<BYTES>(&mut to[lines], &rows[cores]);
                }
            }
        }
    }
}
