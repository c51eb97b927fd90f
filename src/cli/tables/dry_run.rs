//! `generate --dry-run`.

use std::path::Path;

use indicatif::{HumanBytes, HumanCount};

use crate::cli::output::{Field, Format, Lines, Records};
use crate::cli::status::Status;
use crate::error::Result;
use crate::generate::{GenerateOptions, forecast};

pub fn run(options: &GenerateOptions, dir: &Path, ranks: usize, format: Format) -> Result<Status> {
    let forecast = forecast(dir, options)?;
    let disk_bytes = forecast.table_bytes + forecast.temporary_bytes;
    let names = [
        "disk_bytes",
        "memory_bytes",
        "computed_pairs",
        "ranks",
        "busiest_rank_pairs",
        "traffic_bytes",
        "table_bytes",
        "temporary_bytes",
        "passes",
    ];
    if let Some(mut records) = Records::start(format, &names)? {
        let values = [
            disk_bytes,
            forecast.memory_bytes,
            forecast.pairs,
            ranks as u64,
            forecast.pairs,
            0,
            forecast.table_bytes,
            forecast.temporary_bytes,
            forecast.passes as u64,
        ];
        records.write(&values.map(|value| Field::Number(value.into())))?;
        return records.flush().map(|()| Status::Done);
    }
    let mut out = Lines::new();
    let free = forecast.free_bytes.map_or(String::new(), |free| format!(" ({} free)", HumanBytes(free)));
    out.line(format_args!("disk:     about {} in all{free}", HumanBytes(disk_bytes)))?;
    if forecast.temporary_bytes > 0 {
        out.line(format_args!(
            "table:    about {}; the rest is needed only during the run",
            HumanBytes(forecast.table_bytes)
        ))?;
    }
    out.line(format_args!(
        "memory:   about {}{}",
        HumanBytes(forecast.memory_bytes),
        if ranks > 1 { " a rank" } else { "" }
    ))?;
    out.line(format_args!("work:     {} bits to compute", HumanCount(2 * forecast.pairs)))?;
    if ranks > 1 {
        out.line(format_args!("balance:  one of the {ranks} ranks does all the work"))?;
    }
    out.flush().map(|()| Status::Done)
}
