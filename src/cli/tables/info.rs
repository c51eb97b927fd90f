//! The `info` command.

use indicatif::HumanBytes;

use crate::cli::args::Global;
use crate::cli::output::{Field, Format, Records, TextOut};
use crate::cli::status::Status;
use crate::error::Result;
use crate::table::Table;

pub fn run(global: &Global) -> Result<Status> {
    let table = Table::open(global.table_dir())?;
    table.check_footers()?;
    print(&table, global.format).map(|()| Status::Done)
}

pub fn print(table: &Table, format: Format) -> Result<()> {
    let space = table.space();
    let names = [
        "max_total",
        "bytes",
        "digest",
        "compact",
        "misere",
        "bland_rows",
        "spicy_rows",
        "longest_bland",
        "longest_spicy",
        "format",
    ];
    if let Some(mut records) = Records::start(format, &names)? {
        let bound = |bound: Option<u32>| bound.map_or(Field::Missing, |bound| Field::Number(bound.into()));
        records.write(&[
            Field::Number(table.max_total().into()),
            Field::Number(table.bytes().into()),
            Field::Text(table.digest()),
            Field::Bool(table.is_compact()),
            Field::Bool(space.misere),
            bound(space.bland.rows),
            bound(space.spicy.rows),
            bound(space.bland.longest),
            bound(space.spicy.longest),
            Field::Number(table.format().into()),
        ])?;
        return records.flush();
    }
    let positions = table.positions();
    let mut out = TextOut::new();
    let bits = 8.0 * table.bytes() as f64 / positions as f64;
    let form = if table.is_compact() { "compact" } else { "full" };
    out.line(format_args!("table:      {} ({form}, format {})", table.dir().display(), table.format()))?;
    out.line(format_args!("game:       {space}"))?;
    out.line(format_args!("max total:  {}", table.max_total()))?;
    out.line(format_args!("positions:  {positions}, hot and cold counted apart"))?;
    out.line(format_args!(
        "size:       {} in {} part{}, {bits:.4} bit a position",
        HumanBytes(table.bytes()),
        table.part_count(),
        if table.part_count() == 1 { "" } else { "s" }
    ))?;
    out.line(format_args!("digest:     {}", table.digest()))?;
    out.flush()
}
