//! Counting and fingerprinting the bits of one strip after another.

use std::ops::Range;

use itertools::izip;

use super::tally::Tally;
use crate::bits::{BitRow, Isa, ROW_BITS, Tile, Words, nonzero_bytes, set_bits};
use crate::engine::Cells;
use crate::rank::{Key, Layout, Sides};

/// A run of cells has at most a tile's columns.
const DIGITS: usize = ROW_BITS.ilog2() as usize + 1;

/// Consecutive cores of a strip that have one class.
struct Lanes {
    class: Sides,
    /// The words that have any of them.
    words: Range<usize>,
    mask: BitRow,
}

pub(crate) struct Counter<'a> {
    layout: &'a Layout,
    isa: Isa,
    pub tally: Tally,
    /// These are of the present strip.
    weight: u32,
    lanes: Vec<Lanes>,
    /// For each four cores, the sum of the keys of each choice among them. So a byte takes two lookups.
    sums: Box<[[u64; 16]; ROW_BITS / 4]>,
    /// For cold and hot bits, the binary digits of each lane's count in a run; and room for adding.
    digits: [[BitRow; DIGITS]; 2],
    carries: Box<Tile>,
}

impl<'a> Counter<'a> {
    pub fn new(layout: &'a Layout, isa: Isa) -> Self {
        let tally = Tally::new(layout.max_total);
        Self {
            layout,
            isa,
            tally,
            weight: 0,
            lanes: Vec::new(),
            sums: bytemuck::zeroed_box(),
            digits: Default::default(),
            carries: Tile::boxed(),
        }
    }

    /// `keys` has that of each core.
    pub fn begin_strip(&mut self, weight: u32, cores: Range<u64>, keys: &[Key]) {
        self.weight = weight;
        self.lanes.clear();
        for group in self.layout.groups(weight, cores.clone()) {
            let lanes = (group.cores.start - cores.start) as usize..(group.cores.end - cores.start) as usize;
            if self.lanes.last().is_none_or(|last| last.class != group.class) {
                self.lanes.push(Lanes {
                    class: group.class,
                    words: lanes.start / 64..0,
                    mask: BitRow::default(),
                });
            }
            let last = self.lanes.last_mut().expect("there is one for this class");
            last.words.end = lanes.end.div_ceil(64);
            set_bits(&mut last.mask, lanes);
        }
        for (sums, keys) in self.sums.iter_mut().zip(keys.chunks(4)) {
            let key = |nth: usize| keys.get(nth).map_or(0, |key| key.value());
            let low = [0, key(0), key(1), key(0) + key(1)];
            let high = [0, key(2), key(3), key(2) + key(3)];
            *sums = std::array::from_fn(|choice| low[choice % 4] + high[choice / 4]);
        }
    }

    pub fn put(&mut self, cells: Cells) {
        self.isa.run(
            #[inline(always)]
            || {
                self.count(cells);
                self.add_keys(cells);
            },
        );
    }

    /// A strip may have dozens of classes. So the rows are first added up lane by lane, and only the digits of those
    /// sums are counted class by class.
    #[inline(always)]
    fn count(&mut self, cells: Cells) {
        let mut digits = 0;
        for (rows, sums) in [cells.cold, cells.hot].into_iter().zip(&mut self.digits) {
            digits = add_rows(rows, &mut self.carries, sums);
        }
        for lanes in &self.lanes {
            let mut nulls = [0; 2];
            for word in lanes.words.clone() {
                let mask = lanes.mask[word % 8];
                for (digit, cold, hot) in izip!(0..digits, &self.digits[0], &self.digits[1]) {
                    nulls[0] += u64::from((cold[word % 8] & mask).count_ones()) << digit;
                    nulls[1] += u64::from((hot[word % 8] & mask).count_ones()) << digit;
                }
            }
            self.tally.nulls.add(lanes.class.plus(cells.run.class), nulls);
        }
    }

    /// Null positions are rare, so this goes by the nonzero bytes.
    #[inline(always)]
    fn add_keys(&mut self, cells: Cells) {
        let valid = u64::MAX >> (64 - 8 * cells.words);
        // The two halves of each product are summed apart, and reduced only once.
        let mut halves = [0u128; 2];
        for (row, &column) in cells.cold.iter().zip(cells.keys) {
            let bytes: &[u8; 64] = bytemuck::cast_ref(row);
            let mut left = nonzero_bytes(self.isa, row) & valid;
            let mut sum = 0u128;
            while left != 0 {
                let at = left.trailing_zeros() as usize % 64;
                let byte = usize::from(bytes[at]);
                sum += u128::from(self.sums[2 * at][byte % 16] + self.sums[2 * at + 1][byte / 16]);
                left &= left - 1;
            }
            let product = u128::from(Key::folded(sum)) * u128::from(column.value());
            halves[0] += u128::from(product as u64);
            halves[1] += product >> 64;
        }
        self.tally.keys[(self.weight + cells.run.class.weight()) as usize] +=
            Key::reduced(halves[0]) + Key::reduced(halves[1]) * Key::reduced(1 << 64);
    }
}

/// Adds two rows to a digit, lane by lane, and gives the carry.
#[inline(always)]
fn add_two(digit: &mut BitRow, first: BitRow, second: BitRow) -> BitRow {
    let odd = first.xor(second);
    let carry = first.and(second).or(odd.and(*digit));
    *digit = digit.xor(odd);
    carry
}

/// Writes the binary digits of the sum of some rows, lane by lane, and gives how many there are.
#[inline(always)]
fn add_rows(rows: &[BitRow], carries: &mut Tile, digits: &mut [BitRow; DIGITS]) -> usize {
    let (pairs, odd) = rows.as_chunks::<2>();
    let mut digit = odd.first().copied().unwrap_or_default();
    for (carry, &[first, second]) in carries.0.iter_mut().zip(pairs) {
        *carry = add_two(&mut digit, first, second);
    }
    digits[0] = digit;
    let mut left = pairs.len();
    let mut written = 1;
    while left > 0 {
        let mut digit = if left % 2 == 1 { carries.0[left - 1] } else { BitRow::default() };
        left /= 2;
        for pair in 0..left {
            carries.0[pair] = add_two(&mut digit, carries.0[2 * pair], carries.0[2 * pair + 1]);
        }
        digits[written] = digit;
        written += 1;
    }
    written
}
