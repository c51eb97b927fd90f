//! How a task gets at the lines of a tile.

use super::bands::Band;
use super::bland_moves::{BlandMoves, Flow};
use crate::bits::Tile;
use crate::error::Result;

/// # Safety
///
/// Once a task has entered a tile, no other may touch the task's lines in it until it has left.
#[allow(unsafe_code)]
pub(super) unsafe trait Turn {
    /// Waits until the lines of the strip's next tile are the task's own, and can be gathered.
    fn enter_next(&mut self, tile: u64) -> Result<()>;
    /// Waits until the lines of a tile are the task's own.
    fn enter(&mut self, tile: u64) -> Result<()>;
    /// Moves bits between a tile and those lines of a band that other ranks keep.
    fn relay(&mut self, moves: &BlandMoves, flow: Flow, band: Band, tile: &mut Tile);
    /// Lets later steps into the tiles before this one.
    fn leave_before(&self, tile: u64);
}
