//! Transposes between the two forms of a strip of at most 512 cores: a row for each core, and a
//! column of at most eight words for each bit of those rows.
//!
//! Sixty-four columns are eight 64 × 64 squares side by side. The same shifts and masks transpose all
//! of them at once, a square in each vector lane.

use super::words_for;

const LANES: usize = 8;
type Squares = [[u64; LANES]; 64];

/// Swaps the off-diagonal quarters of the squares of side `2 * SIDE`, whose halves are `gap` apart.
#[inline(always)]
fn swap_quarters<const SIDE: usize>(rows: &mut [[u64; 4]; 8], gap: usize) {
    let mask = u64::MAX / ((1 << SIDE) + 1);
    for pair in 0..4 {
        let upper = pair / gap * 2 * gap + pair % gap;
        let (top, bottom) = (rows[upper], rows[upper + gap]);
        let swap: [u64; 4] = std::array::from_fn(|lane| ((top[lane] >> SIDE) ^ bottom[lane]) & mask);
        rows[upper] = std::array::from_fn(|lane| top[lane] ^ (swap[lane] << SIDE));
        rows[upper + gap] = std::array::from_fn(|lane| bottom[lane] ^ swap[lane]);
    }
}

/// Three of the six rounds at a time, on as many rows as the vector registers hold.
#[inline(always)]
fn transpose_squares(squares: &mut Squares, lanes: usize) {
    let halves: &mut [[[u64; 4]; 2]; 64] = bytemuck::cast_mut(squares);
    for half in 0..lanes.div_ceil(4).min(2) {
        for first in 0..8 {
            let mut rows = std::array::from_fn(|i| halves[first + 8 * i][half]);
            swap_quarters::<32>(&mut rows, 4);
            swap_quarters::<16>(&mut rows, 2);
            swap_quarters::<8>(&mut rows, 1);
            (0..8).for_each(|i| halves[first + 8 * i][half] = rows[i]);
        }
        for eight in halves.as_chunks_mut::<8>().0 {
            let mut rows = std::array::from_fn(|i| eight[i][half]);
            swap_quarters::<4>(&mut rows, 4);
            swap_quarters::<2>(&mut rows, 2);
            swap_quarters::<1>(&mut rows, 1);
            (0..8).for_each(|i| eight[i][half] = rows[i]);
        }
    }
}

/// Writes the columns of `cores` rows. Their padding is zero.
#[inline(always)]
pub(crate) fn to_columns(rows: &[u64], cores: usize, columns: &mut [u64]) {
    let (lanes, stride) = (words_for(cores), rows.len() / cores);
    let mut squares = [[0; LANES]; 64];
    for (word, columns) in columns.chunks_mut(64 * lanes).enumerate() {
        if cores < 64 * LANES {
            squares = [[0; LANES]; 64];
        }
        for (lane, rows) in (0..LANES).zip(rows.chunks(64 * stride)) {
            for (square, row) in squares.iter_mut().zip(rows.chunks(stride)) {
                square[lane] = row[word];
            }
        }
        transpose_squares(&mut squares, lanes);
        if lanes == LANES {
            columns.copy_from_slice(&squares.as_flattened()[..columns.len()]);
        } else {
            for (column, square) in columns.chunks_mut(lanes).zip(&squares) {
                column.copy_from_slice(&square[..lanes]);
            }
        }
    }
}

/// ORs columns into the `cores` rows that they make.
#[inline(always)]
pub(crate) fn or_from_columns(columns: &[u64], cores: usize, rows: &mut [u64]) {
    let (lanes, stride) = (words_for(cores), rows.len() / cores);
    let mut squares = [[0; LANES]; 64];
    for (word, columns) in columns.chunks(64 * lanes).enumerate() {
        if lanes == LANES {
            squares.as_flattened_mut()[..columns.len()].copy_from_slice(columns);
        } else {
            for (square, column) in squares.iter_mut().zip(columns.chunks(lanes)) {
                square[..lanes].copy_from_slice(column);
            }
        }
        squares[columns.len() / lanes..].fill([0; LANES]);
        transpose_squares(&mut squares, lanes);
        for (lane, rows) in (0..LANES).zip(rows.chunks_mut(64 * stride)) {
            for (square, row) in squares.iter().zip(rows.chunks_mut(stride)) {
                row[word] |= square[lane];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use bitvec::prelude::*;

    use super::super::Isa;
    use super::*;

    #[test]
    fn every_instruction_set_transposes_as_single_bits_do() {
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..200 {
            let cores = if round % 3 == 0 { 512 } else { random.usize(1..=512) };
            let width = random.usize(1..300);
            let (across, down) = (words_for(width), words_for(cores));
            let (mut rows, mut columns) = (vec![0u64; cores * across], vec![0u64; width * down]);
            for (core, bit) in itertools::iproduct!(0..cores, 0..width) {
                let set = random.bool();
                rows[core * across..].view_bits_mut::<Lsb0>().set(bit, set);
                columns[bit * down..].view_bits_mut::<Lsb0>().set(core, set);
            }
            for isa in [Isa::BASELINE, Isa::best()] {
                let (mut found_rows, mut found_columns) = (vec![0; rows.len()], vec![!0; columns.len()]);
                isa.run(
                    #[inline(always)]
                    || {
                        to_columns(&rows, cores, &mut found_columns);
                        or_from_columns(&columns, cores, &mut found_rows);
                    },
                );
                assert!(found_columns == columns && found_rows == rows, "{isa:?} {cores} × {width}");
            }
        }
    }
}
