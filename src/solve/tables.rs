//! The oracle's use of tables.

use crate::error::Result;
use crate::game::Position;
use crate::solve::oracle::{Answer, Oracle};

#[derive(Default)]
pub(super) struct Tables {}

impl Oracle {
    pub(super) fn look_up(&self, positions: &[Position]) -> Vec<Option<Result<Answer>>> {
        vec![None; positions.len()]
    }

    pub(super) fn tabulate(&self, positions: &[Position]) -> Vec<Option<Result<Answer>>> {
        vec![None; positions.len()]
    }

    pub(super) fn table_advice(&self, position: &Position) -> String {
        format!("`spicy-nim generate --max-total {}` would reach it", position.total())
    }
}
