//! Whole numbers along an edge of a chart.

use std::ops::{Range, RangeInclusive};

/// Coordinates count from near the first number, since floats cannot tell long rows apart.
pub(super) struct Axis {
    pub name: String,
    values: RangeInclusive<i128>,
    origin: i128,
    spell: fn(i128) -> String,
}

impl Axis {
    pub fn new(name: impl Into<String>, values: RangeInclusive<i128>) -> Self {
        // A round origin keeps the ticks on round values.
        let step = 10i128.pow((values.end() - values.start()).max(1).ilog10() + 1);
        let origin = values.start() / step * step;
        Self { name: name.into(), origin, values, spell: |value| value.to_string().replace('-', "\u{2212}") }
    }

    pub fn spelled(self, spell: fn(i128) -> String) -> Self {
        Self { spell, ..self }
    }

    pub fn count(&self) -> usize {
        usize::try_from(self.values.end() - self.values.start() + 1).unwrap_or(usize::MAX)
    }

    pub fn at(&self, value: i128) -> f64 {
        (value - self.origin) as f64
    }

    /// From the first number to the last, and `room` further at each end.
    pub fn extent(&self, room: f64) -> Range<f64> {
        self.at(*self.values.start()) - room..self.at(*self.values.end()) + room
    }

    pub fn label(&self, at: f64) -> String {
        let is_whole = (at - at.round()).abs() < 1e-6;
        if is_whole { (self.spell)(self.origin + at.round() as i128) } else { String::new() }
    }

    /// The characters of the longest label.
    pub fn digits(&self) -> u32 {
        let &first = self.values.start();
        let &last = self.values.end();
        let labels = (first..=last).take(8).chain([last]).map(self.spell);
        labels.map(|label| label.chars().count() as u32).max().unwrap_or(1)
    }

    /// How many ticks to draw where this many labels would fit.
    pub fn ticks(&self, fitting: u32) -> usize {
        self.count().min(fitting.clamp(2, 11) as usize)
    }
}
