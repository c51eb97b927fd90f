//! A frame: a stream of bits that are mostly zero, as a map of its nonzero bytes and then those bytes.
//!
//! Each of the two is a zstd frame. That leaves zstd a fifth of the bytes to search.

use std::cell::RefCell;

use bytemuck::{cast_slice, cast_slice_mut};
use zstd::bulk::{Compressor, Decompressor};
use zstd::zstd_safe::{self, CParameter, ParamSwitch};

use crate::bits::Isa;

const LOW_BITS: u64 = u64::MAX / 255;

pub(super) struct Squeezer {
    zstd: Compressor<'static>,
    map: Vec<u8>,
    nonzero: Vec<u8>,
}

impl Squeezer {
    pub fn new() -> Self {
        // There are few short repeats, but very uneven bytes. Negative levels would leave those raw.
        let parameters = [
            CParameter::CompressionLevel(-3),
            CParameter::MinMatch(7),
            CParameter::LiteralCompressionMode(ParamSwitch::Enable),
        ];
        let mut zstd = Compressor::default();
        for parameter in parameters {
            zstd.set_parameter(parameter).expect("the parameters are within zstd's bounds");
        }
        Self { zstd, map: Vec::new(), nonzero: Vec::new() }
    }

    /// Appends the frame of a stream. One of zeros has no bytes.
    pub fn squeeze(&mut self, isa: Isa, stream: &[u64], out: &mut Vec<u8>) {
        if self.map.len() < stream.len() {
            self.map.resize(stream.len(), 0);
            self.nonzero.resize(8 * stream.len(), 0);
        }
        let (map, nonzero) = (&mut self.map[..stream.len()], &mut self.nonzero[..]);
        let kept = isa.run(
            #[inline(always)]
            || {
                let mut kept = 0;
                for (&word, map) in stream.iter().zip(map) {
                    let flags = ((((word & (0x7f * LOW_BITS)) + 0x7f * LOW_BITS) | word) >> 7) & LOW_BITS;
                    *map = isa.extract(flags, LOW_BITS) as u8;
                    nonzero[kept..kept + 8].copy_from_slice(&isa.extract(word, 255 * flags).to_le_bytes());
                    kept += flags.count_ones() as usize;
                }
                kept
            },
        );
        for bytes in [&self.map[..stream.len()], &self.nonzero[..kept]].into_iter().filter(|_| kept > 0) {
            out.reserve(zstd_safe::compress_bound(bytes.len()));
            let mut end = std::io::Cursor::new(&mut *out);
            end.set_position(end.get_ref().len() as u64);
            self.zstd.compress_to_buffer(bytes, &mut end).expect("there is room for the worst case");
        }
    }
}

/// XORs a frame into a stream of its length. Gives `None` if it is not such a frame.
pub(super) fn unsqueeze(isa: Isa, frame: &[u8], stream: &mut [u64]) -> Option<()> {
    thread_local!(static ZSTD: RefCell<Decompressor<'static>> = RefCell::default());
    if frame.is_empty() {
        return Some(());
    }
    let decode =
        |frame, out: &mut [u8]| ZSTD.with_borrow_mut(|zstd| zstd.decompress_to_buffer(frame, out).ok());
    let (map_frame, nonzero_frame) =
        frame.split_at_checked(zstd_safe::find_frame_compressed_size(frame).ok()?)?;
    let mut map = vec![0u64; stream.len().div_ceil(8)];
    // zstd takes any spare room for scratch, and the padding must stay zero.
    (decode(map_frame, &mut cast_slice_mut(&mut map)[..stream.len()])? == stream.len()).then_some(())?;
    isa.run(
        #[inline(always)]
        || {
            let kept = crate::bits::count_ones(&map) as usize;
            let (mut nonzero, mut at) = (vec![0; kept + 8], 0);
            (decode(nonzero_frame, &mut nonzero)? == kept).then_some(())?;
            for (word, &map) in stream.iter_mut().zip(cast_slice::<_, u8>(&map)) {
                let bytes = u64::from_le_bytes(*nonzero[at..].first_chunk()?);
                *word ^= isa.deposit(bytes, 255 * isa.deposit(map.into(), LOW_BITS));
                at += map.count_ones() as usize;
            }
            Some(())
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_makes_the_same_frame_and_reads_it_back() {
        let mut random = fastrand::Rng::with_seed(8);
        for (density, len) in itertools::iproduct!(0..10, [1, 7, 100, 801, 838, 2003]) {
            let word = |_| (0..density).fold(u64::MAX, |word, _| word & random.u64(..));
            let mut stream: Vec<u64> = (0..len).map(word).collect();
            stream[len - 1] |= 1;
            let frames = Isa::all().map(|isa| {
                let (mut frame, mut found) = (vec![1, 2], vec![0; stream.len()]);
                Squeezer::new().squeeze(isa, &stream, &mut frame);
                unsqueeze(isa, &frame[2..], &mut found).unwrap();
                assert_eq!(found, stream);
                assert!(unsqueeze(isa, &frame[2..], &mut found[1..]).is_none());
                frame
            });
            assert!(frames.iter().all(|frame| *frame == frames[0]));
        }
    }
}
