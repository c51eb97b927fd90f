//! What the table holds, and its counts of null positions.

use serde::Serialize;

use crate::error::Result;
use crate::table::{Census, Table};

#[derive(Serialize)]
pub(super) struct Summary {
    space: String,
    max_total: u32,
    positions: String,
}

#[derive(Serialize)]
pub(super) struct Layer {
    total: u32,
    positions: String,
    cold_null: String,
    hot_null: String,
}

pub(super) fn summary(table: &Table) -> Summary {
    Summary {
        space: table.space().to_string(),
        max_total: table.max_total(),
        positions: table.positions().to_string(),
    }
}

pub(super) fn layers(table: &Table) -> Result<Vec<Layer>> {
    let layer = |census: Census| Layer {
        total: census.total,
        positions: census.positions.to_string(),
        cold_null: census.cold_null.to_string(),
        hot_null: census.hot_null.to_string(),
    };
    Ok(table.census()?.into_iter().map(layer).collect())
}
