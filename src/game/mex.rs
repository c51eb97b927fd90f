//! The mex: the least value that no move leads to. It is the Grundy value of a position.

/// Finds the mex of one position after another.
#[derive(Default)]
pub(crate) struct Mex {
    /// For each value, the last position that had a move to it, counted from 1. So nothing is ever cleared.
    seen_from: Vec<u64>,
    /// The positions that are finished.
    finished: u64,
}

impl Mex {
    /// Notes a move to this value.
    #[inline]
    pub fn see(&mut self, value: usize) {
        if value >= self.seen_from.len() {
            self.seen_from.resize(value + 1, 0);
        }
        self.seen_from[value] = self.finished + 1;
    }

    /// The mex of the values seen since the last call.
    #[inline]
    pub fn finish(&mut self) -> usize {
        self.finished += 1;
        self.seen_from.iter().take_while(|&&from| from == self.finished).count()
    }
}
