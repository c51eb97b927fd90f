//! `generate --dry-run`.

use std::path::Path;

use indicatif::{HumanBytes, HumanCount};

use crate::cli::output::{Field, Format, Records, TextOut};
use crate::cli::status::Status;
use crate::error::Result;
use crate::generate::{Forecast, GenerateOptions, forecast};

pub fn run(options: &GenerateOptions, dir: &Path, ranks: usize, format: Format) -> Result<Status> {
    crate::machine::start_global_pool();
    let forecast = forecast(dir, options, ranks)?;
    let disk_bytes = forecast.table_bytes + forecast.temporary_bytes;
    let Forecast { busiest_pairs, critical_pairs, traffic_bytes, .. } = forecast;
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
        "critical_path_pairs",
    ];
    if let Some(mut records) = Records::start(format, &names)? {
        let values = [
            disk_bytes,
            forecast.memory_bytes,
            forecast.pairs,
            ranks as u64,
            busiest_pairs,
            traffic_bytes,
            forecast.table_bytes,
            forecast.temporary_bytes,
            forecast.passes as u64,
            critical_pairs,
        ];
        records.write(&values.map(|value| Field::Number(value.into())))?;
        return records.flush().map(|()| Status::Done);
    }
    let mut out = TextOut::new();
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
        out.line(format_args!("balance:  {}", balance(ranks, busiest_pairs, forecast.pairs)))?;
        let gain = forecast.pairs as f64 / critical_pairs as f64;
        out.line(format_args!(
            "speed:    at best {gain:.1} times that of one rank, since each step waits for its busiest"
        ))?;
        out.line(format_args!("traffic:  about {} between ranks", HumanBytes(traffic_bytes)))?;
    }
    out.flush().map(|()| Status::Done)
}

pub fn balance(ranks: usize, busiest: u64, pairs: u64) -> String {
    let share = busiest as f64 / pairs.max(1) as f64;
    format!(
        "the busiest of {ranks} ranks does {:.1}% of the work, {:.2} times an even share",
        100.0 * share,
        share * ranks as f64
    )
}
