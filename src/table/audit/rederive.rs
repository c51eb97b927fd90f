//! Checking every bit against the rules, and then the census against the bits.

use super::{Done, block_moves, reduced_moves};
use crate::error::{Error, Result, size};
use crate::interrupt::Interrupt;
use crate::rank::Layout;
use crate::remedy::Remedy;
use crate::table::read::{Table, census_by_sides};

impl Table {
    /// Blocks are checked a few at a time, which leaves no room to derive the hot bits that a compact table lacks.
    pub(crate) fn can_be_rederived(&self) -> bool {
        !self.is_compact() || self.index().is_none()
    }

    /// Fails if rederiving up to a total would take more than `memory` bytes.
    pub(crate) fn check_room_to_rederive(&self, max_total: u32, memory: u64) -> Result<()> {
        let needed = match self.index() {
            Some(index) => block_moves::bytes(index, max_total),
            None => reduced_moves::bytes(&Layout::new(self.space(), max_total)?),
        };
        if needed <= memory {
            return Ok(());
        }
        let problem = format!(
            "rederiving total {max_total} needs {} of memory, and {} is safe here",
            size(needed),
            size(memory)
        );
        Err(Error::out_of_reach(problem).mended_by(Remedy::LowerTotal))
    }

    /// Checks the bits and the census up to a total. `done` is told of each pair twice, once for each side's moves.
    pub(crate) fn rederive(&self, max_total: u32, interrupt: &Interrupt, done: Done) -> Result<()> {
        let counts = match self.index() {
            Some(index) => self.rederive_blocks(index, max_total, interrupt, done)?,
            None => self.rederive_reduced(&Layout::new(self.space(), max_total)?, interrupt, done)?,
        };
        let is_right =
            self.census_by_sides()?.starts_with(&census_by_sides(self.space(), self.format(), &counts)?);
        is_right.then_some(()).ok_or_else(|| self.against_rules("its census"))
    }
}
