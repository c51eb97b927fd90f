//! `generate --dry-run`.

use std::path::Path;

use indicatif::{HumanBytes, HumanCount};

use crate::cli::output::{Field, Format, Lines, Records};
use crate::cli::status::Status;
use crate::error::Result;
use crate::generate::{GenerateOptions, forecast};

pub fn run(options: &GenerateOptions, dir: &Path, ranks: usize, format: Format) -> Result<Status> {
    let forecast = forecast(dir, options, ranks)?;
    let names =
        ["disk_bytes", "memory_bytes", "computed_pairs", "ranks", "busiest_rank_pairs", "traffic_bytes"];
    if let Some(mut records) = Records::start(format, &names)? {
        let values = [
            forecast.disk_bytes,
            forecast.memory_bytes,
            forecast.pairs,
            ranks as u64,
            forecast.busiest_rank_pairs,
            forecast.traffic_bytes,
        ];
        records.write(&values.map(|value| Field::Number(value.into())))?;
        return records.flush().map(|()| Status::Done);
    }
    let mut out = Lines::new();
    let free = forecast.free_bytes.map_or(String::new(), |free| format!(" ({} free)", HumanBytes(free)));
    out.line(format_args!("disk:     about {} in all{free}", HumanBytes(forecast.disk_bytes)))?;
    out.line(format_args!(
        "memory:   about {}{}",
        HumanBytes(forecast.memory_bytes),
        if ranks > 1 { " a rank" } else { "" }
    ))?;
    out.line(format_args!("work:     {} bits to compute", HumanCount(2 * forecast.pairs)))?;
    if ranks > 1 {
        let share = 100.0 * forecast.busiest_rank_pairs as f64 / forecast.pairs as f64;
        out.line(format_args!("balance:  the busiest of {ranks} ranks does {share:.1}% of the work"))?;
        out.line(format_args!("traffic:  {} between ranks", HumanBytes(forecast.traffic_bytes)))?;
    }
    out.flush().map(|()| Status::Done)
}
