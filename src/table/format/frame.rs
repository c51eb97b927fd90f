//! A frame: words that are mostly zero, as a map of their nonzero bytes and then those bytes.
//!
//! Each of the two is a zstd frame. That leaves zstd a fifth of the bytes to search.

use std::cell::RefCell;

use bytemuck::cast_slice_mut;
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{self, CParameter, ParamSwitch};

use crate::bits::{BitRow, Isa, SPARE_BYTES, keep_nonzero, spread_bytes};

/// Collects the words of one frame after another.
pub(in crate::table) struct FrameWriter {
    zstd: Compressor<'static>,
    /// Both are longer than what is written.
    map: Vec<u8>,
    nonzero: Vec<u8>,
    words: usize,
    kept: usize,
}

impl FrameWriter {
    /// `level` is zstd's.
    pub fn new(level: i32) -> Self {
        // There are few short repeats, but very uneven bytes. Negative levels would leave those raw.
        let parameters = [
            CParameter::CompressionLevel(level),
            CParameter::MinMatch(7),
            CParameter::LiteralCompressionMode(ParamSwitch::Enable),
        ];
        let mut zstd = Compressor::default();
        for parameter in parameters {
            zstd.set_parameter(parameter).expect("the parameters are within zstd's bounds");
        }
        Self { zstd, map: Vec::new(), nonzero: Vec::new(), words: 0, kept: 0 }
    }

    /// Appends `words` words for each row: its first `N`, and then zeros. Any of those past `words` are zeros.
    #[inline(always)]
    pub fn extend<const N: usize>(&mut self, isa: Isa, rows: &[BitRow], words: usize) {
        self.map.resize(self.map.len().max(self.words + words * rows.len() + SPARE_BYTES), 0);
        self.nonzero.resize(self.nonzero.len().max(self.kept + 8 * N * rows.len() + SPARE_BYTES), 0);
        let maps = &mut self.map[..];
        let nonzero = &mut self.nonzero[..];
        let mut kept = self.kept;
        let mut written = self.words;
        for row in rows {
            let map = keep_nonzero::<N>(isa, row, &mut nonzero[kept..]);
            maps[written..written + 8].copy_from_slice(&map.to_le_bytes());
            kept += map.count_ones() as usize;
            written += words;
        }
        self.kept = kept;
        self.words = written;
    }

    /// Appends the frame to `out`, and begins the next. One of zeros has no bytes.
    pub fn close(&mut self, out: &mut Vec<u8>) {
        for bytes in
            [&self.map[..self.words], &self.nonzero[..self.kept]].into_iter().filter(|_| self.kept > 0)
        {
            out.reserve(zstd_safe::compress_bound(bytes.len()));
            let mut end = std::io::Cursor::new(&mut *out);
            end.set_position(end.get_ref().len() as u64);
            self.zstd.compress_to_buffer(bytes, &mut end).expect("there is room for the worst case");
        }
        self.words = 0;
        self.kept = 0;
    }
}

/// A frame that is decompressed, but not spread out. Any of its words is found at once.
#[derive(Default)]
pub(in crate::table) struct Frame {
    /// A bit for each byte. It is empty in a frame of zeros.
    map: Vec<u64>,
    /// For each word of the map, the nonzero bytes before it.
    before: Vec<u32>,
    nonzero: Vec<u8>,
}

impl Frame {
    /// Gives `None` unless these are the bytes of a frame of that many words.
    pub fn decode(isa: Isa, bytes: &[u8], words: usize) -> Option<Self> {
        thread_local!(static ZSTD: RefCell<Decompressor<'static>> = RefCell::default());
        if bytes.is_empty() {
            return Some(Self::default());
        }
        let decode =
            |frame, out: &mut [u8]| ZSTD.with_borrow_mut(|zstd| zstd.decompress_to_buffer(frame, out).ok());
        let (map_frame, nonzero_frame) =
            bytes.split_at_checked(zstd_safe::find_frame_compressed_size(bytes).ok()?)?;
        let mut map = vec![0u64; words.div_ceil(8)];
        // zstd takes any spare room for scratch, and the padding must stay zero.
        (decode(map_frame, &mut cast_slice_mut(&mut map)[..words])? == words).then_some(())?;
        let mut kept = 0;
        let mut before = vec![0; map.len()];
        isa.run(
            #[inline(always)]
            || {
                for (before, map) in before.iter_mut().zip(&map) {
                    *before = kept;
                    kept += map.count_ones();
                }
            },
        );
        let mut nonzero = vec![0; kept as usize + SPARE_BYTES];
        (decode(nonzero_frame, &mut nonzero)? == kept as usize).then_some(Self { map, before, nonzero })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.map[..]) + size_of_val(&self.before[..]) + self.nonzero.len()
    }

    /// XORs its words from the `first` on into `words`.
    #[inline(always)]
    pub fn xor_into(&self, isa: Isa, first: usize, words: &mut [u64]) {
        let Some(&map) = self.map.get(first / 8) else { return };
        let mut at =
            self.before[first / 8] as usize + (map & ((1 << (first % 8 * 8)) - 1)).count_ones() as usize;
        for (word, &map) in words.iter_mut().zip(&bytemuck::cast_slice::<_, u8>(&self.map)[first..]) {
            *word ^= spread_bytes(isa, map, &self.nonzero[at..]);
            at += map.count_ones() as usize;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_makes_the_same_frame_and_reads_any_word_back() {
        let mut random = fastrand::Rng::with_seed(8);
        for (density, len, words) in itertools::iproduct!(0..10, [1, 7, 100, 838], [1, 3, 8]) {
            let mut word = |_| (0..density).fold(u64::MAX, |word, _| word & random.u64(..));
            let mut rows: Vec<BitRow> = (0..len).map(|_| std::array::from_fn(&mut word)).collect();
            rows[len - 1][0] |= 1;
            rows.iter_mut().for_each(|row| row[words..].fill(0));
            let stream: Vec<_> = rows.iter().flat_map(|row| &row[..words]).copied().collect();
            let first = random.usize(..stream.len());
            let frames = Isa::all().map(|isa| {
                let mut writer = FrameWriter::new(1);
                let mut bytes = vec![1, 2];
                writer.extend::<8>(isa, &rows, words);
                writer.close(&mut bytes);
                let mut found = vec![0; stream.len() - first];
                Frame::decode(isa, &bytes[2..], stream.len()).unwrap().xor_into(isa, first, &mut found);
                assert_eq!(found, stream[first..]);
                assert!(Frame::decode(isa, &bytes[2..], stream.len() - 1).is_none());
                bytes
            });
            assert!(frames.iter().all(|frame| *frame == frames[0]));
        }
    }
}
