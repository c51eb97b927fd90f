//! What the general solver can find for a state, from the values of its moves.

use bytemuck::Pod;

use crate::game::{Mex, Rules};

/// Finds the value of one state after another.
pub trait Valuation: Default + Send + 'static {
    type Value: Pod + Send;

    /// Notes a move to a state of this value.
    fn see(&mut self, value: Self::Value);
    /// The value of the state whose moves were seen since the last call.
    fn finish(&mut self, rules: &Rules) -> Self::Value;
}

/// Grundy values. In misère play, 0 for a null state and 1 for any other.
#[derive(Default)]
pub struct Grundy {
    mex: Mex,
    has_move: bool,
}

impl Valuation for Grundy {
    type Value = u16;

    #[inline]
    fn see(&mut self, value: u16) {
        self.mex.see(value.into());
        self.has_move = true;
    }

    #[inline]
    fn finish(&mut self, rules: &Rules) -> u16 {
        let mex = self.mex.finish();
        let has_move = std::mem::take(&mut self.has_move);
        if rules.is_misere() {
            return u16::from(mex > 0 || !has_move);
        }
        u16::try_from(mex).expect("a value of v needs v²/2 moves below it, and the solver stops before 2³¹")
    }
}

/// Remoteness, coded so that the best move leads to the least code: r for a null state, and `!r` for another.
#[derive(Default)]
pub struct Remoteness {
    best: Option<u32>,
}

impl Remoteness {
    /// A game has fewer moves than the solver has states, so the top bit tells the two kinds apart.
    pub fn decode(code: u32) -> u32 {
        code.min(!code)
    }
}

impl Valuation for Remoteness {
    type Value = u32;

    #[inline]
    fn see(&mut self, code: u32) {
        self.best = Some(code.min(self.best.unwrap_or(u32::MAX)));
    }

    #[inline]
    fn finish(&mut self, rules: &Rules) -> u32 {
        match self.best.take() {
            None if rules.is_misere() => !0,
            None => 0,
            Some(null) if null < !null => !(null + 1),
            Some(non_null) => !non_null + 1,
        }
    }
}
