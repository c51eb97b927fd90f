//! What the table holds, and its counts of null positions.

use itertools::Itertools;
use serde::Serialize;

use crate::error::Result;
use crate::table::{Census, Table};

#[derive(Serialize)]
pub(super) struct Summary {
    space: String,
    max_total: u32,
    /// Hot and cold ones.
    positions: String,
    /// Those with which `generate` makes a table that has the same census.
    flags: String,
}

#[derive(Serialize)]
pub(super) struct Counts {
    table: Summary,
    layers: Vec<Layer>,
}

#[derive(Serialize)]
struct Layer {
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
        flags: flags(table),
    }
}

fn flags(table: &Table) -> String {
    let space = table.space();
    let numbers = [
        ("max-total", Some(table.max_total())),
        ("bland-rows", space.bland.rows),
        ("spicy-rows", space.spicy.rows),
        ("longest-bland", space.bland.longest),
        ("longest-spicy", space.spicy.longest),
    ];
    let given = numbers.into_iter().filter_map(|(name, number)| Some(format!("--{name} {}", number?)));
    given.chain(space.misere.then(|| "--misere".into())).join(" ")
}

pub(super) fn counts(table: &Table) -> Result<Counts> {
    let layer = |census: Census| Layer {
        total: census.total,
        positions: census.positions.to_string(),
        cold_null: census.cold_null.to_string(),
        hot_null: census.hot_null.to_string(),
    };
    Ok(Counts { table: summary(table), layers: table.census()?.into_iter().map(layer).collect() })
}
