//! About how much memory the lines of a pass take, on the rank that has most.

use crate::engine::lines::{Bands, Cut, Lifetime, PAGE_BYTES, Pass};
use crate::engine::recurrence::Sheet;
use crate::rank::{Layout, Row, Side, length_of};

/// Pages in settled regions are never made. These are the shares of the others, of the lines that steps work in
/// and of those that are carried, as measured in the reduced layout at totals 70 to 100.
fn density(layout: &Layout, sheet: Sheet, is_carried: bool) -> f64 {
    match sheet {
        _ if layout.reduced().is_none() => 1.0,
        Sheet::Lines(Side::Spicy) if is_carried => 0.5,
        _ => 0.9,
    }
}

/// The lines of a weight that are in use begin and end within pages. That wastes this part of a page in each band, if the weight
/// has a page's worth. Measured likewise.
const WASTED_PAGE: f64 = 0.75;

pub(super) struct Footprint<'a> {
    layout: &'a Layout,
    /// By rank, then by the weight of a reader: the bytes of one line in all the bands that it has.
    line_bytes: Vec<Vec<f64>>,
    /// By weight: the most of that on any rank, and the most bands.
    widest: Vec<f64>,
    bands: Vec<u64>,
}

impl<'a> Footprint<'a> {
    pub fn new(layout: &'a Layout, all: &Bands, ranks: usize) -> Self {
        let weights = layout.last_weight() as usize + 1;
        let mut line_bytes = vec![vec![0.0; weights]; ranks];
        let mut bands = vec![vec![0; weights]; ranks];
        let mut first_column = 0;
        for band in &all.all {
            let own = (0..weights).filter(|&weight| first_column < layout.columns_of(weight as u32));
            for (weight, rank) in itertools::iproduct!(own, all.keepers(band).collect::<Vec<_>>()) {
                line_bytes[rank][weight] += (8 * band.words) as f64 / f64::from(band.pieces);
                bands[rank][weight] += 1;
            }
            first_column += 64 * band.words as u64;
        }
        let widest =
            (0..weights).map(|weight| line_bytes.iter().map(|it| it[weight]).fold(0.0, f64::max)).collect();
        let bands = (0..weights).map(|weight| bands.iter().map(|it| it[weight]).fold(0, u64::max)).collect();
        Self { layout, line_bytes, widest, bands }
    }

    /// In each band.
    fn wasted_pages(&self, weight: u32) -> f64 {
        (self.layout.cores(weight).end as f64 / 64.0).min(1.0) * WASTED_PAGE
    }

    /// The most that the lines come to which a step of the pass reads, starts or holds for a later step.
    pub fn working(&self, pass: Pass) -> u64 {
        (0..=self.layout.last_weight()).map(|step| self.step(pass, step)).max().unwrap_or(0)
    }

    fn step(&self, pass: Pass, step: u32) -> u64 {
        let mut bytes = 0.0;
        for lifetime in Lifetime::all(self.layout) {
            let mut in_sheet = 0.0;
            let mut wasted_pages = 0.0f64;
            for weight in lifetime.weights_in_use(step) {
                let reader = lifetime.first_reader(weight).max(step);
                let Some(line_bytes) = self.widest.get(reader as usize) else { break };
                let first = if reader > step {
                    pass.from.top(weight)
                } else {
                    lifetime.read(pass.from, weight, step)
                };
                let lines = lifetime.lines(weight, first..lifetime.held_during(pass, weight, step));
                in_sheet += length_of(&lines) as f64 * line_bytes;
                wasted_pages += if lines.is_empty() { 0.0 } else { self.wasted_pages(weight) };
            }
            // However few the lines are, they take a page in each band.
            let pages = if in_sheet > 0.0 { wasted_pages.max(1.0) } else { 0.0 };
            bytes += (in_sheet + pages * (self.bands[step as usize] * PAGE_BYTES) as f64)
                * density(self.layout, lifetime.sheet, false);
        }
        bytes as u64
    }

    /// What the lines come to that are carried over a cut.
    pub fn carried(&self, cut: &Cut) -> u64 {
        let last = self.layout.last_weight();
        let mut by_reader = vec![0.0; last as usize + 1];
        let mut wasted = 0.0;
        for (lifetime, weight) in itertools::iproduct!(Lifetime::all(self.layout), 0..=last) {
            let mut end = cut.top(weight);
            let mut pages = self.wasted_pages(weight);
            for reader in lifetime.readers(weight, last) {
                let start = lifetime.read(cut, weight, reader);
                let lines = length_of(&lifetime.lines(weight, start..end));
                by_reader[reader as usize] += lines as f64 * density(self.layout, lifetime.sheet, true);
                if lines > 0 {
                    wasted += std::mem::take(&mut pages) * (self.bands[reader as usize] * PAGE_BYTES) as f64;
                }
                end = start;
                if end == Row::NONE {
                    break;
                }
            }
        }
        let on_rank = |line_bytes: &Vec<f64>| {
            line_bytes.iter().zip(&by_reader).map(|(bytes, lines)| bytes * lines).sum()
        };
        (self.line_bytes.iter().map(on_rank).fold(0.0, f64::max) + wasted) as u64
    }
}
